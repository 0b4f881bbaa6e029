"""Find the tunes of a book. All that lies between them is free text."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from playthrough.music.limits import MAX_PIECES, refuse_many_pieces

_REFERENCE = re.compile(r"^[ \t]*X[ \t]*:|^x:[ \t]*\d+[ \t]*$", re.MULTILINE)
_KEY = re.compile(r"^[ \t]*[Kk]:.*\n?", re.MULTILINE)
_EMPTY_LINE_OR_TEXT = re.compile(r"\n(?:[^\S\n]*\n|(?P<text>%%begintext))")  # with the end of the line before
_FIELD = re.compile(r"^[ \t]*([A-Za-z+]):(.*)", re.MULTILINE)
_MUSIC = re.compile(
    r"^(?![ \t]*+(?:[A-Za-z+]:|%))(?=[^|\n]*+(?:(?<=:)\||\|[^|\n]*+\|)).*?[A-Ga-gz][\d/,') ]*+:?\|", re.MULTILINE
)
_BARRED_LINE = re.compile(r"^(?![ \t]*+(?:[A-Za-z+]:|%))[^|\n]*+\|", re.MULTILINE)
_VERSION = re.compile(r"%abc-(2\.[1-9]|[3-9])")
_CHARSET = re.compile(
    rb"(?:%%|I:)[ \t]*abc-charset[ \t]+((?i:iso-8859-\d\d?|latin-?\d|windows-125\d|cp125\d|koi8-[ru]))"
)
_COMMENT = re.compile(r"(?<!\\)%.*")

Fields = list[tuple[str, str]]


class Entry(NamedTuple):
    """One tune as text, and its place in the book."""

    number: int
    line: int
    start: int
    header: str
    body: str
    stray_line: int | None  # of music that stands before the K:, or after an empty line
    defaults: Fields  # from the file header
    strict: bool  # the file says that it follows version 2.1

    @property
    def stop(self) -> int:
        return self.start + len(self.header) + len(self.body)

    @property
    def place(self) -> str:
        return f"tune {self.number}, line {self.line}"

    def stray_message(self) -> str:
        if self.stray_line and self.stray_line < self.line_at(0):
            return f"line {self.stray_line} looks like music, but is in the header; put it after the K: line"
        cause = f"an empty line ends the tune, so the music in line {self.stray_line} is read as free text"
        return f"{cause}; remove the empty line"

    def line_at(self, offset: int) -> int:
        """The line of the book for an offset in the body."""
        return self.line + self.header.count("\n") + self.body.count("\n", 0, offset)


def declared_charset(source: bytes) -> str | None:
    """The code page that a book names. UTF-8 and ASCII need no naming."""
    found = _CHARSET.search(source) if b"abc-charset" in source else None
    return found[1].decode().replace("atin-", "atin") if found else None


def uncommented(value: str) -> str:
    return (_COMMENT.sub("", value) if "%" in value else value).strip()


def fields_of(header: str) -> Fields:
    """The fields by letter and value. A `+:` line continues the one before."""
    if "+:" not in header and "%" not in header:
        return [(name if name != "k" else "K", value.strip()) for name, value in _FIELD.findall(header)]
    fields: list[tuple[str, list[str]]] = []
    for name, value in _FIELD.findall(header):
        if name != "+":
            fields.append((name.replace("k", "K"), [uncommented(value)]))
        elif fields:
            fields[-1][1].append(uncommented(value))
    return [(name, " ".join(lines).strip()) for name, lines in fields]


def entries(text: str) -> Iterator[Entry]:
    starts = [found.start() for found in islice(_REFERENCE.finditer(text), MAX_PIECES + 1)]
    refuse_many_pieces(len(starts))
    if not starts and _KEY.search(text):
        starts = [0]  # a lone tune is often pasted without its X:
    file_header = text[: starts[0]].lstrip().partition("\n\n")[0] if starts else ""
    defaults = list({(n, v[:1] * (n == "U")): (n, v) for n, v in fields_of(file_header) if n in "LMU"}.values())
    strict = bool(_VERSION.match(text))
    line, counted = 1, 0
    for number, (start, limit) in enumerate(zip(starts, [*starts[1:], len(text)], strict=False), 1):
        line, counted = line + text.count("\n", counted, start), start
        body = _body_start(text, start, limit)
        stop = _body_stop(text, body, limit)
        stray = _music_in(text, start, body) or _music_in(text, stop, limit)
        stray_line = line + text.count("\n", start, stray.start()) if stray else None
        yield Entry(number, line, start, text[start:body], text[body:stop], stray_line, defaults, strict)


def _music_in(text: str, start: int, stop: int) -> re.Match[str] | None:
    return _MUSIC.search(text, start, stop) if text.find("|", start, stop) >= 0 else None


def _body_start(text: str, start: int, limit: int) -> int:
    """After the first K:, or with none where the music begins."""
    if key := _KEY.search(text, start, limit):
        return key.end()
    music = _BARRED_LINE.search(text, start, limit)
    return music.start() if music else limit


def _body_stop(text: str, start: int, limit: int) -> int:
    while found := _EMPTY_LINE_OR_TEXT.search(text, max(start - 1, 0), limit):
        if not found["text"]:
            return found.start() + 1
        if (start := text.find("\n%%endtext", found.end(), limit) + 1) == 0:
            break
    return limit
