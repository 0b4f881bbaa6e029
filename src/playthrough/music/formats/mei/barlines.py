"""The number and the barlines of each bar as played."""

from collections.abc import Iterator

from playthrough.music.cuts.barlines import Barline, closing_barlines
from playthrough.music.cuts.numbering import number_bars
from playthrough.music.formats.mei.durations import bars_rested
from playthrough.music.formats.mei.edits import Edits
from playthrough.music.formats.mei.signs import REPEATS
from playthrough.music.formats.mei.syntax import name_of
from playthrough.music.options import Numbers
from playthrough.music.order import Frame

Framing = dict[str, str]  # attributes of a <measure> that change; an empty one goes
_SPELLINGS: dict[Barline, str] = {"plain": "", "double": "dbl", "final": "end", "invisible": "invis"}
_SIGNS = (*REPEATS, "end")
_KINDS = {name: kind for kind, name in _SPELLINGS.items()}


def framings(edits: Edits, numbers: Numbers) -> Iterator[Framing]:
    """What changes on the `<measure>` of each visit."""
    layout = edits.layout
    rested = {bar for bar, each in layout.inside["shorthands"] if name_of(each) == "multiRest"}
    skipped = 0  # a multi-bar rest is one measure, but counts as many
    played_bars = number_bars(edits.order, edits.fill, numbers)
    written = {bar: _kind(right) for bar, each in enumerate(layout.bars) if (right := each.measure.get("right"))}
    opened_by_sign = {bar for bar, each in enumerate(layout.bars) if each.measure.get("left") in _SIGNS}
    closing = closing_barlines(edits.order, played_bars, written)
    for visit, (bar, played) in enumerate(zip(edits.order.bars, played_bars, strict=True)):
        measure = layout.bars[bar].measure
        framing = {"n": str(int(played.label) + skipped)} if numbers == "played" else {}
        if bar in opened_by_sign:
            framing["left"] = ""
        if visit in closing:
            framing["right"] = _SPELLINGS[closing[visit]]
        if frame := edits.order.presentation.frames.get(visit):
            framing |= _repeat_signs(frame)
        if played.ends_movement:
            skipped = 0
        elif bar in rested:
            skipped += max(bars_rested(measure) - 1, 0)
        yield framing


def _repeat_signs(frame: Frame) -> Framing:
    """Those of a repeat that stays."""
    signs = {}
    if frame.opens_repeat:
        signs["left"] = "rptstart"
    if frame.times:
        signs["right"] = "rptend"
    return signs


def _kind(right: str) -> Barline:
    return "repeat" if right in REPEATS else _KINDS.get(right, "plain")


def framed(text: str, framing: Framing) -> str:
    """A serialised `<measure>` with these attributes."""
    end = text.index(">")
    end -= text[end - 1] == "/"
    start_tag = text[:end]
    for name, value in framing.items():
        before, _, rest = start_tag.partition(f' {name}="')
        start_tag = before + rest.partition('"')[2] + (f' {name}="{value}"' if value else "")
    return start_tag + text[end:]
