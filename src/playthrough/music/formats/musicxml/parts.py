"""The parts' names and instruments."""

from playthrough.music.formats.musicxml.structure import Parts
from playthrough.music.formats.musicxml.syntax import number_in
from playthrough.music.formats.parts import Part
from playthrough.music.formats.xml import Element


def listings(score: Parts) -> list[Element]:
    """The `<score-part>` of each part, or an empty one where the list has none."""
    listed = {each.get("id"): each for each in score.root.iterfind("part-list/score-part")}
    return [listed.get(part.element.get("id"), score.root.makeelement("score-part")) for part in score.parts]


def read_instruments(score: Parts) -> list[Part]:
    return [_described(listing, part.element) for listing, part in zip(listings(score), score.parts, strict=True)]


def _described(listing: Element, music: Element) -> Part:
    instrument = listing.findtext("score-instrument/instrument-name") or ""
    sound = listing.findtext("score-instrument/instrument-sound") or ""
    program = int(number_in(listing.findtext("midi-instrument/midi-program"), listing))
    has_drums, has_pitches = (next(music.iter(tag), None) is not None for tag in ("unpitched", "pitch"))
    return Part(
        (listing.findtext("part-name") or "").strip() or instrument,
        f"{instrument} {sound}",
        program - 1 if program else None,
        has_drums and not has_pitches,
    )


def drum_keys(listing: Element) -> dict[str | None, int]:
    """The MIDI key of each unpitched instrument, by its id."""
    keys = listing.iterfind("midi-instrument[midi-unpitched]")
    return {each.get("id"): int(number_in(each.findtext("midi-unpitched"), each)) - 1 for each in keys}
