"""Write the document as played. Bars are copied as text; only those that must change are copied as elements."""

from collections.abc import Container, Iterator, Sequence
from functools import partial

from playthrough.music.cuts.ids import PlayedIds
from playthrough.music.formats.document import Written
from playthrough.music.formats.mei.bar_repeats import write_out_bar_repeats, write_out_copies
from playthrough.music.formats.mei.barlines import framed, framings
from playthrough.music.formats.mei.edits import Edits
from playthrough.music.formats.mei.extenders import close_extenders
from playthrough.music.formats.mei.ids import Copies, Names
from playthrough.music.formats.mei.lyrics import Verses
from playthrough.music.formats.mei.markup import Serialiser, encoded, indent_of
from playthrough.music.formats.mei.navigation import strip_navigation
from playthrough.music.formats.mei.pass_words import reword_passes
from playthrough.music.formats.mei.restating import Restatement, restate
from playthrough.music.formats.mei.sections import Sections
from playthrough.music.formats.mei.signs import Piece
from playthrough.music.formats.mei.slur_attributes import mend_slur_attributes
from playthrough.music.formats.mei.spanners import mend_spanners
from playthrough.music.formats.mei.stand import around, write_words
from playthrough.music.formats.mei.syntax import name_of
from playthrough.music.formats.mei.ties import mend_ties
from playthrough.music.formats.xml import Element, prolog, remove
from playthrough.music.limits import refuse_large_result
from playthrough.music.options import Style
from playthrough.music.order import PlayOrder
from playthrough.music.problems import Finding

_NAMED_IN_MESSAGE = 3


def write(root: Element, pieces: Sequence[Piece], orders: Sequence[PlayOrder | None], style: Style) -> Written:
    serialiser, names = Serialiser(root), Names()
    writers = {
        piece.layout.root: (number, _Writer(piece, order, serialiser, names))
        for number, (piece, order) in enumerate(zip(pieces, orders, strict=True))
        if order
    }
    holders = {each for element in writers for each in element.iterancestors()}
    outline = list(_outline(root, holders, writers, serialiser))
    texts: list[str] = []
    findings = []
    for each in outline:
        if isinstance(each, str):
            names.keep(each)
    for each in outline:
        if isinstance(each, str):
            texts.append(each)
        else:
            number, writer = writers[each]
            texts += writer.write(style)
            findings += [(number, finding) for finding in dict.fromkeys(writer.edits.findings)]
    if lost := names.mend(texts):
        more = " and more" if len(lost) > _NAMED_IN_MESSAGE else ""
        shown = ", ".join(f"#{name}" for name in lost[:_NAMED_IN_MESSAGE]) + more
        message = f"pointers to {shown} are dropped, since the result does not hold what they point at"
        findings.append((min(number for number, _ in writers.values()), Finding("not-kept", 0, message)))
    chunks = [prolog(root), *map(encoded, texts), encoded(serialiser.epilog())]
    return Written(chunks, PlayedIds(names.traced), findings)


def _outline(
    element: Element, holders: set[Element], pieces: Container[Element], serialiser: Serialiser
) -> Iterator[str | Element]:
    """The text around the pieces that are unfolded, and each such piece's element in its place."""
    if element in pieces:
        yield element
    elif element not in holders:
        yield serialiser.whole(element)
    else:
        start, end = serialiser.tags(element)
        yield start
        for child in element:
            yield indent_of(child)
            yield from _outline(child, holders, pieces, serialiser)
        yield indent_of(element) or "\n"
        yield end


class _Writer:
    """One piece. All are made before any writes, so that every id of the source is known by then."""

    def __init__(self, piece: Piece, order: PlayOrder, serialiser: Serialiser, names: Names) -> None:
        self._piece, self._order, self._serialiser, self._names = piece, order, serialiser, names
        self._texts = [serialiser.whole(each.measure) for each in piece.layout.bars]
        refuse_large_result(sum(len(self._texts[bar]) for bar in order.bars))
        self._ids = [names.reserve(text) for text in self._texts]
        self._copies = Copies(names, order, self._ids)
        self._sections = Sections(piece.layout, order, serialiser, names, self._copies)
        self._lyric_names: dict[int, set[str]] = {}
        self.edits = Edits(piece.layout, order, self._copies, self._texts)

    def write(self, style: Style) -> list[str]:
        restatements = self._plan_edits(style)
        verses = Verses(self.edits) if style.verses == "own" else None
        order, sections = self._order, self._sections
        sections.dissolve(self._texts)
        for visit, (bar, framing) in enumerate(zip(order.bars, framings(self.edits, style.numbers), strict=True)):
            sections.lead_to(visit, restatements.get(visit))
            text = self._played(visit, verses)
            known = self._ids[bar] if text is self._texts[bar] else None
            text = self._copies.follow(framed(text, framing), visit, is_whole=known is not None)
            text = self._names.rename(text, order.hearings[visit], in_bar=True, known=known)
            if visit in order.presentation.frames:
                text = text.join(around(self._piece.layout, order, visit))
            sections.written += indent_of(self._piece.layout.bars[bar].measure), text
        sections.close(len(order.bars) - 1)
        return sections.written

    def _played(self, visit: int, verses: Verses | None) -> str:
        """A bar with its edits and its verse. The verse is chosen first if it can be, so that less is copied."""
        bar = self._order.bars[visit]
        written, changed = self._texts[bar], self.edits.changed(visit)
        if not changed:
            return verses.chosen(written, visit) if verses else written
        if verses and verses.changes(visit) and self._in_lyrics(bar).isdisjoint(changed):
            text = verses.chosen(written, visit)
            edited = self.edits.applied(visit, self._serialiser.parsed(text))
            return text if edited is None else self._serialiser.whole(edited)
        edited = self.edits.applied(visit)
        text = written if edited is None else self._serialiser.whole(edited)
        return verses.chosen(text, visit) if verses else text

    def _in_lyrics(self, bar: int) -> set[str]:
        """The names of the elements that choosing a verse may take out of a bar."""
        if bar not in self._lyric_names:
            lyrics = self._piece.layout.bars[bar].measure.iter("{*}verse", "{*}refrain", "{*}volta", "{*}syl")
            self._lyric_names[bar] = {name_of(each) for lyric in lyrics for each in lyric.iter("*")}
        return self._lyric_names[bar]

    def _plan_edits(self, style: Style) -> dict[int, Restatement]:
        edits, inside = self.edits, self._piece.layout.inside
        write_out_bar_repeats(edits)
        write_out_copies(edits)
        mend_ties(edits)
        gone = {each.element for each in self._piece.navigation}
        mend_spanners(edits, gone)
        mend_slur_attributes(edits)
        for bar, element, spans in self._piece.navigation:
            edits.change_always(bar, element, partial(strip_navigation, spans=spans))
        numbers = [each for each in inside["numbers"] if style.numbers == "played" and (each[1].text or len(each[1]))]
        for bar, element in (*inside["breaks"], *numbers):
            edits.change_always(bar, element, remove)
        close_extenders(edits)
        reword_passes(edits)
        write_words(edits)
        return restate(edits)
