"""Keep in each bar the verse of its hearing, and end the extenders that a cut severs."""

from collections import defaultdict

from playthrough.music.builder import parse_passes
from playthrough.music.formats.mei.edits import Edits, is_sounding
from playthrough.music.formats.mei.elements import n_of, name_of, staff_of
from playthrough.music.formats.verses import verses_sung
from playthrough.music.formats.xml import Element, remove

Lines = defaultdict[int, list[tuple[Element, tuple[int, ...]]]]  # for each bar, its syllables and their lines


def choose_verses(edits: Edits) -> None:
    """A `<volta>` holds the words for one pass within a verse, so where a staff has any, they alone are chosen."""
    staves: defaultdict[tuple[str, str], Lines] = defaultdict(lambda: defaultdict(list))
    numbers: dict[str, tuple[int, ...]] = {}
    for bar, element in edits.layout.inside["lyrics"]:
        name = n_of(element)
        if name not in numbers:
            numbers[name] = parse_passes(name)
        if numbers[name] and len(element):
            staves[staff_of(element), name_of(element)][bar].append((element, numbers[name]))
    for (staff, kind), lines in staves.items():
        voltas = set(staves.get((staff, "volta"), ()) if kind == "verse" else ())
        held = {bar: {n for _, each in found for n in each} for bar, found in lines.items() if bar not in voltas}
        for visit, sung in enumerate(verses_sung(edits.path, held)):
            for element, own in () if sung is None else lines[edits.path.bars[visit]]:
                edits.change(visit, element, remove if sung not in own else _raise if kind == "verse" else _unwrap)


def close_extenders(edits: Edits) -> None:
    """A syllable on the last note before a cut is not held on, unless a note without words follows."""
    for visit, left, entered in edits.cuts:
        if left is None or ' con="u"' not in edits.texts[left]:
            continue
        for voice, events in edits.events(left).items():
            following = [] if entered is None else edits.events(entered).get(voice, [])
            if following and is_sounding(following[0]) and next(following[0].iter("{*}syl"), None) is None:
                continue
            for syllable in events[-1].iterfind(".//{*}syl[@con='u']") if events else ():
                edits.set(visit - 1, syllable, {"con": None})


def _raise(verse: Element) -> None:
    verse.set("n", "1")


def _unwrap(volta: Element) -> None:
    for child in list(volta):
        volta.addprevious(child)
    remove(volta)
