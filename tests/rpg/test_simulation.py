from dataclasses import replace
from pathlib import Path
from random import Random
from statistics import fmean, stdev

import pytest

from playthrough import rpg
from playthrough.rpg.reachable import spaces
from playthrough.rpg.simulation import simulate
from playthrough.rpg.solver import Solution

DUELS = Path(__file__).parent / "duels"
RUNS = 2500
GAME = {
    "rules": {"lives": 2, "revive_health": 9, "revive_mana": 7},
    "spells": {
        "jab": {"cost": 2},
        "axe": {"cost": 5, "hit": 0.6, "damage": "3d6kh2+d4", "crit": 0.2, "crit_factor": 1.5},
    },
    "players": {
        "ana": {"level": 10, "health": 12, "mana": 11, "spells": ["jab", "axe"]},
        "ben": {"health": 15, "mana": 19, "spells": ["jab", "axe"]},
    },
}


def axe(dice):
    if dice.random() >= 0.6:
        return 0
    damage = sum(sorted(dice.randint(1, 6) for _ in range(3))[1:]) + dice.randint(1, 4)
    return damage * 3 // 2 if dice.random() < 0.2 else damage


def fight(players, choose, dice):
    """One duel of `GAME` by the contract's functions: whether each side wins, and the casts."""
    lives, mover, casts = [2, 2], 0, 0
    while all(lives) and any(player.mana >= 2 for player in players):
        foe = 1 - mover
        if costs := [cost for cost in (2, 5) if cost <= players[mover].mana]:
            cost, casts = choose(mover, costs, players, lives), casts + 1
            players[mover], damage = rpg.cast_spell(players[mover], cost)
            health = max(players[foe].health - (axe(dice) if cost == 5 else damage), 0)
            players[foe] = replace(players[foe], health=health)
            if revived := rpg.revive(players[foe], health=9, mana=7):
                players[foe], lives[foe] = revived, lives[foe] - 1
        mover = foe
    return lives[1] == 0, lives[0] == 0, casts


@pytest.mark.parametrize(
    "play",
    [("best", "best"), ("hardest", "hardest"), ("random", "random"), ("best", "random"), ("hardest", "best")],
    ids=" ".join,
)
def test_a_simulation_through_the_contract_agrees(play):
    game, dice = rpg.load(GAME), Random(1)
    solution = Solution(*spaces(*game.fighters.values()), play, lambda _: None)

    def choose(mover, costs, players, lives):
        if play[mover] != "best":
            return max(costs) if play[mover] == "hardest" else dice.choice(costs)
        places = [solution.sides[side].position(lives[side], players[side]) for side in (mover, 1 - mover)]
        return costs[solution.choices(mover, *places)[0]]

    duel = rpg.duel(game, "ana", "ben", play=play)
    fights = [fight([game.player("ana"), game.player("ben")], choose, dice) for _ in range(RUNS)]
    for exact, sample in zip((duel.first, duel.second, duel.length), zip(*fights, strict=True), strict=True):
        assert fmean(sample) == pytest.approx(exact, abs=4 * stdev(sample) / RUNS**0.5)


@pytest.mark.parametrize(
    ("source", "a", "kind"),
    [(DUELS / "house-rules.toml", "ana", "best"), (DUELS / "no-pool.toml", "monk", "best"), (GAME, "ana", "random")],
)
def test_told_duels_follow_the_odds(source, a, kind):
    game = rpg.load(source)
    duel = rpg.duel(game, a, "ben", play=kind)
    solution = Solution(*spaces(game.fighters["ben"], game.fighters[a]), [kind, kind], lambda _: None)
    ends = [list(simulate(solution, 1, seed))[-1].lives for seed in range(1000)]
    assert [fmean(end[side] == 0 for end in ends) for side in (1, 0)] == pytest.approx(
        [duel.first, duel.second], abs=0.05
    )


def test_a_critical_hit_is_told():
    game = rpg.load(DUELS / "coin.toml", overrides={"spells.bolt.hit": 1, "spells.bolt.crit": 1})
    (turn,) = rpg.duel(game, "ana", "ana", seed=0).turns
    assert (turn.critical, turn.damage) == (True, 20)
