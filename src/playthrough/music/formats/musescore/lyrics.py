"""Give each hearing its verse, and stop extender lines at cuts."""

from bisect import bisect_right
from collections.abc import Sequence
from fractions import Fraction
from itertools import islice

from playthrough.music.formats.cuts import Cut
from playthrough.music.formats.musescore.edits import Edit, Edits
from playthrough.music.formats.musescore.sheet import Found, Sheet
from playthrough.music.formats.musescore.values import ZERO, child, fraction, spelt, whole
from playthrough.music.formats.verses import singers, verses_sung
from playthrough.music.formats.xml import Element

Lines = dict[int, list[Element]]  # the syllables of each line
Bars = dict[int, Lines]
_VOICES = 4


def choose_verses(edits: Edits) -> None:
    if not edits.sheet.find("no"):
        return
    for staff, voices in _lyrics(edits.sheet).items():
        numbers = {voice: set[int]().union(*bars.values()) for voice, bars in voices.items()}
        groups = singers(numbers)
        for group in groups:
            top = min(min(numbers[voice]) for voice in group) if len(groups) > 1 else 0
            _choose(edits, staff, _merged([voices[voice] for voice in group]), top)


def _lyrics(sheet: Sheet) -> dict[int, dict[int, Bars]]:
    """By staff and voice."""
    numbers = {element.getparent(): whole(element) for _, _, element in sheet.find("no")}
    staves: dict[int, dict[int, Bars]] = {}
    chord, lines = None, Lines()
    for staff, bar, lyric in sheet.find("Lyrics"):
        if (text := child(lyric, "text")) is None or not ((text.text or "").strip() or len(text)):
            continue  # an empty syllable makes no verse
        if (parent := lyric.getparent()) is not chord and parent is not None:
            chord = parent
            lines = staves.setdefault(staff, {}).setdefault(_voice_of(chord), {}).setdefault(bar, {})
        lines.setdefault(numbers.get(lyric, 0), []).append(lyric)
    return staves


def _voice_of(chord: Element) -> int:
    if (voice := chord.getparent()) is None or voice.tag != "voice":
        return whole(child(chord, "track")) % _VOICES
    return len(list(islice(voice.itersiblings("voice", preceding=True), _VOICES - 1)))


def _merged(voices: Sequence[Bars]) -> Bars:
    merged, *others = voices
    for bar, lines in (pair for bars in others for pair in bars.items()):
        for number, lyrics in lines.items():
            merged.setdefault(bar, {}).setdefault(number, []).extend(lyrics)
    return merged


def _choose(edits: Edits, staff: int, bars: Bars, top: int) -> None:
    sung = verses_sung(edits.path, bars)
    on_one_line = any(verse is not None for verse in sung)
    for visit, (bar, verse) in enumerate(zip(edits.path.bars, sung, strict=True)):
        lines = bars.get(bar, {})
        if len(lines) > 1:
            on_one_line = verse is not None
        # A lone second verse, as under a second ending, moves up with its neighbours: hyphens keep to a line.
        if lines and on_one_line:
            edits.once(staff, visit, *_keep(lines, next(iter(lines)) if verse is None else verse, top))


def _keep(lines: Lines, verse: int, top: int) -> list[Edit]:
    changes = [Edit("drop", lyric) for number, lyrics in lines.items() if number != verse for lyric in lyrics]
    for lyric in lines.get(verse, ()) if verse != top else ():
        changes += [Edit("drop", number) for number in lyric.iterchildren("no")]
        changes += [Edit("top", lyric, f"<no>{top}</no>")] if top else []
    return changes


def shorten_extenders(edits: Edits, route_cuts: Sequence[Cut]) -> None:
    """An extender is stored as the time from its syllable to the last note that it covers."""
    sheet = edits.sheet
    lasts = [cut.visit - 1 for cut in route_cuts if cut.left is not None]
    for found in sheet.find("ticks", "ticks_f"):
        element, in_ticks = found.element, found.element.tag == "ticks"
        if (lyric := element.getparent()) is None or lyric.tag != "Lyrics":
            continue
        if not (length := Fraction(whole(element), sheet.whole_note_ticks) if in_ticks else fraction(element)):
            continue
        for visit in edits.visits[found.bar]:
            index = bisect_right(lasts, visit - 1)
            if index < len(lasts) and (room := _room(edits, found, length, edits.path.bars[lasts[index]])) is not None:
                text = round(room * sheet.whole_note_ticks) if in_ticks else spelt(room)
                shorter = Edit("before", element, f"<{element.tag!s}>{text}</{element.tag!s}>")
                edits.once(found.staff, visit, shorter, Edit("drop", element))


def _room(edits: Edits, found: Found, length: Fraction, left: int) -> Fraction | None:
    """The time to the last note before the cut, if the extender is longer."""
    starts = edits.sheet.starts
    if starts[found.bar + 1] + length <= starts[left + 1]:
        return None
    own = edits.clock.event(found)
    begins = starts[found.bar] + own.offset
    if begins + length < starts[left + 1]:
        return None
    events = edits.clock.events(found.staff, left).items()
    offsets = [event.offset for element, event in events if element.tag == "Chord" and event.voice == own.voice]
    return max(starts[left] + max(offsets, default=ZERO) - begins, ZERO)
