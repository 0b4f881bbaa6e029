"""Cut syllables out of a bar's markup. In a song nearly every bar would else be copied as a tree."""

import re
from collections.abc import Container, Iterable, Sequence
from functools import cache
from typing import AnyStr, Generic


def split_at(tag: AnyStr, markup: AnyStr) -> list[AnyStr]:
    """The markup in pieces, of which every second is an element with this tag. Comments are passed over."""
    pieces: list[AnyStr] = []
    start = 0
    for found in _elements(tag).finditer(markup):
        if found.lastgroup == "element":
            pieces += markup[start : found.start()], found[0]
            start = found.end()
    pieces.append(markup[start:])
    return pieces


@cache
def _pattern(tag: str) -> str:
    name = re.escape(tag)
    return rf"(?s)<(?:!--.*?-->|(?P<element>{name}(?=[\s/>])(?:[^>]*+(?<=/)>|(?:[^<]*+<)+?/{name}>)))"


def _elements(tag: AnyStr) -> re.Pattern[AnyStr]:
    if isinstance(tag, str):
        return re.compile(_pattern(tag))
    return re.compile(_pattern(tag.decode()).encode())


class Stencil(Generic[AnyStr]):
    """A bar with holes for its syllables. Filling it costs what is put in, however many verses are left out.

    `pieces` is the bar as `split_at` gives it: markup, a syllable, markup, and so on. `holes` are the syllables, from
    0, among which there is a choice; the others stay.
    """

    def __init__(self, pieces: Sequence[AnyStr], holes: Container[int]) -> None:
        self.syllables: Sequence[AnyStr] = pieces[1::2]
        self._nothing: AnyStr = pieces[0][:0]
        self._indents: dict[int, AnyStr] = {}
        self._fixed: list[tuple[int, AnyStr]] = []
        for index, piece in enumerate(pieces):
            syllable, is_syllable = divmod(index, 2)
            if syllable not in holes:
                self._fixed.append((index, piece))
            elif not is_syllable:
                markup = piece.rstrip()
                self._indents[syllable] = piece[len(markup) :]
                if markup:
                    self._fixed.append((index, markup))

    def filled(self, syllables: Iterable[tuple[int, AnyStr]]) -> AnyStr:
        """The bar with this markup in these holes."""
        filling = [(2 * hole + 1, self._indents[hole] + markup) for hole, markup in dict(syllables).items()]
        return self._nothing.join([piece for _, piece in sorted(self._fixed + filling)])
