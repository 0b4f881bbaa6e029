"""Tempo marks, dynamics, techniques and chord symbols: read for the rules, and written again after a cut."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from playthrough.music.cuts.chord_symbols import chord_symbols_at_cuts
from playthrough.music.cuts.cut import cuts
from playthrough.music.cuts.dynamics import levels_at_cuts
from playthrough.music.cuts.markings import Form, Marking, Markings, Reminder, Reminders, needless
from playthrough.music.cuts.techniques import techniques_at_cuts
from playthrough.music.cuts.tempo import tempos_at_cuts
from playthrough.music.formats.kern.directions import printed_text, words_of_tempo
from playthrough.music.formats.kern.dynamics import dynamic_in, is_dynamics, level_in
from playthrough.music.formats.kern.edits import Edits, Place
from playthrough.music.formats.kern.signs import Piece
from playthrough.music.formats.kern.spines import Spine
from playthrough.music.formats.kern.syntax import COMMENT, DATA, GLOBAL, INTERPRETATION, Cell
from playthrough.music.formats.kern.timing import speed_in
from playthrough.music.order import PlayOrder

CHORD_SPINES = ("**mxhm", "**harte", "**jazz")


class Item(NamedTuple):
    """A marking as it is written. A global comment has no spine."""

    line: int
    spine: Spine | None
    form: Form
    text: str = ""
    speed: float | None = None


class Head(NamedTuple):
    """What a bar needs between its barline and its first note."""

    comments: tuple[str, ...] = ()
    with_tempo: bool = False
    needless: tuple[tuple[int, str], ...] = ()  # the words that go, each with its line


Places = list[tuple[int, Item]]


def restate_markings(piece: Piece, order: PlayOrder, edits: Edits) -> dict[int, Head]:
    """Put dynamics and chord symbols into their spines. Returns, by visit, the rest."""
    if order.is_straight:
        return {}
    words = list(_words(piece))
    _restate_levels(piece, order, words, edits)
    _restate_chord_symbols(piece, order, edits)
    return _heads(piece, order, words)


def _techniques(
    piece: Piece, order: PlayOrder, words: list[tuple[int, Item]]
) -> defaultdict[int, list[Reminder[Item]]]:
    """By visit, those that any staff needs again."""
    needed: defaultdict[int, list[Reminder[Item]]] = defaultdict(list)
    for staff in dict.fromkeys(item.spine for _, item in words):
        own = _markings(piece, [(bar, item) for bar, item in words if item.spine == staff])
        for visit, techniques in techniques_at_cuts(order, own).items():
            needed[visit] += techniques.needed
    return needed


def _heads(piece: Piece, order: PlayOrder, words: list[tuple[int, Item]]) -> dict[int, Head]:
    techniques, speeds = _techniques(piece, order, words), list(_speeds(piece))
    tempos = tempos_at_cuts(order, _markings(piece, words + speeds))
    opening_speeds = {bar for bar, item in speeds if bar >= 0 and item.line < piece.bars[bar].first}
    idle: defaultdict[int, list[tuple[int, str]]] = defaultdict(list)
    for visit, marking in needless(order, tempos):
        if marking.form == "words":
            idle[visit].append((marking.ref.line, marking.text))
    heads = {}
    for visit, _, entered in cuts(order):
        if entered is not None:
            needed, redundant = tempos.get(visit, Reminders())
            said = [_comment(piece, entered, each) for each in (*needed, *techniques[visit]) if each.text]
            states_its_own = entered in opening_speeds and not any(each.value for each in redundant)
            heads[visit] = Head(
                tuple(filter(None, said)), states_its_own or any(each.value for each in needed), tuple(idle[visit])
            )
    return heads


def _markings(piece: Piece, places: Places) -> Markings[Item]:
    def onset_of(bar: int, item: Item) -> float:
        """Counted in lines of data, since comments and interpretations take no time."""
        kinds = piece.records.kinds
        return sum(kinds.count(kind, piece.bars[bar].first, item.line) for kind in DATA) if bar >= 0 else 0

    return Markings(places, lambda item: Marking(item, item.form, item.text, item.speed, item.spine), onset_of)


def _words(piece: Piece) -> Iterator[tuple[int, Item]]:
    """Printed words and the movement's heading. Those of the header stand in bar -1."""
    records, starts = piece.records, [bar.start for bar in piece.bars]
    for line in records.of_kind(GLOBAL + COMMENT, 0, piece.bars[-1].stop):
        record, bar = records.lines[line], bisect_right(starts, line) - 1
        if record.startswith("!!!OMD"):
            yield bar, Item(line, None, "words", record.partition(":")[2].strip())
        elif "LO:TX" in record and records.kinds[line] == GLOBAL:
            yield bar, Item(line, None, "words", printed_text(record))
        elif "LO:TX" in record:
            texts = ((spine, printed_text(token)) for _, (spine, token) in records.cells(line))
            yield from ((bar, Item(line, spine, "words", text)) for spine, text in texts if text)


