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
    unusual = {*changed, *order.presentation.frames}
    return [
        _spelled(tune, order, visit, changed.get(visit)) if visit in unusual or index in written else None
        for visit, index in enumerate(order.bars)
    ]


def _spelled(tune: Tune, order: PlayOrder, visit: int, wanted: Barline | None) -> str | None:
    index, following = order.bars[visit], order.frame(visit + 1)
    bar = tune.lead.bars[index]
    if order.frame(visit).times:
        return ":|"
    if following.opens_repeat and not following.opens_line and wanted == "plain":
        return ""  # the start repeat is the barline
    if not bar.barline.text and order.bars[visit + 1 : visit + 2] == [index + 1]:
        # Any barline would cancel the accidentals, which hold on in the source.
        return "" if _has_accidental(tune, order, index) else _SPELLINGS["invisible"]
    if wanted == "invisible" and _has_accidental(tune, order, index):
        return "||" if bar.barline.double else "|"
    if wanted is None and _kind(bar) == "invisible" and visit + 1 < len(order.bars):
        return _SPELLINGS["invisible"]
    return wanted and _SPELLINGS[wanted]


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
