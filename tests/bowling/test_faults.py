"""Files as bowlers keep them, each of which was once refused or misread."""

import json
import re
from pathlib import Path

import pytest

FOLDER = Path(__file__).parent / "faults"
CASES = [json.loads(line) for line in (FOLDER / "manifest.jsonl").read_text("utf-8").splitlines()]


def cut_to(wanted, got):
    """What was printed, without the fields that the case does not name."""
    if isinstance(wanted, dict) and isinstance(got, dict):
        return {key: cut_to(wanted[key], got[key]) for key in wanted if key in got}
    if isinstance(wanted, list) and isinstance(got, list) and len(wanted) == len(got):
        return list(map(cut_to, wanted, got))
    return got


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["file"])
def test_a_fault_stays_mended(run, monkeypatch, case):
    monkeypatch.chdir(FOLDER)
    result = run(*(case["file"] if word == "{}" else word for word in case["args"]))
    if "status" in case:
        assert result.exit_code == case["status"], result.stderr
    if "lines" in case:
        assert cut_to(case["lines"], list(map(json.loads, result.stdout.splitlines()))) == case["lines"]
    if "says" in case:
        assert re.search(case["says"], result.stdout + result.stderr)
