"""The length, metre and tempo marks of each bar."""

from playthrough.music.formats.document import BarTime, TempoChange
from playthrough.music.formats.lengths import exact
from playthrough.music.formats.mei.directions import printed_text
from playthrough.music.formats.mei.durations import Ruler
from playthrough.music.formats.mei.state import State
from playthrough.music.formats.mei.structure import Layout
from playthrough.music.formats.mei.syntax import name_of, number, target


def bar_times(layout: Layout) -> list[BarTime]:
    state, times = State(layout), []
    for bar, (written, metre) in enumerate(zip(layout.bars, state.metres, strict=True)):
        ruler = Ruler(layout, written.measure, metre)
        length, tempos = ruler.length, []
        for mark, bpm in state.tempos.get(bar, ()):
            if (start := target(mark, "startid")) in (layout.by_id if start else ()):
                offset = ruler.offset_of(layout.by_id[start])
            else:
                offset = max((number(mark.get("tstamp")) or 1) - 1, 0) * 4 / (metre[1] if metre else 4)
            words = printed_text(mark) if name_of(mark) == "tempo" else ""
            tempos.append(TempoChange(exact(min(length, offset)), bpm, words=words))
        times.append(BarTime(exact(length), metre, sorted(tempos, key=lambda each: each.offset)))
    return times
