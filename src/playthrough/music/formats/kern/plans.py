"""Section labels, the expansion lists that order them, and the endings that they stand for by custom."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Container, Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from playthrough.music.builder.builder import RoadmapBuilder
from playthrough.music.formats.kern.structure import Bar
from playthrough.music.formats.kern.syntax import INTERPRETATION, Records
from playthrough.music.limits import refuse_long_route
from playthrough.music.roadmap import Passage, Plan
from playthrough.text import ordinal

_ENDING = re.compile(r"(.*\D)([1-9])")
_WORDED_ENDING = re.compile(
    r"(?:([1-9])(?:st|nd|rd|th|\.)|(first|second|third))[ _-]?(?:ending|time)", re.IGNORECASE | re.ASCII
)
_ORDINALS = {"first": 1, "second": 2, "third": 3}


class Expansion(NamedTuple):
    line: int
    name: str
    labels: tuple[str, ...] | None  # None where the closing bracket is missing

    def __str__(self) -> str:
        return f"the expansion list '{self.name}'" if self.name else "the expansion list"


class Outline(NamedTuple):
    labels: Mapping[int, str]  # by line
    expansions: Sequence[Expansion]


def is_expansion(token: str) -> bool:
    return token.startswith("*>") and "[" in token


def read_outline(records: Records) -> Outline:
    labels: dict[int, str] = {}
    expansions: list[Expansion] = []
    for line in records.of_kind(INTERPRETATION):
        for token in dict.fromkeys(records.tokens(line)) if "*>" in records.lines[line] else ():
            if is_expansion(token):
                name, _, items = token[2:].partition("[")
                refuse_long_route(items.count(","))
                listed = tuple(filter(None, map(str.strip, items[:-1].split(",")))) if items.endswith("]") else None
                expansions.append(Expansion(line, name.strip(), listed))
            elif token.startswith("*>"):
                labels.setdefault(line, token[2:].strip())
    # A label with a type, such as `*>Form>Exposition`, belongs to an analysis that runs beside the sections.
    named = {label for each in expansions for label in each.labels or ()}
    return Outline({line: name for line, name in labels.items() if ">" not in name or name in named}, expansions)


def find_sections(labels: Mapping[int, str], bars: Sequence[Bar]) -> list[Passage]:
    firsts = [bar.first for bar in bars]
    edges = [*(bisect_left(firsts, line) for line in labels), len(bars)]
    return list(map(Passage, labels.values(), map(range, edges, edges[1:])))


def find_endings(sections: Sequence[Passage], repeat_ends: Collection[int]) -> Iterator[tuple[Passage, int]]:
    """Neighbours such as `A1` and `A2` are numbered endings, if a repeat closes at the end of one."""
    for section in sections if repeat_ends else ():
        if section.bars and (found := _WORDED_ENDING.fullmatch(section.name)):
            yield section, int(found[1] or _ORDINALS[found[2].lower()])
    names = {section.name for section in sections}
    for stem, group in groupby(sections, lambda section: ending_stem(section.name)):
        endings = [section for section in group if section.bars]
        if stem and any(each.bars[-1] in repeat_ends for each in endings[:-1] or endings):
            # Sections that each have their own repeat, such as `Var1` and `Var2`, are none.
            leaves_last = len(endings) > 1 and endings[-1].bars[-1] not in repeat_ends
            if leaves_last or stem in names:
                yield from ((each, int(each.name[-1])) for each in endings)


def ending_stem(label: str) -> str | None:
    found = _ENDING.fullmatch(label)
    return found[1] if found else None


def copy_label(written: str, hearing: int, taken: Container[str]) -> str:
    """`A`, then `A-2nd` and `A-3rd`: Verovio draws a label that ends in a digit as an ending."""
    if hearing == 1:
        return written
    played = f"{written}-{ordinal(hearing)}"
    while played in taken:
        played += "_"
    return played


def make_plans(records: Records, outline: Outline, sections: Sequence[Passage], builder: RoadmapBuilder) -> list[Plan]:
    """The unnamed list comes first. Bars before the first label are played once, as `thru` has it."""
    passages = {section.name: section for section in sections}
    counts = Counter(section.name for section in sections)
    lead = [Passage("opening", range(each.bars.start)) for each in sections[:1] if each.bars.start]
    firsts: dict[str, Expansion] = {}
    plans = []
    for each in outline.expansions:
        place = f"{each} in line {records.line_number(each.line)}"
        if (first := firsts.setdefault(each.name, each)) is not each:
            if first.labels != each.labels:
                builder.report("plan-ignored", 0, f"{place} differs from the first, which is followed; keep one")
        elif fault := _fault(each.labels, counts, passages):
            builder.report("plan-ignored" if each.name else "bad-plan", 0, f"{place} {fault}")
        else:
            played = [*lead, *(passages[label] for label in each.labels or ())]
            plans.append(Plan(each.name, played, default=not each.name))
    return sorted(plans, key=lambda plan: not plan.default)


def expanded_plan(records: Records, count: int, builder: RoadmapBuilder) -> list[Plan]:
    """Humdrum's `thru` marks what it has expanded, but leaves the repeat signs in."""
    if not any(records.lines[line].startswith("*thru") for line in records.of_kind(INTERPRETATION)):
        return []
    message = "*thru says that the repeats are already written out, so their signs are passed; else remove it"
    builder.report("programs-differ", 0, message)
    return [Plan("", [Passage("thru", range(count))])]


def _fault(labels: Sequence[str] | None, counts: Counter[str], passages: Mapping[str, Passage]) -> str | None:
    if labels is None:
        return "is not closed; end it with ]"
    for label in labels:
        if not counts[label]:
            return f"names the section '{label}', which has no label; add *>{label}, or correct the list"
        if counts[label] > 1:
            return f"names the section '{label}', but {counts[label]} sections have that label; rename all but one"
    return None if any(passages[label].bars for label in labels) else "plays no bar; name the sections in it"
