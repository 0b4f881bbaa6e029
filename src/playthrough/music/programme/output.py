"""A programme as a list, and as the files that it is written to."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from io import BytesIO
from itertools import accumulate
from typing import NamedTuple

from playthrough.errors import PlaythroughError
from playthrough.music.formats.registry import MIDI_SUFFIXES, suffix_of
from playthrough.music.options import Paper
from playthrough.music.programme.piece import ProgrammePiece
from playthrough.music.score import Score
from playthrough.music.timeline.tempo import quarters_a_minute
from playthrough.text import as_clock, plain

Pieces = Sequence[ProgrammePiece]
SUFFIXES = (*MIDI_SUFFIXES, ".pdf", ".abc")
_TITLE = "Programme"


class Output(NamedTuple):
    """A file's content, and warnings of what it could not keep."""

    content: bytes
    warnings: list[str]


def listing(pieces: Pieces, gap: float, total: float | None, verdict: str) -> Iterator[str]:
    """A line for each piece and movement, with what was left out below it, and then the total."""
    width = len(_clock(total))
    for each in pieces:
        yield plain(f"{_clock(each.seconds):>{width}}  {_title(each)}")
        for movement in each.movements:
            yield plain(f"{'':{width}}    {as_clock(movement.seconds)}  {movement.title}")
        for decision in each.decisions:
            yield plain(f"{'':{width}}    {decision}")
    gaps = f"with {gap:g} s between pieces" if gap and len(pieces) > 1 else ""
    yield f"{_clock(total)}  {', '.join(filter(None, ('in all', gaps, verdict)))}"


def midi(pieces: Pieces, gap: float) -> Output:
    from playthrough.music.sound.sound import Sound

    sounds = (replace(each._score.sound(tempo=each._tempo, **each._options), title=_title(each)) for each in pieces)
    return Output(bytes(Sound.join(sounds, gap=gap, title=_TITLE)), [])


def pdf(pieces: Pieces, paper: Paper) -> Output:
    from pypdf import PdfWriter

    writer, warnings = PdfWriter(), []
    for each in pieces:
        printed = each._score.print(paper=paper, **each._options)
        writer.append(BytesIO(bytes(printed)), outline_item=_title(each))
        warnings += [f"{each.file}: {problem}" for problem in printed.problems]
    writer.add_metadata({"/Title": _TITLE})
    writer.page_mode = "/UseOutlines"
    stream = BytesIO()
    writer.write(stream)
    return Output(stream.getvalue(), warnings)


def abc(pieces: Pieces) -> Output:
    from playthrough.music.cuts.upbeats import strain_starts
    from playthrough.music.formats.abc.sets import SetTune, write_set

    tunes, warnings = [], []
    for each in pieces:
        if each._score.format != "abc":
            raise PlaythroughError("only ABC tunes can be joined into a set; write a .pdf or .mid", file=each.file)
        order = each._routed.order
        starts = list(accumulate((each._times[bar].length for bar in order.bars), initial=Fraction()))
        played = unfolded(each)
        strains = {starts[visit] for visit in strain_starts(order)}
        tempo = None if each._tempo is None else f"1/4={quarters_a_minute(each._tempo):.0f}"
        tunes.append(SetTune(each.file, _title(each), played.content, strains, tempo))
        warnings += played.warnings
    content, losses = write_set(tunes)
    return Output(content, [*warnings, *losses])


def one_file(name: str, pieces: Pieces, gap: float, paper: Paper) -> Output:
    """The kind of file that the name asks for."""
    suffix = suffix_of(name)
    if suffix not in SUFFIXES:
        raise PlaythroughError("a programme is written as one .mid, .pdf or .abc file; end the name so", file=name)
    if suffix in MIDI_SUFFIXES:
        return midi(pieces, gap)
    return pdf(pieces, paper) if suffix == ".pdf" else abc(pieces)


def unfolded(piece: ProgrammePiece) -> Output:
    """One piece as played, in its own format, without the rest of its book."""
    score, options, place = piece._score, piece._options, piece._routed.roadmap.place
    if _is_in_book(piece):
        alone = Score(piece.file, piece._routed.document.alone(piece.piece - 1))
        if len(alone.pieces) == 1:
            score, options = alone, options | {"piece": 1}
    result = score.unfold(**options)
    own_place = score._book.document.roadmaps[score._book.only(options)].place
    problems = (replace(each, place=_moved(each.place, own_place, place)) for each in result.problems)
    return Output(bytes(result), [f"{piece.file}: {problem}" for problem in problems])


def _moved(place: str, alone: str, in_book: str) -> str:
    """A place in a piece on its own, as its book has it."""
    return ", ".join(filter(None, (in_book, place.removeprefix(alone).removeprefix(", "))))


def file_names(pieces: Pieces) -> Iterator[str]:
    """Each piece under its source's name: `book-3.abc` for one of a book, `song (2).mxl` for a name used again."""
    used: Counter[str] = Counter()
    for each in pieces:
        stem, suffix = os.path.splitext(os.path.basename(each.file))
        if not suffix:
            stem, suffix = "piece", each._score._book.format.suffixes[0]
        stem += f"-{each.piece}" if _is_in_book(each) else ""
        used[(stem + suffix).casefold()] += 1
        count = used[(stem + suffix).casefold()]
        yield f"{stem} ({count}){suffix}" if count > 1 else stem + suffix


def _is_in_book(piece: ProgrammePiece) -> bool:
    return len(piece._routed.document.roadmaps) > 1


def _title(piece: ProgrammePiece) -> str:
    return piece.title or os.path.basename(piece.file) + (f", piece {piece.piece}" if _is_in_book(piece) else "")


def _clock(seconds: float | None) -> str:
    return "?:??" if seconds is None else as_clock(seconds)
