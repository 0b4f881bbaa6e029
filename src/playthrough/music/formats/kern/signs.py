"""From a piece's records to its roadmap."""

import re
from bisect import bisect_right
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import accumulate, compress, groupby
from typing import NamedTuple

from playthrough.music.builder.builder import RoadmapBuilder
from playthrough.music.formats.kern.directions import printed_text
from playthrough.music.formats.kern.dynamics import is_dynamics
from playthrough.music.formats.kern.plans import (
    ending_stem,
    expanded_plan,
    find_endings,
    find_sections,
    make_plans,
    read_outline,
)
from playthrough.music.formats.kern.spines import Spine
from playthrough.music.formats.kern.structure import (
    Bar,
    bar_labels,
    barline_tokens,
    find_bars,
    is_final,
    written_number,
)
from playthrough.music.formats.kern.syntax import BARLINE, COMMENT, GLOBAL, Cell, Records
from playthrough.music.roadmap import Passage, Roadmap
from playthrough.music.signs import Ending, Heading, Jump, RepeatEnd, RepeatStart, Segno
from playthrough.music.words.headings import heads_later_movement
from playthrough.music.words.navigation import read_words

_REPEAT_END = re.compile(r":[|!]|::")
_REPEAT_START = re.compile(r"[|!]:|::")
_SPECIAL_BARLINE = re.compile(r"==|\||:|;")
_METRE = re.compile(r"\*M\d")
_TEMPO_OR_WORDS = re.compile(r"\*MM\d|!!!OMD|LO:TX")
_JUMP_COMMENT = re.compile(r"(?<![^\t])!!? *+([Dd][^\t]{1,40})(?![^\t])")
_REHEARSAL = re.compile(r"LO:REH(?::[^:\t]*)*?:t=([^:\t]*)")
_TITLE = re.compile(r"!!!OTL[^:]*:(.*)")


class Direction(NamedTuple):
    """Words in a layout comment, and where they stand."""

    line: int
    column: int
    bar: int
    text: str
    late: bool


@dataclass(frozen=True)
class Piece:
    """One piece of a file with its roadmap, and what writing needs to know of how it was read."""

    records: Records
    bars: Sequence[Bar]
    closing: Sequence[int]  # the barlines after the last bar
    roadmap: Roadmap
    labels: frozenset[str]  # of sections
    endings: frozenset[str]  # the section labels that are drawn as brackets
    navigation: Mapping[tuple[int, int], Sequence[tuple[int, int]]]  # by line and column, the characters to remove

    @cached_property
    def spines(self) -> set[Spine]:
        layouts = self.records.layouts
        return set().union(*(layout for layout, _ in groupby(layouts)))

    @cached_property
    def dynamics(self) -> Sequence[Cell]:
        return self.data_in(is_dynamics)

    def data_in(self, is_wanted: Callable[[Spine], bool]) -> Sequence[Cell]:
        return self.records.data_in(is_wanted) if any(map(is_wanted, self.spines)) else ()

    def barlines_after(self, bar: int) -> Sequence[int]:
        return self.bars[bar + 1].barlines if bar + 1 < len(self.bars) else self.closing


def read_piece(records: Records, place: str) -> Piece:
    builder, outline = RoadmapBuilder(), read_outline(records)
    bars, closing = find_bars(records, outline.labels if outline.expansions else ())
    labels, positions = _labels_and_positions(records, bars)
    barlines = _read_barlines(builder, records, [*(bar.barlines for bar in bars), closing])
    repeat_ends = barlines.repeat_ends
    sections = find_sections(outline.labels, bars)
    names, endings = set(outline.labels.values()), _add_endings(builder, sections, repeat_ends)
    if outline.expansions:
        endings |= {name for name in names if ending_stem(name) in names}
    directions = [each for each in _directions(records, bars) if builder.add_words(each.bar, each.text, late=each.late)]

    for section in sections:
        if section.name not in endings:
            builder.add_section(section.bars.start, section.name)
    _add_rehearsal_marks(records, bars, builder)
    plans = make_plans(records, outline, sections, builder)
    if not outline.expansions:
        plans = expanded_plan(records, len(bars), builder) if repeat_ends else []
        _report_comments(records, bars, builder, directions)
    roadmap = builder.build(
        labels,
        double_bars=barlines.double,
        final_bars=barlines.final,
        fermatas=barlines.fermatas,
        opens_movement=partial(_opens_movement, records, bars),
        positions=positions,
        plans=plans,
        title=_title(records),
        place=place,
    )
    spans = {(each.line, each.column): builder.navigation_in(each.bar, each.text) for each in directions}
    return Piece(
        records,
        bars,
        closing,
        roadmap,
        frozenset(names),
        frozenset(endings),
        {key: at for key, at in spans.items() if at},
    )


