"""Make one set of signs from what the parts, the print and the playback data each say. Faults go to `findings`."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from playthrough.music.problems import Finding
from playthrough.music.roadmap import Roadmap
from playthrough.music.signs import (
    Coda,
    Ending,
    Fine,
    Heading,
    Jump,
    Mark,
    RepeatEnd,
    RepeatStart,
    Segno,
    Sign,
    Source,
    ToCoda,
    is_trio,
    printed,
)

# Parts may leave these signs out, but where two parts both have them they must agree.
_COMPARED = (RepeatStart, RepeatEnd, Ending, Jump, Fine, ToCoda, Segno)
Marks = dict[tuple[int, type[Sign], object], Mark]  # by bar, kind and label


def bars_of(marks: Marks, *kinds: type[Sign]) -> list[int]:
    """The bars that hold a sign of these kinds, in order."""
    return sorted({bar for bar, kind, _ in marks if kind in kinds})


def trio_bars(marks: Marks) -> set[int]:
    """The bars in which the middle of a dance begins."""
    return {each.bar for each in marks.values() if is_trio(each.sign)}


def contradiction(bar: int, words: object, data: object) -> Finding:
    message = f"{words} is printed, but the playback data says {data}; the print is followed, so correct one of them"
    return Finding("playback-contradicts-words", bar, message)


def reconciled(
    bar: int, written: Sequence[Sign], playback: Sequence[Sign], source: Source, findings: list[Finding]
) -> list[tuple[Sign, Source]]:
    """The signs of one direction. Playback data gives the labels; where it says otherwise, the print holds."""
    headings = [sign for sign in written if isinstance(sign, Heading)]
    unmatched = [sign for sign in written if sign not in headings]
    signs: list[tuple[Sign, Source]] = [(sign, source) for sign in headings]
    unprinted = []
    for data in playback:
        if twin := next((sign for sign in unmatched if _may_print(sign, data)), None):
            unmatched.remove(twin)
            signs.append((_as_printed(bar, data, twin, findings), "playback"))
        else:
            unprinted.append(data)
    if unmatched and unprinted:
        findings.append(contradiction(bar, printed(unmatched[0]), printed(unprinted[0])))
        unprinted = []
    return [*signs, *((sign, source) for sign in unmatched), *((sign, "playback") for sign in unprinted)]


def merged_parts(parts: Mapping[str, Sequence[Mark]], roadmap: Roadmap, findings: list[Finding]) -> Marks:
    marks: Marks = {}
    bars = range(len(roadmap))  # a coda or segno may stand after the last, where it points at nothing
    found = _agreed(parts, roadmap, findings) if len(parts) > 1 else next(iter(parts.values()), ())
    for each in found:
        if each.bar in bars:
            key = (each.bar, type(each.sign), _identity(each.sign))
            marks[key] = _joined(marks[key], each, findings) if key in marks else each
    return marks


def completed(first: Sign, second: Sign) -> Sign:
    """One sign from two that say the same: what the first leaves open, the second fills in."""
    if first == second or type(first) is not type(second) or _gist(first) != _gist(second):
        return first
    names: Sequence[str] = first.__match_args__
    return replace(first, **{name: getattr(second, name) for name in names if getattr(first, name) is None})


def _as_printed(bar: int, data: Sign, written: Sign, findings: list[Finding]) -> Sign:
    """The sign of the playback data, with what its print adds. The print says where a jump stops, and a stop when."""
    sign = completed(data, written)
    if isinstance(sign, Jump) and isinstance(written, Jump) and {sign.until, written.until} == {"fine", "coda"}:
        findings.append(contradiction(bar, printed(written), printed(sign)))
        return replace(sign, until=written.until, stop=None, coda=None)
    if isinstance(sign, Fine | ToCoda) and isinstance(written, Fine | ToCoda) and written.time:
        return replace(sign, time=written.time)
    return sign


def _agreed(parts: Mapping[str, Sequence[Mark]], roadmap: Roadmap, findings: list[Finding]) -> Iterator[Mark]:
    """All parts' marks, less those of a part that puts a sign elsewhere than the parts above it."""
    agreed: defaultdict[type[Sign], dict[_Spot, str]] = defaultdict(dict)  # with the first part to have each
    for part, marks in parts.items():
        overruled = set()
        for kind, own in _spots_by_kind(marks, len(roadmap)).items():
            extra, lacking = own.keys() - agreed[kind].keys(), agreed[kind].keys() - own.keys()
            if not (extra and lacking):
                agreed[kind] |= dict.fromkeys(extra, part)
                continue
            here, there = min(extra, key=_bar_of), min(lacking, key=_bar_of)
            where = "otherwise" if here.bar == there.bar else f"in bar {roadmap.name(there.bar)}"
            message = f"part {part} has the {printed(own[here])} here, but part {agreed[kind][there]} has it {where}"
            findings.append(Finding("parts-disagree", here.bar, f"{message}, and is followed; make the parts agree"))
            overruled |= {(kind, spot) for spot in extra}
        for each in marks:
            if not overruled or (type(each.sign), _Spot(each.bar, _gist(each.sign))) not in overruled:
                yield each


class _Spot(NamedTuple):
    """A sign's bar, and what two parts must both say about it."""

    bar: int
    gist: object


def _bar_of(spot: _Spot) -> int:
    return spot.bar


def _spots_by_kind(marks: Sequence[Mark], size: int) -> dict[type[Sign], dict[_Spot, Sign]]:
    by_kind: defaultdict[type[Sign], dict[_Spot, Sign]] = defaultdict(dict)
    for each in marks:
        if type(each.sign) in _COMPARED and each.bar < size:
            by_kind[type(each.sign)][_Spot(each.bar, _gist(each.sign))] = each.sign
    return by_kind


def _joined(first: Mark, second: Mark, findings: list[Finding]) -> Mark:
    match first.sign, second.sign:
        case RepeatEnd(int(times)), RepeatEnd(int(other)) if times != other:
            message = f"one part plays this repeat {times} times and another {other}; the first is followed"
            findings.append(Finding("parts-disagree", first.bar, f"{message}, so make them agree"))
        case Jump(to), Jump(elsewhere) if to != elsewhere and {first.source, second.source} == {"words", "playback"}:
            words, data = (first, second) if first.source == "words" else (second, first)
            findings.append(contradiction(first.bar, printed(words.sign), printed(data.sign)))
            return words
    sign = completed(first.sign, second.sign)
    return first if sign is first.sign else replace(first, sign=sign)


def _identity(sign: Sign) -> object:
    """What tells two signs of one kind in one bar apart."""
    match sign:
        case Segno(label) | Coda(label) | ToCoda(label) | Fine(label):
            return label
        case Ending(passes):
            return passes or None
        case Heading(name):
            return name
    return None


def _gist(sign: Sign) -> object:
    """What two parts must both say about a sign."""
    match sign:
        case Ending(passes):
            return passes
        case Jump(to):
            return to
    return None


def _may_print(sign: Sign, data: Sign) -> bool:
    if isinstance(data, Jump):
        if isinstance(sign, Jump):
            return sign.to == data.to
        return isinstance(sign, Segno) and data.to == "segno"
    return type(sign) is type(data) or (isinstance(sign, Coda) and isinstance(data, ToCoda))
