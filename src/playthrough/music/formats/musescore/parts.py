"""The parts' names and instruments, and which staves are theirs."""

from playthrough.music.formats.musescore.directions import runs
from playthrough.music.formats.musescore.structure import Sheet
from playthrough.music.formats.musescore.syntax import child, text_of, whole
from playthrough.music.formats.parts import Part
from playthrough.music.formats.xml import Element


def part_of_staves(sheet: Sheet) -> list[int]:
    """For each staff, the index of its part."""
    indexes: dict[Element, int] = {}
    return [indexes.setdefault(part, len(indexes)) for part, _ in sheet.definitions[: len(sheet.staves)]]


def read_instruments(sheet: Sheet) -> list[Part]:
    return list(map(_described, dict.fromkeys(part for part, _ in sheet.definitions[: len(sheet.staves)])))


def _described(part: Element) -> Part:
    if (instrument := child(part, "Instrument")) is None:
        return Part(text_of(part, "trackName"))
    printed = child(instrument, "longName")
    name = "" if printed is None else "".join(words for _, _, words in runs(printed)).strip()
    kind = text_of(instrument, "trackName")
    program = next((each.get("value", "") for each in instrument.iterfind("Channel/program")), "")
    return Part(
        name or text_of(part, "trackName") or kind,
        f"{kind} {text_of(instrument, 'instrumentId')}",
        int(program[:4]) if program.isdecimal() else None,
        bool(whole(child(instrument, "useDrumset"))),
    )
