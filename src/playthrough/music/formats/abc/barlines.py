"""The barlines of the result, which all voices share."""

import re
from collections.abc import Sequence

from playthrough.music.cuts.barlines import Barline, closing_barlines
from playthrough.music.cuts.numbering import PlayedBar
from playthrough.music.formats.abc.structure import Bar, Tune
from playthrough.music.order import PlayOrder

_ACCIDENTAL = re.compile(r"[\^_=]")
_SPELLINGS: dict[Barline, str] = {"plain": "|", "double": "||", "final": "|]", "invisible": "[|]"}


def barlines(tune: Tune, order: PlayOrder, played: Sequence[PlayedBar]) -> list[str | None]:
    """For each visit the barline of all voices, or None for each voice's own."""
    bars = tune.lead.bars
    written = {index: _kind(bar) for index, bar in enumerate(bars) if bar.barline.text != "|"}
    changed = closing_barlines(order, played, written)
    spelled: list[str | None] = []
    for visit, index in enumerate(order.bars):
        wanted = changed.get(visit)
        if order.frame(visit).times:
            spelled.append(":|")
        elif order.frame(visit + 1).opens_repeat and not order.frame(visit + 1).opens_line and wanted == "plain":
            spelled.append("")  # the start repeat is the barline
        elif not bars[index].barline.text and order.bars[visit + 1 : visit + 2] == [index + 1]:
            # Any barline would cancel the accidentals, which hold on in the source.
            spelled.append("" if _has_accidental(tune, order, index) else _SPELLINGS["invisible"])
        elif wanted == "invisible" and _has_accidental(tune, order, index):
            spelled.append("||" if bars[index].barline.double else "|")
        elif wanted is None and written.get(index) == "invisible" and visit + 1 < len(order.bars):
            spelled.append(_SPELLINGS["invisible"])
        else:
            spelled.append(wanted and _SPELLINGS[wanted])
    return spelled


def own_barline(bar: Bar) -> str:
    """A voice's barline, without the dots of a repeat."""
    if ":" not in bar.barline.text:
        return bar.barline.text
    return "||" if bar.barline.double else "|"


def _kind(bar: Bar) -> Barline:
    text = bar.barline.text
    if text in ("", _SPELLINGS["invisible"]):
        return "invisible"
    if ":" in text:
        return "double" if bar.barline.double else "repeat"
    if text.endswith("|]"):
        return "final"
    return "double" if bar.barline.double else "plain"


def _has_accidental(tune: Tune, order: PlayOrder, index: int) -> bool:
    """Whether an invisible barline after this bar would hide that an accidental ends there."""
    roadmap = order.roadmap
    stretches = range(roadmap.bars_at(roadmap.positions[index]).start, index + 1)
    return any(_ACCIDENTAL.search(voice.bar(each).notes) for voice in tune.voices for each in stretches[-2:])
