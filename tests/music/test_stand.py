"""The cases of a part that is fit for the music stand."""

from pathlib import Path

import pytest

from tests.music.manifests import assert_case, parameters

FOLDER = Path(__file__).parent / "data" / "stand"


@pytest.mark.parametrize("row", parameters(FOLDER))
def test_case(row, run, tmp_path):
    assert_case(row, FOLDER, run, tmp_path)
