"""The command as a process: its streams, its signals and its end."""

import atexit
import gc
import os
import signal
import sys

from playthrough.errors import describe_unexpected


def run() -> None:
    # On a small file, collecting garbage during the imports and at exit would take a sixth of the time.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    _replace_closed_streams()
    for number in (signal.SIGINT, signal.SIGTERM):
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, _unwind)
    try:
        from playthrough.cli import main

        main(prog_name="playthrough")
    except KeyboardInterrupt:
        raise SystemExit(1) from None
    except Exception as error:
        from playthrough.terminal import complain

        complain(describe_unexpected(error))
        raise SystemExit(1) from None
    finally:
        _drop_unwritable_output()


def _replace_closed_streams() -> None:
    """Let closed input and output fail when they are used, as any other file would. Messages just go nowhere."""
    if sys.stdin is None:
        sys.stdin = os.fdopen(os.open(os.devnull, os.O_WRONLY), "r")
    if sys.stdout is None:
        sys.stdout = os.fdopen(os.open(os.devnull, os.O_RDONLY), "w")
    if sys.stderr is None:
        sys.stderr = os.fdopen(os.open(os.devnull, os.O_WRONLY), "w")


def _unwind(number: int, frame: object) -> None:
    """Stop by an exception, so that workers and drafts are cleared away. A second signal ends the process at once."""
    signal.signal(number, signal.SIG_DFL)
    raise KeyboardInterrupt if number == signal.SIGINT else SystemExit(128 + number)


def _drop_unwritable_output() -> None:
    """Python would try once more at exit, and print that failure raw."""
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


if __name__ == "__main__":
    run()
