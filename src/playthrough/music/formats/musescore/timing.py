"""Bar lengths and tempos."""

from collections import defaultdict
from fractions import Fraction

from playthrough.music.formats.document import BarTime, TempoChange
from playthrough.music.formats.musescore.durations import Clock
from playthrough.music.formats.musescore.pass_words import naming_text
from playthrough.music.formats.musescore.tempo import amount, speeds

_USUAL_PAUSE = 3.0  # seconds after a section


def bar_times(clock: Clock) -> list[BarTime]:
    sheet = clock.sheet
    tempos: defaultdict[int, dict[tuple[Fraction, str], TempoChange]] = defaultdict(dict)
    for each, tempo in speeds(sheet).items():
        offset = min(max(clock.event(each).offset, Fraction(0)), sheet.length(each.bar))
        words = naming_text(each.element)
        tempos[each.bar][offset, words] = TempoChange(4 * offset, tempo, words=words)
    pauses = {bar - 1: amount(element, "pause", _USUAL_PAUSE) for bar, element in sheet.section_breaks.items()}
    return [
        BarTime(
            4 * sheet.length(bar),
            sheet.metres[bar],
            [each for _, each in sorted(tempos[bar].items())],
            pauses.get(bar, 0.0),
        )
        for bar in range(sheet.size)
    ]
