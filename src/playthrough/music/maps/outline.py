"""A route as plain data, for a page to draw: the written bars, their signs, the legs, and when each bar sounds."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict

from playthrough.errors import PlaythroughError
from playthrough.music.explanation import legs_in_words
from playthrough.music.formats.document import BarTime
from playthrough.music.maps.content import Strip, bracket_text, endings_reach
from playthrough.music.maps.plays import plays
from playthrough.music.order import PlayOrder
from playthrough.music.roadmap import Roadmap
from playthrough.music.routed import RoutedPiece
from playthrough.music.signs import (
    Coda,
    Ending,
    Fine,
    Heading,
    Jump,
    Mark,
    MovementEnd,
    Rank,
    RepeatEnd,
    RepeatStart,
    Segno,
    Sign,
    ToCoda,
    printed,
)
from playthrough.music.timeline.timeline import make_timeline

Fields = dict[str, object]

_KINDS: dict[type[Sign], str] = {
    RepeatStart: "start repeat",
    RepeatEnd: "end repeat",
    Ending: "ending",
    Segno: "segno",
    Coda: "coda",
    ToCoda: "to coda",
    Fine: "fine",
    Jump: "jump",
    MovementEnd: "end of movement",
    Heading: "heading",
}


def outline(routed: RoutedPiece, strip: Strip, title: str) -> Fields:
    roadmap = routed.roadmap
    return {
        "title": title,
        "ranges": roadmap.ranges(routed.order.bars),
        "bars": [_bar(roadmap, bar) for bar in range(len(roadmap))],
        "signs": list(_signs(routed, strip)),
        "legs": list(_legs(routed.order)),
        "problems": [asdict(problem) | {"letter": letter} for letter, problem in strip.problems],
        **_times(routed),
    }


def _bar(roadmap: Roadmap, bar: int) -> Fields:
    return {"position": roadmap.positions[bar], "label": roadmap.labels[bar], "name": roadmap.name(bar)}


def _signs(routed: RoutedPiece, strip: Strip) -> Iterator[Fields]:
    """Those that steer the route, then those that were struck out, then the names of sections."""
    order = routed.order
    written, in_force = routed.document.roadmaps[routed.piece].marks, set(order.roadmap.marks)
    in_file, reach, times = set(written), endings_reach(order.roadmap), plays(routed)
    for mark in order.roadmap.marks:
        fields = _sign(mark, "written" if mark in in_file else "added")
        if mark in reach:
            fields |= {"text": bracket_text(reach[mark].passes), "bars": len(reach[mark].bars)}
        yield fields | {"times": times.get(mark)}
    yield from (_sign(mark, "struck") for mark in written if mark not in in_force)
    headed = {mark.bar for mark in in_force if isinstance(mark.sign, Heading)}
    for tag in strip.tags:
        if tag.kind == "section" and tag.bar not in headed:
            yield _sign(Mark(Heading(tag.text), tag.bar, tag.bar, Rank.TARGET), "written") | {"text": tag.text}


def _sign(mark: Mark, state: str) -> Fields:
    return {
        "kind": _KINDS[type(mark.sign)],
        "text": printed(mark.sign),
        "bar": mark.bar,
        "bars": 1,
        "at_end": mark.rank < Rank.TARGET,
        "state": state,
        "times": None,
    }


def _legs(order: PlayOrder) -> Iterator[Fields]:
    for leg, (bars, time, why) in zip(order.legs, legs_in_words(order), strict=True):
        yield {"start": leg.bars.start, "stop": leg.bars.stop, "bars": bars, "time": time, "why": why}


def _times(routed: RoutedPiece) -> Fields:
    """When each visit starts, and then when the last one ends. A PDF has no times."""
    try:
        timeline = make_timeline(routed, tempo=None, seconds=None)
    except PlaythroughError as error:
        return {"seconds": None, "beats": None, "remarks": [error.cause]}
    seconds = [*(row.start_seconds for row in timeline.rows), timeline.seconds]
    return {
        "seconds": [round(each, 6) for each in seconds],
        "beats": list(_beats(routed.document.timing(routed.piece))),
        "remarks": list(timeline.notes),
    }


def _beats(times: Sequence[BarTime]) -> Iterator[tuple[int, float]]:
    """For each bar, the beats that are counted in its metre, and those that it holds. 6/8 is counted in two."""
    for time in times:
        count, unit = time.metre or (4, 4)
        grouped = 3 if count > 3 and count % 3 == 0 else 1
        yield count // grouped, float(time.length * unit / 4 / grouped)
