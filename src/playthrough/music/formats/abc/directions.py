"""Decorations and quoted text as the words that a player sees, and the bar that each belongs to."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from playthrough.music.builder.builder import RoadmapBuilder
from playthrough.music.formats.abc.structure import Bar, Kind, Token, Tune, Voice
from playthrough.music.signs import Coda, Fine, Heading, Jump, Segno, Sign, ToCoda
from playthrough.music.words.expression import are_chord_symbols
from playthrough.music.words.headings import heads_later_movement
from playthrough.music.words.navigation import read_words
from playthrough.music.words.sections import section_name
from playthrough.music.words.vocabulary import CODA_GLYPH, SEGNO_GLYPH

# By name in lower case, without dots and spaces. Those with "al" are not in the standard, but typesetters know them.
_DECORATIONS = {
    "segno": SEGNO_GLYPH,
    "coda": CODA_GLYPH,
    "dacoda": f"To {CODA_GLYPH}",
    "tocoda": f"To {CODA_GLYPH}",
    "fine": "Fine",
    **{
        f"{name}{until}": f"{jump}{words}"
        for name, jump in {"dc": "D.C.", "dacapo": "D.C.", "ds": "D.S.", "dalsegno": "D.S."}.items()
        for until, words in {"": "", "alfine": " al Fine", "alcoda": " al Coda"}.items()
    },
}
_PLACING = re.compile(r"[\^_<>]|@(?:-?[\d.]+,-?[\d.]+ ?)?|")


def parted(quoted: str) -> tuple[str, str]:
    """The sign that places a quoted text, if it has one, and the text."""
    found = _PLACING.match(quoted, 1)
    placing = found[0] if found else ""
    return placing, quoted[1 + len(placing) : -1]


def text_in(token: Token) -> str:
    """The words of an annotation or a `Q:` field, or the name of a decoration."""
    if token.kind is not Kind.WORDS:
        return next(iter(token.value.split('"')[1:]), "")
    return parted(token.value)[1] if token.value.startswith('"') else token.value[1:-1]


@lru_cache(maxsize=4096)
def printed_words(token: str) -> str:
    """What a decoration or quoted text says, or nothing if it cannot bear on the route."""
    if not token.startswith('"'):
        return _DECORATIONS.get(re.sub(r"[.\s]", "", token[1:-1].lower()), "")
    placing, text = parted(token)
    if not placing and are_chord_symbols(text):  # "D/C" is no da capo
        return ""
    text = text.replace("\\n", " \n")  # of the same length, so that spans fit the source
    return text if any(read_words(text)) or section_name(text) or heads_later_movement(text) else ""


class Words(NamedTuple):
    """A decoration or quoted text that may steer, and the bar to which it belongs."""

    token: int
    bar: int  # the bar that the sign belongs to, which may be a neighbour
    text: str
    late: bool


def add_directions(tune: Tune, builder: RoadmapBuilder) -> None:
    signs: list[Sign] = []
    for voice in tune.voices:
        for bar, text, late in _words(tune, voice):
            builder.add_words(bar, text, late=late, part=voice.name)
            signs += read_words(text).signs
    for bar, field in tune.body_fields("PT"):
        if heads_later_movement(field.value):
            builder.add_words(bar, field.value, part=tune.lead.name)
    if any(isinstance(sign, Jump) for sign in signs):
        _add_headings(tune, signs, builder)


def signs_in(voice: Voice, index: int) -> Iterator[Words]:
    """The words of one bar that may steer. What stands at a barline, with no note of its own, belongs to that line."""
    tokens = voice.bar(index).tokens
    found = [
        (at, text) for at, each in enumerate(tokens) if each.kind is Kind.WORDS and (text := printed_words(each.value))
    ]
    if not found:
        return
    first_note, last_note, last_gap = _outline(tokens)
    widths = list(accumulate(len(each.text.strip()) * (each.kind is Kind.NOTES) for each in tokens))
    for at, text in found:
        is_target = _is_target(text)
        may_look_back = index and at < first_note and not is_target
        if is_target and at > last_note and index + 1 < len(voice.bars):
            yield Words(at, index + 1, text, False)
        elif index == len(voice.bars) or (may_look_back and _looks_back(voice, index, text, is_parted=at < last_gap)):
            yield Words(at, index - 1, text, True)
        else:
            yield Words(at, index, text, 2 * widths[at] >= widths[-1])


def _outline(tokens: Sequence[Token]) -> tuple[int, int, int]:
    """Where a bar's first and last notes stand, and the last gap or line break before them."""
    notes = [at for at, each in enumerate(tokens) if each.kind is Kind.NOTES] or [len(tokens)]
    gaps = (at for at in range(notes[0]) if tokens[at].kind in (Kind.BREAK, Kind.GAP))
    return notes[0], notes[-1], max(gaps, default=-1)


def _is_target(text: str) -> bool:
    signs = read_words(text).signs
    return bool(signs) and all(isinstance(sign, Segno | Coda | Heading) for sign in signs)


def _looks_back(voice: Voice, index: int, text: str, *, is_parted: bool) -> bool:
    """Whether words before a bar's first note are meant for the barline that they follow."""
    before, reading = voice.bars[index - 1], read_words(text)
    if not reading.signs:  # a count, as in `:|"x3"` at the end of a line
        return bool(reading.times and is_parted and before.barline.ends and not before.line_end)
    if not is_parted and any(isinstance(sign, Jump) for sign in reading.signs) and _has_fine(before):
        return False  # that barline is where the jump will stop, not where it is taken
    return is_parted or _opens_strain_in_line(voice, index)


def _opens_strain_in_line(voice: Voice, index: int) -> bool:
    """Whether a strain closes before this bar, in the same line, and the next one goes on beyond it."""
    before, own = voice.bars[index - 1], voice.bars[index]
    if before.line_end or own.ending or index + 1 == len(voice.bars):
        return False
    return before.closes_strain and not own.closes_strain


def _has_fine(bar: Bar) -> bool:
    texts = (printed_words(each.value) for each in bar.tokens if each.kind is Kind.WORDS)
    return any(isinstance(sign, Fine) for text in texts for sign in read_words(text).signs)


def _words(tune: Tune, voice: Voice) -> Iterator[tuple[int, str, bool]]:
    for index in sorted(voice.worded):
        yield from (each[1:] for each in signs_in(voice, index))
    if any(each.name == "s" for each in voice.underlays):
        from playthrough.music.formats.abc.lyrics import align

        for index, rows in align(voice, "s", strict=tune.entry.strict).bars.items():
            for row in rows:
                yield from (
                    (index, text, 2 * at >= len(row)) for at, each in enumerate(row) if (text := printed_words(each))
                )


def _add_headings(tune: Tune, signs: list[Sign], builder: RoadmapBuilder) -> None:
    """`P:Coda` or `T:Trio` in the music is a place that a jump may name."""
    wants_coda = any(isinstance(sign, ToCoda) or (isinstance(sign, Jump) and sign.until == "coda") for sign in signs)
    for bar, field in tune.body_fields("PT"):
        for sign in read_words(field.value).signs:
            if isinstance(sign, Heading) or (wants_coda and isinstance(sign, Coda)):
                builder.add(bar, sign, "words")
