"""Find the signs: on barlines, in playback data, and in print."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from playthrough.errors import PlaythroughError
from playthrough.music.builder.builder import RoadmapBuilder, parse_passes
from playthrough.music.formats.musicxml.directions import wording_of
from playthrough.music.formats.musicxml.structure import Part, Parts
from playthrough.music.formats.musicxml.survey import WORDING
from playthrough.music.formats.musicxml.syntax import child_holding, is_opening, timed
from playthrough.music.formats.xml import Element
from playthrough.music.roadmap import Roadmap
from playthrough.music.signs import Coda, Ending, Fine, Jump, RepeatEnd, RepeatStart, Segno, Sign, ToCoda
from playthrough.music.words.navigation import read_words
from playthrough.music.words.vocabulary import CODA_GLYPH, SEGNO_GLYPH

PLAYBACK = frozenset({"segno", "coda", "tocoda", "fine", "dacapo", "dalsegno", "forward-repeat"})
FINAL_STYLES = ("light-heavy", "heavy-heavy")
_YES_NO = {"yes": True, "no": False}


def read_roadmap(score: Parts, builder: RoadmapBuilder) -> tuple[Roadmap, list[set[int]]]:
    """The roadmap, and for each part the bars that hold a barline or may hold navigation."""
    readers = [_PartReader(part, name, builder) for part, name in zip(score.parts, score.part_titles(), strict=True)]
    signed = [reader.read() for reader in readers]
    roadmap = builder.build(
        score.labels,
        double_bars={bar for reader in readers for bar in reader.double_bars},
        final_bars={bar for reader in readers for bar in reader.final_bars},
        fermatas={bar for reader in readers for bar in reader.fermatas},
        opens_movement=partial(_opens_movement, score),
        positions=score.positions,
        title=score.title,
    )
    return roadmap, signed


def _opens_movement(score: Parts, bar: int) -> bool:
    top = score.parts[0].bars[bar]
    return top.find("attributes/time") is not None and next(top.iter("words", "metronome"), None) is not None


def playback_signs(sound: Element) -> Iterator[Sign]:
    passes = parse_passes(sound.get("time-only", ""))
    times = max(len(passes), 1)
    time = passes[0] if len(passes) == 1 else None
    for name, value in sound.items():
        match name:
            case "segno":
                yield Segno(value or None)
            case "coda":
                yield Coda(value or None)
            case "tocoda":
                yield ToCoda(value or None, time)
            case "dalsegno":
                yield Jump("segno", value or None, times=times)
            case "dacapo" if value != "no":
                yield Jump("start", times=times)
            case "fine" if value != "no":
                yield Fine(time=time)


class _PartReader:
    """Tells the builder the signs of one part."""

    def __init__(self, part: Part, name: str, builder: RoadmapBuilder) -> None:
        self.part, self.name, self.builder = part, name, builder
        self.signed: set[int] = set()
        self.double_bars: set[int] = set()
        self.final_bars: set[int] = set()
        self.fermatas: set[int] = set()
        self.endings: list[tuple[int, Ending]] = []
        self.unstarted: dict[int, tuple[int, ...]] = {}

    def read(self) -> set[int]:
        found = self.part.found
        for bar, barline in found["barline"]:
            if child_holding(barline) is barline:
                self._barline(bar, barline)
        sounds = [each for each in found["sound"] if not PLAYBACK.isdisjoint(each[1].keys())]
        holders = {
            child_holding(each): bar for marks in (sounds, *(found[tag] for tag in WORDING)) for bar, each in marks
        }
        for holder, bar in sorted(holders.items(), key=lambda pair: pair[1]):
            if holder.tag != "barline":
                self._direction(bar, holder)
        for bar, ending in self.endings:
            self.builder.add(bar, ending, "playback", part=self.name)
        self._add_unstarted_endings()
        return self.signed

    def _add_unstarted_endings(self) -> None:
        """A stop alone is one bar long. Before another ending its own number is not to be trusted."""
        starts = {bar for bar, _ in self.endings}
        for bar, passes in self.unstarted.items():
            if bar not in starts and (passes or bar + 1 in starts):
                self.builder.add(bar, Ending(() if bar + 1 in starts else passes, 1), part=self.name)
                message = (
                    "an ending stops here that never starts, so it is read as this one bar; draw its bracket again"
                )
                self.builder.report("ending-too-short", bar, message)

    def _direction(self, bar: int, direction: Element) -> None:
        text = wording_of(direction).text if direction.tag == "direction" else ""  # a bare <sound> has none
        for rehearsal in direction.iter("rehearsal"):
            self.builder.add_section(bar, rehearsal.text or "")
        is_drawn = SEGNO_GLYPH in text or CODA_GLYPH in text
        sounds = [sound for sound in direction.iter("sound") if not PLAYBACK.isdisjoint(sound.keys())]
        playback = [sign for sound in sounds for sign in playback_signs(sound)]
        if any(sound.get("forward-repeat") == "yes" for sound in sounds):
            self.builder.add(bar, RepeatStart(), "playback", part=self.name)
        late = any(isinstance(sign, Coda) for sign in (*read_words(text).signs, *playback)) and _is_late(direction)
        if self.builder.add_words(bar, text, playback, late=late, part=self.name) or sounds or is_drawn:
            self.signed.add(bar)

    def _barline(self, bar: int, barline: Element) -> None:
        self.signed.add(bar)
        location = barline.get("location")
        closed = bar - 1 if location == "left" else bar
        # Exporters forget `location` on an opening barline, but also write closing ones before the notes.
        opened = bar if location == "left" or (location is None and is_opening(barline)) else bar + 1
        if location != "middle":
            self._note_look(closed, barline)
        for child in barline.iterchildren("repeat", "ending"):
            if child.tag == "ending":
                self._ending(child, opened, closed)
            elif child.get("direction") == "forward":
                self.builder.add(opened, RepeatStart(), part=self.name)
            else:
                end = RepeatEnd(_count(child), _YES_NO.get(child.get("after-jump", "")), counts_passes=True)
                self.builder.add(closed, end, part=self.name)
        for name, kind in (("segno", Segno), ("coda", Coda)):
            if name in barline.attrib or barline.find(name) is not None:
                self.builder.add(opened, kind(barline.get(name) or None), part=self.name)

    def _note_look(self, closed: int, barline: Element) -> None:
        style = barline.findtext("bar-style")
        if style in (*FINAL_STYLES, "light-light"):
            self.double_bars.add(closed)
        if style in FINAL_STYLES:
            self.final_bars.add(closed)
        if barline.find("fermata") is not None:
            self.fermatas.add(closed)

    def _ending(self, ending: Element, opened: int, closed: int) -> None:
        passes = parse_passes(ending.get("number", ""))
        if ending.get("type") == "start":
            self.endings.append((opened, Ending(passes, shown=parse_passes(ending.text or ""))))
        elif self._closes_latest(passes, closed):
            first, latest = self.endings[-1]
            self.endings[-1] = first, replace(latest, length=closed - first + 1)
        else:
            self.unstarted[closed] = passes

    def _closes_latest(self, passes: tuple[int, ...], closed: int) -> bool:
        """Whether a stop belongs to the latest ending. A second one may, if a bracket is written in pieces."""
        if not self.endings or self.endings[-1][0] > closed:
            return False
        first, latest = self.endings[-1]
        if latest.length is None:
            return True
        repeats = any(bar.find("barline/repeat") is not None for bar in self.part.bars[first:closed])
        return bool(passes) and passes == latest.passes and not repeats


def _is_late(direction: Element) -> bool:
    """Whether it stands in the later half of its bar."""
    onset, length = timed(direction)
    return 2 * onset >= length > 0


def _count(repeat: Element) -> int | None:
    text = repeat.get("times", "").strip().removeprefix("+")
    if text and not text.isdecimal():
        raise PlaythroughError(f"the repeat count '{text[:20]}' is no whole number", place=f"line {repeat.sourceline}")
    return int(text[:12]) if text else None
