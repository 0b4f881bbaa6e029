"""Read the lyrics of a part."""

from collections.abc import Iterator

from playthrough.music.builder.builder import parse_passes
from playthrough.music.cuts.lyrics import Lyric, Lyrics
from playthrough.music.formats.musicxml.structure import Part
from playthrough.music.formats.xml import Element
from playthrough.music.order import PlayOrder

_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"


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
    if stacked not in part.lyrics:
        part.lyrics[stacked] = _read_lyrics(part, stacked=stacked)
    return part.lyrics[stacked]


def _read_lyrics(part: Part, *, stacked: bool) -> Lyrics:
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
    if lyrics := read_lyrics(part, stacked=True):
        from playthrough.music.formats.musicxml.verses import write_verses

        write_verses(lyrics, line_names(part), order, contents)
