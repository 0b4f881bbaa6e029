from pathlib import Path

import pytest

from tests.music.manifests import assert_case, parameters

CASES = Path(__file__).parents[1] / "data" / "programmes"


@pytest.mark.parametrize("row", parameters(CASES))
def test_case(row, run, tmp_path):
    assert_case(row, CASES, run, tmp_path)
