"""Read the lyrics of each staff, and leave in each played bar those that it sings."""

import re
from collections import defaultdict
from collections.abc import Container, Iterable, Mapping, Sequence
from functools import cache
from weakref import WeakKeyDictionary

from playthrough.music.builder.builder import parse_passes
from playthrough.music.cuts.lyrics import Lyric, Lyrics
from playthrough.music.formats.mei.edits import Edits
from playthrough.music.formats.mei.structure import Layout
from playthrough.music.formats.mei.syntax import enclosing, n_of, name_of, staff_of
from playthrough.music.formats.stencil import Stencil, split_at
from playthrough.music.formats.xml import Element, remove
from playthrough.music.order import PlayOrder

Elements = Mapping[int, Sequence[Element]]  # by bar
_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"
_READ = WeakKeyDictionary[Layout, list[Lyrics]]()  # both the warnings and the writer ask
_NUMBER = re.compile(r'[^>]*? n="([^"]*)')


def read_lyrics(layout: Layout, *, stacked: bool) -> list[Lyrics]:
    """The verses of each staff, and then their voltas."""
    verses, voltas = _elements(layout, stacked=stacked)
    return [*_verses_by_staff(layout, verses, voltas), *_by_staff(voltas)]


def _verses_by_staff(layout: Layout, verses: Elements, voltas: Elements) -> list[Lyrics]:
    if verses and layout not in _READ:
        _READ[layout] = _by_staff(verses, without=voltas)
    return _READ[layout] if verses else []


def _elements(layout: Layout, *, stacked: bool) -> tuple[Elements, Elements]:
    """Every `<verse>` and every `<volta>`."""
    found: dict[str, dict[int, list[Element]]] = {"verse": {}, "volta": {}}
    if not stacked or any(n_of(element) != "1" for _, element in layout.inside["lyrics"]):
        for bar, element in layout.inside["lyrics"]:
            found[name_of(element)].setdefault(bar, []).append(element)
    return found["verse"], found["volta"]


def _by_staff(elements: Elements, without: Container[int] = ()) -> list[Lyrics]:
    """A `<volta>` holds the words for one pass within a verse, so the verses are read `without` the bars of those."""
    staves: defaultdict[str, dict[int, list[Lyric]]] = defaultdict(dict)
    numbers, place_of = cache(parse_passes), cache(_place)
    holder, note, staff, voice = None, 0, "", ""
    for bar, own in elements.items():
        for ref, element in enumerate(() if bar in without else own):
            if (parent := element.getparent()) is not holder:
                holder, note = parent, ref
                staff, voice = place_of(enclosing(element, "layer"))
            if len(element):
                text, ends_word, language = _syllable(element)
                lyrics = (Lyric(ref, note, voice, n - 1, text, ends_word, language) for n in numbers(n_of(element)))
                staves[staff].setdefault(bar, []).extend(lyrics)
    return list(staves.values())


def _place(layer: Element | None) -> tuple[str, str]:
    return ("", "") if layer is None else (staff_of(layer), n_of(layer))


def _syllable(verse: Element) -> tuple[str, bool, str]:
    """Its text, whether that ends a word, and its language. A `<label>` holds the number of the verse."""
    texts, ends_word, language = [], True, verse.get(_LANGUAGE, "")
    for child in verse.iterchildren("*"):
        texts.append("".join(map(str, child.itertext())) if len(child) else child.text or "")
        ends_word = child.get("wordpos") not in ("i", "m") and child.get("con") != "d"
        language = child.get(_LANGUAGE, language)
    return " ".join(texts).strip(), ends_word, language


def _kept(order: PlayOrder, staves: Sequence[Lyrics]) -> dict[int, dict[int, int | None]]:
    """For each visit that changes, the lyrics that stay, each with the line to which it moves if it does."""
    if not staves:
        return {}
    from playthrough.music.cuts.verses import choose_verses

    chosen = [(lyrics, choose_verses(order, lyrics)) for lyrics in staves]
    kept: dict[int, dict[int, int | None]] = {visit: {} for _, visits in chosen for visit in visits}
    for lyrics, visits in chosen:
        for visit, staying in kept.items():
            if visit in visits:
                staying.update({lyric.ref: line for lyric, line in visits[visit]})
            else:
                staying.update({lyric.ref: None for lyric in lyrics.get(order.bars[visit], ())})
    return kept


def _refs(staves: Iterable[Lyrics], bar: int) -> set[int]:
    return {lyric.ref for lyrics in staves for lyric in lyrics.get(bar, ())}


class Verses:
    """Gives each visit its own verse of the stacked lyrics."""

    def __init__(self, edits: Edits) -> None:
        self._bars = edits.order.bars
        self._verses, voltas = _elements(edits.layout, stacked=True)
        self._staves = _verses_by_staff(edits.layout, self._verses, voltas)
        self._kept = _kept(edits.order, self._staves)
        self._tag = f"{prefix}:verse" if (prefix := edits.layout.root.prefix) else "verse"
        self._stencils: dict[tuple[int, str], Stencil[str] | None] = {}
        _choose_voltas(edits, voltas)

    def changes(self, visit: int) -> bool:
        return visit in self._kept

    def chosen(self, text: str, visit: int) -> str:
        """A serialised bar with only the lyrics of this visit."""
        if not self.changes(visit):
            return text
        if (key := (self._bars[visit], text)) not in self._stencils:
            self._stencils[key] = self._make_stencil(*key)
        if not (stencil := self._stencils[key]):
            return text
        return stencil.filled((ref, _on_line(stencil.syllables[ref], line)) for ref, line in self._kept[visit].items())

    def _make_stencil(self, bar: int, text: str) -> Stencil[str] | None:
        """None if notes were written out in the bar: better all verses than a wrong one."""
        pieces = split_at(self._tag, text)
        return Stencil(pieces, _refs(self._staves, bar)) if len(pieces) // 2 == len(self._verses[bar]) else None


def _on_line(verse: str, line: int | None) -> str:
    if line is None or not (number := _NUMBER.match(verse)):
        return verse
    return f"{verse[: number.start(1)]}{line + 1}{verse[number.end() :]}"


def _choose_voltas(edits: Edits, voltas: Elements) -> None:
    staves = _by_staff(voltas)
    for visit, kept in _kept(edits.order, staves).items():
        bar = edits.order.bars[visit]
        for ref in sorted(_refs(staves, bar)):
            if ref not in kept:
                edits.remove(visit, voltas[bar][ref])
            elif kept[ref] is not None:
                edits.change(visit, voltas[bar][ref], _unwrap)


def _unwrap(volta: Element) -> None:
    for child in list(volta):
        volta.addprevious(child)
    remove(volta)
