"""A piece as text: notes, `S`, `F`, `C` and jump words, parted by spaces."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from playthrough.errors import PlaythroughError
from playthrough.music.limits import refuse_long_route
from playthrough.music.roadmap import Roadmap
from playthrough.music.signs import Coda, Fine, Jump, Mark, Segno, Sign, ToCoda

_TOKEN = re.compile(r"(?i:d\s*\.?\s*(?P<to>[cs])\s*\.?\s*al\s*(?P<until>fine|coda))(?!\S)|\S+")
_NOTE = re.compile(r"[a-g][#b]?")
_MARKS: dict[str, Sequence[Sign]] = {"S": [Segno()], "F": [Fine()], "C": [ToCoda(), Coda()]}
_KNOWN = "a note (a to g, with # or b), S, F, C, or D.C. or D.S. with al fine or al coda"


class _Token(NamedTuple):
    """A word of the text, and where it stands."""

    number: int
    found: re.Match[str]

    def error(self, cause: str) -> PlaythroughError:
        text, start = self.found.string, self.found.start()
        line, column = text.count("\n", 0, start) + 1, start - text.rfind("\n", 0, start)
        shown = " ".join(self.found[0].split())[:40]
        return PlaythroughError(cause, place=f"token {self.number} '{shown}' (line {line}, column {column})")


def read_tokens(text: str) -> Roadmap:
    """A roadmap whose bars are the notes. Its signs act in the order written."""
    notes: list[str] = []
    signs: dict[Sign, tuple[_Token, int]] = {}
    for number, found in enumerate(_TOKEN.finditer(text), 1):
        if _NOTE.fullmatch(found[0]):
            notes.append(found[0])
            refuse_long_route(len(notes))
        else:
            token = _Token(number, found)
            signs[_sign(token, list(signs))] = token, len(notes)
    written = list(signs)
    if Coda() not in signs:
        for sign, (token, _) in signs.items():
            if sign == ToCoda():
                raise token.error("there is one coda mark; write a second C where the coda begins")
            if isinstance(sign, Jump) and sign.until == "coda" and ToCoda() not in signs:
                raise token.error("there is no coda; write C where to leave and C where to land")
    marks = [Mark(_aimed(sign, written), max(at - 1, 0), at, token.number) for sign, (token, at) in signs.items()]
    return Roadmap(notes, range(1, len(notes) + 1), marks)


def _sign(token: _Token, earlier: Sequence[Sign]) -> Sign:
    word = token.found[0]
    if word in _MARKS:
        if sign := next((sign for sign in _MARKS[word] if sign not in earlier), None):
            return sign
        raise token.error(f"a piece holds {'two' if word == 'C' else 'one'} {word} at most")
    if not token.found["to"]:
        raise token.error(f"unknown token; write {_KNOWN}")
    jump = Jump(
        "start" if token.found["to"] in "cC" else "segno",
        until="fine" if token.found["until"].lower() == "fine" else "coda",
    )
    if jump.to == "segno" and Segno() not in earlier:
        raise token.error("there is no segno before it; write S where it should go back to")
    if any(isinstance(sign, Jump) and sign.until == jump.until for sign in earlier):
        raise token.error(f"a piece holds one al {jump.until} at most")
    return jump


def _aimed(sign: Sign, written: Sequence[Sign]) -> Sign:
    """A jump plays to the end if the mark that it asks for is not on its way."""
    if not isinstance(sign, Jump):
        return sign
    ahead = written[written.index(Segno()) :] if sign.to == "segno" else written
    return sign if (Fine() if sign.until == "fine" else ToCoda()) in ahead else replace(sign, until="end")
