import pytest

from playthrough.bowling import read_season


@pytest.fixture
def season():
    """The season of some rules and rows."""

    def play(rules, *rows, headings="Week,Bowler,Game 1,Game 2,Game 3,Team", **options):
        return read_season(rules.encode(), "\n".join([headings, *rows]).encode(), **options)

    return play
