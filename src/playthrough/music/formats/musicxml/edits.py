"""The content of each bar of one part as played: the source's bytes wherever possible, an edited copy elsewhere."""

from collections.abc import Mapping, Sequence
from copy import deepcopy
from typing import NamedTuple

from lxml import etree

from playthrough.music.builder.builder import RoadmapBuilder
from playthrough.music.cuts.barlines import Barline
from playthrough.music.cuts.cut import Cut
from playthrough.music.cuts.pass_words import Wordings
from playthrough.music.cuts.passes import time_through, times_through
from playthrough.music.formats.musicxml.bar_repeats import Restyling, restylings
from playthrough.music.formats.musicxml.barlines import set_barline
from playthrough.music.formats.musicxml.breaks import without_breaks
from playthrough.music.formats.musicxml.durations import release_last_notes
from playthrough.music.formats.musicxml.lyrics import keep_verses
from playthrough.music.formats.musicxml.navigation import strip_navigation
from playthrough.music.formats.musicxml.pass_words import Rewording, reword, rewordings
from playthrough.music.formats.musicxml.restating import Needless, Openings
from playthrough.music.formats.musicxml.spanners import SpannerChange, Spanners
from playthrough.music.formats.musicxml.stand import on_a_new_line, write_frame
from playthrough.music.formats.musicxml.state import State
from playthrough.music.formats.musicxml.structure import Part
from playthrough.music.formats.musicxml.syntax import add_at_start
from playthrough.music.formats.musicxml.ties import TieChange, tie_changes
from playthrough.music.formats.musicxml.time_only import Time, choose_for_time
from playthrough.music.formats.xml import Element
from playthrough.music.options import Style
from playthrough.music.order import Frame, PlayOrder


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


class Occasion(NamedTuple):
    """All that the content of a played bar depends on."""

    bar: int
    before: Cut | None
    after: Cut | None
    barline: Barline | None
    time: Time | None
    restylings: Sequence[Restyling]
    ties: Sequence[TieChange]
    spanners: Sequence[SpannerChange]
    opening: Sequence[bytes]
    release: tuple[float, float] | None
    rewordings: Sequence[Rewording]
    frame: Frame


class PartEditor:
    def __init__(
        self,
        part: Part,
        state: State,
        signed: set[int],
        openings: Openings,
        needless: Needless,
        unfolding: Unfolding,
    ) -> None:
        self.part, self.signed, self.openings, self.unfolding = part, signed, openings, unfolding
        self.state, self.needless = state, needless
        self.spanners = Spanners(part, unfolding.order)
        self.wordings = Wordings(unfolding.order)

    def contents(self) -> list[bytes]:
        """For each visit, what stands between the bar's tags."""
        order, cuts, barlines = self.unfolding.order, self.unfolding.cuts, self.unfolding.barlines
        plain = list(map(_content, self.part.bars))
        for bar in {bar for bar, _ in self.part.found["print"]}:
            plain[bar] = without_breaks(plain[bar], is_first=bar == order.bars[0])
        timed = {bar for bar, content in enumerate(plain) if b"time-only" in content}
        styles = restylings(self.part.found["attributes"], order)
        ties, spanners = tie_changes(self.part.bars, order), self.spanners.changes
        reworded = rewordings(self.part, order, self.wordings)
        framed = order.presentation.frames
        unlike = timed | self.signed
        special = {visit for visit, bar in enumerate(order.bars) if bar in unlike}
        special |= {*barlines, *styles, *ties, *spanners, *reworded, *framed, *self.unfolding.releases}
        special |= {*cuts, *(visit - 1 for visit in cuts)} - {-1, len(order.bars)}
        contents = [plain[bar] for bar in order.bars]
        edited: dict[Occasion, bytes] = {}
        for visit in special:
            bar = order.bars[visit]
            time = (
                Time(time_through(order, visit), order.verse(visit))
                if bar in timed and not order.is_repeated(visit)
                else None
            )
            around = cuts.get(visit), cuts.get(visit + 1)
            occasion = Occasion(
                bar,
                *around,
                barlines.get(visit),
                time,
                styles.get(visit, ()),
                ties.get(visit, ()),
                spanners.get(visit, ()),
                self.openings.get(visit, ()),
                self.unfolding.releases.get(visit),
                (*reworded.get(visit, ()), *self.needless.get(visit, ())),
                order.frame(visit),
            )
            if occasion not in edited:
                edited[occasion] = without_breaks(_content(self._edited(occasion)), is_first=visit == 0)
            contents[visit] = on_a_new_line(edited[occasion]) if occasion.frame.opens_line else edited[occasion]
        if self.unfolding.style.verses == "own":
            keep_verses(self.part, order, contents)
        return contents

    def _edited(self, occasion: Occasion) -> Element:
        source = self.part.bars[occasion.bar]
        bar = deepcopy(source)
        twins = _twins(source, bar, occasion)
        if occasion.rewordings:
            reword(bar, occasion.rewordings)
        if occasion.bar in self.signed:
            strip_navigation(bar, occasion.bar, self.unfolding.builder)
        if occasion.barline:
            set_barline(bar, occasion.barline)
        for tie in occasion.ties:
            tie.apply(twins[tie.note], self.state.in_force(occasion.bar, "key"))
        for spanner in occasion.spanners:
            spanner.apply(bar, twins)
        if occasion.before:
            self.state.enter(bar, occasion.before)
        for markup in reversed(occasion.opening):
            add_at_start(bar, etree.fromstring(markup))
        if occasion.release:
            release_last_notes(bar, self.state.divisions(occasion.bar), *occasion.release)
        if occasion.after:
            self.state.leave(bar)
        for restyling in occasion.restylings:
            restyling.apply(bar)
        if occasion.time is not None:
            choose_for_time(
                bar,
                occasion.time,
                times_through(self.unfolding.order, occasion.bar),
                all_verses=self.unfolding.style.verses == "all",
            )
        if any(occasion.frame):
            write_frame(bar, occasion.frame, is_top=self.part is self.unfolding.top)
        return bar


def _twins(source: Element, copy: Element, occasion: Occasion) -> dict[Element, Element]:
    """The copy of each element of the source that a change to a tie or spanner may name."""
    tags = {str(change.ends.either.tag) for change in occasion.spanners} | {"note" for _ in occasion.ties}
    return dict(zip(source.iter(*tags), copy.iter(*tags), strict=True)) if tags else {}


def _content(bar: Element) -> bytes:
    """One tag a line. MuseScore 3 loses notes where tags touch, and indenting them would cost a tenth of the time."""
    whole = etree.tostring(bar, encoding="utf-8", with_tail=False).replace(b"><", b">\n<")
    return whole[whole.index(b">") + 1 : -len(b"</measure>")]
