"""One tiny score for each kind of fault that real editions have shown."""

from pathlib import Path

import pytest

from tests.music.manifests import assert_case, parameters

FAULTS = Path(__file__).parent / "data" / "faults"


@pytest.mark.parametrize("row", parameters(FAULTS))
def test_fault(row, run, tmp_path):
    assert_case(row, FAULTS, run, tmp_path)
