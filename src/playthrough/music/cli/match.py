from collections.abc import Iterator
from dataclasses import asdict
from functools import partial
from typing import TYPE_CHECKING

import click

from playthrough import terminal
from playthrough.commands import PATH, examples, json_option
from playthrough.music.cli.answers import Answer, print_answers
from playthrough.music.cli.flags import piece_option
from playthrough.music.options import RouteOptions
from playthrough.music.score import Score
from playthrough.text import as_clock

if TYPE_CHECKING:
    from playthrough.music.matching.match import Choice, Match

_BARS_A_LINE = 8


@click.command(
    "match",
    epilog=examples("music match song.musicxml song.mid", "music match song.mscz take-2.mid --json"),
)
@click.argument("source", type=PATH)
@click.argument("performance", type=PATH)
@json_option
@piece_option
def command(source: str, performance: str, as_json: bool, piece: int | None) -> None:
    """Find the route that a MIDI performance took.

    Prints the route, each choice with how sure it is, and when each bar starts. SOURCE is a MusicXML or MuseScore file.
    """
    print_answers(partial(_match, performance), [source], {"piece": piece or 1}, 1, as_json)


def _match(performance: str, score: Score, options: RouteOptions, name: str) -> Answer:
    match = score.match(performance, piece=options.get("piece"))
    for note in match.notes:
        terminal.warn(f"{performance}: {note}")
    record: dict[str, object] = {
        "performance": performance,
        "order": match.route.order,
        "seconds": match.seconds,
        "end": match.end,
        "choices": [asdict(choice) for choice in match.choices],
        "transposition": match.transposition,
        "complete": match.complete,
        "notes": match.notes,
    }
    route = f"{name}: {match.route}" if name else str(match.route)
    return Answer(record, [route, *_choice_lines(match), "", *_time_lines(match)], match.route.problems)


def _choice_lines(match: "Match") -> Iterator[str]:
    roadmap = match.route._order.roadmap
    signs = [
        f"{each.sign} in bar {roadmap.name(roadmap.bars_at(each.bar)[0]).partition('.')[0]}" for each in match.choices
    ]
    deeds = [_deed(each) for each in match.choices]
    widths = [max(map(len, column), default=0) for column in (signs, deeds)]
    for sign, deed, choice in zip(signs, deeds, match.choices, strict=True):
        yield f"  {sign:<{widths[0]}}  {deed:<{widths[1]}}  {choice.confidence:>4.0%} sure"


def _deed(choice: "Choice") -> str:
    if choice.kind == "jump":
        return "taken" if choice.times else "left out"
    return {1: "left out", 2: "taken"}.get(choice.times, f"played {choice.times} times")


def _time_lines(match: "Match") -> Iterator[str]:
    """A few bars a line, and a new line at each cut."""
    order = match.route._order
    runs = [leg.bars[at : at + _BARS_A_LINE] for leg in order.legs for at in range(0, len(leg.bars), _BARS_A_LINE)]
    names = [order.roadmap.ranges(run) for run in runs]
    width, end = max(len("bars"), *map(len, names)), as_clock(match.end, 1)
    clocks = (as_clock(each, 1).rjust(len(end)) for each in match.seconds)
    yield f"{'bars':<{width}}  start at"
    for name, run in zip(names, runs, strict=True):
        yield "  ".join([name.ljust(width), *(next(clocks) for _ in run)])
    yield f"{'end':<{width}}  {end}"
