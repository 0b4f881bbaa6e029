"""Worker processes that end when told to, and never outlive their parent.

The standard pools cannot stop a worker in mid-file, nor say which file killed one.
"""

import multiprocessing
import os
import signal
import time
from collections import deque
from collections.abc import Callable, Generator, Sequence
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from typing import Generic, TypeVar

from playthrough.files import remove_own_drafts

Item = TypeVar("Item")
Result = TypeVar("Result")
_IN_HAND = 2  # items a worker holds, so that it never waits for the next
_WATCH = 0.1  # seconds between looks at the parent
_GRACE = 0.7  # seconds that a worker gets to clear up


class _Worker(Generic[Item, Result]):
    """A process, and the indexes of the items that it has been given and not yet answered."""

    def __init__(self, job: Callable[[Item], Result], items: Sequence[Item]) -> None:
        self.pipe, far_end = multiprocessing.Pipe()
        self.in_hand: deque[int] = deque()
        self.process = multiprocessing.Process(target=_serve, args=(job, items, far_end), daemon=True)
        self.process.start()
        far_end.close()

    def take_from(self, waiting: deque[int], most: int) -> None:
        while waiting and len(self.in_hand) < most:
            self.in_hand.append(waiting.popleft())
            with suppress(OSError):  # a worker that has died is noticed when its answer is read
                self.pipe.send(self.in_hand[-1])


def in_processes(
    job: Callable[[Item], Result], items: Sequence[Item], lost: Callable[[Item, str], Result], jobs: int
) -> Generator[Result, None, None]:
    """The result for each item, in order. A worker that dies costs only the item that it was working on."""
    waiting = deque(range(len(items)))
    results: dict[int, Result] = {}
    workers: list[_Worker[Item, Result]] = []
    try:
        for index in range(len(items)):
            while index not in results:
                while waiting and len(workers) < jobs:
                    workers.append(_Worker(job, items))
                for worker in workers:
                    worker.take_from(waiting, _IN_HAND if len(waiting) > _IN_HAND * jobs else 1)
                ready = wait([worker.pipe for worker in workers if worker.in_hand])
                for worker in [each for each in workers if each.pipe in ready]:
                    answered = worker.in_hand.popleft()
                    try:
                        results[answered] = worker.pipe.recv()
                    except (EOFError, OSError):
                        results[answered] = lost(items[answered], "the worker for this file stopped")
                        waiting.extendleft(worker.in_hand)
                        workers.remove(worker)
                        _stop([worker])
            yield results.pop(index)
    finally:
        _stop(workers)


def _stop(workers: Sequence[_Worker[Item, Result]]) -> None:
    for worker in workers:
        worker.process.terminate()
    deadline = time.monotonic() + _GRACE
    for worker in workers:
        worker.process.join(max(deadline - time.monotonic(), 0))
        worker.process.kill()
        worker.process.join()
        worker.pipe.close()


def _serve(job: Callable[[Item], Result], items: Sequence[Item], pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the parent too, which decides
    signal.signal(signal.SIGTERM, _leave)
    if hasattr(signal, "setitimer"):  # Windows has none, but there the pipe closes with the parent
        _watch_parent()
    with suppress(EOFError, OSError):
        while True:
            pipe.send(job(items[pipe.recv()]))


def _leave(*_: object) -> None:
    remove_own_drafts()
    os._exit(1)


def _watch_parent() -> None:
    """End this worker once its parent is gone. Forked siblings keep the parent's pipe open, so its id counts too.

    A thread could watch as well, but with a second thread all use of memory takes locks, which slows parsing.
    """
    parent, first_id = multiprocessing.parent_process(), os.getppid()

    def look(*_: object) -> None:
        if not (parent and parent.is_alive() and os.getppid() == first_id):
            _leave()

    signal.signal(signal.SIGALRM, look)
    signal.setitimer(signal.ITIMER_REAL, _WATCH, _WATCH)
