"""The number and the barlines of each bar as played."""

from collections.abc import Iterator

from playthrough.music.cuts.numbering import PlayedBar, number_bars
from playthrough.music.formats.mei.durations import bars_rested
from playthrough.music.formats.mei.edits import Edits
from playthrough.music.formats.mei.signs import REPEATS
from playthrough.music.formats.mei.syntax import name_of
from playthrough.music.options import Numbers

Framing = dict[str, str]  # attributes of a <measure> that change; an empty one goes


def framings(edits: Edits, numbers: Numbers) -> Iterator[Framing]:
    """One for each visit."""
    layout, bars = edits.layout, edits.order.bars
    rested = {bar for bar, each in layout.inside["shorthands"] if name_of(each) == "multiRest"}
    skipped = 0  # a multi-bar rest is one measure, but counts as many
    played_bars = number_bars(edits.order, edits.fill, numbers)
    for bar, following, played in zip(bars, [*bars[1:], None], played_bars, strict=True):
        measure = layout.bars[bar].measure
        framing = {"n": str(int(played.label) + skipped)} if numbers == "played" else {}
        if measure.get("left") in (*REPEATS, "end"):
            framing["left"] = ""
        is_as_written = following == bar + 1 or (played.ends_movement and bar == layout.bars[bar].movement.last)
        if (right := _right(measure.get("right"), played, is_as_written=is_as_written)) is not None:
            framing["right"] = right
        skipped = 0 if played.ends_movement else skipped + (max(bars_rested(measure) - 1, 0) if bar in rested else 0)
        yield framing


def _right(written: str | None, played: PlayedBar, *, is_as_written: bool) -> str | None:
    if played.ends_movement:
        return None if is_as_written and written not in REPEATS else "end"
    if played.joins_next:
        return "invis"
    if written in REPEATS or (written == "invis" and not is_as_written):
        return ""
    return "dbl" if written == "end" else None


def framed(text: str, framing: Framing) -> str:
    """A serialised `<measure>` with these attributes."""
    end = text.index(">")
    end -= text[end - 1] == "/"
    start_tag = text[:end]
    for name, value in framing.items():
        before, _, rest = start_tag.partition(f' {name}="')
        start_tag = before + rest.partition('"')[2] + (f' {name}="{value}"' if value else "")
    return start_tag + text[end:]