def _speeds(piece: Piece) -> Iterator[tuple[int, Item]]:
    """A mark after a bar's last note is the next bar's."""
    records, lasts = piece.records, [bar.last for bar in piece.bars]
    for line in records.of_kind(INTERPRETATION, 0, lasts[-1]):
        if speed := speed_in(records.lines[line]):
            bar = -1 if line < piece.bars[0].start else bisect_right(lasts, line)
            yield bar, Item(line, None, "sign", words_of_tempo(records, line), speed)


def _by_spine(piece: Piece, cells: Iterable[Cell]) -> dict[Spine, list[tuple[int, Cell]]]:
    """Each cell with its bar."""
    found: defaultdict[Spine, list[tuple[int, Cell]]] = defaultdict(list)
    lasts = [bar.last for bar in piece.bars]
    for cell in cells:
        if cell.line <= lasts[-1]:
            found[cell.spine].append((bisect_right(lasts, cell.line - 1), cell))
    return found


def _restate_chord_symbols(piece: Piece, order: PlayOrder, edits: Edits) -> None:
    for spine, cells in _by_spine(piece, piece.data_in(lambda spine: spine.kind in CHORD_SPINES)).items():
        places = [(bar, Item(cell.line, spine, "sign", cell.token)) for bar, cell in cells]
        for visit, chord in chord_symbols_at_cuts(order, _markings(piece, places)).items():
            for reminder in chord.needed:
                _put(piece, edits, visit, order.bars[visit], spine, reminder.text)


def _restate_levels(piece: Piece, order: PlayOrder, words: Places, edits: Edits) -> None:
    for spine, cells in _by_spine(piece, piece.dynamics).items():
        places = [(bar, Item(cell.line, spine, "sign", dynamic_in(cell.token))) for bar, cell in cells]
        places += [
            (bar, Item(cell.line, spine, "line")) for bar, cell in cells if "<" in cell.token or ">" in cell.token
        ]
        places += [(bar, item) for bar, item in words if _dynamics_spine(piece, item) == spine]
        levels = levels_at_cuts(order, _markings(piece, places))
        for visit, marking in needless(order, levels):
            place = Place(marking.ref.line, piece.records.layouts[marking.ref.line].index(spine))
            if edits.get(visit, place) == marking.text:
                edits.put(visit, place, "")
        for visit, level in levels.items():
            for reminder in level.needed:
                _put(piece, edits, visit, order.bars[visit], spine, reminder.text)


def _dynamics_spine(piece: Piece, item: Item) -> Spine | None:
    """A spine of dynamics serves the staves to its left."""
    layout = piece.records.layouts[item.line]
    return next(filter(is_dynamics, layout[layout.index(item.spine) :]), None) if item.spine else None


def _put(piece: Piece, edits: Edits, visit: int, bar: int, spine: Spine, text: str) -> None:
    """Write on a bar's first line; where an accent stands there, on the first that is free before the next level."""
    records = piece.records
    for line in records.of_kind(DATA, piece.bars[bar].first, piece.bars[bar].last + 1):
        if spine not in records.layouts[line]:
            return
        place = Place(line, records.layouts[line].index(spine))
        token = edits.get(visit, place)
        if not any(map(str.isalpha, token)):
            edits.put(visit, place, text if token == "." else f"{text} {token}")
            return
        if level_in(token):
            return


def _comment(piece: Piece, bar: int, reminder: Reminder[Item]) -> str:
    """A record that prints words above their own spine, or else above the top staff, which is the last."""
    layout: Sequence[Spine] = piece.records.layouts[piece.bars[bar].first]
    spine = reminder.model.ref.spine or next((each for each in reversed(layout) if each.has_notes), None)
    if spine not in layout:
        return ""
    tokens = ["!"] * len(layout)
    tokens[layout.index(spine)] = "!LO:TX:a:t=" + " ".join(reminder.text.replace(":", "&colon;").split())
    return "\t".join(tokens)
