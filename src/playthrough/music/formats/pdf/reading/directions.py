"""Find the words and symbols of navigation, and the bar that each belongs to."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from playthrough.music.formats.pdf.reading.bars import Bars, Span
from playthrough.music.formats.pdf.reading.letters import SYMBOLS
from playthrough.music.formats.pdf.reading.lyrics import lyrics_of
from playthrough.music.formats.pdf.reading.pages import Page
from playthrough.music.formats.pdf.reading.phrases import Phrase, joined
from playthrough.music.formats.pdf.reading.systems import System
from playthrough.music.signs import Coda, Heading, Jump, Segno, ToCoda
from playthrough.music.words.navigation import read_words
from playthrough.music.words.reading import Reading

# In staff spaces.
_REACH = 14  # from a system to its furthest words
_CLOSE = 4.5  # words centred on the page and further off than this are a title
_AT_BARLINE = 2.5
_TOO_CLOSE = 0.8  # to call
_PLAIN_JUMP = r"D\. ?[CS]\.|(?i:da capo|dal segno)"  # that nobody sings


class Direction(NamedTuple):
    """A phrase that may steer, and the bar to which it belongs."""

    bar: int
    phrase: Phrase
    system: System
    late: bool = False  # in the later half of its bar
    doubt: str = ""


def find_directions(page: Page, bars: Bars) -> Iterator[Direction]:
    phrases = [phrase for phrase in page.phrases if _says_something(read_words(phrase.text))]
    if not phrases:
        return
    sung = {id(phrase) for lines in lyrics_of(page).values() for line in lines for phrase in line}
    phrases = [each for each in phrases if id(each) not in sung or re.search(_PLAIN_JUMP, each.text)]
    for phrase in _with_second_lines(phrases):
        if direction := _placed(phrase, page, bars):
            yield direction


def _says_something(reading: Reading) -> bool:
    return bool(reading.signs or reading.spans or reading.unclear)


def _with_second_lines(phrases: Sequence[Phrase]) -> list[Phrase]:
    """Long words are set on two lines, as in "Menuetto" over "da capo"."""
    whole: list[Phrase] = []
    for phrase in sorted(phrases, key=lambda each: each.baseline):
        first = next((each for each in whole[-8:] if _runs_on(each, phrase)), None)
        if first:
            whole.remove(first)
        whole.append(joined(first, phrase, "\n") if first else phrase)
    return whole


def _runs_on(first: Phrase, second: Phrase) -> bool:
    if first.text in SYMBOLS or second.text in SYMBOLS or not first.box.grown(0, 0.8 * first.size).meets(second.box):
        return False
    is_jump = any(isinstance(sign, Jump) for sign in read_words(f"{first.text} {second.text}").signs)
    is_heading = all(isinstance(sign, Heading) for sign in read_words(first.text).signs)
    return is_jump and (is_heading or read_words(second.text).fragment)


def _may_close_section(phrase: Phrase, system: System, bars: Bars) -> bool:
    """Whether words that are set like a title stand at the end of a section, and not at the head of the page."""
    heads_page = system.number == 1 and phrase.box.bottom < system.box.top - _REACH / 2 * system.space
    return not heads_page and bool(_section_end_at(phrase, system, bars))


def _placed(phrase: Phrase, page: Page, bars: Bars) -> Direction | None:
    reading = read_words(phrase.text)
    opens = bool(reading.signs) and all(isinstance(sign, Segno | Coda | Heading) for sign in reading.signs)
    remoteness = {each: _remoteness(phrase, each, bars, opens) for each in page.systems}
    system, *others = sorted(page.systems, key=remoteness.__getitem__)
    if _is_title(phrase, system, page) and (opens or not _may_close_section(phrase, system, bars)):
        is_heading = opens and not any(isinstance(sign, Segno) for sign in reading.signs)
        return Direction(bars.on[system][0].bar, phrase, system) if is_heading else None
    if _distance(phrase, system) > _REACH * system.space:
        return None
    if opens:
        return _at_start(phrase, system, bars)
    direction = _at_end(phrase, system, bars)
    if reading.signs and others and remoteness[others[0]] - remoteness[system] < _TOO_CLOSE:
        return direction._replace(doubt=f"'{phrase.text}' stands midway between two systems, and is taken for this one")
    return direction


def _distance(phrase: Phrase, system: System) -> float:
    return max(system.box.top - phrase.box.bottom, phrase.box.top - system.box.bottom, 0)


def _remoteness(phrase: Phrase, system: System, bars: Bars, opens: bool) -> float:
    """How unlikely it is that words belong to a system. Between two, the nearer is not always the one."""
    distance = _distance(phrase, system) / system.space
    is_below = phrase.box.y > system.box.bottom
    if opens:
        return distance + _REACH * is_below
    leaves = any(isinstance(sign, ToCoda) for sign in read_words(phrase.text).signs)  # as any bar may
    is_astray = not leaves and _section_end_at(phrase, system, bars) is None
    return distance + 0.3 * is_below + 4 * is_astray


def _is_title(phrase: Phrase, system: System, page: Page) -> bool:
    if phrase.box.bottom > system.box.top - _CLOSE * system.space or phrase.text in SYMBOLS:
        return False
    middles = page.ink.page.x, max(page.systems, key=lambda each: each.box.width).box.x
    return any(abs(phrase.box.x - middle) < system.space for middle in middles)


def _at_start(phrase: Phrase, system: System, bars: Bars) -> Direction:
    """A segno, a coda or a heading points at the start of a bar."""
    x = phrase.letters[0].box.x if phrase.text[0] in SYMBOLS else phrase.box.left
    span, reach = bars.span_at(system, x), _AT_BARLINE * system.space
    left, right = span.start, span.cell.right
    is_centred = abs(phrase.box.x - right) < system.space
    if x < (left + right) / 2 and not is_centred:
        return Direction(span.bar, phrase, system)
    if x < right - reach and not is_centred:
        return Direction(span.bar, phrase, system, late=True)
    # At the end of a line a coda sign is the place to leave; a segno there is meant for the next line.
    leaves = span is bars.on[system][-1] and any(isinstance(sign, Coda) for sign in read_words(phrase.text).signs)
    if leaves or span.bar + 1 == len(bars):
        return Direction(span.bar, phrase, system, late=True)
    return Direction(span.bar + 1, phrase, system)


def _at_end(phrase: Phrase, system: System, bars: Bars) -> Direction:
    """A jump, a Fine or a To Coda points at the end of a bar, near its own right end."""
    box, space = phrase.box, system.space
    flush = [span for span in bars.on[system] if abs(span.cell.right - box.right) < 0.5 * space]
    if (span := _section_end_at(phrase, system, bars)) and not (flush and span.bar > flush[0].bar):
        return Direction(span.bar, phrase, system)
    crossed = [span for span in bars.on[system] if box.left + space < span.cell.right < box.right + _AT_BARLINE * space]
    if crossed:
        return Direction(min(crossed, key=lambda span: abs(span.cell.right - box.right)).bar, phrase, system)
    span, doubt = bars.span_at(system, box.x), ""
    acts = any(isinstance(sign, Jump) for sign in read_words(phrase.text).signs)
    if acts and not bars[span.bar].ends_section and box.left < span.start + space:
        doubt = f"'{phrase.text}' stands at the start of this bar, and is taken at its end"
    return Direction(span.bar, phrase, system, doubt=doubt)


def _section_end_at(phrase: Phrase, system: System, bars: Bars) -> Span | None:
    """The bar whose double barline or repeat sign these words stand at."""
    box, space = phrase.box, system.space
    ends = [span for span in bars.on[system] if span.cell.closing and bars[span.bar].ends_section]
    near = [span for span in ends if box.left - 1.5 * space < span.cell.right < box.right + 1.5 * _AT_BARLINE * space]
    return min(near, key=lambda span: abs(span.cell.right - box.right), default=None)
