"""The `sign` and `no_sign` options: signs that a user adds to a roadmap, or strikes out of it."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from playthrough.errors import PlaythroughError
from playthrough.music.builder.typed_signs import read_typed
from playthrough.music.options import find_bars
from playthrough.music.roadmap import Roadmap
from playthrough.music.signs import Coda, Ending, Mark, Rank, RepeatEnd, RepeatStart, Sign, ToCoda, mark, printed

# The colon in "8 :|" and "8:|" is the repeat sign's, while that in "1:|:" parts the bar from its sign.
_BARS_AND_SIGN = r"(?is)(?:(?:bars?|mm?\.)\s*)?([^\s:|–-]+)(?:\s*[-–]\s*([^\s:|]+))?\s*(?::(?!\|+(?![:|]))|=)?(.*)"
# Doubts about what a bar says. A user who corrects the bar has settled them.
_DOUBTS = ("unclear-words", "doubtful-sign", "jump-moved", "parts-disagree", "playback-contradicts-words")


class Correction(NamedTuple):
    """One typed correction: the bars and the signs that it names."""

    bars: range
    signs: Sequence[Sign]
    is_range: bool


def corrected(roadmap: Roadmap, added: Sequence[str], struck: Sequence[str]) -> Roadmap:
    """The roadmap less the signs struck out, and with those added. An added sign replaces one of its kind."""
    removals = [_read_correction(roadmap, text) for text in struck]
    additions = [_read_correction(roadmap, text) for text in added]
    marks = _corrected_marks(roadmap, additions, removals)
    settled = {bar for each in (*removals, *additions) for bar in each.bars}
    return replace(
        roadmap,
        marks=sorted(marks, key=lambda each: each.place),
        findings=[each for each in roadmap.findings if not (each.code in _DOUBTS and each.bar in settled)],
    )


def _corrected_marks(roadmap: Roadmap, additions: Sequence[Correction], removals: Sequence[Correction]) -> list[Mark]:
    gone = {each for removal in removals for each in _struck_by(removal, roadmap)}
    marks = [each for each in roadmap.marks if each not in gone]
    for addition in additions:
        for new in _added_by(addition, roadmap):
            marks = [each for each in marks if not _replaces(new, each)]
            marks.append(new)
    return marks


def _read_correction(roadmap: Roadmap, text: str) -> Correction:
    found = re.fullmatch(_BARS_AND_SIGN, text.strip())
    if not found or (not found[3] and read_typed(text) and text not in roadmap.labels):
        raise PlaythroughError(f"'{text}' names no bar; write the bar and then the sign, as in '12: D.S. al Coda'")
    first, last, words = found.groups()
    bars = range(find_bars(roadmap, first).start, find_bars(roadmap, last or first).stop)
    if not bars:
        raise PlaythroughError(f"the range {first}-{last} runs backwards")
    signs = read_typed(words)
    if words.strip() and not signs:
        examples = "|:, :|, :| x3, ending 1, segno, coda, To Coda, Fine, D.C., D.S. al Coda or end of movement"
        raise roadmap.error(bars[0], f"'{words.strip()}' is no sign that is known; write one such as {examples}")
    return Correction(bars, signs, last is not None)


def _struck_by(removal: Correction, roadmap: Roadmap) -> list[Mark]:
    kinds = {type(sign) for sign in removal.signs}
    if kinds & {Coda, ToCoda}:  # one symbol stands for both
        kinds |= {Coda, ToCoda}
    struck = [each for each in roadmap.marks if each.bar in removal.bars and (not kinds or type(each.sign) in kinds)]
    if struck or any(each.code in _DOUBTS and each.bar in removal.bars for each in roadmap.findings):
        return struck
    nearest = sorted(roadmap.marks, key=lambda each: abs(each.bar - removal.bars[0]))[:3]
    places = ", ".join(f"{printed(each.sign)} in bar {roadmap.name(each.bar)}" for each in nearest)
    what = printed(removal.signs[0]) if removal.signs else "sign"
    hint = f"nearest: {places}" if nearest else "the piece has no signs"
    raise roadmap.error(removal.bars[0], f"there is no {what} here to strike out; {hint}")


def _added_by(addition: Correction, roadmap: Roadmap) -> list[Mark]:
    bars, signs = addition.bars, list(addition.signs)
    if not signs:
        raise roadmap.error(bars[0], f"name the sign to add, as in '{roadmap.name(bars[0])}: D.S. al Coda'")
    if addition.is_range and [type(sign) for sign in signs] == [RepeatEnd]:  # "1-8: repeat"
        signs.append(RepeatStart())
    marks = []
    for sign in signs:
        if isinstance(sign, Ending) and addition.is_range:
            sign = replace(sign, length=len(bars))
        opening = mark(sign, bars[0])
        marks.append(opening if opening.rank >= Rank.TARGET else mark(sign, bars[-1]))
    return marks


def _replaces(new: Mark, old: Mark) -> bool:
    if isinstance(new.sign, ToCoda) and isinstance(old.sign, Coda):  # the symbol that it puts into words
        return old.bar == new.bar and old.sign.late
    return old.bar == new.bar and type(old.sign) is type(new.sign)
