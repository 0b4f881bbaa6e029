"""Every visit in quarter notes and in seconds, and the way between played time and written place."""

import json
import os
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import accumulate, pairwise

from playthrough.errors import PlaythroughError, located
from playthrough.files import StrPath, write_atomically
from playthrough.music.cuts.numbering import movement_ends
from playthrough.music.formats.document import BarTime
from playthrough.music.formats.registry import suffix_of
from playthrough.music.options import Style, find_bars
from playthrough.music.order import PlayOrder
from playthrough.music.routed import RoutedPiece
from playthrough.music.timeline import export
from playthrough.music.timeline.rows import Moment, Row
from playthrough.music.timeline.tempo import ASSUMED_TEMPO, Stride, pace, played_lengths
from playthrough.text import table_lines

SUFFIXES = (".csv", ".json", ".txt")
_SLACK = 1e-6  # files hold six decimals, and a time read back from one must find its own row


class Timeline:
    """Each visit of a route with its time.

    Made by `Score.timeline`. `quarters` and `seconds` are where it ends.
    """

    def __init__(
        self,
        routed: RoutedPiece,
        rows: Sequence[Row],
        strides: Sequence[Sequence[Stride]],
        assumed_tempo: float | None,
        notes: Sequence[str],
    ) -> None:
        self._routed, self._strides = routed, strides
        self.rows = tuple(rows)
        self.quarters = rows[-1].start_quarters + rows[-1].length_quarters if rows else 0.0
        self.seconds = rows[-1].start_seconds + rows[-1].length_seconds if rows else 0.0
        self.assumed_tempo = assumed_tempo
        self.notes = tuple(notes)
        self.problems = tuple(routed.problems)

    def __repr__(self) -> str:
        return f"<Timeline of {len(self.rows)} bars, {self.seconds:.1f} s>"

    def place_at(self, *, seconds: float | None = None, quarters: float | None = None) -> Moment:
        """The written place that sounds at a played time. A barline belongs to the bar after it."""
        if seconds is not None and quarters is None:
            row = self._row_at(seconds, "seconds")
            into = _quarters_in(self._strides[row.played - 1], row, seconds - row.start_seconds)
        elif quarters is not None and seconds is None:
            row = self._row_at(quarters, "quarters")
            into = quarters - row.start_quarters
        else:
            raise TypeError("give either seconds or quarters")
        return self._moment(row, into)

    def times_of(self, bar: int | str, *, offset: float = 0) -> list[Moment]:
        """Each time that a written place sounds. `bar` is a position, or as text a label."""
        with located(file=self._routed.file):
            stretches = find_bars(self._routed.roadmap, bar)
        visits = sorted(visit for stretch in stretches for visit in self._routed.order.visits[stretch])
        rows = [self.rows[visit] for visit in visits]
        return [
            self._moment(row, offset - row.offset)
            for row in rows
            if 0 <= offset - row.offset + _SLACK < max(row.length_quarters, 2 * _SLACK)
        ]

    @cached_property
    def ids(self) -> Mapping[str, str]:
        """The written id for each id in the score as it unfolds along this route."""
        file, document, piece, _, order, _ = self._routed
        with located(file=file):
            orders = [order if each == piece else None for each in range(len(document.roadmaps))]
            return document.write(orders, Style()).ids

    def save(self, path: StrPath, *, overwrite: bool = False) -> None:
        """Write `.csv`, `.json`, or `.txt` for Audacity's labels; `-` is CSV on standard output."""
        name = os.fspath(path)
        suffix = ".csv" if name == "-" else suffix_of(name)
        if suffix not in SUFFIXES:
            raise PlaythroughError(f"the name must end in {' or '.join(SUFFIXES)}", file=name)
        writers = {".csv": self.as_csv, ".json": lambda: json.dumps(self.as_json()) + "\n", ".txt": self.as_labels}
        write_atomically(name, writers[suffix]().encode(), overwrite=overwrite)

    def as_json(self) -> dict[str, object]:
        """The fields that `timeline --json` prints."""
        return {
            "file": self._routed.file,
            "piece": self._routed.piece + 1,
            "quarters": round(self.quarters, 6),
            "seconds": round(self.seconds, 6),
            "assumed_tempo": self.assumed_tempo,
            "rows": list(map(export.row_fields, self.rows)),
        }

    def as_csv(self) -> str:
        return export.csv_text(self.rows)

    def as_labels(self) -> str:
        """A label track for Audacity."""
        return export.audacity_labels(self.rows)

    def __str__(self) -> str:
        table = table_lines(export.HEADERS, export.table_rows(self.rows), left=())
        return "\n".join([*table, export.summary(self.rows, self.quarters, self.seconds)])

    def _repr_html_(self) -> str:
        return export.html_table(self.rows, export.summary(self.rows, self.quarters, self.seconds))

    def _row_at(self, time: float, unit: str) -> Row:
        def start(row: Row) -> float:
            return row.start_seconds if unit == "seconds" else row.start_quarters

        first, last = start(self.rows[0]) if self.rows else 0, getattr(self, unit)
        if not (self.rows and first - _SLACK <= time <= last + _SLACK):
            cause = f"nothing is played at {time:g} {unit}; the timeline runs from {first:g} to {last:g}"
            raise PlaythroughError(cause, file=self._routed.file)
        return self.rows[max(bisect_right(self.rows, time + _SLACK, key=start) - 1, 0)]

    def _moment(self, row: Row, into: float) -> Moment:
        into = min(max(into, 0.0), row.length_quarters)
        seconds = _seconds_in(self._strides[row.played - 1], row, into)
        return Moment(row, row.offset + into, row.start_quarters + into, row.start_seconds + seconds)


