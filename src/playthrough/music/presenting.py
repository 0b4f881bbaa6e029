"""From the order that is played to the one that is written: repeats that stay, and frames for the music stand."""

from collections.abc import Collection, Iterator
from contextlib import suppress

from playthrough.errors import PlaythroughError
from playthrough.music.cuts.kept_repeats import fold
from playthrough.music.cuts.repeats import closing_bars
from playthrough.music.cuts.stand import for_the_stand
from playthrough.music.formats.document import Document
from playthrough.music.options import RouteOptions, Style, find_sign, repeat_counts
from playthrough.music.order import PlayOrder
from playthrough.music.problems import Finding
from playthrough.music.roadmap import Roadmap

_MOST_LISTED = 60


def present(
    document: Document, piece: int, order: PlayOrder, style: Style, options: RouteOptions
) -> tuple[PlayOrder, list[Finding]]:
    """The order for a writer, and a warning for each repeat that should have stayed but is written out."""
    roadmap = order.roadmap
    named = {_closing_bar(roadmap, name) for name in style.keep_repeat}
    kept = {
        *named,
        *(closing_bars(roadmap) if style.keep_repeats else ()),
        *(roadmap.open_repeats if style.stand else ()),
    }
    shown = fold(order, kept, shares_endings=document.shares_endings) if kept else order
    findings = list(_written_out(shown, kept, _counted_by_choice(roadmap, options)))
    if style.stand:
        shown = for_the_stand(shown, document.landmarks(piece), _short_bars(document, piece))
    return shown, findings


def _closing_bar(roadmap: Roadmap, name: int | str) -> int:
    closings = closing_bars(roadmap)
    with suppress(PlaythroughError):
        if found := [bar for bar in find_sign(roadmap, name, closings) if bar in closings]:
            return found[0]
    listed = ", ".join(map(roadmap.name, closings[:_MOST_LISTED]))
    others = f"repeats close in bars {listed}" if len(closings) > 1 else f"the only one closes in bar {listed}"
    raise PlaythroughError(f"no repeat closes in bar {name}; {others if closings else 'there is no repeat'}")


def _counted_by_choice(roadmap: Roadmap, options: RouteOptions) -> Collection[int]:
    """The bars whose repeat has a count that the user chose."""
    if options.get("repeats") == "none" or options.get("order") is not None:
        return range(len(roadmap))
    return {bar for bars in repeat_counts(roadmap, options, closing_bars(roadmap)) for bar in bars}


def _written_out(order: PlayOrder, kept: Collection[int], counted: Collection[int]) -> Iterator[Finding]:
    for bar in sorted({*kept, *order.roadmap.open_repeats}):
        without_sign = [visit for visit in order.visits.get(bar, ()) if not order.frame(visit).times]
        returns = any(visit + 1 < len(order.bars) and order.bars[visit + 1] <= bar for visit in without_sign)
        if bar not in kept:
            if without_sign and bar not in counted:
                message = "this repeat has no fixed count, but is written out; keep it with the `stand` option"
                yield Finding("open-repeat", bar, f"{message}, or give a count with the `times` option")
        elif returns and len(without_sign) == order.totals[bar] > 1:
            yield Finding("not-kept", bar, "repeat signs cannot show how this repeat is played, so it is written out")
        elif without_sign and bar in order.roadmap.open_repeats and bar not in counted:
            message = "this repeat has no fixed count, but is not taken after the jump, so there it has no signs"
            yield Finding("open-repeat", bar, f"{message}; take it with the `after_jump` option")


def _short_bars(document: Document, piece: int) -> set[int]:
    """A length that cannot be read is copied like any other text, and its bar counts as full."""
    try:
        times = document.timing(piece)
    except PlaythroughError:
        return set()
    return {bar for bar, time in enumerate(times) if time.metre and time.length * time.metre[1] < 4 * time.metre[0]}
