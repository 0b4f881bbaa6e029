"""What unfolding one file loads, and what it leaves behind."""

import gc
import subprocess
import sys
from pathlib import Path

import pytest
from lxml import etree

from playthrough import music
from tests.music.formats.musicxml.scores import END, direction, note, score_text

EXAMPLES = Path(__file__).parents[2] / "examples" / "music"
RULES = {f"playthrough.music.cuts.{name}" for name in ("markings", "pass_words", "spanners", "bar_repeats", "stand")}


def loaded_by_unfolding(bars):
    code = "import sys; from playthrough import music; bytes(music.load('-').unfold()); print(*sys.modules)"
    done = subprocess.run(
        [sys.executable, "-c", code], input=score_text(bars), capture_output=True, text=True, check=True
    )
    return set(done.stdout.split())


def test_a_rule_is_loaded_only_for_a_score_that_has_something_for_it():
    assert not RULES & loaded_by_unfolding([note(), note() + END])
    loud = direction("<dynamics><f/></dynamics>")
    assert "playthrough.music.cuts.markings" in loaded_by_unfolding([note(), loud + note() + END])


@pytest.mark.parametrize("name", ["song.musicxml", "round.mscx", "hill-song.mei"])
def test_a_tree_is_freed_with_its_score(name):
    gc.collect()
    gc.set_debug(gc.DEBUG_SAVEALL)
    try:
        bytes(music.load(EXAMPLES / name).unfold())
        gc.collect()
        assert not any(map(etree.iselement, gc.garbage))
    finally:
        gc.set_debug(0)
        gc.garbage.clear()
