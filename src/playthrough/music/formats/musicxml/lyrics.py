"""Read the lyrics of a part, and leave in each played bar those that it sings."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from html import escape, unescape

from playthrough.music.builder.builder import parse_passes
from playthrough.music.cuts.lyrics import Lyric, Lyrics
from playthrough.music.cuts.verses import Sung, choose_verses
from playthrough.music.formats.musicxml.structure import Part
from playthrough.music.formats.stencil import Stencil, split_at
from playthrough.music.formats.xml import Element
from playthrough.music.order import PlayOrder

_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"
_NUMBER, _NAME = re.compile(rb' number="([^"]*)"'), re.compile(rb' name="([^"]*)"')
_HEIGHT = re.compile(rb' (?:default|relative)-y="[^"]*"')


def line_name(lyric: Element) -> str:
    return lyric.get("number") or lyric.get("name") or "1"


def line_names(part: Part) -> list[str]:
    """From the top. A number is any token, such as "part1verse2"; shorter ones first gives the order of digits."""
    return sorted({line_name(lyric) for _, lyric in part.found["lyric"]}, key=lambda name: (len(name), name))


def listed_languages(part: Part) -> dict[str, str]:
    """The languages that the score's defaults give, by line. One with no name is that of all other lines."""
    listed = part.element.iterfind("../defaults/lyric-language")
    return {each.get("number") or each.get("name") or "": each.get(_LANGUAGE, "") for each in listed}


def read_lyrics(part: Part, *, stacked: bool) -> Lyrics:
    """A bar with `time-only` lyrics is left out if `stacked`. Otherwise each of those is on the line of its time."""
    lines = {name: line for line, name in enumerate(line_names(part))}
    if stacked and len(lines) < 2:
        return {}
    languages = listed_languages(part)
    timed = {bar for bar, lyric in part.found["lyric"] if stacked and lyric.get("time-only")}
    bars = dict.fromkeys(bar for bar, _ in part.found["lyric"] if bar not in timed)
    return {bar: list(_lyrics_in(part.bars[bar], lines, languages)) for bar in bars}


def _lyrics_in(bar: Element, lines: dict[str, int], languages: dict[str, str]) -> Iterator[Lyric]:
    """Notes count from 0, and a chord is one."""
    note, voice = -1, None
    for element in bar.iter("note", "chord", "voice", "lyric"):
        tag = element.tag
        if tag == "note":
            note, voice = note + 1, "1"
        elif tag == "voice":
            voice = element.text
        elif tag == "chord":
            note -= 1
        else:
            text, ends_word, language = read_syllable(element, languages)
            times = element.get("time-only")
            for line in [time - 1 for time in parse_passes(times)] if times else [lines[line_name(element)]]:
                yield Lyric(note, note, voice, line, text, ends_word, language)


def read_syllable(lyric: Element, languages: dict[str, str]) -> tuple[str, bool, str]:
    """Its text, whether that ends a word, and its language."""
    texts, ends_word, language = [], True, ""
    for child in lyric:
        tag = child.tag
        if tag == "text":
            texts.append(child.text or "")
            language = child.get(_LANGUAGE, language)
        elif tag == "syllabic":
            ends_word = child.text not in ("begin", "middle")
    if languages and not language:
        language = languages.get(line_name(lyric)) or languages.get("", "")
    return " ".join(texts), ends_word, language


def keep_verses(part: Part, order: PlayOrder, contents: list[bytes]) -> None:
    """Change the bars of one part, which are given visit by visit."""
    lyrics = read_lyrics(part, stacked=True)
    names = line_names(part) if lyrics else []
    lines = {name: line for line, name in enumerate(names)}
    bars: dict[tuple[int, bytes], _Bar] = {}
    for visit, kept in choose_verses(order, lyrics).items():
        key = order.bars[visit], contents[visit]
        if key not in bars:
            bars[key] = _Bar(contents[visit], lyrics[order.bars[visit]], lines)
        contents[visit] = bars[key].with_only(kept, names)


class _Bar:
    """A bar's markup. Its lyrics are found by note and line, since a cut may have added or removed some."""

    def __init__(self, content: bytes, written: Sequence[Lyric], lines: dict[str, int]) -> None:
        pieces = split_at(b"lyric", content)
        known, own_lines = {(lyric.note, lyric.line) for lyric in written}, {lyric.line for lyric in written}
        self._holes: defaultdict[tuple[int | None, int], list[int]] = defaultdict(list)
        note = 0
        for hole, (before, markup) in enumerate(zip(pieces[::2], pieces[1::2], strict=False)):
            note += before.count(b"</note>") - before.count(b"<chord")
            if (line := lines.get(_name_in(markup), -1)) in own_lines:
                # One that is not known is the new end of an extender, and goes with its line.
                self._holes[note if (note, line) in known else None, line].append(hole)
        self._stencil = Stencil(pieces, {hole for holes in self._holes.values() for hole in holes})

    def with_only(self, kept: Sequence[Sung], names: Sequence[str]) -> bytes:
        filling = []
        for lyric, line in kept:
            for hole in (*self._holes.get((lyric.note, lyric.line), ()), *self._holes.get((None, lyric.line), ())):
                markup = self._stencil.syllables[hole]
                filling.append((hole, markup if line == lyric.line else _moved(markup, names[line])))
        return self._stencil.filled(filling)


def _name_in(markup: bytes) -> str:
    tag = markup[: markup.index(b">")]
    found = (match[1] for pattern in (_NUMBER, _NAME) if (match := pattern.search(tag)))
    return unescape(next(filter(None, found), b"1").decode())


def _moved(markup: bytes, name: str) -> bytes:
    """The lyric on another line, without the height that it had on its own."""
    tag, bracket, rest = markup.partition(b">")
    tag, value = _HEIGHT.sub(b"", tag), escape(name).encode()
    if found := _NUMBER.search(tag) or _NAME.search(tag):
        return tag[: found.start(1)] + value + tag[found.end(1) :] + bracket + rest
    return tag.replace(b"<lyric", b'<lyric number="%s"' % value) + bracket + rest
