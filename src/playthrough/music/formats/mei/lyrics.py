"""Keep in each bar the verse of its hearing, and end the extenders that a cut severs."""

import re
from collections import defaultdict
from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from playthrough.music.builder import parse_passes
from playthrough.music.formats.mei.edits import Edits, is_sounding
from playthrough.music.formats.mei.elements import n_of, name_of, staff_of
from playthrough.music.formats.verses import verses_sung
from playthrough.music.formats.xml import Element, remove

_NUMBER = re.compile(r'^([^>]*? n=")[^"]*')


class Lyric(NamedTuple):
    element: Element
    staff: str
    lines: tuple[int, ...]  # empty for one that is always kept


class Verses:
    """Verses are cut out of a bar's text, since in a song nearly every bar would else be copied as a tree."""

    def __init__(self, edits: Edits) -> None:
        self._bars = edits.path.bars
        self._verses, voltas = _lyrics(edits, "verse"), _lyrics(edits, "volta")
        # A <volta> holds the words for one pass within a verse, so in a bar that has any, they alone are chosen.
        self._sung = _sung(edits, {bar: found for bar, found in self._verses.items() if bar not in voltas})
        for visit, lines in _sung(edits, voltas).items():
            for volta in voltas[self._bars[visit]]:
                if volta.staff in lines and volta.lines:
                    edits.change(visit, volta.element, _unwrap if lines[volta.staff] in volta.lines else remove)
        tag = re.escape(f"{edits.layout.root.prefix}:verse" if edits.layout.root.prefix else "verse")
        self._pattern = rf"(?s)(<{tag}\b(?:[^>]*+(?<=/)>|.*?</{tag}>))"

    def chosen(self, text: str, visit: int) -> str:
        """A serialised bar with only the verse of this visit, on the first line."""
        if visit not in self._sung:
            return text
        sung, verses, parts = self._sung[visit], self._verses[self._bars[visit]], re.split(self._pattern, text)
        if len(parts) != 2 * len(verses) + 1:  # notes were written out in it; better all verses than a wrong one
            return text
        for index, (_, staff, lines) in enumerate(verses):
            if staff not in sung or not lines:
                continue
            if sung[staff] not in lines:
                parts[2 * index : 2 * index + 2] = parts[2 * index].rstrip(), ""
            elif lines != (1,):
                parts[2 * index + 1] = _NUMBER.sub(lambda found: f"{found[1]}1", parts[2 * index + 1])
        return "".join(parts)


def _lyrics(edits: Edits, kind: str) -> dict[int, list[Lyric]]:
    """Every `<verse>` or every `<volta>`, by bar."""
    found: defaultdict[int, list[Lyric]] = defaultdict(list)
    numbers = cache(parse_passes)
    note, staff = None, ""
    for bar, element in edits.layout.inside["lyrics"]:
        if name_of(element) == kind:
            if element.getparent() is not note:
                note, staff = element.getparent(), staff_of(element)
            found[bar].append(Lyric(element, staff, numbers(n_of(element)) if len(element) else ()))
    return found


def _sung(edits: Edits, lyrics: Mapping[int, list[Lyric]]) -> dict[int, dict[str, int]]:
    """By visit and staff, the line to keep, where one is chosen."""
    staves: defaultdict[str, defaultdict[int, set[int]]] = defaultdict(lambda: defaultdict(set))
    for bar, found in lyrics.items():
        for each in found:
            staves[each.staff][bar].update(each.lines)
    sung: defaultdict[int, dict[str, int]] = defaultdict(dict)
    for staff, lines in staves.items():
        for visit, line in enumerate(verses_sung(edits.path, lines)):
            if line is not None:
                sung[visit][staff] = line
    return sung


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
