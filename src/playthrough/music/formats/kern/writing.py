"""Lay the bars of a piece end to end as they are played."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache

from playthrough.music.formats.cuts import Cut, cuts
from playthrough.music.formats.document import Style
from playthrough.music.formats.kern.barlines import Barlines
from playthrough.music.formats.kern.directions import without_navigation
from playthrough.music.formats.kern.dynamics import restate_levels
from playthrough.music.formats.kern.edits import Edits
from playthrough.music.formats.kern.lyrics import choose_verses
from playthrough.music.formats.kern.records import BARLINE, COMMENT, GLOBAL, INTERPRETATION, NOTES
from playthrough.music.formats.kern.sections import is_expansion
from playthrough.music.formats.kern.signs import Piece
from playthrough.music.formats.kern.slurs import mend_slurs
from playthrough.music.formats.kern.spines import Layout, reshape
from playthrough.music.formats.kern.state import State, aspect_of
from playthrough.music.formats.kern.ties import mend_ties
from playthrough.music.limits import refuse_large_result
from playthrough.music.problems import Finding
from playthrough.music.route import Path

_BREAK = re.compile(r"!!?LO:[LP]B\b|!!(?:line|page)break:")
_STROPHE = re.compile(r"\*(?:X?strophe|S-|S/.*)")


class Writer:
    def __init__(self, piece: Piece, path: Path, style: Style) -> None:
        self._piece, self._records, self._path = piece, piece.records, path
        sizes = [sum(map(len, self._records.lines[bar.start : bar.stop])) for bar in piece.bars]
        refuse_large_result(sum(sizes[bar] for bar in path.bars))
        route_cuts = cuts(path)
        self._cuts = {cut.visit: cut for cut in route_cuts}
        self._edits = Edits(self._records)
        mend_ties(piece, path, self._edits)
        mend_slurs(piece, path, route_cuts, self._edits)
        restate_levels(piece, route_cuts, self._edits)
        self._sung = choose_verses(piece, path, self._edits) if style.verses == "own" else set()
        self._state = State(piece)
        self._barlines = Barlines(piece, path, style.numbers)
        self._lines = self._without_navigation()
        self._leaving, self._entering, self._body = cache(self._leave), cache(self._enter), cache(self._unedited)
        self.findings = list(dict.fromkeys(self._severed_notes(route_cuts)))

    def text(self) -> str:
        parts, size = [], 0
        for part in filter(None, self._parts()):
            parts.append(part)
            refuse_large_result(size := size + len(part))
        return "\n".join(parts) + "\n"

    def _parts(self) -> Iterator[str]:
        """Lines and runs of lines; empty ones are left out."""
        yield from self._header()
        for visit, index in enumerate(self._path.bars):
            bar = self._piece.bars[index]
            if cut := self._cuts.get(visit):
                before, layout, after = self._entering(cut.left, index)
                yield from (before, self._barlines.before(visit, layout), after)
            else:
                at = bar.barlines[0] if bar.barlines else bar.start
                yield from self._lines[bar.start : at]
                yield self._barlines.before(visit, self._records.layouts[at])
                yield from self._lines[at : bar.first]
            rows = self._edits.rows.get(visit)
            yield self._edited(index, rows) if rows else self._body(index)
            if visit + 1 in self._cuts:
                yield self._leaving(index)
            else:
                yield from self._lines[bar.last + 1 : bar.stop]
        yield from self._footer()

    def _header(self) -> Iterator[str]:
        """`*thru` marks a file as through-composed."""
        opening, stop = self._records.opening, self._piece.bars[0].start
        yield from self._lines[: opening + 1]
        yield _across(self._records.layouts[opening], "*thru")
        if 0 in self._cuts:
            yield from (line for line in self._stateless(opening + 1, stop) if not line.startswith("*>"))
        else:
            yield from self._lines[opening + 1 : stop]

    def _footer(self) -> Iterator[str]:
        records, stop = self._records, self._piece.bars[-1].stop
        if len(self._path.bars) in self._cuts:
            layout = records.layouts[self._piece.bars[self._path.bars[-1]].stop]
            yield from (self._barlines.final(layout), _across(layout, "*-"))
            yield from (self._lines[line] for line in records.of_kind(GLOBAL, stop))
        else:
            at = self._piece.closing[0] if self._piece.closing else stop
            yield from (*self._lines[stop:at], self._barlines.final(records.layouts[at]), *self._lines[at:])

    def _unedited(self, index: int) -> str:
        return self._edited(index, {})

    def _edited(self, index: int, rows: Mapping[int, Sequence[str]]) -> str:
        bar = self._piece.bars[index]
        lines = self._lines[bar.first : bar.last + 1]
        for line, tokens in rows.items():
            lines[line - bar.first] = "\t".join(tokens)
        return _joined(lines)

    def _leave(self, index: int) -> str:
        """A bar's tail before a cut."""
        bar = self._piece.bars[index]
        closing = self._state.closing(index, self._records.layouts[bar.last])
        return _joined([*closing, *self._stateless(bar.last + 1, bar.stop)])

    def _enter(self, left: int | None, index: int) -> tuple[str, Layout, str]:
        """What stands before the barline of a cut, the spines at it, and the head of the bar after it."""
        records, bars, bar = self._records, self._piece.bars, self._piece.bars[index]
        wanted = records.layouts[bar.start]
        before, layout, after = reshape(records.layouts[bars[0].start if left is None else bars[left].stop], wanted)
        if index == 0:
            header = (self._lines[line] for line in records.of_kind(INTERPRETATION, 0, bar.start))
            after += [_across(wanted, line.partition("\t")[0]) for line in header if line.startswith("*>")]
        # Comments stay next to the notes that they describe.
        settled = max(records.kinds.rfind(INTERPRETATION, bar.start, bar.first) + 1, bar.start)
        after += self._stateless(bar.start, settled)
        after += self._state.opening(left, index, records.layouts[settled])
        comments = self._lines[settled : bar.first]
        if left is None:  # a piece opens with its clefs, not with a barline
            return _joined([*before, *after]), records.layouts[settled], _joined(comments)
        return _joined(before), layout, _joined([*after, *comments])

    def _stateless(self, start: int, stop: int) -> Iterator[str]:
        for line in self._lines[start:stop]:
            if line.startswith("*"):
                yield _unless_null(["*" if aspect_of(token) else token for token in line.split("\t")], "*")
            else:
                yield line

    def _without_navigation(self) -> list[str]:
        """The lines to copy from, in which barlines and all else that the result leaves out are empty."""
        records, lines = self._records, list(self._records.lines)
        for line in records.of_kind(GLOBAL + COMMENT + INTERPRETATION + BARLINE):
            kind = records.kinds[line]
            if kind == BARLINE:
                lines[line] = ""
            elif kind == INTERPRETATION:
                lines[line] = self._plain_interpretations(line)
            elif "LO:" in lines[line] or "break:" in lines[line]:
                comments = records.tokens(line) if kind == COMMENT else [lines[line]]
                lines[line] = _unless_null([self._plain_comment(line, *each) for each in enumerate(comments)], "!")
        return lines

    def _plain_interpretations(self, line: int) -> str:
        text = self._records.lines[line]
        if not (self._sung or "*>" in text or "*thru" in text):
            return text
        tokens = []
        for _, (spine, token) in self._records.cells(line):
            is_ending = token.startswith("*>") and token[2:].strip() in self._piece.endings
            is_chosen = spine in self._sung and _STROPHE.fullmatch(token)
            tokens.append("*" if is_ending or is_chosen or is_expansion(token) or token == "*thru" else token)
        return _unless_null(tokens, "*")

    def _plain_comment(self, line: int, column: int, comment: str) -> str:
        if spans := self._piece.navigation.get((line, column)):
            return without_navigation(comment, spans)
        return "!" if _BREAK.match(comment) else comment

    def _severed_notes(self, route_cuts: Iterable[Cut]) -> Iterator[Finding]:
        """A voice that has no note where a bar begins is still holding one from the bar before."""
        edges = {edge for cut in route_cuts for edge in (cut.entered, None if cut.left is None else cut.left + 1)}
        for index in sorted(edge for edge in edges if edge and edge < len(self._piece.bars)):
            bar = self._piece.bars[index]
            rows = (
                [token for _, (spine, token) in self._records.cells(line) if spine.has_notes]
                for line in self._records.of_kind(NOTES, bar.first, bar.stop)
            )
            if "." in next((row for row in rows if not any("q" in token.lower() for token in row)), ()):
                message = "a note is held into this bar across a cut, so the rhythm there is wrong"
                yield Finding("not-kept", index, f"{message}; write it as two tied notes")


def _across(layout: Layout, token: str) -> str:
    return "\t".join([token] * len(layout))


def _joined(lines: Iterable[str]) -> str:
    return "\n".join(filter(None, lines))


def _unless_null(tokens: Sequence[str], null: str) -> str:
    return "" if tokens.count(null) == len(tokens) else "\t".join(tokens)
