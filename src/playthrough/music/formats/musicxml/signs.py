"""Find the signs: on barlines, in playback data, and in print."""

from collections.abc import Iterator

from playthrough.errors import PlaythroughError
from playthrough.music.builder.builder import RoadmapBuilder, parse_passes
from playthrough.music.formats.musicxml.directions import wording_of
from playthrough.music.formats.musicxml.movements import add_movement_ends
from playthrough.music.formats.musicxml.structure import Part, Parts
from playthrough.music.formats.musicxml.survey import WORDING
from playthrough.music.formats.musicxml.syntax import child_holding, is_opening, timed
from playthrough.music.formats.xml import Element
from playthrough.music.signs import Coda, Ending, Fine, Jump, RepeatEnd, RepeatStart, Segno, Sign, ToCoda
from playthrough.music.words.navigation import Reading, read_words
from playthrough.music.words.vocabulary import CODA_GLYPH, SEGNO_GLYPH

PLAYBACK = frozenset({"segno", "coda", "tocoda", "fine", "dacapo", "dalsegno", "forward-repeat"})
FINAL_STYLES = ("light-heavy", "heavy-heavy")
_YES_NO = {"yes": True, "no": False}


def read_signs(score: Parts, builder: RoadmapBuilder) -> list[set[int]]:
    """Give the signs to the builder. Returns, for each part, the bars that hold a barline or may hold navigation."""
    readers = [_PartReader(part, score.name_of(part), builder) for part in score.parts]
    signed = [reader.read() for reader in readers]
    finals = {bar for reader in readers for bar in reader.finals}
    add_movement_ends(score, finals, [each for reader in readers for each in reader.spoken], builder)
    return signed


def playback_signs(sound: Element) -> Iterator[Sign]:
    times = max(len(parse_passes(sound.get("time-only", ""))), 1)
    for name, value in sound.items():
        match name:
            case "segno":
                yield Segno(value or None)
            case "coda":
                yield Coda(value or None)
            case "tocoda":
                yield ToCoda(value or None)
            case "dalsegno":
                yield Jump("segno", value or None, times=times)
            case "dacapo" if value != "no":
                yield Jump("start", times=times)
            case "fine" if value != "no":
                yield Fine()


class _PartReader:
    def __init__(self, part: Part, name: str, builder: RoadmapBuilder) -> None:
        self.part, self.name, self.builder = part, name, builder
        self.signed: set[int] = set()
        self.finals: set[int] = set()
        self.spoken: list[tuple[int, Sign]] = []
        self.endings: list[tuple[int, Ending]] = []
        self.unstarted: dict[int, tuple[int, ...]] = {}

    def read(self) -> set[int]:
        found = self.part.found
        for bar, barline in found["barline"]:
            self._barline(bar, barline)
        sounds = [each for each in found["sound"] if not PLAYBACK.isdisjoint(each[1].keys())]
        holders = {
            child_holding(each): bar for marks in (sounds, *(found[tag] for tag in WORDING)) for bar, each in marks
        }
        for holder, bar in sorted(holders.items(), key=lambda pair: pair[1]):
            if holder.tag != "barline":
                self._direction(bar, holder)
        for bar, ending in self.endings:
            self.builder.add(bar, ending, part=self.name)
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
        text = wording_of(direction).text
        is_drawn = SEGNO_GLYPH in text or CODA_GLYPH in text
        sounds = [sound for sound in direction.iter("sound") if not PLAYBACK.isdisjoint(sound.keys())]
        playback = [sign for sound in sounds for sign in playback_signs(sound)]
        if any(sound.get("forward-repeat") == "yes" for sound in sounds):
            self.builder.add(bar, RepeatStart(), "playback", part=self.name)
        elif not sounds and not is_drawn and read_words(text) == Reading():
            return
        signs = (*read_words(text).signs, *playback)
        late = False
        if any(isinstance(sign, Coda) for sign in signs):
            onset, length = timed(direction)
            late = 2 * onset >= length > 0
        self.spoken += [(bar, sign) for sign in signs]
        if self.builder.add_words(bar, text, playback, late=late, part=self.name) or sounds or is_drawn:
            self.signed.add(bar)

    def _barline(self, bar: int, barline: Element) -> None:
        self.signed.add(bar)
        location = barline.get("location")
        closed = bar - 1 if location == "left" else bar
        # Exporters forget `location` on an opening barline, but also write closing ones before the notes.
        opened = bar if location == "left" or (location is None and is_opening(barline)) else bar + 1
        if location != "middle" and (style := barline.findtext("bar-style")) in (*FINAL_STYLES, "light-light"):
            self.builder.add_double_bar(closed)
            self.finals.update([closed] if style in FINAL_STYLES else [])
        for child in barline.iterchildren("repeat", "ending"):
            if child.tag == "ending":
                self._ending(child, opened, closed)
            elif child.get("direction") == "forward":
                self.builder.add(opened, RepeatStart(), part=self.name)
            else:
                end = RepeatEnd(_count(child), _YES_NO.get(child.get("after-jump", "")))
                self.builder.add(closed, end, part=self.name)
        for name, kind in (("segno", Segno), ("coda", Coda)):
            if name in barline.attrib or barline.find(name) is not None:
                self.builder.add(opened, kind(barline.get(name) or None), part=self.name)
                self.spoken.append((opened, kind()))

    def _ending(self, ending: Element, opened: int, closed: int) -> None:
        passes = parse_passes(ending.get("number", ""))
        if ending.get("type") == "start":
            shown = parse_passes(ending.text or "")
            if passes and set(shown) > set(passes):
                self.builder.report_contradiction(opened, f"ending {ending.text}", ending.get("number"))
            self.endings.append((opened, Ending(shown if set(shown) > set(passes) else passes)))
            return
        first, last = self.endings[-1] if self.endings else (0, None)
        if (
            last
            and first <= closed
            and (last.length is None or (passes and passes == last.passes and self._is_open(first, closed)))
        ):
            self.endings[-1] = first, Ending(last.passes, closed - first + 1)
        else:
            self.unstarted[closed] = passes

    def _is_open(self, first: int, closed: int) -> bool:
        """Whether a second stop lengthens an ending: a bracket may be written in pieces, one a system."""
        return not any(bar.find("barline/repeat") is not None for bar in self.part.bars[first:closed])


def _count(repeat: Element) -> int | None:
    text = repeat.get("times", "").strip()
    if text and not text.isdecimal():
        raise PlaythroughError(f"the repeat count '{text[:20]}' is no whole number", place=f"line {repeat.sourceline}")
    return int(text[:12]) if text else None
