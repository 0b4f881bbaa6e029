"""Matching a performance in a command: a progress bar for long work, and no chatter from the decoder."""

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, redirect_stderr
from functools import cache
from typing import TYPE_CHECKING

from playthrough import terminal
from playthrough.music.score import Score

if TYPE_CHECKING:
    from playthrough.music.matching.match import Match

_STEPS = 100
_PATIENCE = 0.5  # seconds; quicker work shows no bar
_STANDARD_ERROR = 2


def listen(score: Score, performance: str, piece: int | str | None) -> "Match":
    with _quiet_libraries(), _progress() as progress:
        return score.match(performance, piece=piece, progress=progress)


@contextmanager
def _progress() -> Iterator[Callable[[float], None]]:
    began, shown = time.monotonic(), 0
    with ExitStack() as stack:
        bar = cache(lambda: stack.enter_context(terminal.progress("matching", _STEPS)))

        def show(share: float) -> None:
            nonlocal shown
            while shown < int(share * _STEPS) and time.monotonic() - began > _PATIENCE:
                bar()()
                shown += 1

        yield show


@contextmanager
def _quiet_libraries() -> Iterator[None]:
    """Only Python reaches standard error. The MP3 decoder prints notes of its own there, and cannot be told not to."""
    if sys.__stderr__ is None or sys.stderr is not sys.__stderr__:
        yield
        return
    kept = os.fdopen(os.dup(_STANDARD_ERROR), "w", encoding=sys.__stderr__.encoding, errors="backslashreplace")
    with kept, redirect_stderr(kept), open(os.devnull, "wb") as nowhere:
        os.dup2(nowhere.fileno(), _STANDARD_ERROR)
        try:
            yield
        finally:
            os.dup2(kept.fileno(), _STANDARD_ERROR)
