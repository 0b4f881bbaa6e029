"""Make one set of signs from what the parts, the print and the playback data each say. Faults go to `findings`."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from playthrough.music.problems import Finding
from playthrough.music.roadmap import Roadmap
from playthrough.music.signs import (
    Coda,
    Ending,
    Fine,
    Heading,
    Jump,
    Mark,
    MovementEnd,
    RepeatEnd,
    RepeatStart,
    Segno,
    Sign,
    Source,
    ToCoda,
    printed,
)

# Parts may leave these signs out, but where two parts both have them they must agree.
_COMPARED = (RepeatStart, RepeatEnd, Ending, Jump, Fine, ToCoda, Segno)
Marks = dict[tuple[int, type[Sign], object], Mark]  # by bar, kind and label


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
            signs.append((completed(data, twin), "playback"))
        else:
            unprinted.append(data)
    if unmatched and unprinted:
        findings.append(contradiction(bar, printed(unmatched[0]), printed(unprinted[0])))
        unprinted = []
    return [*signs, *((sign, source) for sign in unmatched), *((sign, "playback") for sign in unprinted)]


def merged_parts(parts: Mapping[str, Sequence[Mark]], roadmap: Roadmap, findings: list[Finding]) -> Marks:
    marks: Marks = {}
    bars = range(len(roadmap))  # a coda or segno may stand after the last, where it points at nothing
    for each in _agreed(parts, roadmap, findings) if len(parts) > 1 else next(iter(parts.values()), ()):
        if each.bar in bars:
            key = (each.bar, type(each.sign), _identity(each.sign))
            marks[key] = _joined(marks[key], each, findings) if key in marks else each
    _join_brackets(marks)
    return marks


def completed(first: Sign, second: Sign) -> Sign:
    """One sign from two that say the same: what the first leaves open, the second fills in."""
    if first == second or type(first) is not type(second) or _gist(first) != _gist(second):
        return first
    names: Sequence[str] = first.__match_args__
    return replace(first, **{name: getattr(second, name) for name in names if getattr(first, name) is None})


def _agreed(parts: Mapping[str, Sequence[Mark]], roadmap: Roadmap, findings: list[Finding]) -> Iterator[Mark]:
    """All parts' marks, less those of a part that puts a sign elsewhere than the parts above it."""
    agreed: defaultdict[type[Sign], dict[tuple[int, object], str]] = defaultdict(dict)
    for part, marks in parts.items():
        by_kind: defaultdict[type[Sign], dict[tuple[int, object], Sign]] = defaultdict(dict)
        for each in marks:
            if type(each.sign) in _COMPARED and each.bar < len(roadmap):
                by_kind[type(each.sign)][each.bar, _gist(each.sign)] = each.sign
        overruled = set()
        for kind, own in by_kind.items():
            extra, lacking = own.keys() - agreed[kind].keys(), agreed[kind].keys() - own.keys()
            if extra and lacking:
                here, there = (min(keys, key=lambda key: key[0]) for keys in (extra, lacking))
                where = "otherwise" if here[0] == there[0] else f"in bar {roadmap.name(there[0])}"
                message = (
                    f"part {part} has the {printed(own[here])} here, but part {agreed[kind][there]} has it {where}"
                )
                findings.append(Finding("parts-disagree", here[0], f"{message}, and is followed; make the parts agree"))
                overruled |= {(kind, *key) for key in extra}
            else:
                agreed[kind] |= dict.fromkeys(extra, part)
        yield from (m for m in marks if not overruled or (type(m.sign), m.bar, _gist(m.sign)) not in overruled)


def _join_brackets(marks: Marks) -> None:
    """An ending may be drawn in pieces, one a system, with no sign between them."""
    for key in sorted((key for key in marks if key[1] is Ending and key[2]), key=lambda key: -key[0]):
        bar, _, passes = key
        if not isinstance(ending := marks[key].sign, Ending) or not ending.length:
            continue
        after = bar + ending.length
        closed = any((after - 1, kind, None) in marks for kind in (RepeatEnd, Jump, MovementEnd))
        piece = marks.get((after, Ending, passes))
        if piece and isinstance(piece.sign, Ending) and not closed and (after, RepeatStart, None) not in marks:
            length = piece.sign.length and ending.length + piece.sign.length
            marks[key] = replace(marks[key], sign=replace(ending, length=length))
            del marks[after, Ending, passes]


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
        return sign.to == data.to if isinstance(sign, Jump) else isinstance(sign, Segno) and data.to == "segno"
    return type(sign) is type(data) or (isinstance(sign, Coda) and isinstance(data, ToCoda))
