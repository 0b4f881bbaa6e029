"""One pass over a part, for its signs and for all that a cut may disturb."""

from collections import defaultdict
from collections.abc import Sequence

from playthrough.music.formats.xml import Element

ON_NOTES = ("slur", "wavy-line", "glissando", "slide", "extend")
IN_DIRECTIONS = ("wedge", "octave-shift", "pedal", "bracket", "dashes", "principal-voice")
WORDING = ("words", "symbol", "segno", "coda", "rehearsal")
SET_UPS = ("harp-pedals", "accordion-registration", "scordatura", "string-mute")  # each holds until the next
_TAGS = (
    "barline",
    "attributes",
    "measure-style",
    "sound",
    "metronome",
    "dynamics",
    "harmony",
    "lyric",
    "print",
    *WORDING,
    *SET_UPS,
    *ON_NOTES,
    *IN_DIRECTIONS,
)

Found = list[tuple[int, Element]]  # elements in file order, each with its bar
Survey = defaultdict[object, Found]


def survey(part: Element, bars: Sequence[Element]) -> Survey:
    """The elements of each tag."""
    found: Survey = defaultdict(list)
    upcoming = iter(bars)
    bar, following = -1, next(upcoming, None)
    for element in part.iter("measure", *_TAGS):
        if element is following:
            bar, following = bar + 1, next(upcoming, None)
        elif bar >= 0:
            found[element.tag].append((bar, element))
    return found
