"""The project's own cases, and the real scores if they are at hand, in every format."""

import json
from pathlib import Path

import pytest

from playthrough import music

CASES = Path(__file__).parent / "data" / "cases"


def manifest(folder):
    return [json.loads(line) for line in (folder / "manifest.jsonl").read_text("utf-8").splitlines()]


def assert_plays(file, order):
    source = music.load(file)
    assert list(source.route().order) == order, file.name
    once = bytes(source.unfold())
    result = music.Score(file.name, once)
    assert list(result.route().order) == list(range(1, len(order) + 1)), file.name
    assert bytes(result.unfold()) == once, file.name


@pytest.mark.parametrize("case", manifest(CASES), ids=lambda case: case["file"])
def test_case(case):
    if "order" in case:
        assert_plays(CASES / case["file"], case["order"])
    else:
        assert {problem.bar for problem in music.load(CASES / case["file"]).check()} & set(case["problem"])


@pytest.mark.parametrize("form", ["musicxml", "musescore", "mei", "abc", "kern"])
def test_real_scores(shared, form):
    folder = shared / "music" / "corpus"
    cases = [case for case in manifest(folder) if case["format"] == form]
    assert cases
    for case in cases:
        assert_plays(folder / case["file"], case["order"])
