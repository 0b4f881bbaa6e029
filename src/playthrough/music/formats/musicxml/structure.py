"""A score as parts that all have the same bars."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from lxml import etree

from playthrough.errors import PlaythroughError
from playthrough.music.formats.musicxml.survey import Survey, survey
from playthrough.music.formats.xml import Element
from playthrough.music.limits import refuse_long_route

if TYPE_CHECKING:
    from playthrough.music.cuts.lyrics import Lyrics


class Part(NamedTuple):
    """One <part>, with its bars and what a survey found in them."""

    element: Element
    bars: list[Element]
    found: Survey
    lyrics: dict[bool, "Lyrics"]  # once they are read: the stacked ones, and all

    def has(self, *tags: str) -> bool:
        """Whether the survey found any of these."""
        return any(map(self.found.get, tags))


def _surveyed(element: Element) -> Part:
    bars = list(element.iterchildren("measure"))
    found = survey(element, bars)
    for _, inner in found["measure"]:
        raise PlaythroughError("a <measure> stands inside another; close that first", place=f"line {inner.sourceline}")
    return Part(element, bars, found, {})


class Parts(NamedTuple):
    """A whole score, part by part, with the label and position of each bar."""

    root: Element
    parts: Sequence[Part]
    labels: Sequence[str]
    positions: Sequence[int]

    @property
    def title(self) -> str:
        titles = [self.root.findtext(order) or "" for order in ("work/work-title", "movement-title")]
        credit = self.root.findtext("credit[credit-type='title']/credit-words") or ""
        return " ".join((": ".join(dict.fromkeys(filter(str.strip, titles))) or credit).split())

    def part_titles(self) -> list[str]:
        """What messages call each part: its id, with its name if it has one."""
        names: dict[str | None, str] = {}
        for listed in self.root.iterfind("part-list/score-part"):
            names.setdefault(listed.get("id"), " ".join(listed.findtext("part-name", "").split()))
        ids = [part.element.get("id") for part in self.parts]
        return [f"{each} ({names[each]})" if names.get(each) else str(each) for each in ids]


def read_parts(root: Element) -> Parts:
    if root.tag == "score-timewise":
        _turn_partwise(root)
    elif root.tag != "score-partwise":
        raise PlaythroughError(f"this is no MusicXML score: its root element is <{etree.QName(root).localname}>")
    parts = [_surveyed(part) for part in root.iterchildren("part")]
    labels = _bar_labels(parts)
    _refuse_sparse(len(parts) * len(labels), sum(len(part.bars) for part in parts))
    for part in parts:
        part.bars.extend([etree.SubElement(part.element, "measure", number=n) for n in labels[len(part.bars) :]])
    positions: Sequence[int] = range(1, len(labels) + 1)
    if inner := [each for part in parts for _, each in part.found["barline"] if each.get("location") == "middle"]:
        from playthrough.music.formats.musicxml.splitting import split_bars

        positions = split_bars([part.element for part in parts], inner)
        parts = [_surveyed(part.element) for part in parts]
    return Parts(root, parts, [labels[position - 1] for position in positions], positions)


def _bar_labels(parts: Sequence[Part]) -> list[str]:
    """Those of the longest part."""
    longest = max((part.bars for part in parts), key=len, default=[])
    if not longest:
        raise PlaythroughError("the score has no bars")
    refuse_long_route(len(longest))
    return [(bar.get("text") or bar.get("number") or "").strip() for bar in longest]


def _turn_partwise(root: Element) -> None:
    """The root keeps its name, which tells the writer to turn the bars back."""
    measures = root.findall("measure")
    cells = [{cell.get("id", ""): cell for cell in measure.iterchildren("part")} for measure in measures]
    names = dict.fromkeys(name for row in cells for name in row)
    _refuse_sparse(len(names) * len(cells), sum(map(len, cells)))
    for name in names:
        part = etree.SubElement(root, "part", id=name)
        for measure, row in zip(measures, cells, strict=True):
            cell = row[name] if name in row else etree.Element("part")
            cell.tag = "measure"
            cell.attrib.clear()
            cell.attrib.update(measure.attrib)
            part.append(cell)
    for measure in measures:
        root.remove(measure)


def _refuse_sparse(wanted: int, present: int) -> None:
    if wanted > 10 * present:
        raise PlaythroughError("most parts lack most of the bars; give every part the same bars")
