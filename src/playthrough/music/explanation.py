"""A route in a musician's words."""

from collections.abc import Iterator
from itertools import groupby

from playthrough.music.order import Leg, PlayOrder
from playthrough.music.signs import Heading, Jump, MovementEnd, is_trio, printed
from playthrough.text import ordinal


def explain(order: PlayOrder) -> list[str]:
    rows = list(legs_in_words(order))
    widths = [max((len(row[column]) for row in rows), default=0) for column in (0, 1)]
    return [f"{bars:<{widths[0]}}  {time:<{widths[1]}}  {why}" for bars, time, why in rows]


def legs_in_words(order: PlayOrder) -> Iterator[tuple[str, str, str]]:
    """For each leg: which bars, which time through, and what sent the player there."""
    visit = 0
    for leg in order.legs:
        bars = f"{'bar' if len(leg.bars) == 1 else 'bars'} {order.roadmap.ranges(leg.bars)}"
        yield bars, _times_through(order, leg, visit), _reason(order, leg, visit)
        visit += len(leg.bars)


def _times_through(order: PlayOrder, leg: Leg, visit: int) -> str:
    heard = zip(order.hearings[visit : visit + len(leg.bars)], leg.bars, strict=True)
    (first, _), *later = (next(run) for _, run in groupby(heard, lambda pair: pair[0]))
    changes = [f"{ordinal(hearing)} from {order.roadmap.name(bar)}" for hearing, bar in later[:2]]
    return ", ".join([f"{ordinal(first)} time", *changes, *["..."] * (len(later) > 2)])


def _reason(order: PlayOrder, leg: Leg, visit: int) -> str:
    verse = order.verse(visit)
    if not verse or (visit and order.singing.turns[visit] == order.singing.turns[visit - 1]):
        return _cause(order, leg)
    return f"{_cause(order, leg) if leg.cause else 'from the beginning'}, for verse {verse}"


def _cause(order: PlayOrder, leg: Leg) -> str:
    if leg.move == "round":
        return "from the beginning again, for another round"
    if leg.cause is None:
        return "as the order says" if leg.move else "from the beginning"
    sign, where = leg.cause.sign, f"in bar {order.roadmap.name(leg.cause.bar)}"
    match leg.move, sign:
        case "repeat", _:
            return f"back from the repeat sign {where}"
        case "ending", _:
            return f"on past {printed(sign)} {where}"
        case "jump", Jump(to, label):
            return f"back to the {'segno' if to == 'segno' else label or 'beginning'} from the {printed(sign)} {where}"
        case "coda", _:
            return f"to the coda from the {printed(sign)} {where}"
        case "plan", Heading(name):
            return f"section {name}, as the file's order says" if name else "as the file's order says"
        case _:
            return f"on to the next {_section_at(order, leg.bars.start)} after the Fine {where}"


def _section_at(order: PlayOrder, bar: int) -> str:
    signs = [each.sign for each in order.roadmap.marks if each.at == bar]
    if any(map(is_trio, signs)):
        return "trio"
    return "movement" if any(isinstance(sign, MovementEnd) for sign in signs) else "section"
