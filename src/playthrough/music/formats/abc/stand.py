"""The labels of parts, lines and the signs of repeats that stay: read from a tune, and written on a bar."""

from collections.abc import Collection, Sequence
from itertools import pairwise
from statistics import mode

from playthrough.music.cuts.stand import Landmarks
from playthrough.music.formats.abc.directions import parted
from playthrough.music.formats.abc.structure import Kind, Token, Tune
from playthrough.music.order import Frame
from playthrough.music.words.expression import is_chord_symbol

_MUSIC = (Kind.NOTES, Kind.PLAIN, Kind.WORDS)


def read_landmarks(tune: Tune) -> Landmarks:
    bars = tune.lead.bars
    marks = [(bar, field.value) for bar, field in tune.body_fields("P") if bar < len(bars)]
    starts = {index + 1 for index, bar in enumerate(bars) if bar.line_end and not bar.line_end.startswith("\\")}
    quoted = (parted(token.text) for bar in bars for token in bar.tokens if token.text.startswith('"'))
    has_chords = any(not placing and is_chord_symbol(text) for placing, text in quoted)
    return Landmarks(marks, starts, has_chords and len(tune.voices) == 1 and _are_meant(starts))


def _are_meant(starts: Collection[int]) -> bool:
    """Whether lines of text were typed as lines of music. Many are only wrapped, into odd and uneven lengths."""
    lengths = [stop - start for start, stop in pairwise(sorted({0, *starts}))]
    return not lengths or mode(lengths) % 2 == 0 or len(set(lengths[:-1])) <= 1


def framed(tokens: Sequence[Token], frame: Frame, *, is_top: bool) -> list[Token]:
    """A bar's tokens with all of its frame but the closing barline. Signs follow the fields that open the bar."""
    names = dict(frame.rehearsal_names)
    renamed = [
        _renamed(each, names[each.value]) if each.name == "P" and each.value in names else each for each in tokens
    ]
    signs = [f"[{','.join(map(str, frame.ending))} "] if frame.opens_ending else []
    signs += ["|: "] if frame.opens_repeat else []
    signs += [f'"^{frame.count_label}"'] if frame.count_label and is_top else []
    start = next((at for at, each in enumerate(renamed) if each.kind in _MUSIC), 0)
    return [*renamed[:start], *(Token(Kind.GAP, sign) for sign in signs), *renamed[start:]]


def without_markings(tokens: Sequence[Token], needless: Collection[str]) -> list[Token]:
    """A bar's tokens less the first of each of some markings, which are given as they are written."""
    values = [each.value for each in tokens]
    places = {values.index(marking) for marking in needless if marking in values}
    return [each for at, each in enumerate(tokens) if at not in places]


def _renamed(field: Token, name: str) -> Token:
    letter, _, rest = field.text.partition(":")
    return field._replace(text=f"{letter}:{rest.replace(field.value, name, 1)}")
