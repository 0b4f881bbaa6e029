"""The timeline against MuseScore's own playback."""

import os
import re
import shutil
import subprocess

import pytest

from playthrough import music

SCORES = ["musetrainer/Fur_Elise.mxl", "music21-corpus/joplin-maple_leaf_rag.mxl", "dcml/BI16-1.mscx"]


@pytest.mark.parametrize("name", SCORES)
def test_bars_start_when_musescore_plays_them(name, shared, tmp_path):
    if not shutil.which("musescore3"):
        pytest.skip("needs musescore3 on the PATH")
    source, positions = shared / "music/corpus" / name, tmp_path / "bars.mpos"
    environment = os.environ | {"QT_QPA_PLATFORM": "offscreen"}
    subprocess.run(["musescore3", "-f", source, "-o", positions], env=environment, check=True, timeout=120)
    played = re.findall(r'elid="(\d+)" position="(\d+)"', positions.read_text())
    rows = music.load(source).timeline().rows
    assert [row.position for row in rows] == [int(index) + 1 for index, _ in played]
    assert [row.start_seconds for row in rows] == pytest.approx([int(ms) / 1000 for _, ms in played], rel=0.01)
