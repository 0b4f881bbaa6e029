"""The content of each bar of one part as played: the source's bytes wherever possible, an edited copy elsewhere."""

from collections.abc import Mapping, Sequence
from copy import copy
from typing import TYPE_CHECKING, NamedTuple

from lxml import etree

from playthrough.music.builder.builder import RoadmapBuilder
from playthrough.music.cuts.barlines import Barline
from playthrough.music.cuts.cut import Cut
from playthrough.music.formats.musicxml.barlines import set_barline
from playthrough.music.formats.musicxml.breaks import on_a_new_line, without_breaks
from playthrough.music.formats.musicxml.durations import release_last_notes
from playthrough.music.formats.musicxml.lyrics import keep_verses
from playthrough.music.formats.musicxml.markup import content_of, contents_of
from playthrough.music.formats.musicxml.navigation import strip_navigation
from playthrough.music.formats.musicxml.rules import spanner_changes, style_changes, word_changes
from playthrough.music.formats.musicxml.state import State
from playthrough.music.formats.musicxml.structure import Part
from playthrough.music.formats.musicxml.syntax import add_at_start
from playthrough.music.formats.musicxml.ties import TieChange, tie_changes
from playthrough.music.formats.xml import Element
from playthrough.music.options import Style
from playthrough.music.order import Frame, PlayOrder

if TYPE_CHECKING:
    from playthrough.music.formats.musicxml.bar_repeats import Restyling
    from playthrough.music.formats.musicxml.pass_words import Rewording
    from playthrough.music.formats.musicxml.restating import Needless, Openings
    from playthrough.music.formats.musicxml.spanners import SpannerChange
    from playthrough.music.formats.musicxml.time_only import Time


class Unfolding(NamedTuple):
    """What holds for all parts. Equal cuts are one value, so that a bar is edited once for all of them."""

    root: Element
    top: Part
    builder: RoadmapBuilder
    order: PlayOrder
    style: Style
    cuts: Mapping[int, Cut]  # by the visit that follows
    barlines: Mapping[int, Barline]  # those that are not as written, by visit
    releases: Mapping[int, tuple[float, float]]  # for a visit that ends on a numeric fine, its two lengths


class BarEdits(NamedTuple):
    """A bar and what one visit changes in it: all that its played content depends on."""

    bar: int
    before: Cut | None = None  # if the attributes need a look there
    drops_courtesies: bool = False
    barline: Barline | None = None
    time: "Time | None" = None
    restylings: Sequence["Restyling"] = ()
    ties: Sequence[TieChange] = ()
    spanners: Sequence["SpannerChange"] = ()
    opening: Sequence[bytes] = ()
    release: tuple[float, float] | None = None
    rewordings: Sequence["Rewording"] = ()
    frame: Frame = Frame()


