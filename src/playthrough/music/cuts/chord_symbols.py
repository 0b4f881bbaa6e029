"""The chord symbol at a cut."""

from playthrough.music.cuts.cut import cuts
from playthrough.music.cuts.markings import Marking, Markings, Ref, Reminder, Reminders
from playthrough.music.cuts.state import StateLog
from playthrough.music.order import PlayOrder

_CHORD = "chord"


def chord_symbols_at_cuts(order: PlayOrder, markings: Markings[Ref]) -> dict[int, Reminders[Ref]]:
    """By visit, the symbol that holds into a bar which opens without one, unless the player has just read the same.

    A later ending or a coda follows on from the bar played before it, so there the harmony carries on.
    """
    if not markings.bars:
        return {}
    route_cuts = cuts(order)
    log: StateLog[str, tuple[int, Marking[Ref]]] = StateLog(order)
    for bar, opening, passes, together in markings.moments(route_cuts, bool, markings.bars_near(route_cuts, bool)):
        log.record(bar, _CHORD, (bar, together[0]), opening=opening, passes=passes)

    found: dict[int, Reminders[Ref]] = {}
    last_read, visit = None, 0
    for leg in order.legs:
        follows_on = visit > 0 and leg.move in ("ending", "coda")
        if not follows_on and (wanted := log.opening(leg.bars.start).get(_CHORD)):
            bar, symbol = wanted
            if bar < leg.bars.start and symbol.text != last_read:
                found[visit] = Reminders([Reminder(symbol, symbol.text)])
            last_read = symbol.text
        visit += len(leg.bars)
        if (latest := log.before(leg.bars.stop, visit).get(_CHORD)) and latest[0] in leg.bars:
            last_read = latest[1].text
    return found
