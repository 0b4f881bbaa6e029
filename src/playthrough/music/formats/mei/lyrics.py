"""Keep in each bar the verse of its hearing, and end the extenders that a cut severs."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cache
from typing import NamedTuple

from playthrough.music.builder.builder import parse_passes
from playthrough.music.cuts.verses import singers, verses_sung
from playthrough.music.formats.mei.edits import Edits, is_sounding
from playthrough.music.formats.mei.syntax import enclosing, n_of, name_of, staff_of
from playthrough.music.formats.xml import Element, remove

Lines = defaultdict[int, set[int]]  # by bar
_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"
_NUMBER = re.compile(r'^([^>]*? n=")[^"]*')


class Voice(NamedTuple):
    staff: str
    layer: str
    language: str  # a translation is not a further verse


class Lyric(NamedTuple):
    element: Element
    voice: Voice
    lines: tuple[int, ...]  # empty for one that is always kept


class Choice(NamedTuple):
    line: int
    top: int  # the line to which it moves


class Verses:
    """Verses are cut out of a bar's text, since in a song nearly every bar would else be copied as a tree."""

    def __init__(self, edits: Edits) -> None:
        self._bars = edits.order.bars
        self._verses, voltas = _lyrics(edits, "verse"), _lyrics(edits, "volta")
        # A <volta> holds the words for one pass within a verse, so in a bar that has any, they alone are chosen.
        self._sung = _sung(edits, {bar: found for bar, found in self._verses.items() if bar not in voltas})
        for visit, lines in _sung(edits, voltas).items():
            for volta in voltas[self._bars[visit]]:
                if volta.voice in lines and volta.lines:
                    edits.change(visit, volta.element, _unwrap if lines[volta.voice].line in volta.lines else remove)
        tag = re.escape(f"{edits.layout.root.prefix}:verse" if edits.layout.root.prefix else "verse")
        self._pattern = rf"(?s)(<{tag}\b(?:[^>]*+(?<=/)>|.*?</{tag}>))"

    def chosen(self, text: str, visit: int) -> str:
        """A serialised bar with only the verse of this visit, on the first line."""
        if visit not in self._sung:
            return text
        sung, verses, parts = self._sung[visit], self._verses[self._bars[visit]], re.split(self._pattern, text)
        if len(parts) != 2 * len(verses) + 1:  # notes were written out in it; better all verses than a wrong one
            return text
        for index, (_, voice, lines) in enumerate(verses):
            if not lines or (choice := sung.get(voice)) is None:
                continue
            if choice.line not in lines:
                parts[2 * index : 2 * index + 2] = parts[2 * index].rstrip(), ""
            elif lines != (choice.top,) and (number := _NUMBER.match(verse := parts[2 * index + 1])):
                parts[2 * index + 1] = f"{number[1]}{choice.top}{verse[number.end() :]}"
        return "".join(parts)


def _lyrics(edits: Edits, kind: str) -> dict[int, list[Lyric]]:
    """Every `<verse>` or every `<volta>`, by bar."""
    found: defaultdict[int, list[Lyric]] = defaultdict(list)
    numbers = cache(parse_passes)
    voices: dict[tuple[Element | None, str], Voice] = {}
    note, layer = None, None
    for bar, element in edits.layout.inside["lyrics"]:
        if name_of(element) != kind:
            continue
        if (parent := element.getparent()) is not note:
            note, layer = parent, enclosing(element, "layer")
        if (key := (layer, element.get(_LANGUAGE, ""))) not in voices:
            voices[key] = Voice(staff_of(element), "" if layer is None else n_of(layer), key[1])
        found[bar].append(Lyric(element, voices[key], numbers(n_of(element)) if len(element) else ()))
    return found


def _sung(edits: Edits, lyrics: Mapping[int, list[Lyric]]) -> dict[int, dict[Voice, Choice]]:
    """By visit and voice, the line to keep, where one is chosen."""
    staves: defaultdict[str, defaultdict[Voice, Lines]] = defaultdict(lambda: defaultdict(lambda: defaultdict(set)))
    for bar, found in lyrics.items():
        for _, voice, lines in found:
            if lines:
                staves[voice.staff][voice][bar].update(lines)
    sung: defaultdict[int, dict[Voice, Choice]] = defaultdict(dict)
    for voices in staves.values():
        numbers = {voice: set[int]().union(*bars.values()) for voice, bars in voices.items()}
        groups = singers(numbers)
        for group in groups:
            top = min(min(numbers[voice]) for voice in group) if len(groups) > 1 else 1
            for visit, line in enumerate(verses_sung(edits.order, _merged(voices[voice] for voice in group))):
                if line is not None:
                    sung[visit] |= dict.fromkeys(group, Choice(line, top))
    return sung


def _merged(voices: Iterable[Lines]) -> Lines:
    merged: Lines = defaultdict(set)
    for bar, lines in (pair for bars in voices for pair in bars.items()):
        merged[bar] |= lines
    return merged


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


def _unwrap(volta: Element) -> None:
    for child in list(volta):
        volta.addprevious(child)
    remove(volta)
