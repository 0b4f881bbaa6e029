"""Limits on input, far above real scores. The manual states them."""

from playthrough.errors import PlaythroughError
from playthrough.files import MEGABYTE

MAX_FILE_BYTES = 64 * MEGABYTE
MAX_UNPACKED_BYTES = 64 * MEGABYTE
MAX_RESULT_BYTES = 500 * MEGABYTE
MAX_PIECES = 10_000  # in a book
MAX_ROUTE_BARS = 100_000
MAX_NOTES = 1_000_000  # of a sound, as written and as played
MAX_REPEAT_COUNT = 10_000
MAX_ENDING_NUMBER = 200
MAX_NESTING = 32
MAX_GAP_SECONDS = 3600  # between the pieces of a programme
MAX_JUMPS = 200
MAX_ALTERNATIVES = 100  # expansions beside the default
MAX_PDF_PAGES = 500
MAX_PDF_STREAM_BYTES = 16 * MEGABYTE
MAX_PDF_PAGE_OBJECTS = 200_000
MAX_PDF_OBJECTS = 2_000_000
MAX_PDF_ROWS = 5_000  # systems in a result


def refuse_many_pieces(count: int) -> None:
    if count > MAX_PIECES:
        raise PlaythroughError(f"the book holds more than the limit of {MAX_PIECES:,} pieces; split it")


def refuse_long_route(bars: int) -> None:
    if bars > MAX_ROUTE_BARS:
        raise PlaythroughError(f"the route is longer than the limit of {MAX_ROUTE_BARS:,} bars")


def refuse_many_notes(count: int) -> None:
    if count > MAX_NOTES:
        raise PlaythroughError(f"there are more notes to play than the limit of {MAX_NOTES:,}")


def refuse_large_result(size: int) -> None:
    if size > MAX_RESULT_BYTES:
        raise PlaythroughError(f"the result would be larger than the limit of {MAX_RESULT_BYTES // MEGABYTE} MB")
