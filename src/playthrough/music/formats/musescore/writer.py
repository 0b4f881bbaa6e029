"""Write a file as it is played: the full score, and every linked part by the same route."""

from collections.abc import Collection, Iterator, Sequence
from copy import deepcopy
from functools import partial

from playthrough.errors import PlaythroughError
from playthrough.music.cuts.ids import PlayedIds
from playthrough.music.cuts.numbering import number_bars
from playthrough.music.formats.document import Written
from playthrough.music.formats.musescore.breaks import lost_frames
from playthrough.music.formats.musescore.edits import Edits, bytes_of
from playthrough.music.formats.musescore.ids import Ids
from playthrough.music.formats.musescore.signs import Signs
from playthrough.music.formats.musescore.source import Source
from playthrough.music.formats.musescore.staves import opening_tag, played_staves
from playthrough.music.formats.musescore.structure import Sheet
from playthrough.music.formats.musescore.syntax import child, text_of
from playthrough.music.formats.xml import Element, parse_xml, prolog
from playthrough.music.limits import MAX_RESULT_BYTES, refuse_large_result
from playthrough.music.options import Style
from playthrough.music.order import PlayOrder
from playthrough.music.problems import Finding

_LEFT_OUT = ("SystemLocks", "PageLocks", "Audio")  # fixed breaks, and a recording of the written bars
_RECORDING = "audio.ogg"


def write(file: Source, order: PlayOrder, style: Style) -> Written:
    writer = _Writer(file, order, style)
    roots = {file.name: file.root, **dict(writer.excerpts())}
    _refuse_large(roots.values(), len(file.plain), order)
    if any(next(root.iter("linked"), None) is not None for root in roots.values()):
        results = writer.with_counted_links(roots)
    else:
        results = writer.files(roots)
    for bar in lost_frames(writer.main, order):
        writer.report(bar, "this bar is never played, so the frame before it is left out; move the frame to keep it")
    names = file.members
    if _RECORDING in names:
        writer.report(0, "the embedded recording follows the written bars, so it is left out; add it again")
    stale = [name for name in names if name == _RECORDING or name.startswith(("Thumbnails/", *writer.lost_folders))]
    findings = [(0, each) for each in dict.fromkeys(writer.findings)]
    return Written(
        results[file.name],
        PlayedIds(partial(writer.ids.traced, results.values())),
        findings,
        {**results, **dict.fromkeys(stale)},
    )


def _refuse_large(roots: Collection[Element], size: int, order: PlayOrder) -> None:
    """Weigh the bars only where the result could come near the limit."""
    if len(roots) == 1 and size * max(order.totals.values()) <= MAX_RESULT_BYTES:
        return
    total = 0
    for staff in (staff for root in roots for staff in root.iter("Staff")):
        bars = (each for each in staff.iterchildren("Measure") if child(each, "multiMeasureRest") is None)
        total += sum(len(bytes_of(each)) * order.totals[bar] for bar, each in enumerate(bars))
    refuse_large_result(total)


class _Writer:
    """Writes the score and its parts, and gathers what could not be kept."""

    def __init__(self, file: Source, order: PlayOrder, style: Style) -> None:
        self.file, self.order, self.style = file, order, style
        self.main = file.signs.sheet
        self.ids = Ids(bytes_of(file.root) if file.splitter else file.plain, order)
        self.findings: list[Finding] = []
        self.lost_folders: list[str] = []
        self.size = 0
        self.played = number_bars(order, self._fill, style.numbers)

    def _fill(self, bar: int) -> float:
        if self.main.bars[0][bar].get("len") is None:
            return 1
        beats, unit = self.main.metres[bar]
        return float(self.main.length(bar)) * unit / beats

    def report(self, bar: int, message: str) -> None:
        self.findings.append(Finding("not-kept", bar, message))

    def _report_part(self, name: str) -> None:
        self.report(0, f"the part '{name}' does not match the score, so it is left out; make it again in MuseScore")

    def excerpts(self) -> Iterator[tuple[str, Element]]:
        """Version 4 keeps each part in a folder of the archive."""
        archive = self.file.archive
        for name in self.file.members:
            if archive and name.startswith("Excerpts/") and name.endswith(".mscx") and name != self.file.name:
                try:
                    root = parse_xml(archive.read(name))
                    if self.file.splitter:
                        self.file.splitter.apply(root)
                except PlaythroughError:
                    root = None
                if root is not None and all(map(self._can_follow, root.iterchildren("Score"))):
                    yield name, root
                else:
                    folder, _, base = name.rpartition("/")
                    self.lost_folders.append(name if folder == "Excerpts" else f"{folder}/")
                    self._report_part(base.removesuffix(".mscx"))

    def _can_follow(self, score: Element) -> bool:
        """A part that was never opened has no bars yet, and needs no change."""
        return _is_blank(score) or self._sheet(score) is not None

    def _sheet(self, score: Element) -> Sheet | None:
        try:
            sheet = Sheet(score, self.main.version)
        except PlaythroughError:
            return None
        return sheet if sheet.size == self.main.size else None

    def with_counted_links(self, roots: dict[str, Element]) -> dict[str, list[bytes]]:
        from playthrough.music.formats.musescore.links import count_links, name_links

        roots = {name: deepcopy(root) for name, root in roots.items()}
        name_links([sheet for root in roots.values() for score in root.iter("Score") if (sheet := self._sheet(score))])
        roots = {name: parse_xml(b"".join(chunks)) for name, chunks in self.files(roots).items()}
        scores = (score for root in roots.values() for score in root.iter("Score") if not _is_blank(score))
        count_links([Sheet(score, self.main.version) for score in scores])
        return {name: [prolog(root), bytes_of(root), b"\n"] for name, root in roots.items()}

    def files(self, roots: dict[str, Element]) -> dict[str, list[bytes]]:
        return {name: self._file(root) for name, root in roots.items()}

    def _file(self, root: Element) -> list[bytes]:
        chunks = [prolog(root), *self._element(root), b"\n"]
        self.size += sum(map(len, chunks))
        refuse_large_result(self.size)
        return chunks

    def _element(self, element: Element, staves: Sequence[Sequence[bytes]] = ()) -> list[bytes]:
        """The root or a score, with what it holds."""
        waiting = iter(staves)
        chunks = [opening_tag(element), _spacing(element.text)]
        for inner in element:
            tag = inner.tag
            if tag == "Staff" and staves:
                chunks += next(waiting)
            elif tag == "Score" and not _is_blank(inner):
                chunks += self._score(inner)
            elif tag not in _LEFT_OUT:
                chunks.append(bytes_of(inner))
            chunks.append(_spacing(inner.tail))
        chunks.append(f"</{element.tag!s}>".encode())
        return chunks

    def _score(self, score: Element) -> list[bytes]:
        if score is self.main.score:
            signs = self.file.signs
        elif sheet := self._sheet(score):
            signs = Signs(sheet)
        else:
            self._report_part(text_of(score, "name"))
            return []
        edits = Edits(signs.clock, self.order, self.report)
        staves = played_staves(edits, signs, self.file.builder, self.played, self.style, self.ids)
        self.findings += edits.wordings.findings
        return self._element(score, list(staves))


def _is_blank(score: Element) -> bool:
    return all(child(staff, "Measure") is None for staff in score.iterchildren("Staff"))


def _spacing(text: str | None) -> bytes:
    return text.encode() if text and text.isspace() else b""
