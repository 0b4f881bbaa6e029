"""Interpretations that hold until they are changed, and how to restate them at a cut."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Mapping
from functools import lru_cache
from typing import NamedTuple

from playthrough.music.cuts.cut import Cut
from playthrough.music.cuts.state import StateLog
from playthrough.music.formats.kern.signs import Piece
from playthrough.music.formats.kern.spines import Layout, Spine, columns_of, record, voice_of
from playthrough.music.formats.kern.syntax import INTERPRETATION, NOTES


class Aspect(NamedTuple):
    """A kind of interpretation that holds until the next of its kind."""

    pattern: str
    default: str = ""  # what undoes it, for a bar before the first is written
    per_voice: bool = False


def _switch(name: str, *, on: bool = False) -> Aspect:
    return Aspect(f"X?{name}", f"*{name}" if on else f"*X{name}", per_voice=True)


# In the order in which they are restated.
_ASPECTS = {
    "instrument class": Aspect(r"IC[a-z].*"),
    "instrument": Aspect(r"I[a-z].*"),
    "name": Aspect(r'I".*'),
    "short name": Aspect(r"I'.*"),
    "transposition": Aspect(r"ITrd.*", "*ITrd0c0"),
    "transposed": Aspect(r"Trd.*", "*Trd0c0"),
    "staff lines": Aspect(r"stria\d+", "*stria5"),
    "clef": Aspect(r"clef.+"),
    "signature": Aspect(r"k\[.*", "*k[]"),
    "key": Aspect(r"[A-Ga-g?X][-#]*:[a-z]{0,3}", "*?:"),
    "metre": Aspect(r"M[\dX?].*"),
    "metre sign": Aspect(r"met\(.*"),
    "tempo": Aspect(r"MM[\d\[].*"),
    **{name: _switch(name) for name in ("cue", "tremolo", "rep")},
    **{name: _switch(name, on=True) for name in ("tuplet", "beamtup", "brackettup")},
}
_NAMES = list(_ASPECTS)
_ANY = re.compile("|".join(rf"(\*(?:{aspect.pattern}))" for aspect in _ASPECTS.values()))


class Key(NamedTuple):
    """An aspect in one spine and voice."""

    aspect: str
    spine: Spine
    voice: int


@lru_cache(maxsize=1024)
def aspect_of(token: str) -> str | None:
    found = _ANY.fullmatch(token)
    return _NAMES[found.lastindex - 1] if found and found.lastindex else None


class State:
    """All that stands between two bars' notes counts as set by the second. At a cut it is replaced as a whole."""

    def __init__(self, piece: Piece) -> None:
        self._piece = piece
        self._log: StateLog[Key, str] = StateLog()
        self._defaults: dict[Key, str] = {}
        self._in_head: defaultdict[int, set[Key]] = defaultdict(set)  # by bar, what it sets before its first note
        records, lasts = piece.records, [bar.last for bar in piece.bars]
        signed: dict[Spine, int] = {}  # the lines of data before the latest metre sign
        data = previous = 0
        for line in records.of_kind(INTERPRETATION, 0, lasts[-1]):
            bar = bisect_right(lasts, line)
            opening = line < piece.bars[bar].first
            data, previous = data + records.kinds.count(NOTES, previous, line), line
            for column, (spine, token) in records.cells(line):
                if token == "*" or not (aspect := aspect_of(token)):
                    continue
                voice = voice_of(records.layouts[line], column) if _ASPECTS[aspect].per_voice else 0
                self._note(bar, Key(aspect, spine, voice), token, opening=opening)
                if aspect == "metre sign":
                    signed[spine] = data
                elif aspect == "metre" and signed.get(spine, data) != data:
                    self._note(bar, Key("metre sign", spine, 0), "", opening=opening)

    def opening(self, left: int | None, entered: int, layout: Layout, *, with_tempo: bool) -> list[str]:
        """The records that bring in what a bar takes for granted; `with_tempo`, also a tempo that is the same."""
        cut = Cut(0, left, entered)  # no change belongs to some passes only, so any visit will do
        needed, redundant = self._log.at_cut(cut, self._defaults)
        lasting = set() if left is None else set(self._piece.records.layouts[self._piece.bars[left].stop])
        wanted = {key: token for key, token in needed.items() if key.spine in lasting}
        changed = {*wanted, *(self._in_head[entered] - redundant.keys())}
        for key, token in self._log.opening(entered).items():
            wanted[key] = token
            if key.spine not in lasting or (with_tempo and key.aspect == "tempo"):  # a spine that is begun anew is bare
                changed.add(key)
        return _records({key: wanted[key] for key in _with_whole_metres(changed) if wanted.get(key)}, layout)

    def _note(self, bar: int, key: Key, token: str, *, opening: bool) -> None:
        self._log.record(bar, key, token, opening=opening)
        self._defaults[key] = _ASPECTS[key.aspect].default
        if opening:
            self._in_head[bar].add(key)


def _with_whole_metres(changed: Collection[Key]) -> set[Key]:
    """A metre and its sign, such as C, are stated together."""
    pair = ("metre", "metre sign")
    return {*changed, *(key._replace(aspect=aspect) for key in changed if key.aspect in pair for aspect in pair)}


def _records(tokens: Mapping[Key, str], layout: Layout) -> list[str]:
    rows: defaultdict[str, dict[int, str]] = defaultdict(dict)
    for (name, spine, voice), token in tokens.items():
        aspect, columns = _ASPECTS[name], columns_of(layout, spine)
        for column in columns[voice : voice + 1] if aspect.per_voice else columns:
            rows[name][column] = token
    return [record(len(layout), rows[name]) for name in _NAMES if name in rows]
