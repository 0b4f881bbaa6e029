"""Whether a score and its parts have the same roadmap."""

from collections.abc import Iterator
from itertools import groupby, zip_longest
from typing import NamedTuple, Unpack

from playthrough.errors import PlaythroughError
from playthrough.music.options import RouteOptions
from playthrough.music.problems import Finding, Problem
from playthrough.music.routed import RoutedPiece
from playthrough.music.score import Score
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
    printed,
)


class _Sign(NamedTuple):
    """A sign as players would compare it, and its bar with every bar of a multi-bar rest counted."""

    name: str
    counted: int
    bar: int


def check_together(score: Score, *parts: Score, **options: Unpack[RouteOptions]) -> list[list[Problem]]:
    """The problems of the score, and then of each part. A sign that is not as in the score is an error."""
    found = [score.check(**options)]
    pieces = [piece.number for piece in score.chosen_pieces(**options)]
    for part in parts:
        if (own := len(part.chosen_pieces(**options))) != len(pieces):
            raise PlaythroughError(f"it holds {own} pieces, and {score.file} holds {len(pieces)}", file=part.file)
        problems = part.check(**options)
        for piece in pieces:
            model, routed = (each._book.play(options | {"piece": piece}) for each in (score, part))
            counts = _counts(model, routed)
            problems += [routed.roadmap.problem(each, piece) for each in _differences(model, routed, *counts)]
        found.append(sorted(problems, key=lambda each: (each.piece, each.bar)))
    return found


def _counts(model: RoutedPiece, part: RoutedPiece) -> list[list[range]]:
    """For each file, the counted bars that each of its bars stands for."""
    if model.roadmap.positions[-1:] == part.roadmap.positions[-1:]:
        return [[range(position, position + 1) for position in each.roadmap.positions] for each in (model, part)]
    return [list(_counted(each)) for each in (model, part)]


def _counted(routed: RoutedPiece) -> Iterator[range]:
    """A multi-bar rest shows by its length, or by the gap that it leaves in the bar numbers."""
    roadmap = routed.roadmap
    times = routed.document.timing(routed.piece) if routed.document.has_notes else ()
    reached = 1
    for bars, _ in groupby(map(roadmap.names.printed_with, range(len(roadmap)))):
        first, following = roadmap.labels[bars.start], "".join(roadmap.labels[bars.stop : bars.stop + 1])
        span = int(following[:9]) - int(first[:9]) if first.isdecimal() and following.isdecimal() else 1
        if times and (metre := times[bars.start].metre):
            filled = sum(times[bar].length for bar in bars) * metre[1] / (4 * metre[0])
            span = max(span, int(filled)) if filled == int(filled) else span
        yield from [range(reached, reached + max(span, 1))] * len(bars)
        reached += max(span, 1)


def _signs(routed: RoutedPiece, counted: list[range]) -> list[_Sign]:
    """The signs that steer. A start repeat at the very beginning, or a last Fine, changes nothing."""
    roadmap = routed.roadmap
    edges = {0, len(roadmap), *roadmap.boundaries_with(MovementEnd)}
    exits = {jump.stop.bar for jump in routed.chart.jumps if jump.stop}
    signs = []
    for each in roadmap.marks:
        is_idle = isinstance(each.sign, RepeatStart | Fine) and each.at in edges
        if not is_idle and not isinstance(each.sign, Heading | MovementEnd):
            spanned = counted[each.bar]
            signs.append(_Sign(_name(each, exits), spanned[0] if each.at == each.bar else spanned[-1], each.bar))
    return list(dict.fromkeys(signs))


def _name(mark: Mark, exits: set[int]) -> str:
    match mark.sign:
        case RepeatEnd(times) if times not in (None, 2):
            return f"end repeat ({times} times)"
        case Coda() if mark.bar in exits:
            return "To Coda"
        case Jump(to):
            return "D.C." if to == "start" else "D.S."
        case Ending(passes):
            return printed(Ending(passes))
    return printed(mark.sign)


def _differences(model: RoutedPiece, part: RoutedPiece, theirs: list[range], own: list[range]) -> Iterator[Finding]:
    if not theirs or not own:
        return
    wanted, present = _signs(model, theirs), _signs(part, own)
    missing, extra = _lacking(wanted, present), _lacking(present, wanted)
    bar_of = {counted: bar for bar, spanned in reversed(list(enumerate(own))) for counted in spanned}
    findings = []
    for sign in missing:
        there = f"{model.file} has it in bar {model.roadmap.name(sign.bar)}"
        alike = [each for each in extra if each.name == sign.name]
        if moved := min(alike, key=lambda each: abs(each.counted - sign.counted), default=None):
            extra.remove(moved)
            findings.append((moved.bar, f"the {sign.name} is misplaced: {there}; move it"))
        else:
            findings.append((bar_of.get(sign.counted, len(own) - 1), f"the {sign.name} is missing: {there}; add it"))
    findings += [(each.bar, f"this {each.name} is not in {model.file}; remove it, or add it there") for each in extra]
    if own[-1].stop != theirs[-1].stop:
        lengths = f"this part has {own[-1][-1]} bars, and {model.file} has {theirs[-1][-1]}"
        findings.append((len(own) - 1, f"{lengths}; count its rests again"))
    if not findings and (bar := _first_departure(model, part, theirs, own)) is not None:
        findings.append((bar, f"from here this part is played in another order than {model.file}; compare their words"))
    yield from (Finding("part-differs", bar, message) for bar, message in findings)


def _lacking(signs: list[_Sign], others: list[_Sign]) -> list[_Sign]:
    known = {(each.name, each.counted) for each in others}
    return [each for each in signs if (each.name, each.counted) not in known]


def _first_departure(model: RoutedPiece, part: RoutedPiece, theirs: list[range], own: list[range]) -> int | None:
    """The part's last bar before the two routes part, as they may where a jump is worded otherwise."""
    wanted = [(theirs[leg.bars[0]][0], theirs[leg.bars[-1]][-1]) for leg in model.order.legs]
    for leg, ends in zip_longest(part.order.legs, wanted):
        if leg is None or (own[leg.bars[0]][0], own[leg.bars[-1]][-1]) != ends:
            return leg.bars[0] if leg else part.order.bars[-1]
    return None
