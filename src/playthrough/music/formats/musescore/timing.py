"""Bar lengths and tempos."""

import math
from collections import defaultdict
from fractions import Fraction

from playthrough.music.formats.document import BarTime
from playthrough.music.formats.musescore.durations import Clock
from playthrough.music.formats.musescore.syntax import text_of, unreadable
from playthrough.music.formats.xml import Element

_USUAL_PAUSE = 3.0  # seconds after a section


def bar_times(clock: Clock) -> list[BarTime]:
    sheet = clock.sheet
    tempos: defaultdict[int, dict[Fraction, float]] = defaultdict(dict)
    for each in sheet.find("Tempo"):
        # The file holds quarter notes a second, to six figures.
        if tempo := round(60 * _amount(each.element, "tempo", 0), 2):
            offset = min(max(clock.event(each).offset, Fraction(0)), sheet.length(each.bar))
            tempos[each.bar][4 * offset] = tempo
    pauses = {bar - 1: _amount(element, "pause", _USUAL_PAUSE) for bar, element in sheet.section_breaks.items()}
    return [
        BarTime(4 * sheet.length(bar), sheet.metres[bar], sorted(tempos[bar].items()), pauses.get(bar, 0.0))
        for bar in range(sheet.size)
    ]


def _amount(parent: Element, tag: str, default: float) -> float:
    text = text_of(parent, tag)
    try:
        amount = float(text or default)
    except ValueError:
        amount = math.nan
    if not 0 <= amount < 10_000:
        raise unreadable(parent, text, f"a {tag}")
    return amount
