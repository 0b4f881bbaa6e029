"""One pass over a part, for all that a cut may disturb."""

from collections import defaultdict

from playthrough.music.formats.musicxml.parts import Part
from playthrough.music.formats.xml import Element

ON_NOTES = ("slur", "wavy-line", "glissando", "slide", "extend")
IN_DIRECTIONS = ("wedge", "octave-shift", "pedal", "bracket", "dashes")
_TAGS = ("attributes", "sound", "metronome", "dynamics", "lyric", *ON_NOTES, *IN_DIRECTIONS)

Found = list[tuple[int, Element]]  # elements in file order, each with its bar
Survey = defaultdict[object, Found]


def survey(part: Part) -> Survey:
    """The elements of each tag."""
    found: Survey = defaultdict(list)
    bar, following = -1, [*part.bars, None]
    for element in part.element.iter("measure", *_TAGS):
        if element is following[bar + 1]:
            bar += 1
        elif bar >= 0:
            found[element.tag].append((bar, element))
    return found
