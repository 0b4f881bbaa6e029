"""When each thing in a bar happens. This looks at every note, so unfolding asks only near cuts."""

from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property
from typing import Literal, NamedTuple

from playthrough.music.formats.musescore.structure import TIMED, Found, Sheet, stretch_of
from playthrough.music.formats.musescore.syntax import ZERO, child, count, fraction, text_of, unreadable, whole
from playthrough.music.formats.xml import Element

Side = Literal["start", "middle", "end"]
GRACES = (
    *("acciaccatura", "appoggiatura", "grace4", "grace16", "grace32"),
    *("grace8after", "grace16after", "grace32after"),
)
_NAMES = "long breve whole half quarter eighth 16th 32nd 64th 128th 256th 512th 1024th".split()  # noqa: SIM905
NOTE_VALUES = {
    (name, dots): Fraction(4 * (2 ** (dots + 1) - 1), 2 ** (halvings + dots))
    for halvings, name in enumerate(_NAMES)
    for dots in range(5)
}
MOVES = ("location", "tick", "move")
_FEW = 10
_LONG_VOICE = 200
_DEEPEST_TUPLET = 16
_FINEST_TIME = 10**12


class Event(NamedTuple):
    """The voice and time of something in a bar."""

    voice: int
    offset: Fraction
    end: Fraction
    grace: int | None = None  # its index among the grace notes of one chord


class Clock:
    """Tells when each element of a bar happens."""

    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        self._bars: dict[tuple[int, int], dict[Element, Event]] = {}
        self._plain: dict[Element, bool] = {}

    def events(self, staff: int, bar: int) -> dict[Element, Event]:
        """Everything that stands in the voices of a bar, in written order."""
        if (staff, bar) not in self._bars:
            measure = self.sheet.bars[staff][bar]
            voices = [measure] if self.sheet.flat else measure.iterchildren("voice")
            self._bars[staff, bar] = {
                element: event
                for index, voice in enumerate(voices)
                for element, event in self._walk(staff, bar, index, voice)
            }
        return self._bars[staff, bar]

    def event(self, found: Found) -> Event:
        """That of an element, or of the chord in which it stands."""
        events = self.events(found.staff, found.bar)
        element: Element | None = found.element
        while element is not None and element not in events:
            element = element.getparent()
        return Event(0, ZERO, ZERO) if element is None else events[element]

    def side(self, found: Found) -> Side:
        """Whether an element of a voice stands before the bar's notes, among them or after them."""
        element = found.element
        voice = element.getparent()
        if voice is not None and voice.tag == "voice" and _is_among_the_first(element):
            return "start"
        if voice is not None and not self._is_plain(voice):
            offset = self.event(found).offset
            return "start" if offset <= 0 else "end" if offset >= self.sheet.length(found.bar) else "middle"
        if not _takes_time(element.itersiblings(preceding=True)):
            return "start"
        return "middle" if _takes_time(element.itersiblings()) else "end"

    def _is_plain(self, voice: Element) -> bool:
        """Whether a look at an element's neighbours is enough, and is quicker than timing the whole bar."""
        if voice not in self._plain:
            self._plain[voice] = len(voice) < _LONG_VOICE and next(voice.iterchildren(*MOVES), None) is None
        return self._plain[voice]

    def _walk(self, staff: int, bar: int, index: int, voice: Element) -> Iterator[tuple[Element, Event]]:
        now, graces, flat = ZERO, 0, self.sheet.flat
        tuplets = _Tuplets(self._stretch(staff, bar), flat)
        for element in voice.iterchildren("*"):
            tag, start, grace = element.tag, now, None
            if tag in TIMED:
                inner: dict[object, Element] = {each.tag: each for each in reversed(element)}  # the first of each tag
                if tag == "Chord" and not inner.keys().isdisjoint(GRACES):
                    grace, graces = graces, graces + 1
                else:
                    now, graces = now + self._duration(element, inner, bar, tuplets.scale_of(element)), 0
            elif tag in MOVES:
                now = self._moved(element, bar, now)
            elif tag in ("Tuplet", "endTuplet"):
                tuplets.note(element)
            if now.denominator > _FINEST_TIME:
                raise unreadable(element, "a time too fine to count", "a note value")
            yield element, Event(whole(child(element, "track")) % 4 if flat else index, start, now, grace)

    def _moved(self, element: Element, bar: int, now: Fraction) -> Fraction:
        if element.tag == "tick":
            return Fraction(whole(element) - self.sheet.tick(bar), self.sheet.whole_note_ticks)
        return fraction(element) if element.tag == "move" else now + fraction(child(element, "fractions"))

    def _duration(self, element: Element, inner: dict[object, Element], bar: int, scale: Fraction | None) -> Fraction:
        name = (inner["durationType"].text or "").strip() if "durationType" in inner else ""
        if name in ("measure", "") or element.tag not in ("Chord", "Rest"):
            return self.sheet.length(bar)
        stated, dots = inner.get("duration"), whole(inner.get("dots"))
        if stated is not None:  # a tremolo between two chords draws each twice as long as it is
            length = fraction(stated, stated.text or f"{stated.get('z')}/{stated.get('n')}")
        elif (name, dots) in NOTE_VALUES:
            length = NOTE_VALUES[name, dots]
        else:
            raise unreadable(element, f"{name} with {dots} dots" if dots else name, "a note value")
        return length if scale is None else length * scale

    def _stretch(self, staff: int, bar: int) -> Fraction | None:
        return self._stretches[staff][bar] if staff in self._stretches else None

    @cached_property
    def _stretches(self) -> dict[int, list[Fraction]]:
        staves = {found.staff for found in self.sheet.find("stretchN")}
        if not staves:
            return {}
        changes = {(staff, bar): 1 / stretch_of(element) for staff, bar, element in self.sheet.find("TimeSig")}
        found = {}
        for staff in staves:
            scale = Fraction(1)
            found[staff] = [scale := changes.get((staff, bar), scale) for bar in range(self.sheet.size)]
        return found


def _is_among_the_first(element: Element) -> bool:
    """Whether only a few signatures or markings stand before it in its voice, so that the rest need no look."""
    for _ in range(_FEW):
        if (before := element.getprevious()) is None:
            return True
        if before.tag in TIMED or before.tag in MOVES:
            break
        element = before
    return False


def _takes_time(elements: Iterator[Element]) -> bool:
    return any(each.tag in TIMED for each in elements)


class _Tuplets:
    """Version 2 names a note's tuplet by id; later ones bracket the notes. A scale of None leaves lengths alone."""

    def __init__(self, stretch: Fraction | None, by_id: bool) -> None:
        self._open, self._by_id = [stretch], by_id
        self._named: dict[str, Fraction] = {}

    def scale_of(self, element: Element) -> Fraction | None:
        return self._named.get(text_of(element, "Tuplet"), self._open[0]) if self._by_id else self._open[-1]

    def note(self, element: Element) -> None:
        if element.tag == "endTuplet":
            del self._open[max(1, len(self._open) - 1) :]
            return
        ratio = Fraction(count(child(element, "normalNotes"), 1), count(child(element, "actualNotes"), 1))
        scale = ratio * (self.scale_of(element) or 1)
        if len(self._open) > _DEEPEST_TUPLET or max(scale.numerator, scale.denominator) > _FINEST_TIME:
            raise unreadable(element, "tuplets nested too deep", "a tuplet")
        if self._by_id:
            self._named[element.get("id", "?")] = scale
        else:
            self._open.append(scale)
