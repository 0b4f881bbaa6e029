"""The one base error, with file, place and cause."""

import errno
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

TRACEBACK_SETTING = "PLAYTHROUGH_TRACEBACK"


class PlaythroughError(ValueError):
    """Content that is refused. `str()` gives `file: place: cause`, without the parts that are unknown."""

    def __init__(self, cause: str, *, file: str | None = None, place: str | None = None) -> None:
        super().__init__(cause)
        self.cause = cause
        self.file = file
        self.place = place

    def __str__(self) -> str:
        return ": ".join(part for part in (self.file, self.place, self.cause) if part)


@contextmanager
def located(*, file: str | None = None, place: str | None = None) -> Iterator[None]:
    """Add the file or place to errors from code that does not know them."""
    try:
        yield
    except PlaythroughError as error:
        error.file = error.file or file
        error.place = error.place or place
        raise


def describe(error: PlaythroughError | OSError) -> str:
    """One line for a person, naming the file and the cause."""
    if isinstance(error, PlaythroughError):
        return str(error)
    cause = error.strerror or str(error)
    cause = cause[:1].lower() + cause[1:]
    if error.filename:
        return f"{error.filename}: {cause}"
    if error.errno == errno.EBADF:
        return "standard input or output is closed"
    return f"standard output: {cause}" if error.errno == errno.ENOSPC else cause


def describe_unexpected(error: BaseException) -> str:
    """One line for a fault of the program's own. The traceback is printed as well, if the setting asks for it."""
    cause = f"playthrough failed unexpectedly ({type(error).__name__}: {error})"
    if not os.environ.get(TRACEBACK_SETTING):
        return f"{cause}; for a bug report, run it again with {TRACEBACK_SETTING}=1"
    import traceback

    traceback.print_exception(error)
    return cause


def suggestion(word: str, known: Iterable[str]) -> str:
    """The tail of a message about an unknown word: the nearest known one, or else all of them."""
    from difflib import get_close_matches

    by_folded = {name.casefold(): name for name in known}
    if nearest := get_close_matches(word.casefold(), by_folded, n=1):
        return f"; did you mean '{by_folded[nearest[0]]}'?"
    return f"; choose from {', '.join(list(by_folded.values())[:20])}" if by_folded else ""