def _seconds_in(strides: Sequence[Stride], row: Row, quarters: float) -> float:
    """A performed bar is longer or shorter than it is marked, and its strides keep their shares of it."""
    marked = sum(each.seconds for each in strides)
    passed = _carry(quarters, strides)
    return passed * (row.length_seconds / marked) if marked else 0.0


def _quarters_in(strides: Sequence[Stride], row: Row, seconds: float) -> float:
    marked = sum(each.seconds for each in strides)
    passed = seconds * (marked / row.length_seconds) if row.length_seconds else 0.0
    return _carry(passed, [(each.seconds, each.quarters) for each in strides])


def _carry(amount: float, spans: Sequence[tuple[float, float]]) -> float:
    """An amount in one unit, in the other; each span gives its length in both."""
    amount, carried = max(amount, 0), 0.0
    for given, wanted in spans:
        if amount < given:
            return carried + amount * wanted / given
        amount, carried = amount - given, carried + wanted
    return carried


def make_timeline(
    routed: RoutedPiece,
    *,
    tempo: float | str | None,
    seconds: Sequence[float] | None,
    notes: Sequence[str] = (),
    times: Sequence[BarTime] = (),
) -> Timeline:
    """The timeline of a piece. `times` is its timing, if that has been read before.

    `seconds` is a performance's own start of each visit, and then its end; `notes` is what its match remarks.
    """
    if tempo is not None and seconds is not None:
        raise PlaythroughError("a performance has its own tempo; give either tempo or like")
    order, roadmap = routed.order, routed.roadmap
    times = times or routed.document.timing(routed.piece)
    lengths = played_lengths(times, order)
    strides, unmarked = pace(times, order, tempo)
    if seconds is None:
        strides = _with_pauses(strides, times, order)
        lasting = [sum(each.seconds for each in bar) for bar in strides]
        starts = list(accumulate(lasting, initial=0.0))
    else:
        starts, lasting = list(seconds), [stop - start for start, stop in pairwise(seconds)]
    offsets = _offsets(roadmap.positions, [float(each.length) for each in times])
    quarters = accumulate(lengths, initial=0.0)
    rows = [
        Row(
            visit + 1,
            roadmap.positions[bar],
            roadmap.labels[bar],
            order.passes[visit],
            order.hearings[visit],
            offsets[bar],
            next(quarters),
            lengths[visit],
            starts[visit],
            lasting[visit],
        )
        for visit, bar in enumerate(order.bars)
    ]
    if not unmarked or tempo is not None or seconds is not None:
        return Timeline(routed, rows, strides, None, notes)
    return Timeline(routed, rows, strides, ASSUMED_TEMPO, [_assumption(order, unmarked)])


def _assumption(order: PlayOrder, unmarked: int) -> str:
    """The note that the first visits have no tempo mark."""
    lack = "no tempo is marked"
    if unmarked < len(order.bars):
        lack += f" before bar {order.roadmap.name(order.bars[unmarked])}"
    return f"{lack}, so {ASSUMED_TEMPO:g} quarter notes a minute is assumed; the `tempo` option sets another"


def _with_pauses(
    strides: Sequence[Sequence[Stride]], times: Sequence[BarTime], order: PlayOrder
) -> list[Sequence[Stride]]:
    """The silence before a new movement counts towards the bar played last. A new round has the first one."""
    paused = list(strides)
    starts = {visits.start for visits in order.rounds}
    first_pause = next((each.pause for each in times if each.pause), 0.0)
    for visit in movement_ends(order) - {len(order.bars) - 1, -1}:
        pause = first_pause if visit + 1 in starts else times[order.bars[visit + 1] - 1].pause
        paused[visit] = [*strides[visit], Stride(0.0, pause)]
    return paused


def _offsets(positions: Sequence[int], lengths: Sequence[float]) -> list[float]:
    """Where each stretch begins in its written bar."""
    offsets = [0.0]
    for bar, (position, following) in enumerate(pairwise(positions)):
        offsets.append(offsets[bar] + lengths[bar] if following == position else 0.0)
    return offsets
