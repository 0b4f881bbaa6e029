"""One voice as an MEI staff, bar by bar, with its ties, slurs, marks and lyrics."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import count, pairwise
from statistics import median

from lxml import etree

from playthrough.music.formats.abc.engraving.events import BarEvents, Event, EventReader
from playthrough.music.formats.abc.engraving.layers import Drawn, Speller, grouped
from playthrough.music.formats.abc.engraving.marks import articulation, control_event, decoration_name
from playthrough.music.formats.abc.engraving.signatures import Signatures, octave_shift, signatures
from playthrough.music.formats.abc.engraving.text import unescaped
from playthrough.music.formats.abc.lyrics import SKIP, align
from playthrough.music.formats.abc.state import CLEF, Key, opening_state
from playthrough.music.formats.abc.structure import Kind, Token, Tune, Voice
from playthrough.music.formats.pitch import midi_pitch
from playthrough.music.formats.xml import Element

_ID = "{http://www.w3.org/XML/1998/namespace}id"
_HAIRPINS = {"<": "cres", "crescendo": "cres", ">": "dim", "diminuendo": "dim"}
_LOWEST_FOR_TREBLE = midi_pitch("A", 3)  # the middle of a voice that names no clef


class Staff:
    """Draws the bars of one voice in written order."""

    def __init__(self, tune: Tune, voice: Voice, number: int) -> None:
        self.number, self._ids = str(number), (f"v{number}n{each}" for each in count(1))
        opening = opening_state(tune, voice)
        reader = EventReader(opening, "\n".join([tune.entry.header, *(each.text for each in tune.prelude)]))
        self._bars = [reader.read(bar) for bar in voice.bars]
        self._unnamed_clef = {CLEF: "bass"} if _lies_low(self._bars) else {}
        self._words, self._symbols = (align(voice, name, strict=tune.entry.strict).bars for name in "ws")
        self.shown = self._signatures(opening)
        self._latest: dict[int, list[Element]] = {}  # the notes drawn last in each layer
        self._slurs: list[Element] = []
        self._hairpins: dict[str, Element] = {}
        self._syllables: dict[int, Element] = {}  # the latest of each verse

    def opening_signatures(self, index: int) -> Signatures:
        events = self._bars[index].layers[0] if index < len(self._bars) else []
        return self._signatures(events[0].state) if events else self.shown

    def draw(self, index: int, measure: Element) -> None:
        """Add this voice's share of a bar."""
        staff = etree.Element("staff", n=self.number)
        measure.insert(int(self.number) - 1, staff)
        if index >= len(self._bars):
            etree.SubElement(etree.SubElement(staff, "layer", n="1"), "mRest")
            return
        bar, speller, sung = self._bars[index], Speller(), []
        for number, events in enumerate(bar.layers, 1):
            drawn = [each for event in events for each in self._drawn(event, number, speller, measure)]
            etree.SubElement(staff, "layer", n=str(number)).extend(grouped(drawn))
            sung += _first_of_each(drawn)
        self._add_symbols(self._symbols.get(index, ()), sung, measure)
        for verse, row in enumerate(self._words.get(index, ()), 1):
            for item, note in zip(row, sung, strict=False):
                self._add_syllable(verse, item, note)
        self._add_at_barline(bar, measure)

    def _signatures(self, state: Mapping[Key, str]) -> Signatures:
        return signatures(self._unnamed_clef | dict(state))

    def _drawn(self, event: Event, layer: int, speller: Speller, measure: Element) -> Iterator[Drawn]:
        if layer == 1 and (wanted := self._signatures(event.state)) != self.shown:
            for name, new, old in zip(Signatures._fields, wanted, self.shown, strict=True):
                if new and new != old:
                    yield Drawn(event, etree.Element(name, new))
            self.shown = wanted
        elements = list(speller.elements(event))
        for element in elements:
            for each in element.iter():
                each.set(_ID, next(self._ids))
            yield Drawn(event, element)
        if event.kind != "grace":
            self._add_ties(event, layer, elements, measure)
            self._add_slurs(event, elements, measure)
            self._add_marks(event.asides, elements[0], measure)

    def _add_ties(self, event: Event, layer: int, elements: Sequence[Element], measure: Element) -> None:
        rows = [list(each.iter("note")) for each in elements]
        earlier = {_pitch(each): each for each in self._latest.get(layer, ())}
        held = [note for head, note in zip(event.heads, rows[0], strict=True) if head.is_held]
        pairs = [(earlier[_pitch(note)], note) for note in held if _pitch(note) in earlier]
        pairs += [pair for first, second in pairwise(rows) for pair in zip(first, second, strict=True)]
        for start, end in pairs:
            self._join("tie", start, end, measure)
        self._latest[layer] = rows[-1]

    def _add_slurs(self, event: Event, elements: Sequence[Element], measure: Element) -> None:
        """In `(ab(c)de)` one slur ends on the note where the next begins."""
        for _ in range(min(event.slurs_ended, len(self._slurs))):
            self._join("slur", self._slurs.pop(), elements[-1], measure)
        self._slurs += [elements[0]] * event.slurs_begun

    def _add_marks(self, tokens: Iterable[Token], element: Element, measure: Element) -> None:
        for token in tokens:
            name = decoration_name(token)
            if name[:-1] in _HAIRPINS and name[-1] in "()":
                self._add_hairpin_end(_HAIRPINS[name[:-1]], name[-1] == "(", element, measure)
            elif (kind := articulation(token)) and element.tag in ("note", "chord"):
                etree.SubElement(element, "artic", artic=kind)
            elif (mark := control_event(token)) is not None:
                mark.attrib.update({"staff": self.number, "startid": f"#{element.get(_ID)}"})
                measure.append(mark)

    def _add_hairpin_end(self, form: str, opens: bool, element: Element, measure: Element) -> None:
        if opens:
            self._hairpins[form] = element
        elif form in self._hairpins:
            self._join("hairpin", self._hairpins.pop(form), element, measure).set("form", form)

    def _add_at_barline(self, bar: BarEvents, measure: Element) -> None:
        """Marks that follow the last note."""
        last = next(reversed(measure[int(self.number) - 1].xpath(".//*[@dur]")), None)
        known = len(measure)
        if last is None:
            return
        self._add_marks([each for each in bar.asides if not articulation(each)], last, measure)
        for fermata in (each for each in measure[known:] if each.tag == "fermata"):
            del fermata.attrib["startid"]
            fermata.set("tstamp", str(int(self.shown.meterSig.get("count", 4)) + 1))

    def _join(self, tag: str, start: Element, end: Element, measure: Element) -> Element:
        """A line belongs to the bar in which it starts."""
        owner = next(start.iterancestors("measure"), measure)
        return etree.SubElement(owner, tag, staff=self.number, startid=f"#{start.get(_ID)}", endid=f"#{end.get(_ID)}")

    def _add_symbols(self, rows: Iterable[Sequence[str]], notes: Sequence[Element], measure: Element) -> None:
        for row in rows:
            for item, note in zip(row, notes, strict=False):
                self._add_marks([Token(Kind.WORDS, item, "", item)], note, measure)

    def _add_syllable(self, verse: int, item: str, note: Element) -> None:
        before = self._syllables.get(verse)
        in_word = before is not None and before.get("con") == "d"
        if item == "_" and before is not None and not in_word:
            before.set("con", "u")
        if item in (SKIP, "_", "-"):
            return
        goes_on = item.endswith("-") and not item.endswith("\\-")
        syllable = etree.SubElement(etree.SubElement(note, "verse", n=str(verse)), "syl")
        syllable.text = unescaped(item[:-1] if goes_on else item).replace("~", "\xa0")
        if goes_on:
            syllable.attrib.update({"con": "d", "wordpos": "m" if in_word else "i"})
        elif in_word:
            syllable.set("wordpos", "t")
        self._syllables[verse] = syllable


def _pitch(note: Element) -> tuple[str | None, str | None]:
    return note.get("pname"), note.get("oct")


def _first_of_each(drawn: Sequence[Drawn]) -> list[Element]:
    """The note or chord with which each event begins that can take a syllable."""
    firsts: dict[Event, Element] = {}
    for event, element in drawn:
        if event.kind == "notes" and element.tag in ("note", "chord"):
            firsts.setdefault(event, element)
    return list(firsts.values())


def _lies_low(bars: Iterable[BarEvents]) -> bool:
    events = (event for bar in bars for layer in bar.layers for event in layer)
    pitches = [midi_pitch(*head.place) + 12 * octave_shift(event.state) for event in events for head in event.heads]
    return bool(pitches) and median(pitches) < _LOWEST_FOR_TREBLE
