"""The processes in which jobs run, so that a job can be stopped, and a crash takes nothing else with it."""

import asyncio
import json
import os
import signal
import sys
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from pathlib import Path

END_OF_ANSWER = b"\0"
TIME_LIMIT = 600  # seconds for one job
_MOST_BUSY = 4
_KEPT_READY = 2
_CHUNK = 1 << 20

Deliver = Callable[[bytes], Awaitable[None]]


class WorkerLostError(Exception):
    """A job ended without its answer. The message is for the page."""


class _Worker:
    """A process that runs one job at a time."""

    def __init__(self, process: asyncio.subprocess.Process) -> None:
        self.process = process
        self.last_score: object = None  # which it keeps loaded

    async def ask(self, request: Mapping[str, object], deliver: Deliver) -> None:
        assert self.process.stdin and self.process.stdout
        self.last_score = request.get("score")
        self.process.stdin.write(json.dumps(request).encode() + b"\n")
        while chunk := await self.process.stdout.read(_CHUNK):
            await deliver(chunk.removesuffix(END_OF_ANSWER))
            if chunk.endswith(END_OF_ANSWER):
                return
        raise WorkerLostError("the work on this file broke off; it may be damaged, or too large for this machine")

    def kill(self) -> None:
        """End it, with any engraver that it has started."""
        with suppress(ProcessLookupError, PermissionError):
            if sys.platform == "win32":
                self.process.kill()
            else:
                os.killpg(self.process.pid, signal.SIGKILL)


class Workers:
    """A few at a time. Whatever they leave behind is in `folder`."""

    def __init__(self, folder: Path) -> None:
        self._environment = os.environ | dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(folder))
        self._turns = asyncio.Semaphore(_MOST_BUSY)
        self._alive: set[_Worker] = set()
        self._ready: list[_Worker] = []
        self._is_closed = False

    async def warm_up(self) -> None:
        """Have workers waiting, since one takes longer to start than most jobs take."""
        while len(self._alive) < _KEPT_READY and not self._is_closed:
            self._ready.append(await self._start())

    async def run(self, request: Mapping[str, object], deliver: Deliver) -> None:
        """Pass on the answer to a request as it comes. To cancel this is to stop the work."""
        async with self._turns:
            worker = self._take_ready(request.get("score")) or await self._start()
            try:
                async with asyncio.timeout(TIME_LIMIT):
                    await worker.ask(request, deliver)
            except TimeoutError:
                self._dismiss(worker)
                raise WorkerLostError(f"the work on this file was stopped after {TIME_LIMIT // 60} minutes") from None
            except BaseException:
                self._dismiss(worker)
                raise
            self._ready.append(worker)

    async def close(self) -> None:
        self._is_closed = True
        workers = list(self._alive)
        for worker in workers:
            self._dismiss(worker)
        with suppress(TimeoutError):  # a worker's output that nobody reads keeps it from being waited for
            await asyncio.wait_for(asyncio.gather(*(worker.process.wait() for worker in workers)), 1)

    def _take_ready(self, score: object) -> _Worker | None:
        dead = {worker for worker in self._ready if worker.process.returncode is not None}
        self._alive -= dead
        self._ready = [worker for worker in self._ready if worker not in dead]
        worker = max(self._ready, key=lambda each: each.last_score == score, default=None)
        if worker:
            self._ready.remove(worker)
        return worker

    async def _start(self) -> _Worker:
        if self._is_closed:
            raise WorkerLostError("the app has been stopped")
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", f"{__package__}.worker"),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            env=self._environment,
            start_new_session=True,
        )
        worker = _Worker(process)
        self._alive.add(worker)
        return worker

    def _dismiss(self, worker: _Worker) -> None:
        worker.kill()
        self._alive.discard(worker)
        if worker in self._ready:
            self._ready.remove(worker)
