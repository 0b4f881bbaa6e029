"""Reword the comments and dynamics that name a pass, for each visit."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from playthrough.music.cuts.pass_words import Wordings
from playthrough.music.formats.kern.directions import printed_text, with_text, words_of_tempo
from playthrough.music.formats.kern.dynamics import is_dynamics, levels_in_turn
from playthrough.music.formats.kern.edits import Edits, Place
from playthrough.music.formats.kern.signs import Piece
from playthrough.music.formats.kern.syntax import COMMENT, DATA, GLOBAL, INTERPRETATION
from playthrough.music.formats.kern.timing import speed_in

Changes = Mapping[str, str]  # for records as they are written; an empty one is left out


def rewordings(piece: Piece, lines: Sequence[str], wordings: Wordings, edits: Edits) -> Mapping[int, Changes]:
    """Change the dynamics. Returns, by visit, the changes to other records; `lines` are those without navigation."""
    records, text = piece.records, "\n".join(lines)
    if any(map(is_dynamics, piece.spines)) and levels_in_turn(text):
        _choose_levels(piece, wordings, edits)
    if "LO:TX" not in text:
        return {}
    changes: defaultdict[int, dict[str, str]] = defaultdict(dict)
    for index, bar in enumerate(piece.bars):
        for line in records.of_kind(GLOBAL + COMMENT + INTERPRETATION, bar.start, bar.stop):
            if "LO:TX" in lines[line]:
                for visit, record in _comments(lines[line], index, wordings).items():
                    changes[visit][lines[line]] = record
            elif "*MM" in lines[line] and speed_in(lines[line]):
                for visit, wording in wordings.by_visit(index, words_of_tempo(records, line)).items():
                    if not wording.text:
                        changes[visit][lines[line]] = _without_tempo(lines[line])
    return changes


def reworded(text: str, changes: Changes) -> str:
    return "\n".join(filter(None, (changes.get(record, record) for record in text.split("\n"))))


def _comments(record: str, bar: int, wordings: Wordings) -> dict[int, str]:
    """A record of comments on each visit that changes it."""
    written = [record] if record.startswith("!!") else record.split("\t")
    rows: dict[int, list[str]] = {}
    for column, comment in enumerate(written):
        for visit, wording in wordings.by_visit(bar, printed_text(comment)).items():
            rows.setdefault(visit, list(written))[column] = with_text(comment, wording.text)
    return {visit: "" if set(row) == {"!"} else "\t".join(row) for visit, row in rows.items()}


def _without_tempo(record: str) -> str:
    tokens = ["*" if token.startswith("*MM") else token for token in record.split("\t")]
    return "" if set(tokens) == {"*"} else "\t".join(tokens)


def _choose_levels(piece: Piece, wordings: Wordings, edits: Edits) -> None:
    records = piece.records
    for index, bar in enumerate(piece.bars):
        for line in records.of_kind(DATA, bar.first, bar.last + 1):
            if not levels_in_turn(records.lines[line]):
                continue
            for column, (spine, token) in records.cells(line):
                if is_dynamics(spine) and (levels := levels_in_turn(token)):
                    for visit, wording in wordings.by_visit(index, levels).items():
                        edits.put(visit, Place(line, column), token.replace(levels, wording.text))
