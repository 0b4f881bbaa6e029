"""The order of parts that a header's `P:` states."""

import re
from collections import Counter
from collections.abc import Container, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from playthrough.errors import PlaythroughError
from playthrough.music.builder.builder import RoadmapBuilder
from playthrough.music.formats.abc.structure import Tune
from playthrough.music.limits import MAX_NESTING, refuse_long_route
from playthrough.music.roadmap import Passage, Plan
from playthrough.music.signs import Coda, Heading
from playthrough.music.words.navigation import read_words

_ORDER = re.compile(r"[\s.(]*[A-Z][A-Z\d\s.()]*")
_DRESSED_LABEL = re.compile(r"(?i:part )?[(\"']?([A-Z])[)\"']?")


class Bracket(NamedTuple):
    """A numbered ending."""

    bars: range
    passes: tuple[int, ...]
    repeats: bool


class PartOrder(NamedTuple):
    """What the header's P: field asks for."""

    plans: Sequence[Plan] = ()
    settled: Container[int] = ()  # the bars whose repeats and endings the plan has already spelled out
    is_spent: bool = False  # the header's P: would be untrue of the result


class _BadOrder(Exception):
    """The header's P: field cannot be read as an order of parts."""


def read_order(tune: Tune, brackets: Sequence[Bracket], builder: RoadmapBuilder, *, has_jumps: bool) -> PartOrder:
    if not (text := tune.header("P")):
        _report_misplaced_order(tune, builder)
        return PartOrder()
    labels, shown = _labels(tune), f"'P:{text[:60]}'"
    if not (labels and _ORDER.fullmatch(text)):
        if cause := _why_ignored(text, has_labels=bool(labels)):
            builder.report("plan-ignored", 0, f"{shown} is passed over, because it {cause}")
        return PartOrder()
    try:
        names = _flattened(text)
        parts = _parts(labels, tune.positions(), set(names))
    except _BadOrder as error:
        builder.report("bad-plan", 0, f"{shown} {error}")
        return PartOrder(is_spent=True)
    if has_jumps and names == list(parts) and len(parts) == len(labels):
        return PartOrder(is_spent=True)  # it only lists the parts, so it does not stand for the jump
    opening = [Passage("introduction", range(labels[0][0]))] if labels[0][0] else []
    return _planned(opening, names, parts, brackets)


def _why_ignored(text: str, *, has_labels: bool) -> str:
    """Nothing where neither the field nor the music speaks of parts: the field then holds other words."""
    if has_labels:
        return "is no order of parts; write it like P:A2(BC)2"
    return "names parts, but the music marks none; add P:A and so on" if _ORDER.fullmatch(text) else ""


def _planned(
    opening: Sequence[Passage], names: list[str], parts: dict[str, range], brackets: Sequence[Bracket]
) -> PartOrder:
    """The plan of these parts and, if endings count their plays, one without repeats."""
    plays = Counter(names)
    own = {name: [each for each in brackets if each.bars.start in bars] for name, bars in parts.items()}
    varied = {name: endings for name, endings in own.items() if _count_plays(endings, plays[name])}
    plans = [Plan("", [*opening, *_passages(names, parts, varied, Counter())], takes_repeats=True)]
    if varied:
        last = Counter({name: plays[name] - 1 for name in varied})
        once = [*opening, *_passages(list(plays), parts, varied, last)]
        plans.append(Plan("norep", once, takes_repeats=True, default=False))
    return PartOrder(plans, {bar for name in varied for bar in parts[name]}, is_spent=True)


def _report_misplaced_order(tune: Tune, builder: RoadmapBuilder) -> None:
    if "P:" not in tune.entry.body:
        return
    labels = [label for _, label in _labels(tune)]
    first = labels[0] if labels else ""
    if len(first) > 1 and _ORDER.fullmatch(first) and set(re.findall("[A-Z]", first)) <= set(labels):
        message = f"'P:{first[:60]}' stands after K:, so it is only a label; as an order of parts, put it before K:"
        builder.report("plan-ignored", 0, message)


def part_joins(text: str) -> set[tuple[str, str]] | None:
    """The pairs of parts that are only ever played one after the other; None if this is no order."""
    try:
        pairs = set(pairwise(["", *_flattened(text), ""])) if _ORDER.fullmatch(text) else None
    except _BadOrder:
        return None
    if pairs is None:
        return None
    leaving, entering = (Counter(side) for side in zip(*pairs, strict=True))
    return {(first, second) for first, second in pairs if leaving[first] == entering[second] == 1}


