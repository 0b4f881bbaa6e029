"""Run one job on many files, in order: here, in worker processes, or on an executor that the caller brings."""

import gc
import os
from collections.abc import Callable, Generator, Sequence
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from playthrough.errors import describe_unexpected

if TYPE_CHECKING:
    from concurrent.futures import Executor

Item = TypeVar("Item")
Result = TypeVar("Result")
Lost = Callable[[Item, str], Result]


def run_all(
    job: Callable[[Item], Result],
    items: Sequence[Item],
    lost: Lost[Item, Result],
    *,
    jobs: int | None = None,
    executor: "Executor | None" = None,
) -> Generator[Result, None, None]:
    """The result for each item. `job` reports bad input in its result; `lost` makes one where the job failed."""
    guarded = partial(_guarded, job, lost)
    jobs = min(jobs or _cores(), len(items))
    if executor is not None:
        yield from _on_executor(guarded, items, lost, executor)
    elif jobs > 1:
        from playthrough.music.batch.processes import in_processes

        yield from in_processes(guarded, items, lost, jobs)
    else:
        yield from map(guarded, items)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _guarded(job: Callable[[Item], Result], lost: Lost[Item, Result], item: Item) -> Result:
    try:
        return job(item)
    except MemoryError:
        return lost(item, "there is not enough memory for this file")
    except Exception as error:  # one file must never stop the rest
        return lost(item, describe_unexpected(error))
    finally:
        gc.collect(1)  # a small cycle can hold a whole XML tree, whose size the collector does not see


def _on_executor(
    job: Callable[[Item], Result], items: Sequence[Item], lost: Lost[Item, Result], executor: "Executor"
) -> Generator[Result, None, None]:
    futures = [executor.submit(job, item) for item in items]
    try:
        for item, future in zip(items, futures, strict=True):
            try:
                yield future.result()
            except Exception as error:
                yield lost(item, f"the worker for this file stopped ({type(error).__name__})")
    finally:
        for future in futures:
            future.cancel()