class PartEditor:
    """Makes the content of one part's bars as they are played. Visits with the same edits share it."""

    def __init__(
        self,
        part: Part,
        state: State,
        signed: set[int],
        openings: "Openings",
        needless: "Needless",
        unfolding: Unfolding,
    ) -> None:
        self.part, self.signed, self.openings, self.unfolding = part, signed, openings, unfolding
        self.state, self.needless = state, needless
        order = unfolding.order
        self._styles, self._ties = style_changes(part, order), tie_changes(part, order)
        self._spanners, lost = spanner_changes(part, order)
        self._reworded, unclear = word_changes(part, order)
        self.findings = lost + unclear

    def contents(self) -> list[bytes]:
        """For each visit, what stands between the bar's tags."""
        order, written = self.unfolding.order, contents_of(self.part)
        with_breaks = {bar for bar, _ in self.part.found["print"]}
        plain = list(written)
        for bar in with_breaks:
            plain[bar] = without_breaks(written[bar], is_first=bar == order.bars[0])
        timed = {bar for bar, content in enumerate(plain) if b"time-only" in content}
        contents = [plain[bar] for bar in order.bars]
        edited: dict[BarEdits, bytes] = {}
        for visit in self._special_visits(timed):
            bar = order.bars[visit]
            edits = self._edits_of(visit, is_timed=bar in timed)
            if edits not in edited:
                is_as_written = edits == BarEdits(bar) and bar not in self.signed
                edited[edits] = written[bar] if is_as_written else content_of(self._edited(edits))
            content = without_breaks(edited[edits], is_first=visit == 0) if bar in with_breaks else edited[edits]
            contents[visit] = on_a_new_line(content) if edits.frame.opens_line else content
        if self.unfolding.style.verses == "own":
            keep_verses(self.part, order, contents)
        return contents

    def _special_visits(self, timed: set[int]) -> set[int]:
        """Those that may differ from their written bar."""
        order, cuts = self.unfolding.order, self.unfolding.cuts
        special = {visit for bar in timed | self.signed for visit in order.visits.get(bar, ())}
        special |= {*self._styles, *self._ties, *self._spanners, *self._reworded, *self.needless}
        special |= {*self.unfolding.barlines, *self.unfolding.releases, *order.presentation.frames}
        return special | {*cuts, *(visit - 1 for visit in cuts)} - {-1, len(order.bars)}

    def _edits_of(self, visit: int, *, is_timed: bool) -> BarEdits:
        unfolding, order = self.unfolding, self.unfolding.order
        bar, before = order.bars[visit], unfolding.cuts.get(visit)
        time = None
        if is_timed and not order.is_repeated(visit):
            from playthrough.music.formats.musicxml.time_only import time_of

            time = time_of(order, visit)
        return BarEdits(
            bar,
            before if before and self.state.changes_at(before) else None,
            visit + 1 in unfolding.cuts and bar in self.state.courtesy_bars,
            unfolding.barlines.get(visit),
            time,
            self._styles.get(visit, ()),
            self._ties.get(visit, ()),
            self._spanners.get(visit, ()),
            self.openings.get(visit, ()),
            unfolding.releases.get(visit),
            (*self._reworded.get(visit, ()), *self.needless.get(visit, ())),
            order.frame(visit),
        )

    def _edited(self, edits: BarEdits) -> Element:
        source = self.part.bars[edits.bar]
        bar = copy(source)  # deep in lxml, and quicker than deepcopy
        twins = _twins(source, bar, edits)
        if edits.rewordings:
            from playthrough.music.formats.musicxml.pass_words import reword

            reword(bar, edits.rewordings)
        if edits.bar in self.signed:
            strip_navigation(bar, edits.bar, self.unfolding.builder)
        if edits.barline:
            set_barline(bar, edits.barline)
        for tie in edits.ties:
            tie.apply(twins[tie.note], self.state.in_force(edits.bar, "key"))
        for spanner in edits.spanners:
            spanner.apply(bar, twins)
        if edits.before:
            self.state.enter(bar, edits.before)
        for markup in reversed(edits.opening):
            add_at_start(bar, etree.fromstring(markup))
        if edits.release:
            release_last_notes(bar, self.state.divisions(edits.bar), *edits.release)
        if edits.drops_courtesies:
            self.state.leave(bar)
        for restyling in edits.restylings:
            restyling.apply(bar)
        if edits.time is not None:
            edits.time.choose(bar, all_verses=self.unfolding.style.verses == "all")
        if any(edits.frame):
            from playthrough.music.formats.musicxml.stand import write_frame

            write_frame(bar, edits.frame, is_top=self.part is self.unfolding.top)
        return bar


def _twins(source: Element, twin: Element, edits: BarEdits) -> dict[Element, Element]:
    """The copy of each element of the source that a change to a tie or spanner may name."""
    tags = {str(change.ends.either.tag) for change in edits.spanners} | {"note" for _ in edits.ties}
    return dict(zip(source.iter(*tags), twin.iter(*tags), strict=True)) if tags else {}
