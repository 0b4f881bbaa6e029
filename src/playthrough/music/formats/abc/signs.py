"""A tune's roadmap."""

import re
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from playthrough.errors import PlaythroughError
from playthrough.music.builder.builder import RoadmapBuilder
from playthrough.music.formats.abc.directions import add_directions, printed_words
from playthrough.music.formats.abc.navigation import less_navigation
from playthrough.music.formats.abc.plans import Bracket, PartOrder, read_order
from playthrough.music.formats.abc.structure import Bar, Kind, Tune, Voice
from playthrough.music.formats.abc.warnings import report_doubts
from playthrough.music.roadmap import Roadmap
from playthrough.music.signs import Ending, RepeatEnd, RepeatStart

_FERMATA = re.compile(r"(?:H|[!+](?:inverted)?fermata[!+])[\sy]*$")


class Reading(NamedTuple):
    """A tune with its roadmap, and what writing needs to know of how it was read."""

    tune: Tune
    roadmap: Roadmap
    builder: RoadmapBuilder
    order: PartOrder

    def less_navigation(self, bar: int, text: str) -> str:
        """A decoration or quoted text as the result has it. `bar` is where `signs_in` places it."""
        words = printed_words(text)
        return less_navigation(text, self.builder.navigation_in(bar, words)) if words else text


def read_signs(tune: Tune) -> Reading:
    builder, count = RoadmapBuilder(), len(tune.lead.bars)
    add_directions(tune, builder)
    has_jumps = builder.has_jumps
    report_doubts(tune, builder)
    brackets = [list(_brackets(voice.bars, builder)) for voice in tune.voices]
    order = read_order(tune, max(brackets, key=len), builder, has_jumps=has_jumps)
    for voice, own in zip(tune.voices, brackets, strict=True):
        _add_repeats(builder, voice, own, order)
    if tune.entry.stray_line:
        builder.report("never-played" if count else "unreadable", count - 1, tune.entry.stray_message())
    for bar, field in tune.body_fields("P"):
        builder.add_section(bar, field.value)
    positions = tune.positions()
    double_bars = {index for index, bar in enumerate(tune.lead.bars) if bar.barline.double}
    roadmap = builder.build(
        list(map(str, positions)),
        double_bars=double_bars,
        final_bars={index for index in double_bars if tune.lead.bars[index].barline.text.rstrip(":").endswith("|]")},
        fermatas=_barline_fermatas(tune) if has_jumps else (),
        opens_movement=partial(_opens_movement, tune.lead),
        positions=positions,
        plans=order.plans,
        title=tune.header("T"),
        place=tune.entry.place,
        starts_optional=True,
    )
    if roadmap.marks or roadmap.plans:
        _require_voices_in_step(tune)
    return Reading(tune, roadmap, builder, order)


def _barline_fermatas(tune: Tune) -> set[int]:
    """The bars that end with a fermata and no note for it."""
    return {index for voice in tune.voices for index, bar in enumerate(voice.bars) if _FERMATA.search(_unquoted(bar))}


def _unquoted(bar: Bar) -> str:
    shown = (each for each in bar.tokens if each.kind in (Kind.NOTES, Kind.PLAIN, Kind.WORDS))
    return "".join(each.value or each.text for each in shown if not each.text.startswith('"'))


def _opens_movement(voice: Voice, index: int) -> bool:
    fields = {token.name for token in voice.bar(index).tokens}
    return "M" in fields and not fields.isdisjoint("QT")


def _brackets(bars: list[Bar], builder: RoadmapBuilder) -> Iterator[Bracket]:
    """An ending runs to the next double bar, repeat sign or ending, unless that belongs to the next strain."""
    before = range(0)
    for start in [index for index, bar in enumerate(bars) if bar.ending]:
        stop = start + 1
        while stop < len(bars) and not (bars[stop - 1].closes_strain or bars[stop].starts or bars[stop].ending):
            stop += 1
        following = bars[stop].ending if stop < len(bars) else ()
        overruns = 1 in following or (bars[stop - 1].barline.ends and not following)
        if overruns and before and before.stop == start and stop - start > len(before) + 1:
            stop = start + len(before)
            message = "this last ending is never closed, so it is taken to be as long as the one before; end it with ||"
            builder.report("programs-differ", start, message)
        before = range(start, stop)
        yield Bracket(before, bars[start].ending, bool(bars[stop - 1].barline.ends))


def _add_repeats(builder: RoadmapBuilder, voice: Voice, brackets: list[Bracket], order: PartOrder) -> None:
    last_bars = {each.bars[-1] for each in brackets if len(each.passes) == 1 and each.passes[0] > 1}
    colons = 0
    for index, bar in enumerate(voice.bars):
        if bar.starts and index not in order.settled:
            builder.add(index, RepeatStart(), part=voice.name)
            colons = bar.starts
        if bar.barline.ends and index not in order.settled:
            colons = max(colons, bar.barline.ends)
            times = colons + 1 if colons > 1 else None
            if index in last_bars and not times:
                times = _times_after_last_ending(builder, voice, index)
            builder.add(index, RepeatEnd(times), part=voice.name)
            colons = 0
    for bars, passes, _ in brackets:
        if bars.start not in order.settled:
            builder.add(bars.start, Ending(passes, len(bars)), part=voice.name)


def _times_after_last_ending(builder: RoadmapBuilder, voice: Voice, index: int) -> int | None:
    """The count of an end repeat that closes what looks like the last ending."""
    following = voice.bar(index + 1)
    if following.ending:
        return None
    if following.starts:  # `[2 ... ::` is a habit, and asks for no third pass
        return 1
    message = "the last ending has an end repeat, so one more pass follows; if none is meant, write ||"
    builder.report("programs-differ", index, message)
    return None


def _require_voices_in_step(tune: Tune) -> None:
    """A voice may stop early. But if its repeats then fall elsewhere, its bars are not those of the others."""
    if "&" in tune.entry.body:
        for voice in tune.voices:
            if any("&&" in bar.notes or "(&" in bar.notes for bar in voice.bars):
                raise PlaythroughError("an overlay (&) reaches across a barline; write it bar by bar, or as a voice")
    lead = tune.lead
    for voice in tune.voices:
        if len(voice.bars) < len(lead.bars) and any(
            own.barline.ends and not other.barline.ends for own, other in zip(voice.bars, lead.bars, strict=False)
        ):
            counts = f"voice {voice.name} has {len(voice.bars)} bars and voice {lead.name} has {len(lead.bars)}"
            raise PlaythroughError(f"{counts}, and their repeats fall in different bars; give them the same barlines")
