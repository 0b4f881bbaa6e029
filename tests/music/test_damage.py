"""Damage the examples in small ways. Each is refused with a message, or unfolds to as many bars as its route has."""

import random
import re
from pathlib import Path

import pytest

from playthrough import PlaythroughError, music

DATA = Path(__file__).parent / "data"
EXAMPLES = Path(__file__).parents[2] / "examples" / "music"
TEXT_SUFFIXES = (".musicxml", ".mscx", ".mei", ".krn", ".abc")
ROUNDS = {EXAMPLES: 150, DATA / "cases": 6, DATA / "faults": 6}  # for each file
# A tag with no children, an attribute, a line, or a word.
PIECES = (r"<[^<>/]+/>|<([\w-]+)[^<>]*>[^<>]*</\1>", r' [\w.:-]+="[^"]*"', r".*\n", r"[^\s<>]+")


def damaged(text, dice):
    """The text with one small piece dropped, doubled, moved or exchanged for another, or with a digit changed."""
    pieces = list(re.finditer(dice.choice(PIECES), text)) or list(re.finditer(PIECES[-1], text))
    piece, other = dice.choice(pieces), dice.choice(pieces)
    new = dice.choice(["", piece[0] * 2, other[0], other[0] + piece[0], re.sub(r"\d", dice.choice("0139"), piece[0])])
    return text[: piece.start()] + new + text[piece.end() :]


def unfolded(name, data):
    """The result and the length of each route, or None if the file is refused."""
    try:
        score = music.Score(name, data)
        lengths = [len(score.route(piece=piece.number).order) for piece in score.pieces]
        return bytes(score.unfold()), lengths
    except PlaythroughError:
        return None


def assert_reads_back(file, rounds, seed=0):
    """Returns how many of the damaged copies could be unfolded."""
    dice, source, count = random.Random(f"{file.name} {seed}"), file.read_bytes().decode(errors="replace"), 0
    for _ in range(rounds):
        text = damaged(damaged(source, dice), dice)
        if found := unfolded(file.name, text.encode()):
            result = music.Score(file.name, found[0])
            assert [len(result.route(piece=piece.number).order) for piece in result.pieces] == found[1], text
            count += 1
    return count


@pytest.mark.parametrize("folder", ROUNDS, ids=lambda folder: folder.name)
def test_whatever_unfolds_has_the_bars_of_its_route(folder):
    files = sorted(file for file in folder.iterdir() if file.suffix in TEXT_SUFFIXES)
    count = sum(assert_reads_back(file, ROUNDS[folder]) for file in files)
    assert count > len(files) * ROUNDS[folder] / 5