def part_label(value: str) -> str:
    """`Part A` and `(A)` are the label `A`."""
    return found[1] if (found := _DRESSED_LABEL.fullmatch(value)) else value


def is_remark(value: str, order: str) -> bool:
    """Whether a `P:` in the music only prints words, as in `P:dc` or `P:slowly`, and begins no part of this order."""
    label = part_label(value)
    if len(label) < 2:
        return False
    reading = read_words(label)
    if any(isinstance(sign, Coda | Heading) for sign in reading.signs):
        return False
    return bool(reading.spans) or (label[0].islower() and label[0].upper() not in order)


def _labels(tune: Tune) -> list[tuple[int, str]]:
    """The parts that any voice marks, by bar."""
    order = tune.header("P")
    fields = [(bar, token.value) for bar, token in tune.body_fields("P") if not is_remark(token.value, order)]
    found = dict.fromkeys((bar, part_label(value)) for bar, value in fields)
    return sorted(found, key=lambda label: label[0])


def _flattened(text: str) -> list[str]:
    names: list[str] = []
    opened: list[int] = []
    for item, digits in re.findall(r"([A-Z()])(\d*)", re.sub(r"[\s.]", "", text)):
        if item == "(":
            opened.append(len(names))
            if len(opened) > MAX_NESTING:
                raise PlaythroughError(f"the brackets of P: nest deeper than the limit of {MAX_NESTING}")
            if digits:
                raise _BadOrder("has a count with no part before it; put the count after its part")
            continue
        if item != ")":
            opened.append(len(names))
            names.append(item)
        elif not opened:
            raise _BadOrder("closes a bracket that it never opened; remove it")
        start, times = opened.pop(), int(digits.lstrip("0")[:9] or 0) if digits else 1
        refuse_long_route(start + (len(names) - start) * times)
        if times != 1:
            names[start:] = names[start:] * times
    if opened:
        raise _BadOrder("opens a bracket that it never closes; close it")
    if not names:
        raise _BadOrder("plays no part; raise its counts")
    return names


def _parts(labels: list[tuple[int, str]], positions: Sequence[int], wanted: set[str]) -> dict[str, range]:
    """A label names its part by its first letter, but `Coda` gives way to a plain `C`."""
    plain = {label for _, label in labels if len(label) == 1}
    starts = [(bar, label) for bar, label in labels if label in plain or label[0] not in plain]
    parts: dict[str, range] = {}
    for (start, label), (stop, _) in pairwise([*starts, (len(positions), "")]):
        if (name := label[0].upper()) in wanted:
            if name in parts:
                where = f"bar {positions[start]}" if start < len(positions) else "the last line"
                raise _BadOrder(f"plays part {name}, which is marked a second time in {where}; rename one")
            parts[name] = range(start, stop)
    if missing := sorted(wanted - parts.keys()):
        raise _BadOrder(f"plays part {missing[0]}, which the music does not mark; add P:{missing[0]} where it begins")
    if not any(parts.values()):
        raise _BadOrder("plays only parts that hold no music; put each label before its part")
    return parts


def _count_plays(endings: Sequence[Bracket], plays: int) -> bool:
    """Whether a part's endings count the times that it is played, and not the passes of a repeat inside it."""
    passes = [number for each in endings for number in each.passes]
    if plays < 2 or not passes or len(passes) != len(set(passes)):
        return False
    return not any(each.repeats for each in endings) or max(passes) == plays > 2


def _passages(
    names: Sequence[str], parts: Mapping[str, range], varied: Mapping[str, Sequence[Bracket]], plays: Counter[str]
) -> Iterator[Passage]:
    count = 0
    for name in names:
        plays[name] += 1
        start, stop = parts[name].start, parts[name].stop
        endings = varied.get(name, ())
        refuse_long_route(count := count + 1 + len(endings))
        number = (plays[name] - 1) % max((max(each.passes) for each in endings), default=1) + 1
        for skipped in (each.bars for each in endings if number not in each.passes):
            if start < skipped.start:
                yield Passage(name, range(start, skipped.start))
            start = skipped.stop
        if start < stop:
            yield Passage(name, range(start, stop))
