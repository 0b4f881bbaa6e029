"""Join the bars as played into a file."""

from collections.abc import Sequence
from functools import partial

from lxml import etree

from playthrough.music.builder.builder import RoadmapBuilder
from playthrough.music.cuts.barlines import closing_barlines
from playthrough.music.cuts.cut import cuts
from playthrough.music.cuts.numbering import number_bars
from playthrough.music.formats.document import Written
from playthrough.music.formats.musicxml.barlines import written_barlines
from playthrough.music.formats.musicxml.breaks import without_claims
from playthrough.music.formats.musicxml.durations import fill_of, releases
from playthrough.music.formats.musicxml.edits import PartEditor, Unfolding
from playthrough.music.formats.musicxml.ids import Ids
from playthrough.music.formats.musicxml.rules import restatements
from playthrough.music.formats.musicxml.state import State
from playthrough.music.formats.musicxml.structure import Parts
from playthrough.music.formats.xml import Element, escaped, prolog
from playthrough.music.limits import refuse_large_result
from playthrough.music.options import Style
from playthrough.music.order import PlayOrder
from playthrough.music.problems import Finding

Bar = tuple[bytes, bytes]  # its start tag and its content


def write(score: Parts, builder: RoadmapBuilder, signed: Sequence[set[int]], order: PlayOrder, style: Style) -> Written:
    states = [State(part.found["attributes"]) for part in score.parts]
    played = number_bars(order, partial(fill_of, score, states), style.numbers)
    by_visit = {cut.visit: cut._replace(visit=0) for cut in cuts(order)}
    barlines = closing_barlines(order, played, written_barlines(score.parts))
    unfolding = Unfolding(
        score.root, score.parts[0], builder, order, style, by_visit, barlines, releases(score.parts, states, order)
    )
    restated, needless = restatements(score, states, order)
    ids, size = Ids(score.root), 0
    numbers = [b'<measure number="%s"%s' % (bar.label.encode(), b' implicit="yes"' * bar.uncounted) for bar in played]
    rows: list[list[Bar]] = []
    findings: list[tuple[int, Finding]] = []
    for number, part in enumerate(score.parts):
        editor = PartEditor(part, states[number], signed[number], restated[number], needless[number], unfolding)
        contents = editor.contents()
        findings += [(0, finding) for finding in editor.findings]
        refuse_large_result(size := size + sum(map(len, contents)))
        tags = _start_tags(part.bars, order, numbers, style)
        rows.append(list(zip(ids.made_unique(tags, order), ids.made_unique(contents, order), strict=True)))
    names = [_attributes(part.element.items()) for part in score.parts]
    body = _timewise(names, rows) if score.root.tag == "score-timewise" else _partwise(names, rows)
    return Written(
        [_header(score.root), *body, f"</{score.root.tag!s}>\n".encode()], ids.written, list(dict.fromkeys(findings))
    )


def _attributes(items: Sequence[tuple[str, str]]) -> bytes:
    return "".join([f' {name}="{escaped(value)}"' for name, value in items if name[0] != "{"]).encode()


def _start_tags(bars: Sequence[Element], order: PlayOrder, numbers: Sequence[bytes], style: Style) -> list[bytes]:
    replaced = set() if style.numbers == "written" else {"number", "implicit", "text", "width"}
    ends = [
        b">"
        if replaced.issuperset(bar.keys())
        else _attributes([i for i in bar.items() if i[0] not in replaced]) + b">"
        for bar in bars
    ]
    if style.numbers == "written":
        return [b"<measure" + ends[bar] for bar in order.bars]
    return [number + ends[bar] for number, bar in zip(numbers, order.bars, strict=True)]


def _header(root: Element) -> bytes:
    shell = etree.tostring(etree.Element(root.tag, root.attrib, root.nsmap), encoding="utf-8")
    lines = [prolog(root) + shell.removesuffix(b"/>") + b">"]
    heads = [child for child in root if child.tag != "part"]
    lines += [etree.tostring(child, encoding="utf-8", with_tail=False, pretty_print=True).strip() for child in heads]
    return without_claims(b"\n".join(filter(None, lines)) + b"\n")


def _partwise(names: Sequence[bytes], rows: Sequence[Sequence[Bar]]) -> list[bytes]:
    chunks = []
    for name, row in zip(names, rows, strict=True):
        chunks.append(b"<part%s>\n" % name)
        for bar in row:
            chunks += (*bar, b"</measure>\n")
        chunks.append(b"</part>\n")
    return chunks


def _timewise(names: Sequence[bytes], rows: Sequence[Sequence[Bar]]) -> list[bytes]:
    chunks = []
    for bars in zip(*rows, strict=True):
        chunks.append(bars[0][0] + b"\n")
        for name, (_, content) in zip(names, bars, strict=True):
            chunks += (b"<part%s>" % name, content, b"</part>\n")
        chunks.append(b"</measure>\n")
    return chunks
