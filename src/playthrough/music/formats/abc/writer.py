"""Write one tune as it is played."""

import re
from collections.abc import Iterable, Iterator
from functools import partial

from playthrough.errors import PlaythroughError
from playthrough.music.cuts.cut import cuts
from playthrough.music.cuts.numbering import number_bars
from playthrough.music.cuts.state import StateLog
from playthrough.music.formats.abc.barlines import barlines, own_barline
from playthrough.music.formats.abc.breaks import Rows, VoiceText
from playthrough.music.formats.abc.edits import VoiceEditor, cleaned, without_comment
from playthrough.music.formats.abc.markings import Needless, Openings, openings
from playthrough.music.formats.abc.signs import Reading
from playthrough.music.formats.abc.stand import framed, without_markings
from playthrough.music.formats.abc.state import Key, state_logs
from playthrough.music.formats.abc.structure import Kind, Token, Voice
from playthrough.music.formats.abc.timing import Clock
from playthrough.music.formats.lengths import exact
from playthrough.music.options import Style
from playthrough.music.order import PlayOrder
from playthrough.music.problems import Finding

_SHORT_LINE, _LONG_LINE = 30, 80  # characters: a repeat starts a new line unless this one is short; a cut, if long
_ORDER_FIELD = re.compile(r"^[ \t]*P:.*(?:\n(?:%.*\n)*[ \t]*\+:.*)*", re.MULTILINE)  # with the lines that continue it


def size_bound(reading: Reading, order: PlayOrder) -> int:
    """About the size of the result, before any of it is built."""
    tune = reading.tune
    fields = sum(len(value) for name, value in tune.fields if name in "KLMQUV")
    size = len(order.bars) * len(tune.voices) * 4 + len(order.legs) * len(tune.voices) * fields
    if (at_most := len(tune.entry.body) * max(order.totals.values(), default=0)) < 1_000_000:
        return size + at_most
    for voice in tune.voices:
        for index, bar in enumerate(voice.bars):
            size += order.totals[index] * sum(len(token.text) for token in bar.tokens)
        size += sum(order.totals[each.line_start[0]] * sum(map(len, each.rows)) for each in voice.underlays)
    return size


