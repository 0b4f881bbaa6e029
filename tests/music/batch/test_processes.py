"""A batch ends when told to: real processes, real signals."""

import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

from tests.music.formats.musicxml.scores import END, note, score_text

pytestmark = pytest.mark.skipif(os.name != "posix", reason="sends signals")
FILES = 600


@pytest.fixture(scope="module")
def scores(tmp_path_factory):
    folder = tmp_path_factory.mktemp("scores")
    (folder / "0.xml").write_text(score_text([note()] * 2000 + [note() + END]))
    for number in range(1, FILES):
        os.link(folder / "0.xml", folder / f"{number}.xml")
    return folder


def ctrl_c(process):
    os.killpg(process.pid, signal.SIGINT)


def ctrl_c_twice(process):
    ctrl_c(process)
    time.sleep(0.005)
    ctrl_c(process)


def terminate_all(process):
    os.killpg(process.pid, signal.SIGTERM)


def start(*arguments):
    return subprocess.Popen(
        [sys.executable, *arguments],
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )


def stop_once_it_writes(process, stop, folder, pattern):
    """The messages. Workers hold standard error open, so it closes only when the last of them is gone."""
    while process.poll() is None and not any(folder.glob(pattern)):
        time.sleep(0.01)
    assert len(psutil.Process(process.pid).children()) >= 2
    stop(process)
    return process.communicate(timeout=2)[1]


@pytest.mark.parametrize(
    "stop", [ctrl_c, ctrl_c_twice, terminate_all, subprocess.Popen.terminate, subprocess.Popen.kill]
)
def test_no_process_and_no_half_file_is_left(scores, tmp_path, stop):
    process = start("-m", "playthrough", "music", "unfold", scores, "--out-dir", tmp_path, "--jobs", "2")
    messages = stop_once_it_writes(process, stop, tmp_path, "*.xml")
    assert process.returncode != 0
    assert "Traceback" not in messages
    assert stop is not ctrl_c or "--skip-existing" in messages
    finished = list(tmp_path.iterdir())
    assert 0 < len(finished) < FILES
    assert all(path.suffix == ".xml" and path.read_text().endswith("</score-partwise>\n") for path in finished)


SLOW_WRITERS = """
import sys, time
from playthrough.files import write_atomically
from playthrough.music.batch.workers import run_all

def write_slowly(name):
    write_atomically(name, (time.sleep(1) or b"a" for _ in range(20)))

if __name__ == "__main__":
    list(run_all(write_slowly, [f"{sys.argv[1]}/{name}" for name in "ab"], max, jobs=2))
"""


def test_workers_caught_in_mid_write_clear_their_drafts_when_the_parent_is_killed(tmp_path):
    script, out = tmp_path / "slow.py", tmp_path / "out"
    script.write_text(SLOW_WRITERS)
    out.mkdir()
    stop_once_it_writes(start(script, out), subprocess.Popen.kill, out, ".b.*.part")
    assert list(out.iterdir()) == []
