"""The two ends of a line in the result, and how each version writes them."""

from fractions import Fraction
from html import escape
from typing import NamedTuple

from playthrough.music.formats.musescore.durations import Event
from playthrough.music.formats.musescore.edits import Edit, Edits, anew, markup_of
from playthrough.music.formats.musescore.ids import Ids
from playthrough.music.formats.musescore.spanner_ends import Line, look_of
from playthrough.music.formats.musescore.structure import Found
from playthrough.music.formats.musescore.syntax import ZERO, child, spelt, whole
from playthrough.music.formats.xml import Element


class Anchor(NamedTuple):
    """An end stands `before` an element, `into` a note or chord, or `first` or `last` in its bar."""

    staff: int
    visit: int
    event: Event
    edit: Edit
    note: int = 0  # counted from the bottom of its chord

    @property
    def moment(self) -> tuple[int, Fraction, int]:
        grace = self.event.grace
        return self.visit, self.event.offset, 1_000 if grace is None else grace


def pitch_of(note: Element | None) -> int:
    return 0 if note is None else whole(child(note, "pitch"))


def in_place(edits: Edits, found: Found, visit: int) -> Anchor:
    """Where an end stands in the source."""
    holder, index = found.element.getparent(), 0
    if holder is not None and holder.tag == "Note" and (chord := holder.getparent()) is not None:
        index = sorted(chord.iterchildren("Note"), key=pitch_of).index(holder)
    return Anchor(found.staff, visit, edits.clock.event(found), Edit("before", found.element), index)


def at_barline(edits: Edits, staff: int, visit: int, *, closing: bool) -> Anchor:
    offset = edits.sheet.length(edits.order.bars[visit]) if closing else ZERO
    return Anchor(staff, visit, Event(0, offset, offset), Edit("last" if closing else "first"))


def on_outer_chord(edits: Edits, near: Found, visit: int, *, closing: bool) -> Anchor | None:
    """The first or last chord of a bar, if possible in the voice of `near`."""
    events = edits.clock.events(near.staff, edits.order.bars[visit])
    chords = [(each, event) for each, event in events.items() if each.tag == "Chord" and event.grace is None]
    for voice in (edits.clock.event(near).voice, 0):
        if own := [pair for pair in chords if pair[1].voice == voice]:
            chord, event = own[-1 if closing else 0]
            return Anchor(near.staff, visit, event, Edit("into", chord))
    return None


def draw(edits: Edits, ids: Ids, line: Line, start: Anchor, stop: Anchor) -> None:
    """Write a line between two anchors. One that starts at a cut is a new line, without the old one's id and shape."""
    if (look := look_of(line)) is None:
        return
    body = markup_of(look) if start.edit.action == "before" else anew(look, "Segment", "SlurSegment")
    if look.tag == "PartialTie":
        body = "<Tie/>"
    if not edits.sheet.flat:
        opening = f'<Spanner type="{escape(line.kind)}">'
        _put(edits, start, f"{opening}{body}<next>{_way(start, stop)}</next></Spanner>")
        _put(edits, stop, f"{opening}<prev>{_way(stop, start)}</prev></Spanner>")
        return
    name = ids.number(look.get("id"))
    closing_name = ids.carried(name, start.visit, stop.visit)
    if line.kind != "Slur":
        _put(edits, start, body)
        _put(edits, stop, f'<endSpanner id="{closing_name}"/>')
    elif (chord := start.edit.target) is not None:
        chord = chord if start.edit.action == "into" else chord.getparent()
        edits.once(start.staff, start.visit, Edit("before", chord, body))
        _put(edits, start, f'<Slur type="start" id="{name}"/>')
        _put(edits, stop, f'<Slur type="stop" id="{closing_name}"/>')


def _put(edits: Edits, anchor: Anchor, markup: str) -> None:
    if anchor.edit.action == "last":
        edits.at_end(anchor.staff, anchor.visit, markup)
    else:
        edits.once(anchor.staff, anchor.visit, anchor.edit._replace(markup=markup))


def _way(here: Anchor, there: Anchor) -> str:
    time = there.event.offset - here.event.offset
    steps = {
        "staves": there.staff - here.staff or None,
        "voices": there.event.voice - here.event.voice or None,
        "measures": there.visit - here.visit or None,
        "fractions": spelt(time) if time else None,
        "grace": there.event.grace,  # the only one that is not a difference
        "notes": there.note - here.note or None,
    }
    inner = "".join(f"<{tag}>{step}</{tag}>" for tag, step in steps.items() if step is not None)
    return f"<location>{inner}</location>"
