"""Run one job on many files, in order: here, in a process pool, or on an executor that the caller brings."""

import gc
import os
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from concurrent.futures import Executor

Item = TypeVar("Item")
Result = TypeVar("Result")
_LARGEST_SHARE = 8


def run_all(
    job: Callable[[Item], Result],
    items: Sequence[Item],
    lost: Callable[[Item, str], Result],
    *,
    jobs: int | None = None,
    executor: "Executor | None" = None,
) -> Iterator[Result]:
    """`job` reports bad input in its result; `lost` makes the result for an item whose worker failed."""
    if executor is not None:
        return _on_executor(job, items, lost, executor)
    jobs = min(jobs or _cores(), len(items))
    return _in_pool(job, items, lost, jobs) if jobs > 1 else (_guarded(job, item, lost) for item in items)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _guarded(job: Callable[[Item], Result], item: Item, lost: Callable[[Item, str], Result]) -> Result:
    try:
        return job(item)
    except MemoryError:
        return lost(item, "there is not enough memory for this file")
    except Exception as error:  # one file must never stop the rest
        return lost(item, f"playthrough failed on this file ({type(error).__name__}: {error})")
    finally:
        gc.collect(1)  # a small cycle can hold a whole XML tree, whose size the collector does not see


def _share(job: Callable[[Item], Result], items: Sequence[Item], lost: Callable[[Item, str], Result]) -> list[Result]:
    return [_guarded(job, item, lost) for item in items]


def _on_executor(
    job: Callable[[Item], Result], items: Sequence[Item], lost: Callable[[Item, str], Result], executor: "Executor"
) -> Iterator[Result]:
    futures = [executor.submit(_guarded, job, item, lost) for item in items]
    try:
        for item, future in zip(items, futures, strict=True):
            try:
                yield future.result()
            except Exception as error:
                yield lost(item, f"the worker for this file stopped ({type(error).__name__})")
    finally:
        for future in futures:
            future.cancel()


def _ignore_interrupts() -> None:
    """On Ctrl-C a worker finishes the files in hand; the main process starts no more."""
    import signal

    signal.signal(signal.SIGINT, signal.SIG_IGN)


def _in_pool(
    job: Callable[[Item], Result], items: Sequence[Item], lost: Callable[[Item, str], Result], jobs: int
) -> Iterator[Result]:
    """A worker that dies breaks its pool. The files then in doubt run again, each alone, to find the one at fault."""
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor

    size = max(1, min(_LARGEST_SHARE, len(items) // (jobs * 16)))
    shares = [items[start : start + size] for start in range(0, len(items), size)]
    done = 0
    while done < len(shares):
        pool = ProcessPoolExecutor(jobs, initializer=_ignore_interrupts)
        try:
            for future in [pool.submit(_share, job, share, lost) for share in shares[done:]]:
                yield from future.result()
                done += 1
        except BrokenExecutor:
            pool.shutdown()
            for item in shares[done]:
                with ProcessPoolExecutor(1, initializer=_ignore_interrupts) as alone:
                    yield from _on_executor(job, [item], lost, alone)
            done += 1
        finally:
            pool.shutdown(cancel_futures=True)
