"""Take out of a piece's lines what the result leaves out. A line that is left with nothing to say becomes empty."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence

from playthrough.music.formats.kern.directions import without_navigation
from playthrough.music.formats.kern.pedals import SPANNER_END
from playthrough.music.formats.kern.plans import is_expansion
from playthrough.music.formats.kern.signs import Piece
from playthrough.music.formats.kern.spines import Spine
from playthrough.music.formats.kern.state import aspect_of
from playthrough.music.formats.kern.syntax import BARLINE, COMMENT, GLOBAL, INTERPRETATION

_BREAK = re.compile(r"!!?LO:[LP]B\b|!!(?:line|page)break:")
_STROPHE = re.compile(r"\*(?:X?strophe|S-|S/.*)")


def plain_lines(piece: Piece, sung: Collection[Spine]) -> list[str]:
    """The lines without barlines, navigation and fixed breaks. In the spines `sung`, verses are already chosen."""
    records, lines = piece.records, list(piece.records.lines)
    for line in records.of_kind(GLOBAL + COMMENT + INTERPRETATION + BARLINE):
        kind, text = records.kinds[line], lines[line]
        if kind == BARLINE:
            lines[line] = ""
        elif kind == INTERPRETATION:
            if "*>" in text or "*thru" in text or (sung and _STROPHE.search(text)):
                cells = (cell for _, cell in records.cells(line))
                tokens = ["*" if _steers(piece, token, sung=spine in sung) else token for spine, token in cells]
                lines[line] = _unless_null(tokens, "*")
        elif "LO:" in text or "break:" in text:
            comments = records.tokens(line) if kind == COMMENT else [text]
            lines[line] = _unless_null([_plain_comment(piece, line, *each) for each in enumerate(comments)], "!")
    return lines


def without_state(lines: Iterable[str]) -> Iterator[str]:
    for line in lines:
        if line.startswith("*"):
            yield _unless_null(["*" if _is_restated(token) else token for token in line.split("\t")], "*")
        else:
            yield line


def _is_restated(token: str) -> bool:
    return bool(aspect_of(token) or SPANNER_END.fullmatch(token))


def _steers(piece: Piece, token: str, *, sung: bool) -> bool:
    if token.startswith("*>"):
        return is_expansion(token) or token[2:].strip() in piece.endings
    return token == "*thru" or (sung and bool(_STROPHE.fullmatch(token)))


def _plain_comment(piece: Piece, line: int, column: int, comment: str) -> str:
    if spans := piece.navigation.get((line, column)):
        return without_navigation(comment, spans)
    return "!" if _BREAK.match(comment) else comment


def _unless_null(tokens: Sequence[str], null: str) -> str:
    return "" if tokens.count(null) == len(tokens) else "\t".join(tokens)
