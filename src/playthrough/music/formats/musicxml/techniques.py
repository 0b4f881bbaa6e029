"""Restate what is said in words alone and holds until it is taken back: a tempo, "pizz.", a mute."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cached_property, lru_cache

from lxml import etree

from playthrough.music.cuts.cut import Cut
from playthrough.music.cuts.state import StateLog
from playthrough.music.formats.musicxml.survey import Found
from playthrough.music.formats.musicxml.syntax import (
    INSTANT,
    child_holding,
    copy_for_elsewhere,
    direction_like,
    text_element,
    timed,
)
from playthrough.music.formats.xml import Element
from playthrough.music.roadmap import Roadmap
from playthrough.music.signs import MovementEnd
from playthrough.music.words.navigation import read_words

_TEMPOS = (
    "grave largo larghetto lento adagio andante andantino moderato allegretto allegro vivace vivo presto prestissimo"
    " langsam schnell lebhaft lent vif slow slowly fast moderately"
)
_RELATIVE = "?"  # a tempo that means something only after the one before it
# By its opening words: what an instruction is about, and the state that it sets. A tempo's state is its whole text.
_MANNERS = {
    **dict.fromkeys(("pizz", "pizzicato"), ("bow", "pizz.")),
    **dict.fromkeys(("arco", "col arco", "coll arco"), ("bow", "arco")),
    **dict.fromkeys(("con sord", "con sordino", "con sordini", "con sordina"), ("mute", "con sord.")),
    **dict.fromkeys(("senza sord", "senza sordino", "senza sordini", "via sord"), ("mute", "senza sord.")),
    **dict.fromkeys(_TEMPOS.split(), ("tempo", "")),
    **dict.fromkeys(("più mosso", "meno mosso", "più lento", "più allegro", "più presto"), ("tempo", _RELATIVE)),
    **dict.fromkeys(("tempo i", "tempo primo"), ("tempo", _RELATIVE)),
}
_PUNCTUATION = str.maketrans(".,'()", "     ")
_DEFAULTS = {"bow": "arco", "mute": "senza sord."}


class Manners:
    """The standing instructions of one part."""

    def __init__(self, words: Found, roadmap: Roadmap) -> None:
        self.words, self.roadmap = words, roadmap
        self.log: StateLog[str, str] = StateLog()
        self.marks: StateLog[str, tuple[int, Element]] = StateLog()
        for bar, element in words:
            if manner := _manner(element.text or ""):
                self.log.record(bar, manner[0], manner[1], opening=False)
                self.marks.record(bar, manner[0], (bar, element), opening=False)

    def restated(self, cut: Cut, *, has_tempo: bool) -> Iterator[Element]:
        """`has_tempo` says that a tempo with a value is restated here, and brings its own words."""
        entered = cut.entered or 0
        for about, state in self.log.to_restate(cut, _DEFAULTS).items():
            own = (each for each in self._within(entered, entered) if (_manner(each.text or "") or [""])[0] == about)
            if any(timed(each)[0] < INSTANT for each in own):
                continue
            bar, model = self.marks.before(entered).get(about, (0, None))
            if model is None or self._new_movement(bar, entered):
                if default := _DEFAULTS.get(about):
                    yield direction_like(
                        etree.Element("direction", placement="above"), [text_element("words", default)]
                    )
            elif about != "tempo" or not (has_tempo or state == _RELATIVE or self._may_be_tempo(bar + 1, entered)):
                yield direction_like(child_holding(model), [copy_for_elsewhere(model)])

    def _within(self, first: int, last: int) -> list[Element]:
        low, high = (bisect_left(self.words, bar, key=lambda pair: pair[0]) for bar in (first, last + 1))
        return [element for _, element in self.words[low:high]]

    def _new_movement(self, after: int, bar: int) -> bool:
        return bisect_right(self._movements, after) < bisect_right(self._movements, bar)

    @cached_property
    def _movements(self) -> list[int]:
        return [each.at for each in self.roadmap.marks if isinstance(each.sign, MovementEnd)]

    def _may_be_tempo(self, first: int, last: int) -> bool:
        """Whether these bars have words with a capital, which could be a tempo that the table lacks."""
        texts = (each.text or "" for each in self._within(first, last))
        return any(text.lstrip()[:1].isupper() and not read_words(text).spans for text in texts)


@lru_cache(maxsize=1024)
def _manner(text: str) -> tuple[str, str] | None:
    first, second, *_ = (*text[:40].lower().translate(_PUNCTUATION).split(), "", "")
    found = _MANNERS.get(first) or _MANNERS.get(f"{first} {second}")
    return (found[0], found[1] or text) if found and not read_words(text).spans else None
