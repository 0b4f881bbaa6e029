"""Write the chosen pieces of a file as they are played."""

from playthrough.errors import located
from playthrough.music.book import Book
from playthrough.music.formats.document import Written
from playthrough.music.options import RouteOptions, Style
from playthrough.music.order import PlayOrder
from playthrough.music.problems import Problem
from playthrough.music.signs import Coda, Fine, Heading, MovementEnd
from playthrough.music.unfolded import Unfolded


def unfold_book(book: Book, style: Style, options: RouteOptions, *, strict: bool) -> Unfolded:
    """The file as played. A piece that is faulty or not chosen is copied as it is, unless it is the only one."""
    chosen = book.chosen(options)
    if style.keep_repeat:
        book.only(options)  # a bar means nothing without its piece
    orders: list[PlayOrder | None] = [None] * len(book.document.roadmaps)
    problems: list[Problem] = []
    for piece in chosen:
        orders[piece], found = _order_to_write(book, piece, style, options)
        problems += found
    if strict:
        book.refuse(problems)
    elif len(chosen) == 1:
        book.refuse([each for each in problems if each.severity == "error"])
    written, losses = _write(book, orders, style)
    if strict:
        book.refuse(losses)
    return Unfolded(book.file, book.format, book.document, written, problems + losses, orders)


def _order_to_write(
    book: Book, piece: int, style: Style, options: RouteOptions
) -> tuple[PlayOrder | None, list[Problem]]:
    """A piece's order and problems. There is no order for one that is copied as it is."""
    order, problems = book.attempt(piece, options)
    if not order or any(each.severity == "error" for each in problems):
        return None, problems
    shown, warnings = _presented(book, piece, order, style, options)
    problems += warnings
    if style.verses == "own":
        problems += _stacked_verses(book, piece, order)
    is_changed = _needs_writing(order) or shown.presentation.frames or options.get("no_sign")
    return shown if is_changed else None, problems


def _write(book: Book, orders: list[PlayOrder | None], style: Style) -> tuple[Written | None, list[Problem]]:
    """The result, unless nothing changes, and what it could not keep."""
    if not any(orders):
        return None, []
    with located(file=book.file):
        written = book.document.write(orders, style)
    return written, [book.document.roadmaps[piece].problem(each, piece + 1) for piece, each in written.findings]


def _presented(
    book: Book, piece: int, order: PlayOrder, style: Style, options: RouteOptions
) -> tuple[PlayOrder, list[Problem]]:
    """The order that is written, which differs from the one played where repeats stay."""
    if not (style.stand or style.keep_repeats or style.keep_repeat or order.roadmap.open_repeats):
        return order, []
    from playthrough.music.presenting import present

    with located(file=book.file, place=order.roadmap.place):
        shown, findings = present(book.document, piece, order, style, options)
    return shown, [order.roadmap.problem(each, piece + 1) for each in findings]


def _stacked_verses(book: Book, piece: int, order: PlayOrder) -> list[Problem]:
    if not book.document.holds_all_verses or not (staves := book.document.lyrics(piece, stacked=True)):
        return []
    from playthrough.music.cuts.strophes import stacked_verses

    return [order.roadmap.problem(each, piece + 1) for each in stacked_verses(order, staves)]


def _needs_writing(order: PlayOrder) -> bool:
    """A heading or a last "Fine" in words is no reason to touch a score."""
    harmless = (
        isinstance(each.sign, Heading | MovementEnd) or (each.source == "words" and isinstance(each.sign, Coda | Fine))
        for each in order.roadmap.marks
    )
    return not (order.is_straight and all(harmless) and not order.roadmap.plans and not order.singing.turns)
