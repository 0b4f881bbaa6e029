"""A tune as an MEI document, with one measure for each of its bars."""

from collections.abc import Sequence

from lxml import etree

from playthrough.errors import located
from playthrough.music.cuts.numbering import number_bars
from playthrough.music.formats.abc.engraving.marks import control_event
from playthrough.music.formats.abc.engraving.signatures import Signatures
from playthrough.music.formats.abc.engraving.staff import Staff
from playthrough.music.formats.abc.engraving.text import unescaped
from playthrough.music.formats.abc.parts import read_instruments
from playthrough.music.formats.abc.signs import Reading
from playthrough.music.formats.abc.structure import Bar, Kind, Token, Tune
from playthrough.music.formats.abc.timing import bar_times
from playthrough.music.formats.xml import Element
from playthrough.music.reordering import order_through
from playthrough.music.roadmap import Roadmap
from playthrough.music.signs import Ending

_BARLINES = {"": "invis", "[|]": "invis", "|": "single", ".|": "dotted", "|]": "end"}


def as_mei(reading: Reading) -> Element:
    """The tune's `<mei>`."""
    tune, roadmap = reading.tune, reading.roadmap
    root = etree.Element("mei", {"xmlns": "http://www.music-encoding.org/ns/mei", "meiversion": "5.0"})
    _add_header(tune, root)
    music = _path(root, "music")
    score = _path(music, "body", "mdiv", "score")
    with located(place=roadmap.place):
        staves = [Staff(tune, voice, number) for number, voice in enumerate(tune.voices, 1)]
    _define_staves(tune, staves, _path(score, "scoreDef", "staffGrp"))
    section = _path(score, "section")
    endings, numbers = _endings(roadmap), _numbers(reading)
    for index, bar in enumerate(tune.lead.bars):
        if index in endings and (not len(section) or section[-1] is not endings[index]):
            section.append(endings[index])
        parent = endings.get(index, section)
        _change_signatures(staves, index, parent)
        measure = etree.SubElement(parent, "measure", _barlines(bar), n=numbers[index])
        with located(place=roadmap.where(index)):
            for staff in staves:
                staff.draw(index, measure)
        if bar.line_end and not bar.line_end.startswith("\\"):
            etree.SubElement(parent, "sb")
    _add_tempo(tune, section)
    for line in (value for name, value in _all_fields(tune) if name == "W"):
        back = music.find("back/div")
        _path(_path(music, "back", "div") if back is None else back, "p").text = unescaped(line)
    return root


def _path(parent: Element, *tags: str) -> Element:
    for tag in tags:
        parent = etree.SubElement(parent, tag)
    return parent


def _all_fields(tune: Tune) -> list[tuple[str, str]]:
    tokens = (token for voice in tune.voices for bar in (*voice.bars, voice.tail) for token in bar.tokens)
    return [*tune.fields, *((each.name, each.value) for each in tokens if each.name)]


def _add_header(tune: Tune, root: Element) -> None:
    statement = _path(root, "meiHead", "fileDesc", "titleStmt")
    for name, value in tune.fields:
        if name in "TC" and value:
            _path(statement, "title" if name == "T" else "composer").text = unescaped(value)


def _define_staves(tune: Tune, staves: Sequence[Staff], group: Element) -> None:
    if len(staves) > 1:
        group.set("symbol", "bracket")
    for staff, part in zip(staves, read_instruments(tune), strict=True):
        staff.shown = staff.opening_signatures(0)
        definition = etree.SubElement(group, "staffDef", n=staff.number, lines="5")
        if part.name and len(staves) > 1:
            _path(definition, "label").text = unescaped(part.name)
        definition.extend(
            etree.Element(name, own) for name, own in zip(Signatures._fields, staff.shown, strict=True) if own
        )


def _change_signatures(staves: Sequence[Staff], index: int, parent: Element) -> None:
    """A key or metre that changes at a barline. A staff draws its own changes of clef, and all inside a bar."""
    group = etree.Element("staffGrp")
    for staff in staves:
        wanted = staff.opening_signatures(index)._replace(clef=staff.shown.clef)
        changes = zip(Signatures._fields, wanted, staff.shown, strict=True)
        if changed := [etree.Element(name, new) for name, new, old in changes if new and new != old]:
            etree.SubElement(group, "staffDef", n=staff.number).extend(changed)
        staff.shown = wanted
    if len(group):
        _path(parent, "scoreDef").append(group)


def _numbers(reading: Reading) -> list[str]:
    """As a player counts: an upbeat has no number of its own, and `Z4` takes four."""
    times = bar_times(reading.tune)
    fills = [float(time.length * time.metre[1] / (4 * time.metre[0])) if time.metre else 1.0 for time in times]
    played = number_bars(order_through(reading.roadmap, range(len(times))), fills.__getitem__, "played")
    numbers, rested = [], 0
    for bar, number, fill in zip(reading.tune.lead.bars, played, fills, strict=True):
        numbers.append(str(int(number.label) + rested))
        rested += max(round(fill) - 1, 0) if "Z" in bar.notes else 0
    return numbers


def _endings(roadmap: Roadmap) -> dict[int, Element]:
    """The `<ending>` of each bar that lies under one."""
    endings: dict[int, Element] = {}
    for mark in roadmap.marks:
        if isinstance(mark.sign, Ending):
            label = ", ".join(f"{each}." for each in mark.sign.passes)
            element = etree.Element("ending", n=" ".join(map(str, mark.sign.passes)), label=label)
            endings |= dict.fromkeys(range(mark.bar, mark.bar + (mark.sign.length or 1)), element)
    return endings


def _barlines(bar: Bar) -> dict[str, str]:
    text = bar.barline.text.rstrip(":") or bar.barline.text
    usual = "dbl" if bar.barline.double else "single"
    sides = {"right": "rptend" if bar.barline.ends else _BARLINES.get(text, usual)}
    return sides | {"left": "rptstart"} if bar.starts else sides


def _add_tempo(tune: Tune, section: Element) -> None:
    stated = [*(value for name, value in tune.fields if name == "Q"), *(t.value for t in tune.prelude if t.name == "Q")]
    first = next(section.iter("measure"), None)
    tempo = control_event(Token(Kind.LINE, "", "Q", stated[-1])) if stated else None
    if tempo is not None and first is not None:
        tempo.attrib.update({"staff": "1", "tstamp": "1"})
        first.append(tempo)
