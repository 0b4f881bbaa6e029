"""One `<Score>`, be it the full score or a linked part: its staves, bars and frames."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import accumulate
from typing import NamedTuple

from lxml import etree

from playthrough.errors import PlaythroughError
from playthrough.music.formats.musescore.syntax import ZERO, child, count, fraction, text_of, unreadable, whole
from playthrough.music.formats.xml import Element

TIMED = ("Chord", "Rest", "RepeatMeasure", "MeasureRepeat")
COMMON_TIME = (4, 4)
_full_bar = lru_cache(maxsize=64)(Fraction)
_FRAMES = ("VBox", "HBox", "TBox", "FBox")
# Gathered in the first pass, since every unfolding asks for them. Any other tag costs a pass of its own.
_USUAL_TAGS = (
    *("startRepeat", "endRepeat", "Jump", "Marker", "BarLine", "irregular", "noOffset", "LayoutBreak"),
    *("StaffText", "SystemText", "Expression", "RehearsalMark", "Tempo", "Dynamic", "Clef", "KeySig", "TimeSig"),
    *("InstrumentChange", "StaffTypeChange", "PlayTechAnnotation", "swing", "channelSwitch", "stretchN"),
    *("RepeatMeasure", "MeasureRepeat", "PartialTie", "measures", "no", "ticks", "ticks_f"),
    *("partialSpannerDirection", "PlayCountText", "GradualTempoChange", "beginText", "HairPin", "Lyrics"),
    *("Capo", "capo", "StringTunings", "HarpPedalDiagram", "Fermata", "Volta", "endSpanner"),
    *("root", "function"),
)


class Found(NamedTuple):
    """An element, with its staff and bar."""

    staff: int
    bar: int
    element: Element


class Sheet:
    """Staves and bars count from 0, and lengths are in whole notes."""

    def __init__(self, score: Element, version: float) -> None:
        self.score, self.version = score, version
        self.staves = list(score.iterchildren("Staff"))
        # Version 2 has no <voice>: the events of all voices stand straight in the bar.
        self.flat = version < 3.01 and score.find("Staff/Measure/voice") is None
        self.bars = self._bars()
        self._places = {each: (staff, bar) for staff, bars in enumerate(self.bars) for bar, each in enumerate(bars)}
        self.size = len(self.bars[0])
        # Whole staves are quicker to search, but only if nothing unknown stands between their bars.
        tidy = all(len(staff) == self.size or _holds_only_bars_and_frames(staff) for staff in self.staves)
        self._holders = self.staves if tidy else list(self._places)
        self._gathered: dict[object, list[tuple[int, int, Element]]] = {}
        self._found: dict[str, list[Found]] = {}
        self._gather(_USUAL_TAGS)
        self._absent = {tag for tag, found in self._gathered.items() if not found}

    def _bars(self) -> list[list[Element]]:
        """A multi-bar rest is stored beside the bars that it covers, and only the first staff need say so."""
        written = [list(staff.iterchildren("Measure")) for staff in self.staves]
        rests = {each.getparent() for staff in self.staves[:1] for each in staff.iter("multiMeasureRest")}
        if not written or rests.issuperset(written[0]):
            raise PlaythroughError("the score has no bars")
        for number, (staff, bars) in enumerate(zip(self.staves, written, strict=True), 1):
            if len(bars) != len(written[0]):
                cause = f"staff {number} has {len(bars)} bars, but the first has {len(written[0])}"
                raise PlaythroughError(f"{cause}; save it again from MuseScore", place=f"line {staff.sourceline}")
        if not rests:
            return written
        return [[bar for bar, top in zip(bars, written[0], strict=True) if top not in rests] for bars in written]

    def find(self, *tags: str) -> list[Found]:
        """The elements inside bars that have these tags: tag by tag, then staff by staff."""
        found: list[Found] = []
        if self._absent.issuperset(tags):
            return found
        for tag in tags:
            if tag not in self._gathered:
                self._gather([each for each in tags if each not in self._gathered])
            if self._gathered[tag]:
                if tag not in self._found:
                    self._found[tag] = list(map(Found._make, self._gathered[tag]))
                found += self._found[tag]
        return found

    def has(self, *tags: str) -> bool:
        """Whether the bars hold any of these tags, which must be among the usual ones."""
        return not self._absent.issuperset(tags)

    def find_many(self, tag: str) -> Sequence[tuple[int, int, Element]]:
        """As `find`, but as plain tuples, which counts for a tag that a score has by the thousand."""
        if tag not in self._gathered:
            self._gather([tag])
        return self._gathered[tag]

    def find_where(self, tag: str, is_wanted: Callable[[Element], bool]) -> list[Found]:
        """As `find`, and quicker where few of many are wanted."""
        return [Found(staff, bar, element) for staff, bar, element in self.find_many(tag) if is_wanted(element)]

    def in_voices(self, path: etree.XPath) -> list[Found]:
        """What a path from a staff finds directly in its voices. Quicker than `find` where few of many are wanted."""
        found = []
        for element in (each for staff in self.staves for each in path(staff)):
            if place := self._places.get(element.getparent().getparent()):
                found.append(Found(*place, element))
        return found

    def _gather(self, tags: Sequence[str]) -> None:
        """One pass for many tags costs little more than a pass for one."""
        index, places = self._gathered, self._places
        index.update({tag: [] for tag in tags})
        for holder in self._holders:
            place = None
            for element in holder.iter("Measure", *_FRAMES, *tags):
                if (found := index.get(element.tag)) is None:
                    place = places.get(element)
                elif place:
                    found.append((place[0], place[1], element))

    @cached_property
    def frames(self) -> dict[int, list[Element]]:
        """What stands between the bars of the first staff, by the bar that follows."""
        found: dict[int, list[Element]] = {}
        bar = 0
        for element in self.staves[0].iterchildren("*"):
            if element in self._places:
                bar += 1
            elif element.tag != "Measure":
                found.setdefault(bar, []).append(element)
        return found

    @cached_property
    def section_breaks(self) -> dict[int, Element]:
        """By the bar that follows. A break may belong to a bar or to a frame."""
        breaks = [
            (bar + 1, element)
            for staff, bar, element in self.find("LayoutBreak")
            if staff == 0 and element.getparent() in self._places
        ]
        for bar, frames in self.frames.items():
            breaks += [(bar, element) for frame in frames for element in frame.iterchildren("LayoutBreak")]
        breaks.sort(key=lambda each: each[0])
        found = {bar: element for bar, element in breaks if text_of(element, "subtype") == "section"}
        found.pop(0, None)
        return found

    @cached_property
    def metres(self) -> list[tuple[int, int]]:
        changes = {}
        for staff, bar, element in self.find("TimeSig"):
            if staff == 0 and not whole(child(element, "isCourtesy")):
                late = next(element.itersiblings(*TIMED, preceding=True), None) is not None
                changes[bar + late] = _metre(element)
        metre = COMMON_TIME
        return [metre := changes.get(bar, metre) for bar in range(self.size)]

    def length(self, bar: int) -> Fraction:
        measure = self.bars[0][bar]
        if (stated := measure.get("len")) is None:
            return _full_bar(*self.metres[bar])
        if (length := fraction(measure, stated)) <= 0:
            raise unreadable(measure, stated, "a length above zero")
        return length

    @cached_property
    def starts(self) -> list[Fraction]:
        return list(accumulate(map(self.length, range(self.size)), initial=ZERO))

    @cached_property
    def whole_note_ticks(self) -> int:
        return 4 * count(child(self.score, "Division"), 480)

    def tick(self, bar: int) -> int:
        """Where version 2 says that a bar starts."""
        return self._ticks[bar]

    @cached_property
    def _ticks(self) -> list[int]:
        lengths = map(self.length, range(self.size))
        return list(accumulate((self.whole_note_ticks * x.numerator // x.denominator for x in lengths), initial=0))

    @cached_property
    def definitions(self) -> list[tuple[Element, Element]]:
        """The `<Part>` and the `<Staff>` within it that describe each staff."""
        found = [(part, each) for part in self.score.iterchildren("Part") for each in part.iterchildren("Staff")]
        return found + [(staff, staff) for staff in self.staves[len(found) :]]


def _holds_only_bars_and_frames(staff: Element) -> bool:
    return len(staff) == len(list(staff.iterchildren("Measure", *_FRAMES)))


def stretch_of(signature: Element) -> Fraction:
    """How much faster a staff with a metre of its own counts."""
    return Fraction(count(child(signature, "stretchN"), 1), count(child(signature, "stretchD"), 1))


def _metre(signature: Element) -> tuple[int, int]:
    beats, unit = count(child(signature, "sigN"), 4), count(child(signature, "sigD"), 4)
    if child(signature, "stretchN") is None:
        return beats, unit
    common = Fraction(beats, unit) / stretch_of(signature)
    return common.numerator, common.denominator
