"""Read printed words as a musician does."""

from collections.abc import Sequence
from functools import lru_cache

from playthrough.music.words.open_repeats import is_open_repeat
from playthrough.music.words.reading import PLAIN, Reading, Span
from playthrough.music.words.terms import terms_of, without_markup

_LONGEST_TEXT = 500  # longer text is a note to the reader


@lru_cache(maxsize=4096)
def read_words(text: str) -> Reading:
    if len(text) > _LONGEST_TEXT:
        return Reading()
    text = without_markup(text)
    reading = _read(text)
    return reading._replace(leaves_count_open=True) if reading.times is None and is_open_repeat(text) else reading


def _read(text: str) -> Reading:
    terms = terms_of(text)
    if all(term.kind in PLAIN for term in terms):
        return Reading()
    from playthrough.music.words.sentences import read_sentence

    return read_sentence(text, terms)


def without(text: str, spans: Sequence[Span], offset: int = 0) -> str:
    """The text less its navigation. `offset` is where it began in the text that was read."""
    kept = "".join(char for at, char in enumerate(text, offset) if not any(a <= at < b for a, b in spans))
    if kept == text:
        return text
    has_words = any(map(str.isalnum, without_markup(kept)))
    return kept.strip() if has_words else ""
