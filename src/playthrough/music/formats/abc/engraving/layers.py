"""Events as the content of an MEI layer: note values, accidentals, beams and tuplets."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import groupby
from typing import NamedTuple

from lxml import etree

from playthrough.errors import PlaythroughError
from playthrough.music.formats.abc.engraving.events import Event, Head
from playthrough.music.formats.abc.engraving.signatures import octave_shift, sharps
from playthrough.music.formats.abc.pitches import Place
from playthrough.music.formats.pitch import key_signature
from playthrough.music.formats.xml import Element

_VALUES = {"long": Fraction(16), "breve": Fraction(8)} | {str(2**n): Fraction(4, 2**n) for n in range(9)}
_ACCIDENTALS = {-2: "ff", -1: "f", 0: "n", 1: "s", 2: "x"}
_MOST_DOTS, _MOST_TIED = 3, 8


class Value(NamedTuple):
    """A note value, as MEI names it."""

    name: str
    dots: int


class Drawn(NamedTuple):
    """One note, chord or rest on the staff. An event of an odd length takes several, tied together."""

    event: Event
    element: Element


def values_of(length: Fraction) -> list[Value]:
    """The fewest note values that add up to a length, the longest first."""
    values, left = list[Value](), length
    while left and len(values) < _MOST_TIED and left >= _VALUES["256"]:
        name, plain = next((name, plain) for name, plain in _VALUES.items() if plain <= left)
        dots = max(dots for dots in range(_MOST_DOTS + 1) if _dotted(plain, dots) <= left)
        values.append(Value(name, dots))
        left -= _dotted(plain, dots)
    if left or not values:
        raise PlaythroughError(f"no note value is {length / 4} of a whole note; write such notes as a tuplet, like (3")
    return values


def _dotted(plain: Fraction, dots: int) -> Fraction:
    return plain * (2 - Fraction(1, 2**dots))


class Speller:
    """Draws the events of one bar. It shows each accidental that a player needs, though ABC may leave it out."""

    def __init__(self) -> None:
        self._shown: dict[Place, int] = {}

    def elements(self, event: Event) -> Iterator[Element]:
        if event.kind == "bar spaces":
            yield etree.Element("mSpace")
        elif event.kind == "bar rests":
            yield etree.Element("multiRest", num=str(int(event.length))) if event.length > 1 else etree.Element("mRest")
        else:
            length = event.length or Fraction(1)  # a length of 0 asks for a head without a stem
            for index, value in enumerate(values_of(length)):
                element = self._notes(event, is_continued=index > 0) if event.heads else etree.Element(event.kind)
                element.set("dur", value.name)
                if value.dots:
                    element.set("dots", str(value.dots))
                if event.kind == "grace":
                    element.attrib.update({"grace": "unacc" if event.is_slashed else "acc", "stem.dir": "up"})
                yield element

    def _notes(self, event: Event, *, is_continued: bool) -> Element:
        notes = [self._note(event, head, is_continued=is_continued) for head in event.heads]
        if len(notes) == 1:
            return notes[0]
        chord = etree.Element("chord")
        chord.extend(notes)
        return chord

    def _note(self, event: Event, head: Head, *, is_continued: bool) -> Element:
        step, octave = head.place
        note = etree.Element("note", pname=step.lower(), oct=str(max(0, min(9, octave + octave_shift(event.state)))))
        expected = self._shown.get(head.place, key_signature(sharps(event.state))[step])
        accidental = _ACCIDENTALS[max(-2, min(2, head.alteration))]
        if not is_continued and (head.is_marked or (head.alteration != expected and not head.is_held)):
            note.set("accid", accidental)
            self._shown[head.place] = head.alteration
        else:
            note.set("accid.ges", accidental.replace("x", "ss"))
        return note


def grouped(drawn: Sequence[Drawn]) -> Iterator[Element]:
    """The elements under their tuplets and beams."""
    for tuplet, members in groupby(drawn, key=lambda each: each.event.tuplet):
        beamed = list(_beamed(list(members)))
        if tuplet is None:
            yield from beamed
        else:
            bracket = etree.Element("tuplet", num=str(tuplet.notes), numbase=str(tuplet.time))
            bracket.extend(beamed)
            yield bracket


def _beamed(drawn: Sequence[Drawn]) -> Iterator[Element]:
    """Short notes with no space between them share a beam. Grace notes have their own, and do not break it."""
    run: list[Drawn] = []
    for each in drawn:
        if each.event.follows_space or not _takes_beam(each):
            yield from _under_beam(run)
            run = []
        if _takes_beam(each):
            run.append(each)
        else:
            yield each.element
    yield from _under_beam(run)


def _takes_beam(drawn: Drawn) -> bool:
    return drawn.element.tag in ("note", "chord") and _VALUES[drawn.element.attrib["dur"]] < 1


def _under_beam(run: Sequence[Drawn]) -> list[Element]:
    elements: list[Element] = []
    for is_grace, members in groupby(run, key=lambda each: each.event.kind == "grace"):
        own = [each.element for each in members]
        elements += [_beam(own)] if is_grace and len(own) > 1 else own
    main = [each.element for each in run if each.event.kind != "grace"]
    if len(main) < 2:
        return elements
    first, stop = elements.index(main[0]), elements.index(main[-1]) + 1
    return [*elements[:first], _beam(elements[first:stop]), *elements[stop:]]


def _beam(elements: Sequence[Element]) -> Element:
    beam = etree.Element("beam")
    beam.extend(elements)
    return beam
