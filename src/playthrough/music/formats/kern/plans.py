"""Section labels, the expansion lists that order them, and the endings that they stand for by custom."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Collection, Container, Iterator, Mapping, Sequence
from itertools import groupby, pairwise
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
    """An expansion list, such as `*>[A,A,B]`."""

    line: int
    name: str
    labels: tuple[str, ...] | None  # None where the closing bracket is missing

    def __str__(self) -> str:
        return f"the expansion list '{self.name}'" if self.name else "the expansion list"


class Outline(NamedTuple):
    """The section labels and expansion lists of a piece."""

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
    yield from _numbered_endings(sections, repeat_ends)


def _numbered_endings(sections: Sequence[Passage], repeat_ends: Collection[int]) -> Iterator[tuple[Passage, int]]:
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
    lead = [Passage("opening", range(each.bars.start)) for each in sections[:1] if each.bars.start]
    by_name: defaultdict[str, list[Expansion]] = defaultdict(list)
    for each in outline.expansions:
        by_name[each.name].append(each)
    scopes = _scopes(outline, sections)
    plans = []
    for name, expansions in by_name.items():
        if scopes and all(_fits(each, scopes[_scope_of(each, scopes)].sections) for each in expansions):
            played = _scope_by_scope(scopes, expansions)
        else:
            played = _by_first_list(records, expansions, sections, builder)
        if played:
            plans.append(Plan(name, [*lead, *played], default=not name))
    return sorted(plans, key=lambda plan: not plan.default)


class _Scope(NamedTuple):
    """The sections that one unnamed list orders: those after it, as far as the next."""

    expansion: Expansion
    sections: Sequence[Passage]
    last_label: int  # its line


def _scopes(outline: Outline, sections: Sequence[Passage]) -> list[_Scope]:
    """One for each unnamed list, if there are several and each keeps to its own sections; else none."""
    unnamed = [each for each in outline.expansions if not each.name]
    lines = list(outline.labels)
    edges = [0, *(bisect_left(lines, each.line) for each in unnamed[1:]), len(lines)]
    scopes = []
    for each, (first, stop) in zip(unnamed, pairwise(edges), strict=False):
        if not _fits(each, sections[first:stop]):
            return []
        scopes.append(_Scope(each, sections[first:stop], lines[stop - 1]))
    return scopes if len(scopes) > 1 else []


def _scope_of(expansion: Expansion, scopes: Sequence[_Scope]) -> int:
    return min(bisect_left(scopes, expansion.line, key=lambda scope: scope.last_label), len(scopes) - 1)


def _fits(expansion: Expansion, sections: Sequence[Passage]) -> bool:
    return _fault(expansion.labels, sections) is None


def _scope_by_scope(scopes: Sequence[_Scope], expansions: Sequence[Expansion]) -> list[Passage]:
    """The passages of lists with one name. Where there is none of that name, the unnamed list holds."""
    own = {_scope_of(each, scopes): each for each in reversed(expansions)}
    played = []
    for index, scope in enumerate(scopes):
        played += _passages(own.get(index, scope.expansion), scope.sections)
        refuse_long_route(len(played))
    return played


def _by_first_list(
    records: Records, expansions: Sequence[Expansion], sections: Sequence[Passage], builder: RoadmapBuilder
) -> list[Passage]:
    first, *later = expansions
    for each in later:
        if each.labels != first.labels:
            place = f"{each} in line {records.line_number(each.line)}"
            builder.report("plan-ignored", 0, f"{place} differs from the first, which is followed; keep one")
    if fault := _fault(first.labels, sections):
        place = f"{first} in line {records.line_number(first.line)}"
        builder.report("plan-ignored" if first.name else "bad-plan", 0, f"{place} {fault}")
        return []
    return _passages(first, sections)


def _passages(expansion: Expansion, sections: Sequence[Passage]) -> list[Passage]:
    by_name = {section.name: section for section in sections}
    return [by_name[label] for label in expansion.labels or ()]


def expanded_plan(records: Records, count: int, builder: RoadmapBuilder) -> list[Plan]:
    """Humdrum's `thru` marks what it has expanded, but leaves the repeat signs in."""
    if not any(records.lines[line].startswith("*thru") for line in records.of_kind(INTERPRETATION)):
        return []
    message = "*thru says that the repeats are already written out, so their signs are passed; else remove it"
    builder.report("programs-differ", 0, message)
    return [Plan("", [Passage("thru", range(count))])]


def _fault(labels: Sequence[str] | None, sections: Sequence[Passage]) -> str | None:
    if labels is None:
        return "is not closed; end it with ]"
    counts = Counter(section.name for section in sections)
    for label in labels:
        if not counts[label]:
            return f"names the section '{label}', which has no label; add *>{label}, or correct the list"
        if counts[label] > 1:
            return f"names the section '{label}', but {counts[label]} sections have that label; rename all but one"
    with_bars = {section.name for section in sections if section.bars}
    return "plays no bar; name the sections in it" if with_bars.isdisjoint(labels) else None
