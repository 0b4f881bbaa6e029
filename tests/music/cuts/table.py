"""The table of what happens at a cut. Each module in `rules/` holds the rows of one concern, as `RULES`."""

from collections.abc import Mapping, Sequence
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from playthrough import music
from tests.music.cuts import notation
from tests.music.cuts.spellings import abc, kern, mei, musescore, musicxml

SPELLINGS = {"musicxml": musicxml, "musescore": musescore, "mei": mei, "kern": kern, "abc": abc}


class Instead(NamedTuple):
    """The result in a format that can write a row's score, but not its answer."""

    because: str
    played: str
    lost: Sequence[int] = ()


class Rule(NamedTuple):
    """A score and its result, both in the notation of `notation.py`."""

    written: str
    played: str
    options: Mapping[str, object] = {}  # for `unfold`
    barlines: bool = False  # whether double and final barlines are compared
    lost: Sequence[int] = ()  # the written bars, from 1, that get a `not-kept` warning
    cannot: Mapping[str, str] = {}  # the formats that cannot write the score, and why
    instead: Mapping[str, Instead] = {}


def all_rules():
    """Every row, by its concern and its name."""
    concerns = sorted(path.stem for path in (Path(__file__).parent / "rules").glob("*.py"))
    modules = {concern: import_module(f"tests.music.cuts.rules.{concern}") for concern in concerns}
    return {f"{concern}: {name}": rule for concern, module in modules.items() for name, rule in module.RULES.items()}


def score(written, form):
    spelling = SPELLINGS[form]
    return music.Score(f"score{spelling.SUFFIX}", spelling.spell(notation.parse(written)).encode())


def read_back(unfolded, form, *, barlines=False):
    return notation.show(SPELLINGS[form].read(bytes(unfolded).decode()), barlines=barlines)
