"""Which spines make a part, and its name and instrument."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from playthrough.music.formats.kern.spines import Spine
from playthrough.music.formats.kern.syntax import INTERPRETATION, Records
from playthrough.music.formats.parts import Part

_DESCRIPTION = re.compile(
    r"""\*(?:I(?:"|:\[?)(?P<name>[^\]]+)\]?|I(?P<instrument>[a-z]\w*)|part(?P<part>\d+)|staff(?P<staff>[\d/]+))"""
)
# Humdrum's codes, where they are not the instrument's name.
_INSTRUMENTS = {
    "soprn": "Soprano",
    "calto": "Contralto",
    "barit": "Baritone",
    "vox": "Voice",
    "violn": "Violin",
    "cbass": "Contrabass",
    "flt": "Flute",
    "picco": "Piccolo",
    "cangl": "English horn",
    "clars": "Clarinet",
    "fagot": "Bassoon",
    "cor": "Horn",
    "tromp": "Trumpet",
    "tromb": "Trombone",
    "timpa": "Timpani",
    "cemba": "Harpsichord",
    "forte": "Fortepiano",
    "arpa": "Harp",
    "guitr": "Guitar",
}
_KEYBOARDS = frozenset({"piano", "forte", "cemba", "clavi", "organ", "porta", "harmn", "celest", "arpa"})


class Ensemble(NamedTuple):
    """The parts of a piece, and the spines that belong to each."""

    parts: Sequence[Part]  # from the top of the score, which is the right of the file
    part_of: dict[Spine, int]  # the part of each spine of notes
    staves: dict[Spine, list[str]]  # for any spine, the staves that it says it belongs to


def read_ensemble(records: Records) -> Ensemble:
    described = _descriptions(records)
    spines = sorted((spine for spine in described if spine.has_notes), key=lambda spine: (-spine.column, spine.line))
    groups: list[list[Spine]] = []
    for spine in spines:
        if groups and _is_same_player(described[groups[-1][-1]], described[spine]):
            groups[-1].append(spine)
        else:
            groups.append([spine])
    parts = []
    for group in groups:
        shared = {key: value for spine in reversed(group) for key, value in described[spine].items()}
        code = shared.get("instrument", "")
        instrument = _INSTRUMENTS.get(code, code.capitalize())
        parts.append(Part(shared.get("name") or instrument, instrument))
    index = {spine: number for number, group in enumerate(groups) for spine in group}
    return Ensemble(parts, index, {spine: own.get("staff", "").split("/") for spine, own in described.items()})


def _descriptions(records: Records) -> dict[Spine, dict[str, str]]:
    """What each spine first says of itself."""
    described: defaultdict[Spine, dict[str, str]] = defaultdict(dict)
    for line in records.of_kind(INTERPRETATION):
        for _, (spine, token) in records.cells(line):
            own = described[spine]
            if (found := _DESCRIPTION.fullmatch(token)) and (key := found.lastgroup):
                own.setdefault(key, found[key].title() if token.startswith("*I:") else found[key])
    return described


def _is_same_player(upper: dict[str, str], lower: dict[str, str]) -> bool:
    if "part" in upper and "part" in lower:
        return upper["part"] == lower["part"]
    is_keyboard = upper.get("instrument") in _KEYBOARDS and upper["instrument"] == lower.get("instrument")
    return is_keyboard and len({each["name"] for each in (upper, lower) if "name" in each}) < 2
