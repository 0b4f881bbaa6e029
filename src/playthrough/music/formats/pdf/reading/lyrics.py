"""Find the lines of lyrics, whose words are no directions: "fine" may be sung."""

import re
from collections import defaultdict
from collections.abc import Sequence

from playthrough.music.formats.pdf.reading.pages import Page
from playthrough.music.formats.pdf.reading.phrases import Phrase
from playthrough.music.formats.pdf.reading.staves import Staff
from playthrough.music.words.expression import are_chord_symbols, is_short_mark

Line = Sequence[Phrase]

_FIRST_LINE, _REACH = 10, 36  # staff spaces from a staff to its first verse, and to its last
_LINE_GAP = 2.6  # sizes of type; a verse may be silent on a system
_LEAST_WORDS = 4
_ANALYSIS = r"[#b]?(V|[IV]{2,3}|i{2,3}|iv|vii)[o%]?|.*[^\W\d].*[\d/{}|].*"  # Roman numerals under a piano part


def lyrics_of(page: Page) -> dict[Staff, list[Line]]:
    """The lines under each staff, from the top down. A short line is known by its type, which long ones share."""
    rows: defaultdict[tuple[int, object], list[Phrase]] = defaultdict(list)
    for phrase in page.phrases:
        rows[round(phrase.baseline), phrase.style].append(phrase)
    staves = [staff for system in page.systems for staff in system.staves]
    placed = [(staff, row) for row in rows.values() if (staff := _staff_above(row[0], staves))]
    styles = {row[0].style for _, row in placed if len(row) > 2 and _count_syllables(row) >= _LEAST_WORDS}
    lines: defaultdict[Staff, list[Line]] = defaultdict(list)
    for staff, row in sorted(placed, key=lambda pair: pair[1][0].baseline):
        is_lone_direction = len(row) == 1 and row[0].text[0].isupper()
        if row[0].style not in styles or not _count_syllables(row) or is_lone_direction:
            continue
        if _follows(row[0], lines.get(staff), staff):  # verses set as a poem lie further off
            lines[staff].append(row)
    return lines


def _follows(phrase: Phrase, above: Sequence[Line] | None, staff: Staff) -> bool:
    if above:
        return phrase.baseline - above[-1][0].baseline < _LINE_GAP * phrase.size
    return phrase.box.top - staff.bottom < _FIRST_LINE * staff.space


def is_chord(text: str) -> bool:
    """The parts of a symbol are set apart, and its neighbours close, so spaces tell nothing."""
    return are_chord_symbols(re.sub(r"(?<!/)(?=[A-H])(?<!N\.)", " ", text.replace(" ", "")[:30]))


def _staff_above(phrase: Phrase, staves: Sequence[Staff]) -> Staff | None:
    above = max((each for each in staves if each.bottom < phrase.box.y), key=lambda each: each.bottom, default=None)
    return above if above and phrase.box.y - above.bottom < _REACH * above.space else None


def _count_syllables(row: Line) -> int:
    words = [word for phrase in row for word in phrase.text.split() if any(map(str.isalpha, word))]
    return sum(not (is_chord(word) or is_short_mark(word) or re.fullmatch(_ANALYSIS, word)) for word in words)
