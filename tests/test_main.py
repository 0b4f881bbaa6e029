"""The command as a process never ends in a traceback, unless one is asked for."""

import os
import subprocess
import sys

import pytest

from tests.test_cli import PROGRAM

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs a shell and /dev/full")


def shell(line, folder):
    path = f"{PROGRAM.parent}{os.pathsep}{os.environ['PATH']}"
    return subprocess.run(line, shell=True, cwd=folder, env=os.environ | {"PATH": path}, capture_output=True, text=True)


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "a.abc").write_text("X:1\nK:C\nC|D:|\n")
    return tmp_path


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("music order - <&-", "standard input or output is closed"),
        ("bowling play Ana <&-", "standard input or output is closed"),
        ("music order a.abc >&-", "standard input or output is closed"),
        ("music unfold a.abc -o - >&-", "standard input or output is closed"),
        ("--help >/dev/full", "standard output: no space left on device"),
        ("bowling score X >/dev/full", "standard output: no space left on device"),
        ("music unfold - -o a.abc --force < a.abc", "a.abc: this file is an input; choose another name for the output"),
        ("music unfold a.abc -o - >> a.abc", "-: this file is an input; choose another name for the output"),
    ],
)
def test_a_stream_that_cannot_be_used_gets_one_line(folder, line, cause):
    done = shell(f"playthrough {line}", folder)
    assert (done.returncode, done.stderr) == (1, f"error: {cause}\n")
    assert (folder / "a.abc").read_text() == "X:1\nK:C\nC|D:|\n"


def test_work_that_needs_no_stream_is_done_with_all_of_them_closed(folder):
    assert shell("playthrough music unfold a.abc -o b.abc <&- >&- 2>&-", folder).returncode == 0
    assert (folder / "b.abc").exists()


@pytest.mark.parametrize("asked", ["", "1"])
@pytest.mark.parametrize("command", ["unfold a.abc -o b.abc", "order a.abc"])
def test_an_unexpected_error_shows_its_traceback_on_request(folder, command, asked):
    fault = "import playthrough.music.book as b; b.detect = None; from playthrough.__main__ import run; run()"
    done = shell(f"PLAYTHROUGH_TRACEBACK={asked} '{sys.executable}' -c '{fault}' music {command}", folder)
    assert done.returncode == 1
    assert "failed unexpectedly (TypeError" in done.stderr
    assert ("Traceback" in done.stderr) == bool(asked)
    assert ("PLAYTHROUGH_TRACEBACK=1" in done.stderr) != bool(asked)


def test_running_out_of_memory_is_named(folder):
    (folder / "big.xml").write_text(f"<score-partwise>{'<a/>' * 5_000_000}</score-partwise>")
    done = shell("ulimit -v 200000; playthrough music unfold big.xml -o out.xml", folder)
    assert (done.returncode, "not enough memory" in done.stderr) == (1, True), done.stderr