class Writer:
    """Writes one tune as it is played, voice by voice."""

    def __init__(self, reading: Reading, order: PlayOrder, style: Style) -> None:
        self.findings: list[Finding] = []
        self._reading, self._tune, self._order, self._style = reading, reading.tune, order, style
        self._lead = self._tune.lead
        self._line_starts = {*order.entries, *order.presentation.frames, len(order.bars)}  # besides the source's own
        self._logs = state_logs(self._tune)
        self._lead_log = next(
            log for voice, log in zip(self._tune.voices, self._logs, strict=True) if voice is self._lead
        )
        self._measures: dict[int, tuple[float, float]] = {}

    def text(self) -> str:
        tune = self._tune
        header = _ORDER_FIELD.sub(_commented, tune.entry.header) if self._reading.order.is_spent else tune.entry.header
        prelude = VoiceText()
        prelude.add_bar(tune.prelude, "", {})
        shared = barlines(tune, self._order, number_bars(self._order, self._fill, "played"))
        restated, idle = openings(tune, self._logs, self._order)
        voices = [self._voice(*each, shared) for each in zip(tune.voices, self._logs, restated, idle, strict=True)]
        text = "".join([header, prelude.text(), *voices])
        return text if tune.entry.body.endswith("\n") else text.removesuffix("\n")

    def _voice(
        self, voice: Voice, log: StateLog[Key, str], restated: Openings, idle: Needless, shared: list[str | None]
    ) -> str:
        names = sorted({each.name for each in voice.underlays})
        lines = VoiceText(names)
        if voice.declaration:
            lines.add_bar([Token(Kind.LINE, f"V:{voice.declaration}")], "", {})
        if voice.bars:
            rest = partial(self._rest, log)
            editor = VoiceEditor(self._reading, voice, log, restated, self._order, self._style, rest)
            self._add_bars(lines, voice, names, self._presented(voice, editor.visits(), idle), shared)
            found = [*self.findings, *editor.spanners.findings, *editor.wordings.findings]
            self.findings = list(dict.fromkeys(found))
        lines.add_bar(cleaned(self._reading, voice, len(voice.bars)), "", {})
        return lines.text()

    def _presented(self, voice: Voice, visits: Iterable[list[Token]], idle: Needless) -> Iterable[list[Token]]:
        """The tokens of each visit, with the repeats that stay and without what the music stand does not need."""
        frames = self._order.presentation.frames
        if not (idle or frames):
            return visits
        bars = list(visits)
        for visit, markings in idle.items():
            bars[visit] = without_markings(bars[visit], markings)
        for visit, frame in frames.items():
            bars[visit] = framed(bars[visit], frame, is_top=voice is self._tune.voices[0])
        return bars

    def _add_bars(
        self, lines: VoiceText, voice: Voice, names: list[str], visits: Iterable[list[Token]], shared: list[str | None]
    ) -> None:
        order, rows = self._order, self._rows(voice, names)
        for visit, (index, tokens, barline) in enumerate(zip(order.bars, visits, shared, strict=True)):
            is_own = index < len(voice.bars)
            bar = (voice if is_own else self._lead).bars[index]
            if barline is None:
                barline = own_barline(bar)
            if len(tokens) == 1 and barline and not names:
                lines.add_notes(tokens[0].text, barline)
            else:
                lines.add_bar(tokens, barline, next(rows, {}))
            if bar.line_end:
                keeps_comment = is_own and order.hearings[visit] == 1
                self._break(lines, visit, bar.line_end if keeps_comment else without_comment(bar.line_end))
            elif visit + 1 in self._line_starts:
                self._break(lines, visit, "")

    def _break(self, lines: VoiceText, visit: int, line_end: str) -> None:
        """Keep the source's lines, and begin a new one where play goes back."""
        bars = self._order.bars
        if visit + 1 == len(bars):
            lines.end_line(line_end.replace("\\", "", line_end.startswith("\\")).lstrip(" ") or "\n")
            return
        step = bars[visit + 1] - bars[visit]
        if self._order.frame(visit + 1).opens_line:
            lines.end_line(line_end.removeprefix("\\").lstrip(" ") or "\n")
        elif self._order.presentation.fixes_lines:
            if "%" in line_end:
                lines.end_line("\\ " + line_end[line_end.index("%") :])
        elif step != 1 and lines.width > (_SHORT_LINE if step < 1 else _LONG_LINE):
            lines.end_line(line_end.removeprefix("\\").lstrip(" ") or "\n")
        elif line_end:
            lines.end_line(line_end)

    def _measure(self, index: int) -> tuple[float, float]:
        if index not in self._measures:
            self._measures[index] = self._measure_bar(index)
        return self._measures[index]

    def _measure_bar(self, index: int) -> tuple[float, float]:
        """The length of a bar of the lead voice, and that of its metre."""
        clock = Clock(self._lead_log.before(index))
        try:
            length = clock.measure(self._lead.bars[index])
        except PlaythroughError:  # a wrong length is copied like any other text
            return 4.0, 4.0
        metre = clock.metre
        return length, 4 * metre[0] / metre[1] if metre else length

    def _fill(self, index: int) -> float:
        length, full = self._measure(index)
        return length / full if full else 1.0

    def _rest(self, log: StateLog[Key, str], index: int) -> list[Token]:
        try:
            units = exact(self._measure(index)[0] / Clock(log.opening(index)).unit)
        except PlaythroughError:
            return [Token(Kind.NOTES, "X")]
        return [Token(Kind.NOTES, f"x{units}")]

    def _rows(self, voice: Voice, names: list[str]) -> Iterator[Rows]:
        """For each visit, its lyrics and symbols. Nothing at all for a voice that has none."""
        if not names:
            return
        from playthrough.music.formats.abc.lyrics import SKIP, align
        from playthrough.music.formats.abc.verses import rows_sung

        order, strict = self._order, self._tune.entry.strict
        words, symbols = align(voice, "w", strict=strict), align(voice, "s", strict=strict)
        for bar in (*words.overflow, *symbols.overflow):
            message = "a w: or s: line has more items than notes, and the last are left out; remove them, or add notes"
            self.findings.append(Finding("not-kept", bar, message))
        sung = rows_sung(order, words.bars) if self._style.verses == "own" else {}
        entries = {cut.visit for cut in cuts(order)}
        for visit, bar in enumerate(order.bars):
            rows = sung[visit] if visit in sung else words.bars.get(bar, [])
            if visit in entries:
                rows = [_without_leading_holds(row, SKIP) for row in rows]
            marks = [
                [self._reading.less_navigation(bar, each) or SKIP for each in row] for row in symbols.bars.get(bar, [])
            ]
            yield {name: found for name, found in (("s", marks), ("w", rows)) if found}


def _without_leading_holds(row: list[str], skip: str) -> list[str]:
    held = next((at for at, item in enumerate(row) if item != "_"), len(row))
    return [*[skip] * held, *row[held:]]


def _commented(field: re.Match[str]) -> str:
    return "\n".join(line if line.startswith("%") else f"% {line.lstrip()}" for line in field[0].split("\n"))
