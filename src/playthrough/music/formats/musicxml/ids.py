"""Keep ids unique when a bar is played again."""

import re
from functools import cached_property

from playthrough.music.cuts.ids import copy_id
from playthrough.music.formats.xml import Element
from playthrough.music.order import PlayOrder

_ID = re.compile(r'(?<= id=")[^"]*(?="[^<>]*>)')


class Ids:
    """Gives every copy of an element an id of its own."""

    def __init__(self, root: Element) -> None:
        self.root = root
        self.written: dict[str, str] = {}

    @cached_property
    def _instruments(self) -> set[str]:
        """Inside a bar these ids are references to the part list, and stay."""
        return set(self.root.xpath("part-list//@id", smart_strings=False))

    @cached_property
    def _taken(self) -> set[str]:
        return set(self.root.xpath("//@id[contains(., '-h')]", smart_strings=False))

    def made_unique(self, markup: list[bytes], order: PlayOrder) -> list[bytes]:
        """`markup` has an entry for each visit. Most scores have no ids, and equal entries are searched once."""
        if not any(b'id="' in each for each in {id(each): each for each in markup}.values()):
            return markup
        return [
            self._for_hearing(each, n) if b' id="' in each else each
            for each, n in zip(markup, order.hearings, strict=True)
        ]

    def _for_hearing(self, markup: bytes, hearing: int) -> bytes:
        def renamed(found: re.Match[str]) -> str:
            if found[0] in self._instruments:
                return found[0]
            played = copy_id(found[0], hearing, self._taken if hearing > 1 else ())
            self.written[played] = found[0]
            return played

        changed = _ID.sub(renamed, markup.decode())
        return markup if hearing == 1 else changed.encode()
