"""The duel solver against a plain memoised recursion, and against the first release on a second life."""

import json
import os
import re
import subprocess
import sys
import tempfile
import tomllib
from collections import Counter
from fractions import Fraction
from functools import cache
from math import isclose
from pathlib import Path
from statistics import fmean

from benchmarks.history import ROOT, source_at
from benchmarks.measure import Row, median_seconds, peak_megabytes
from playthrough import rpg

LARGE, SECOND_LIFE = (ROOT / "examples/rpg" / name for name in ("large.toml", "second-life.toml"))
RELEASE = "9db7673"
TIMED_DUEL = """
import json, sys, time
from playthrough import rpg
{setup}
duel = rpg.duel(rpg.load(sys.argv[1]), "ana", "ana")
peak = next(line for line in open("/proc/self/status") if "VmHWM" in line).split()[1]
print(json.dumps([time.process_time(), int(peak) * 1024 / 1e6, duel.first, duel.second, duel.length]))
"""


def _outcomes(spell):
    """Each damage with its chance, a miss included."""
    damage, hit = spell.get("damage", 2 * spell["cost"]), float(Fraction(spell.get("hit", 1)))
    count, sides, bonus = 0, 1, damage
    if isinstance(damage, str):
        count, sides, bonus = (int(part or 0) for part in re.fullmatch(r"(\d*)d(\d+)([-+]\d+)?", damage).groups())
        count = count or 1
    totals = {bonus: hit}
    for _ in range(count):
        rolled = Counter()
        for total, chance in totals.items():
            for face in range(1, sides + 1):
                rolled[total + face] += chance / sides
        totals = rolled
    return [(max(total, 0), chance) for total, chance in [(0, 1 - hit), *totals.items()] if chance]


def _mean_damage(spell):
    return round(sum(damage * chance for damage, chance in spell[1]), 9)


def plain_recursion(tables, a, b, play=("best", "best")):
    """A's wins, B's wins, the length, and the winner's health summed over wins. The tests use it as an oracle.

    A side is (lives, health, mana). Plain tuples keep it a fair rival: with `Player`s it would be slower.
    """
    rules, players = tables.get("rules", {}), [tables["players"][key] for key in (a, b)]
    revival = {key.removeprefix("revive_"): value for key, value in rules.items() if key != "lives"}
    spells = {name: (spell["cost"], _outcomes(spell)) for name, spell in tables["spells"].items()}

    def castable(side, mana):
        able = [spells[name] for name in players[side]["spells"] if mana is None or spells[name][0] <= mana]
        return [max(able, key=_mean_damage)] if able and play[side] == "hardest" else able

    def fallen(side, lives, mana):
        if lives == 1:
            return None
        player = rpg.revive(rpg.Player(None, players[side].get("level", 1), 0, mana), **revival)
        return lives - 1, player.health, player.mana

    @cache
    def solve(side, me, foe):
        if me is None or foe is None:
            return (0, 1, 0, foe[1]) if me is None else (1, 0, 0, me[1])
        (lives, health, mana), (foe_lives, foe_health, foe_mana) = me, foe
        options = []
        for cost, outcomes in castable(side, mana):
            if mana is None:
                paid = (lives, health - cost, None) if health > cost else fallen(side, lives, None)
            else:
                paid = lives, health, mana - cost
            wins, losses, length, left = 0, 0, 1, 0
            for damage, chance in [(0, 1)] if mana is None else outcomes:
                if damage < foe_health:
                    after = solve(1 - side, (foe_lives, foe_health - damage, foe_mana), paid)
                else:
                    after = solve(1 - side, fallen(1 - side, foe_lives, foe_mana), paid)
                wins += chance * after[1]
                losses += chance * after[0]
                length += chance * after[2]
                left += chance * after[3]
            options.append((wins, losses, length, left))
        if options and play[side] == "random":
            return tuple(map(fmean, zip(*options, strict=True)))
        if options:
            best = max(option[0] - option[1] for option in options)
            return next(option for option in options if option[0] - option[1] >= best - 1e-12)
        if not castable(1 - side, foe_mana):
            return 0, 0, 0, 0
        losses, wins, length, left = solve(1 - side, foe, me)
        return wins, losses, length, left

    def start(player):
        mana = None if player["mana"] == "none" else player["mana"]
        return player.get("lives", rules.get("lives", 1)), player["health"], mana

    return solve(0, *map(start, players))


def _second_life(setup="", **environment):
    """The CPU seconds, the peak MB and the odds, in a new process."""
    command = [sys.executable, "-c", TIMED_DUEL.format(setup=setup), SECOND_LIFE]
    seconds, megabytes, *odds = json.loads(subprocess.check_output(command, env=os.environ | environment))
    return seconds, megabytes, odds


def _against_the_release():
    seconds, megabytes, odds = _second_life()
    yield Row("duel with a second life: peak MB", megabytes, at_most=800)
    with tempfile.TemporaryDirectory() as folder:
        if not (source := source_at(RELEASE, Path(folder))):
            yield f"release {RELEASE} is not in this clone, so its time is not compared"
            return
        lift = "from playthrough.rpg import states; states.MAX_STATES = 10**9"
        # The release is at its best on one thread, which its command sets.
        old_seconds, old_megabytes, old_odds = _second_life(lift, PYTHONPATH=str(source), OPENBLAS_NUM_THREADS="1")
    if not all(isclose(new, old, abs_tol=1e-9) for new, old in zip(odds, old_odds, strict=True)):
        raise AssertionError(f"the releases disagree: {odds} and {old_odds}")
    detail = f"{seconds:.1f} s against {old_seconds:.1f} s and {old_megabytes:.0f} MB"
    yield Row(f"duel with a second life: CPU time over release {RELEASE}'s", seconds / old_seconds, detail, at_most=1)


def run():
    tables = tomllib.loads(LARGE.read_text("utf-8"))
    for player in tables["players"].values():
        player.update(health=50, mana=50)

    def solver():
        return rpg.duel(rpg.load(tables), "ana", "ben")

    duel, answers = solver(), []  # the first call imports NumPy
    (fast,) = median_seconds([solver])
    (slow,) = median_seconds([lambda: answers.append(plain_recursion(tables, "ana", "ben"))], rounds=1)
    ours = duel.first, duel.second, duel.length, duel.winner_health * (1 - duel.draw)
    if not all(isclose(mine, theirs, abs_tol=1e-9) for mine, theirs in zip(ours, answers[0], strict=True)):
        raise AssertionError(f"the solvers disagree: {ours} and {answers[0]}")
    detail = f"{fast:.3f} s against {slow:.2f} s"
    yield Row("duel at health and mana 50: times faster than a memoised recursion", slow / fast, detail, at_least=30)

    (full,) = median_seconds([lambda: rpg.duel(rpg.load(LARGE), "ana", "ben")], rounds=3)
    yield Row("duel at full size: seconds", full)
    code = f"from playthrough import rpg; rpg.duel(rpg.load({str(LARGE)!r}), 'ana', 'ben')"
    yield Row("duel at full size: peak MB", peak_megabytes(code), at_most=200)
    yield from _against_the_release()
