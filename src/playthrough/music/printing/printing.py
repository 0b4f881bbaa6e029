"""Print a score that is written out already."""

from collections.abc import Sequence
from pathlib import PurePath

from playthrough.errors import PlaythroughError
from playthrough.music.formats.document import Document
from playthrough.music.formats.registry import MUSESCORE, PDF, detect, suffix_of
from playthrough.music.options import Paper
from playthrough.music.printing.by_musescore import print_by_musescore
from playthrough.music.printing.by_verovio import engrave_sheet
from playthrough.music.printing.pages import Sheet, require_extra, typeset
from playthrough.music.printing.printed import Printed
from playthrough.music.problems import Finding, Problem
from playthrough.music.unfolded import Unfolded


def print_pieces(file: str, unfolded: Unfolded, pieces: Sequence[int], part: str | int | None, paper: Paper) -> Printed:
    """The pieces one after another. Of several, one that has an error is left out, and does not stop the rest."""
    data, problems, counts = bytes(unfolded), unfolded.problems, unfolded._bar_counts(pieces)
    form = detect(data, file)
    if form is PDF:
        if part is not None:
            raise PlaythroughError("the parts of a PDF cannot be told apart; use the score that it was made from")
        return Printed(data, problems, *counts)
    document = form.read(data)
    if form is MUSESCORE:
        return Printed(print_by_musescore(document, part, paper), problems, *counts)
    require_extra()
    sheets, failures = _sheets(document, form.name, pieces, problems, part, paper)
    if len(sheets) == 1 and not sheets[0].credits.title and suffix_of(file):  # a page needs a name
        sheets[0] = sheets[0]._replace(credits=sheets[0].credits._replace(title=PurePath(file).stem))
    return Printed(typeset(sheets, paper), (*problems, *failures), *counts)


def _sheets(
    document: Document,
    form: str,
    pieces: Sequence[int],
    problems: Sequence[Problem],
    part: str | int | None,
    paper: Paper,
) -> tuple[list[Sheet], list[Problem]]:
    """The pieces that can be engraved, and an error for each that turns out not to be."""
    errors = [each for each in problems if each.severity == "error"]
    faulty = {each.piece - 1 for each in errors}
    sheets, failures = [], []
    for piece in (each for each in pieces if each not in faulty):
        try:
            sheets.append(engrave_sheet(document, form, piece, part, paper))
        except PlaythroughError as error:
            if len(pieces) == 1:
                raise
            failures.append(document.roadmaps[piece].problem(Finding("unreadable", -1, error.cause), piece + 1))
    if not sheets:
        raise PlaythroughError(f"no piece can be printed; {(failures or errors)[0]}")
    return sheets, failures
