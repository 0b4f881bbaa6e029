from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def cases():
    return Path(__file__).parent / "data" / "cases"


@pytest.fixture(scope="session")
def song(examples):
    return examples / "music" / "song.musicxml"
