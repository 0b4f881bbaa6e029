"""Run a program in a process of its own, so that its crash or its hunger ends only itself."""

import json
import resource
import select
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

PEERS = ("music21", "partitura", "Verovio", "MuseScore")
MEMORY_CAP = 8 << 30
PATIENCE = 120  # seconds a file


def why_missing(name: str) -> str | None:
    if name == "MuseScore":
        return None if shutil.which("musescore3") else "MuseScore skipped: musescore3 is not on the PATH"
    return f"{name} skipped: not installed" if name in PEERS and not find_spec(name.lower()) else None


def ask(name: str, verb: str, files: Sequence[Path], rounds: int = 1, patience: int = PATIENCE) -> list[dict]:
    """One answer a file: `order`, or `seconds` and `megabytes`, or `crash`."""
    answers: list[dict] = []
    with tempfile.TemporaryDirectory() as scratch:
        while len(answers) < len(files):
            command = [sys.executable, "-m", "benchmarks.peers", name, verb, scratch, str(rounds)]
            with subprocess.Popen(
                [*command, *map(str, files[len(answers) :])],
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                bufsize=0,
                preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP)),
            ) as process:
                _collect(process, answers, len(files), patience)
                process.kill()
    return answers


def _collect(process: subprocess.Popen, answers: list[dict], wanted: int, patience: int) -> None:
    while len(answers) < wanted:
        if not select.select([process.stdout], [], [], patience)[0]:
            answers.append({"crash": f"not finished in {patience} s"})
            return
        if not (line := process.stdout.readline()):
            answers.append({"crash": f"exit status {process.wait()}"})
            return
        answers.append(json.loads(line))
