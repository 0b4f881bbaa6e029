"""Flatten `<expansion>` elements, on any number of levels, into plans."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from playthrough.errors import PlaythroughError
from playthrough.music.formats.mei.structure import Box, Layout
from playthrough.music.formats.mei.syntax import ID, enclosing, is_played, targets
from playthrough.music.formats.xml import Element
from playthrough.music.limits import MAX_ALTERNATIVES, MAX_NESTING, refuse_long_route
from playthrough.music.problems import Finding
from playthrough.music.roadmap import Passage, Plan, Roadmap


class Expansions:
    """An expansion orders the element that holds it. Bars that none orders, such as another movement, go by signs."""

    def __init__(self, layout: Layout, roadmap: Roadmap) -> None:
        self._layout, self._roadmap = layout, roadmap
        self.findings: list[Finding] = []
        self._named = {name: box for element, box in layout.boxes.items() if (name := element.get(ID))}
        self._children: defaultdict[Box, list[Box]] = defaultdict(list)
        for element, box in layout.boxes.items():
            if (parent := element.getparent()) is not None and parent in layout.boxes:
                self._children[layout.boxes[parent]].append(box)
        self._lists: dict[Element, list[Box]] = {}
        self._choices: defaultdict[Box, list[Element]] = defaultdict(list)
        for expansion in sorted(layout.expansions, key=lambda each: not is_played(each)):
            if (section := enclosing(expansion, "section")) is not None and section not in layout.boxes:
                continue  # it orders an incipit or a variant reading
            holder = next(filter(None, map(layout.boxes.get, expansion.iterancestors())))
            if listed := self._resolve(expansion, holder):
                self._lists[expansion] = listed
                self._choices[holder].append(expansion)

    def plans(self) -> list[Plan]:
        """The first plan takes the first expansion everywhere. Each name of any expansion asks for a plan too."""
        if not self._choices:
            return []
        firsts = [choices[0] for choices in self._choices.values()]
        others = [each for choices in self._choices.values() for each in choices[1:]]
        if len(others) > MAX_ALTERNATIVES:
            raise PlaythroughError(f"the file has more than the limit of {MAX_ALTERNATIVES} alternative expansions")
        usual = self._flatten(None)
        plans = {name: Plan(name, usual) for each in firsts for name in _names(each) or [""]}
        for expansion in others:
            plans |= self._alternatives(expansion, plans)
        return list(plans.values())

    def _alternatives(self, expansion: Element, known: Collection[str]) -> dict[str, Plan]:
        """A plan for each name of an expansion that no earlier one has. One with no name is told by its number."""
        names = [name for name in _names(expansion) or [""] if not name or name not in known]
        passages = self._flatten(expansion) if names else ()
        return {name or f"expansion {len(known) + 1}": Plan(name, passages, default=False) for name in names}

    def _resolve(self, expansion: Element, holder: Box) -> list[Box]:
        names = targets(expansion, "plist")
        refuse_long_route(len(names))
        for name in names:
            # A section without bars plays nothing.
            if name not in self._named and (name not in self._layout.by_id or self._is_bar(name)):
                self._report(holder, f"lists '{name}', but no section or ending has that id")
                return []
        return [self._named[name] for name in names if name in self._named]

    def _is_bar(self, name: str) -> bool:
        return next(self._layout.by_id[name].iter("{*}measure", "{*}note"), None) is not None

    def _report(self, holder: Box, fault: str) -> None:
        if self._choices.get(holder):
            finding = Finding("plan-ignored", holder.first, f"an alternative expansion {fault}; correct its plist")
        else:
            finding = Finding("bad-plan", holder.first, f"the expansion {fault}; correct its plist")
        if finding not in self.findings[-1:]:
            self.findings.append(finding)

    def _flatten(self, wanted: Element | None) -> list[Passage]:
        """Where `wanted` does not reach, one of the same name is taken, or else one that repeats as little."""
        self._wanted = wanted
        self._plain = wanted is not None and self._repeats_nothing(wanted)
        self._done: dict[Box, list[Passage]] = {}
        self._open: list[Box] = []
        return self._passages(self._layout.boxes[self._layout.root], listed=False)

    def _repeats_nothing(self, expansion: Element) -> bool:
        return len(set(self._lists[expansion])) == len(self._lists[expansion])

    def _chosen(self, choices: Sequence[Element]) -> Element:
        names = set() if self._wanted is None else set(_names(self._wanted))
        return max(
            choices,
            key=lambda each: (
                each is self._wanted,
                not names.isdisjoint(_names(each)),
                self._plain and self._repeats_nothing(each),
            ),
        )

    def _is_ordered(self, box: Box) -> bool:
        return box in self._choices or any(map(self._is_ordered, self._children.get(box, ())))

    def _passages(self, box: Box, *, listed: bool) -> list[Passage]:
        if box in self._done:
            return self._done[box]
        if box in self._open:
            self.findings.append(Finding("bad-plan", box.first, "an expansion plays itself; correct its plist"))
            return []
        if len(self._open) > MAX_NESTING:
            raise self._roadmap.error(box.first, f"expansions are nested deeper than the limit of {MAX_NESTING}")
        self._open.append(box)
        children = self._children.get(box, [])
        parts: list[Box | range] = []
        if box in self._choices:
            # No list can name the bars that stand outside its sections, such as an upbeat.
            first, last = (children[0].first, children[-1].last) if children else (box.last + 1, box.last)
            parts = [range(box.first, first), *self._lists[self._chosen(self._choices[box])]]
            parts.append(range(last + 1, box.last + 1))
        else:
            reached = box.first
            for child in filter(self._is_ordered, children):
                parts += [range(reached, child.first), child]
                reached = child.last + 1
            parts.append(range(reached, box.last + 1))
        passages: list[Passage] = []
        for part in parts:
            if isinstance(part, Box):
                passages += self._passages(part, listed=listed or box in self._choices)
            elif part:
                passages.append(Passage(_label(box) if listed else "", part, by_signs=not listed))
            refuse_long_route(len(passages))
        self._open.pop()
        self._done[box] = passages
        return passages


def _names(expansion: Element) -> list[str]:
    return [name for key in (ID, "label", "type", "n") if (name := expansion.get(key, "").strip())]


def _label(box: Box) -> str:
    return box.element.get("label") or box.element.get(ID) or f"section {box.first + 1}"
