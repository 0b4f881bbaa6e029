"""When a direction acts, how full a bar is, and how long the last bar of a piece lasts."""

from collections.abc import Iterator, Sequence

from playthrough.music.builder.builder import parse_passes
from playthrough.music.cuts.numbering import movement_ends
from playthrough.music.formats.musicxml.state import State
from playthrough.music.formats.musicxml.structure import Part, Parts
from playthrough.music.formats.musicxml.syntax import INSTANT, Placed, child_holding, length_of, number_in, placed
from playthrough.music.formats.xml import Element
from playthrough.music.order import PlayOrder

PlacedBar = tuple[list[Placed], float]  # a bar's children in quarter notes, and its divisions


class Onsets:
    """Times the bars of one part, as they are asked for."""

    def __init__(self, part: Part, state: State) -> None:
        self._part, self._state = part, state
        self._bars: dict[int, dict[Element, float]] = {}

    def of(self, bar: int, element: Element) -> float:
        """Quarter notes from the start of its bar."""
        child = child_holding(element)
        if next(child.itersiblings("note", "forward", preceding=True), None) is None:
            return 0.0
        if bar not in self._bars:
            children = placed(self._part.bars[bar], self._state.divisions(bar))
            self._bars[bar] = {each.element: each.onset for each in children}
        return self._bars[bar].get(child, 0.0)

    def of_playback(self, bar: int, element: Element) -> float:
        shift = playback_shift(element)
        return self.of(bar, element) + (shift / self._state.divisions(bar) if shift else 0.0)


def metre_of(time: Element | None) -> tuple[int, int] | None:
    """Beats may be a sum, as in 3+2, and a signature may have several parts."""
    if time is None:
        return None
    beats = [sum(int(n) for n in (each.text or "").split("+") if _is_count(n)) for each in time.iterchildren("beats")]
    units = [int(each.text or 0) if _is_count(each.text or "") else 0 for each in time.iterchildren("beat-type")]
    if not beats or len(beats) != len(units) or 0 in (*beats, *units):
        return None
    return sum(count * max(units) // unit for count, unit in zip(beats, units, strict=True)), max(units)


def _is_count(text: str) -> bool:
    return text.strip().isdecimal() and len(text) < 20


def fill_of(score: Parts, states: Sequence[State], bar: int) -> float:
    """A bar's length as a share of its metre. A full bar in any part settles it."""
    fill = 0.0
    for part, state in zip(score.parts, states, strict=True):
        if metre := metre_of(state.in_force(bar, "time")):
            length = length_of(placed(part.bars[bar], state.divisions(bar)))
            fill = max(fill, length * metre[1] / metre[0] / 4)
            if fill > 1 - INSTANT:
                break
    return fill or 1.0


def playback_shift(holder: Element) -> float:
    """How far a direction or sound acts from its place, in divisions.

    A direction's own offset moves only the print, unless it says otherwise.
    """
    shift = 0.0
    for offset in child_holding(holder).iter("offset"):
        parent = offset.getparent()
        if offset.get("sound") == "yes" or (parent is not None and parent.tag == "sound"):
            shift = number_in(offset.text, offset)
    return shift


def passes_of(element: Element) -> tuple[int, ...]:
    stated = element.get("time-only")
    return tuple(parse_passes(stated)) if stated else ()


def closing_length(bars: Sequence[PlacedBar]) -> float | None:
    """How long one bar of all parts lasts when the piece ends with it, if that is stated.

    A numeric `fine` gives the length of the note before it. Unfolding turns that into a `release` on every last note.
    """
    length = max(length_of(children) for children, _ in bars)
    last = [(note, divisions) for children, divisions in bars for note in _last_notes(children, length)]
    if fines := [end for children, divisions in bars for end in _ends_by_fine(children, divisions)]:
        return max(fines + [note.onset for note, _ in last])
    if last and all(_is_number(note.element.get("release", "").removeprefix("-")) for note, _ in last):
        ends = [note.end + number_in(note.element.get("release"), note.element) / divisions for note, divisions in last]
        return max(0.0, *ends)
    return None


def _last_notes(children: Sequence[Placed], length: float) -> list[Placed]:
    return [each for each in children if each.end > length - INSTANT and each.element.tag == "note"]


def _ends_by_fine(children: Sequence[Placed], divisions: float) -> Iterator[float]:
    notes = [each for each in children if each.element.tag == "note"]
    final = notes[-1] if notes else None  # for a sign that is written before the bar's notes
    for child in children:
        if child.element.tag == "note":
            final = child
        elif final:
            for sound in child.element.iter("sound"):
                if _is_number(fine := sound.get("fine", "")):
                    yield final.onset + number_in(fine, sound) / divisions


def _is_number(text: str) -> bool:
    return len(text) < 12 and text.replace(".", "", 1).isdecimal()


def releases(parts: Sequence[Part], states: Sequence[State], order: PlayOrder) -> dict[int, tuple[float, float]]:
    """For each visit that ends on a numeric `fine`, the bar's written length and its length then."""
    marked = {bar for part in parts for bar, sound in part.found["sound"] if _is_number(sound.get("fine", ""))}
    found = {}
    for visit in movement_ends(order) if marked else ():
        if (bar := order.bars[visit]) in marked:
            divisions = [state.divisions(bar) for state in states]
            bars = [(placed(part.bars[bar], each), each) for part, each in zip(parts, divisions, strict=True)]
            if (closing := closing_length(bars)) is not None:
                found[visit] = max(length_of(children) for children, _ in bars), closing
    return found


def release_last_notes(bar: Element, divisions: float, length: float, closing: float) -> None:
    for note in _last_notes(placed(bar, divisions), length):
        note.element.set("release", f"{(closing - length) * divisions:f}".rstrip("0").rstrip("."))
