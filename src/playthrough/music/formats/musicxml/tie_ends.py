"""The end of a tie on one note. MusicXML states it twice: <tie> is its sound, and <tied> its drawing."""

from lxml import etree

from playthrough.music.formats.musicxml.syntax import add_to_note, discard, notations_of
from playthrough.music.formats.xml import Element


def add_tie(note: Element, kind: str) -> None:
    """See to it that the note has both the sound and the drawing of a tie."""
    if is_half_tie(note):
        discard(next(each for each in note.iter("tied") if each.get("type") != kind))
    if note.find(f"tie[@type='{kind}']") is None and note.find("cue") is None:
        add_to_note(note, etree.Element("tie", type=kind))
    if note.find(f"notations/tied[@type='{kind}']") is None:
        notations = notations_of(note)
        notations.insert(0 if kind == "stop" else len(notations), etree.Element("tied", type=kind))


def remove_tie(note: Element, kind: str) -> None:
    both = is_half_tie(note)
    for each in list(note.iter("tie", "tied")):
        if both or each.get("type") == kind:
            discard(each)


def has_tie(note: Element, kind: str) -> bool:
    """Whether this end of a tie both sounds and is drawn."""
    if is_half_tie(note):
        return False
    return len({each.tag for each in note.iter("tie", "tied") if each.get("type") == kind}) > 1


def is_half_tie(note: Element) -> bool:
    """A tie that hangs from one note is drawn as a start and then a stop."""
    return [each.get("type") for each in note.iter("tied")] == ["start", "stop"] and len(note.findall("tie")) < 2
