"""Timing, peak memory and the report's rows."""

import gc
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Row:
    """One measured figure, with its target if it has one."""

    measure: str
    value: float
    detail: str = ""
    at_most: float | None = None
    at_least: float | None = None

    def __str__(self) -> str:
        target = ""
        if self.at_most is not None:
            target = f"<= {self.at_most:g} {'met' if self.value <= self.at_most else 'MISSED'}"
        if self.at_least is not None:
            target = f">= {self.at_least:g} {'met' if self.value >= self.at_least else 'MISSED'}"
        return f"{self.measure:<66} {self.value:>8.2f}  {target:<14} {self.detail}".rstrip()


def seconds_of(job: Callable[[], object]) -> float:
    """The time of one run that remembers nothing of an earlier one, and frees all its own memory."""
    _forget()
    gc.collect()
    gc.freeze()  # so that the collection below looks only at what the job leaves
    start = time.perf_counter()
    job()
    gc.collect()
    bytearray(100_000)  # glibc tidies freed memory at the next large request
    seconds = time.perf_counter() - start
    gc.unfreeze()
    return seconds


def _forget() -> None:
    """Empty playthrough's caches of what it has read. Those without a bound hold tables, and count as imports."""
    modules = [module for name, module in sys.modules.items() if name.startswith("playthrough.")]
    for value in (value for module in modules for value in vars(module).values()):
        if callable(value) and hasattr(value, "cache_info") and value.cache_info().maxsize:
            value.cache_clear()


def median_seconds(jobs: Sequence[Callable[[], object]], rounds: int = 7) -> list[float]:
    """The median time of each job. The jobs take turns, so that a busy moment slows them alike."""
    times: list[list[float]] = [[] for _ in jobs]
    for _ in range(rounds):
        for job, taken in zip(jobs, times, strict=True):
            taken.append(seconds_of(job))
    return [statistics.median(taken) for taken in times]


def peak_megabytes(code: str) -> float:
    """The peak resident memory of a new Python process that runs `code` (Linux)."""
    report = "\nprint(next(line for line in open('/proc/self/status') if 'VmHWM' in line).split()[1])"
    done = subprocess.run([sys.executable, "-c", code + report], capture_output=True, text=True, check=True)
    return int(done.stdout.split()[-1]) * 1024 / 1e6
