"""One tiny score for each kind of fault that real editions have shown."""

from pathlib import Path

import pytest

from tests.music.manifests import assert_case, parameters

FAULTS = Path(__file__).parent / "data" / "faults"
NOT_YET = [
    "abc-accidental-rule-changes.abc",
    "abc-program-in-i-field.abc",
    "capo-undone.musicxml",
    "fine-with-duration.musicxml",
    "for-part-restated.musicxml",
    "metronome-tied-unit.musicxml",
    "midi-program-name.musicxml",
    "musescore-crescendo-before-repeat.mscx",
    "musescore-fp-leaves-p.mscx",
    "musescore4-a-tempo.mscx",
    "pizzicato-playback-undone.musicxml",
    "swing-restated.musicxml",
    "tempo-per-pass.musicxml",
]


@pytest.mark.parametrize("row", parameters(FAULTS, NOT_YET))
def test_fault(row, run, tmp_path):
    assert_case(row, FAULTS, run, tmp_path)