def _labels_and_positions(records: Records, bars: Sequence[Bar]) -> tuple[list[str], list[int]]:
    """Stretches that only a section's label parts share a number and a position."""
    opens = [index == 0 or bool(bar.barlines) for index, bar in enumerate(bars)]
    positions = list(accumulate(map(int, opens)))
    counted = list(bar_labels([written_number(records, bar) for bar in compress(bars, opens)]))
    return [counted[position - 1] for position in positions], positions


def _add_endings(builder: RoadmapBuilder, sections: Sequence[Passage], repeat_ends: Collection[int]) -> set[str]:
    """Returns the labels of the sections that are endings."""
    names = set()
    for (name, stretch, _), number in find_endings(sections, repeat_ends):
        builder.add(stretch.start, Ending((number,), len(stretch)))
        names.add(name)
    return names


def _title(records: Records) -> str:
    for line in records.of_kind(GLOBAL):
        if found := _TITLE.match(records.lines[line]):
            return found[1].strip()
    return ""


class _Barlines(NamedTuple):
    """The bars that each kind of barline closes."""

    repeat_ends: set[int]
    double: set[int]
    final: set[int]
    fermatas: set[int]


def _read_barlines(builder: RoadmapBuilder, records: Records, boundaries: Sequence[Sequence[int]]) -> _Barlines:
    found = _Barlines(set(), set(), set(), set())
    special = {line for line in records.of_kind(BARLINE) if _SPECIAL_BARLINE.search(records.lines[line])}
    for bar, barlines in enumerate(boundaries):
        if special.isdisjoint(barlines):
            continue
        for token in barline_tokens(records, barlines):
            if _REPEAT_END.search(token):
                builder.add(bar - 1, RepeatEnd())
                found.repeat_ends.add(bar - 1)
            if _REPEAT_START.search(token):
                builder.add(bar, RepeatStart())
            if is_final(token):
                found.final.add(bar - 1)
            if is_final(token) or "||" in token:
                found.double.add(bar - 1)
            if ";" in token:
                found.fermatas.add(bar - 1)
    return found


def _opens_movement(records: Records, bars: Sequence[Bar], bar: int) -> bool:
    head = "\n".join(records.lines[bars[bar].start : bars[bar].first])
    return bool(_METRE.search(head) and _TEMPO_OR_WORDS.search(head))


def _directions(records: Records, bars: Sequence[Bar]) -> Iterator[Direction]:
    found = list(_texts(records, bars))
    jumps = {each.bar for each in found if _is_jump(each.text)}
    for each in found:
        signs = read_words(each.text).signs
        targets = signs and all(isinstance(sign, Heading if each.bar in jumps else Heading | Segno) for sign in signs)
        # A comment after the last note is drawn on the barline, where a target marks the next bar.
        if targets and each.line > bars[each.bar].last and each.bar + 1 < len(bars):
            yield each._replace(bar=each.bar + 1, late=False)
        else:
            yield each


def _add_rehearsal_marks(records: Records, bars: Sequence[Bar], builder: RoadmapBuilder) -> None:
    for line in records.of_kind(GLOBAL + COMMENT):
        if "LO:REH" in records.lines[line] and (found := _REHEARSAL.search(records.lines[line])):
            builder.add_section(bisect_right(bars, line, key=lambda bar: bar.last), found[1])


def _report_comments(
    records: Records, bars: Sequence[Bar], builder: RoadmapBuilder, directions: Sequence[Direction]
) -> None:
    """A jump in a plain comment is not printed. It matters only if no other is."""
    if any(_is_jump(each.text) for each in directions):
        return
    for line in records.of_kind(GLOBAL + COMMENT, bars[0].start):
        if (found := _JUMP_COMMENT.search(records.lines[line])) and _is_jump(words := found[1].strip()):
            message = f"'{words}' is only a comment, so it is ignored; write it as !LO:TX:a:t={words}"
            builder.report("unclear-words", bisect_right(bars, line, key=lambda bar: bar.start) - 1, message)


def _is_jump(text: str) -> bool:
    return any(isinstance(sign, Jump) for sign in read_words(text).signs)


def _texts(records: Records, bars: Sequence[Bar]) -> Iterator[Direction]:
    starts = [bar.start for bar in bars]
    for line in records.of_kind(GLOBAL + COMMENT):
        record = records.lines[line]
        if record.startswith("!!!OMD"):
            heading = record.partition(":")[2].strip()
            signs = read_words(heading).signs
            heads = all(isinstance(sign, Heading) for sign in signs) if signs else heads_later_movement(heading)
            texts = [heading] if heads else []
        elif "LO:TX" in record:
            texts = list(map(printed_text, records.tokens(line) if records.kinds[line] == COMMENT else [record]))
        else:
            continue
        bar = max(bisect_right(starts, line) - 1, 0)
        late = 2 * line > bars[bar].first + bars[bar].last
        yield from (Direction(line, column, bar, text, late) for column, text in enumerate(texts) if text)
