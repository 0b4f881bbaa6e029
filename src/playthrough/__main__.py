"""The command as a process."""

import atexit
import gc


def run() -> None:
    # On a small file, collecting garbage during the imports and at exit would take a sixth of the time.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    from playthrough.cli import main

    main(prog_name="playthrough")


if __name__ == "__main__":
    run()
