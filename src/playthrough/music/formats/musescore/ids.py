"""Keep ids unique in the copies of a bar, and the links between a score and its parts true."""

import re
import zlib
from binascii import b2a_base64
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from hashlib import blake2s

from playthrough.errors import PlaythroughError
from playthrough.music.cuts.ids import copy_id
from playthrough.music.formats.musescore.structure import Sheet
from playthrough.music.order import PlayOrder

# In markup "<" is always the start of a tag, so these cannot match anyone's words.
_EID = re.compile(rb"<eid>([^<]*)</eid>")
_BAR = re.compile(rb"<Measure[ >](?:[^<]++|<(?!/Measure>))*+")
_HEAD = b"\0"  # no XML holds it
_TWO_NUMBERS = ord("_")
_REFERENCE = re.compile(rb"(<(?:linkedTo|NoteEID)>)([^<]*)")
_NUMBERED = re.compile(rb'(<(?:[A-Za-z]++ [^<>]*?\bid="|Beam>|Tuplet>|lid>))(-?[0-9]{1,18})')
_TICK = re.compile(rb"(<tick>\s*)(-?[0-9]{1,12})")
_BAR_NUMBER = re.compile(rb'\A(<Measure [^<>]*?number=")[^"]*')


class Ids:
    """One for all the sheets of a file, so that linked elements get matching ids."""

    def __init__(self, source: bytes, order: PlayOrder) -> None:
        self._source, self._order = source, order
        self._legs = [index for index, leg in enumerate(order.legs) for _ in leg.bars]
        self._serials: dict[bytes, int] = {}
        self._heads: dict[int, bytes] = {}  # by hearing
        self._patterns: dict[bytes, bytes] = {}

    @cached_property
    def _salt(self) -> str:
        """Keeps new ids clear of those that an earlier unfolding left in the source."""
        return str(zlib.crc32(self._source))

    def renamed(self, markup: bytes, visit: int) -> bytes:
        """A bar of version 4. Before 4.5 ids are plain numbers, which nothing refers to: a copy has none.

        MuseScore accepts only two 64-bit numbers in base 64, so a suffix will not do. In a copy's id the first
        stands for the hearing, and the second for the written element.
        """
        if (hearing := self._order.hearings[visit]) == 1:
            return markup
        if markup not in self._patterns:
            self._patterns[markup] = self._pattern(markup)
        return self._patterns[markup].replace(_HEAD, self._head(hearing))

    def _pattern(self, markup: bytes) -> bytes:
        """A bar's markup for any later hearing, with a gap for the first number of each id."""
        serials, pieces = self._serials, _EID.split(markup)
        serial, element = serials.setdefault, b"<eid>%b_%%d</eid>" % _HEAD
        pieces[1::2] = [element % serial(eid, len(serials)) if _TWO_NUMBERS in eid else b"" for eid in pieces[1::2]]
        markup = b"".join(pieces)
        if b"<linkedTo>" not in markup and b"<NoteEID>" not in markup:
            return markup
        return _REFERENCE.sub(lambda found: b"%b%b_%d" % (found[1], _HEAD, serial(found[2], len(serials))), markup)

    def _head(self, hearing: int) -> bytes:
        if hearing not in self._heads:
            self._heads[hearing] = b2a_base64(blake2s(copy_id(self._salt, hearing).encode()).digest())[:10]
        return self._heads[hearing]

    def traced(self, files: Iterable[Sequence[bytes]]) -> Iterator[tuple[str, str]]:
        """Each id in the bars of a result, with the written id for which it stands."""
        heads, written = set(self._heads.values()), list(self._serials)
        for bar in (bar for chunks in files for bar in _BAR.findall(b"".join(chunks))):
            for eid in _EID.findall(bar):
                head, _, serial = eid.partition(b"_")
                yield eid.decode(), (written[int(serial)] if head in heads else eid).decode()

    @cached_property
    def _stride(self) -> int:
        numbers = re.findall(rb"""id(?:=["']|>)([0-9]{1,18})""", self._source.replace(b"\0", b""))
        return max(map(int, numbers), default=0) + 1

    def number(self, name: str | None) -> int:
        if not re.fullmatch(r"[0-9]{1,18}", name or ""):
            raise PlaythroughError(f"a line has the id '{(name or '')[:20]}', which is no number")
        return int(name or "")

    def carried(self, number: int, start: int, stop: int) -> int:
        """What to write at one visit so that, once renumbered, it matches `number` at an earlier one."""
        return number + (self._legs[start] - self._legs[stop]) * self._stride

    def renumbered(self, sheet: Sheet, bars: Sequence[bytes], labels: Sequence[str]) -> list[bytes]:
        """A staff of version 2, where time counts from the start. Each leg of the route has its own range of ids."""
        result, tick = [], 0
        for markup, bar, leg, label in zip(bars, self._order.bars, self._legs, labels, strict=True):
            if leg:
                markup = _raised(_NUMBERED, markup, leg * self._stride)
            if later := tick - sheet.tick(bar):
                markup = _raised(_TICK, markup, later)
            result.append(_relabelled(markup, label))
            tick += sheet.tick(bar + 1) - sheet.tick(bar)
        return result


def _raised(pattern: re.Pattern[bytes], markup: bytes, step: int) -> bytes:
    """The pattern has two groups: what leads to a number, and the number."""
    pieces = pattern.split(markup)
    pieces[2::3] = [b"%d" % (int(number) + step) for number in pieces[2::3]]
    return b"".join(pieces)


def _relabelled(markup: bytes, label: str) -> bytes:
    found = _BAR_NUMBER.match(markup)
    return found[1] + label.encode() + markup[found.end() :] if found and label.isdecimal() else markup
