"""The level of loudness at a cut."""

import re
from bisect import bisect_right
from collections.abc import Sequence

from playthrough.music.cuts.cut import Cut
from playthrough.music.cuts.state import StateLog
from playthrough.music.formats.kern.edits import Edits, Place
from playthrough.music.formats.kern.signs import Piece
from playthrough.music.formats.kern.spines import Spine
from playthrough.music.formats.kern.syntax import DATA

# An accent such as sf leaves the level as it was; fp and sfp leave it soft.
_LEVEL = re.compile(r"(?<![a-z])(?:(m[pf]|f+)|(?:s?f+z?)?(p+))(?![a-w]|z)")


def is_dynamics(spine: Spine) -> bool:
    return spine.kind in ("**dynam", "**dyn")


def level_in(token: str) -> str:
    levels = _LEVEL.findall(token)
    return "".join(levels[-1]) if levels else ""


def restate_levels(piece: Piece, route_cuts: Sequence[Cut], edits: Edits) -> None:
    if not (route_cuts and any(map(is_dynamics, piece.spines))):
        return
    records, log = piece.records, _levels(piece)
    for cut in route_cuts:
        for spine, level in log.to_restate(cut).items():
            line = piece.bars[cut.entered or 0].first
            if spine in records.layouts[line]:
                place = Place(line, records.layouts[line].index(spine))
                token = edits.get(cut.visit, place)
                if not any(map(str.isalpha, token)):  # an accent on the first note is left to speak for itself
                    edits.put(cut.visit, place, level if token == "." else f"{level} {token}")


def _levels(piece: Piece) -> StateLog[Spine, str]:
    log: StateLog[Spine, str] = StateLog()
    records, lasts = piece.records, [bar.last for bar in piece.bars]
    layout, columns = None, []
    for line in records.of_kind(DATA, 0, lasts[-1] + 1):
        if records.layouts[line] is not layout:
            layout = records.layouts[line]
            columns = [(column, spine) for column, spine in enumerate(layout) if is_dynamics(spine)]
        tokens = records.tokens(line)
        for column, spine in columns:
            if tokens[column] != "." and (level := level_in(tokens[column])):
                bar = bisect_right(lasts, line - 1)
                log.record(bar, spine, level, opening=line <= piece.bars[bar].first)
    return log
