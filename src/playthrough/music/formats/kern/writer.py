"""Lay the bars of a piece end to end as they are played."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate

from playthrough.music.cuts.cut import cuts
from playthrough.music.cuts.lyrics import Lyrics
from playthrough.music.cuts.pass_words import Wordings
from playthrough.music.formats.kern.barlines import Barlines
from playthrough.music.formats.kern.edits import Edits
from playthrough.music.formats.kern.held_notes import shorten_held_notes
from playthrough.music.formats.kern.lyrics import keep_verses
from playthrough.music.formats.kern.markings import Head, restate_markings
from playthrough.music.formats.kern.navigation import plain_lines, without_state
from playthrough.music.formats.kern.pass_words import reworded, rewordings
from playthrough.music.formats.kern.pedals import Pedals
from playthrough.music.formats.kern.plans import copy_label
from playthrough.music.formats.kern.signs import Piece
from playthrough.music.formats.kern.spanners import mend_spanners
from playthrough.music.formats.kern.spines import Layout, Spine, reshape
from playthrough.music.formats.kern.stand import framed, section_labels, without_labels, without_words
from playthrough.music.formats.kern.state import State
from playthrough.music.formats.kern.syntax import GLOBAL, INTERPRETATION
from playthrough.music.formats.kern.ties import mend_ties
from playthrough.music.limits import refuse_large_result
from playthrough.music.options import Style
from playthrough.music.order import PlayOrder

_LABEL = re.compile(r"(?<![^\t\n])\*>([^\t\n]*)")


class Writer:
    """Writes one piece as it is played."""

    def __init__(self, piece: Piece, order: PlayOrder, style: Style, verses: Mapping[Spine, Lyrics]) -> None:
        """`verses` are the stacked lyrics from which each visit sings its own."""
        self._piece, self._records, self._order = piece, piece.records, order
        offsets = [0, *accumulate(map(len, self._records.lines))]
        sizes = [offsets[bar.stop] - offsets[bar.start] for bar in piece.bars]
        refuse_large_result(sum(map(sizes.__getitem__, order.bars)))
        route_cuts = cuts(order)
        self._cuts = {cut.visit: cut for cut in route_cuts}
        self._edits = Edits(self._records)
        self.findings = shorten_held_notes(piece, route_cuts, self._edits)
        mend_ties(piece, order, self._edits)
        self.findings += mend_spanners(piece, order, self._edits)
        self._heads = restate_markings(piece, order, self._edits)
        sung = keep_verses(piece, order, verses, self._edits)
        self._state = State(piece)
        self._pedals = Pedals(piece, order)
        self._barlines = Barlines(piece, order, style.numbers)
        self._lines = plain_lines(piece, sung)
        wordings = Wordings(order)
        self._rewordings = rewordings(piece, self._lines, wordings, self._edits)
        self.findings += dict.fromkeys(wordings.findings)
        self._bodies: dict[int, str] = {}
        self._entrances: dict[tuple[int | None, int, str, Head], tuple[str, Layout, str]] = {}
        self._labels = section_labels(order)
        self.ids: dict[str, str] = {}

    def text(self) -> str:
        parts, size = [], 0
        for part in filter(None, self._parts()):
            parts.append(part)
            refuse_large_result(size := size + len(part))
        return "\n".join(parts) + "\n"

    def _parts(self) -> Iterator[str]:
        """Runs of lines; empty ones are left out."""
        is_framed = self._order.presentation.frames or self._order.presentation.for_stand
        header = _joined(self._header())
        yield without_labels(header) if self._labels else self._relabelled(header, 1)
        for visit, hearing in enumerate(self._order.hearings):
            text = _joined([*self._head(visit), self._body(visit), *self._tail(visit)])
            if visit in self._rewordings:
                text = reworded(text, self._rewordings[visit])
            text = without_labels(text) if self._labels else self._relabelled(text, hearing)
            yield self._framed(text, visit) if is_framed else text
        yield from self._footer()

    def _framed(self, text: str, visit: int) -> str:
        """Endings take labels of their own, so with them the labels of the source go."""
        for line, words in self._heads[visit].needless if visit in self._heads else ():
            text = reworded(text, {self._lines[line]: without_words(self._lines[line], words)})
        layout = self._records.layouts[self._piece.bars[self._order.bars[visit]].first]
        return framed(text, self._order.frame(visit), self._labels.get(visit), [each.has_notes for each in layout])

    def _head(self, visit: int) -> list[str]:
        """The records before a visit's first note."""
        index = self._order.bars[visit]
        bar = self._piece.bars[index]
        if not (cut := self._cuts.get(visit)):
            at = bar.barlines[0] if bar.barlines else bar.start
            barline = self._barlines.before(visit, self._records.layouts[at])
            return [*self._lines[bar.start : at], barline, *self._lines[at : bar.first]]
        pedals = _joined(self._pedals.opening(visit, self._records.layouts[bar.first]))
        if (entrance := (cut.left, index, pedals, self._heads[visit])) not in self._entrances:
            self._entrances[entrance] = self._enter(*entrance)
        before, layout, after = self._entrances[entrance]
        return [before, self._barlines.before(visit, layout), after]

    def _body(self, visit: int) -> str:
        index = self._order.bars[visit]
        if rows := self._edits.rows.get(visit):
            return self._edited(index, rows)
        if index not in self._bodies:
            self._bodies[index] = self._edited(index, {})
        return self._bodies[index]

    def _tail(self, visit: int) -> list[str]:
        """The records after a visit's last note."""
        bar = self._piece.bars[self._order.bars[visit]]
        lines = self._lines[bar.last + 1 : bar.stop]
        if visit + 1 not in self._cuts:
            return lines
        return [*self._pedals.closing(visit, self._records.layouts[bar.last]), *without_state(lines)]

    def _relabelled(self, text: str, hearing: int) -> str:
        """Section labels are ids: Verovio makes them into ids of XML, which must differ."""

        def played(found: re.Match[str]) -> str:
            written = found[1].strip()
            self.ids[label := copy_label(written, hearing, self._piece.labels)] = written
            return f"*>{label}"

        return _LABEL.sub(played, text) if "*>" in text else text

    def _header(self) -> Iterator[str]:
        """`*thru` marks a file as through-composed, which it is unless repeats stay."""
        opening, stop = self._records.opening, self._piece.bars[0].start
        yield from self._lines[: opening + 1]
        if not self._order.presentation.whole:
            yield _across(self._records.layouts[opening], "*thru")
        if 0 in self._cuts:
            yield from (line for line in without_state(self._lines[opening + 1 : stop]) if not line.startswith("*>"))
        else:
            yield from self._lines[opening + 1 : stop]

    def _footer(self) -> Iterator[str]:
        records, stop = self._records, self._piece.bars[-1].stop
        if len(self._order.bars) in self._cuts:
            layout = records.layouts[self._piece.bars[self._order.bars[-1]].stop]
            yield from (self._barlines.final(layout), _across(layout, "*-"))
            yield from (self._lines[line] for line in records.of_kind(GLOBAL, stop))
        else:
            at = self._piece.closing[0] if self._piece.closing else stop
            yield from (*self._lines[stop:at], self._barlines.final(records.layouts[at]), *self._lines[at:])

    def _edited(self, index: int, rows: Mapping[int, Sequence[str]]) -> str:
        bar = self._piece.bars[index]
        lines = self._lines[bar.first : bar.last + 1]
        for line, tokens in rows.items():
            lines[line - bar.first] = "\t".join(tokens)
        return _joined(lines)

    def _enter(self, left: int | None, index: int, pedals: str, head: Head) -> tuple[str, Layout, str]:
        """What stands before the barline of a cut, the spines at it, and the head of the bar after it."""
        records, bars, bar = self._records, self._piece.bars, self._piece.bars[index]
        wanted = records.layouts[bar.start]
        before, layout, after = reshape(records.layouts[bars[0].start if left is None else bars[left].stop], wanted)
        if index == 0:
            header = (self._lines[line] for line in records.of_kind(INTERPRETATION, 0, bar.start))
            after += [_across(wanted, line.partition("\t")[0]) for line in header if line.startswith("*>")]
        # Comments stay next to the notes that they describe.
        settled = max(records.kinds.rfind(INTERPRETATION, bar.start, bar.first) + 1, bar.start)
        after += without_state(self._lines[bar.start : settled])
        after += [*self._state.opening(left, index, records.layouts[settled], with_tempo=head.with_tempo), pedals]
        comments = [*head.comments, *self._lines[settled : bar.first]]
        if left is None:  # a piece opens with its clefs, not with a barline
            return _joined([*before, *after]), records.layouts[settled], _joined(comments)
        return _joined(before), layout, _joined([*after, *comments])


def _across(layout: Layout, token: str) -> str:
    return "\t".join([token] * len(layout))


def _joined(lines: Iterable[str]) -> str:
    return "\n".join(filter(None, lines))
