from random import Random
from statistics import fmean

import pytest

from playthrough import rpg
from playthrough.rpg.blows import damage_chances
from playthrough.rpg.dice import read_dice

icepool = pytest.importorskip("icepool", reason="needs icepool")
d = icepool.d

DICE = {
    "7": icepool.Die([7]),
    "d6": d(6),
    "2D6 + 3": 2 @ d(6) + 3,
    "d4 − 2": d(4) - 2,
    "2d6+1d4+3": 2 @ d(6) + d(4) + 3,
    "3+d8-2d4": 3 + d(8) - 2 @ d(4),
    "4d6kh3": d(6).highest(4, 3),
    "4d6k3": d(6).highest(4, 3),
    "4d6dl1": d(6).highest(4, 3),
    "2d20kh": d(20).highest(2, 1),
    "2d20kl1": d(20).lowest(2, 1),
    "5d4dh2+1": d(4).lowest(5, 3) + 1,
    "d20-3d6kh2": d(20) - d(6).highest(3, 2),
    "30d10kh12": d(10).highest(30, 12),
    "3d1kh2": icepool.Die([2]),
    "d%": d(100),
}


def game(health=1, **keys):
    players = {"ana": {"health": 1, "mana": 3, "spells": ["x"]}, "ben": {"health": health, "mana": 0, "spells": []}}
    return rpg.load({"spells": {"x": {"cost": 1, **keys}}, "players": players})


@pytest.mark.parametrize("written", DICE)
def test_chances_and_throws_agree_with_icepool(written):
    die, random = DICE[written], Random(1)
    wounds, chances = damage_chances(game(damage=written).fighters["ana"].spells[0])
    expected = [float(die.clip(0, None).probability(int(wound))) for wound in wounds]
    assert (list(chances), sum(expected)) == (pytest.approx(expected, rel=1e-9), pytest.approx(1))
    dice = read_dice(written)
    assert fmean(dice.throw(random) for _ in range(900)) == pytest.approx(float(die.mean()), abs=4 * die.sd() / 30)


@pytest.mark.parametrize(("factor", "tenths"), [({}, 20), ({"crit_factor": 1.1}, 11), ({"crit_factor": "7/2"}, 35)])
@pytest.mark.parametrize("health", [20, 45, 58])
def test_critical_hits_agree_with_icepool(factor, tenths, health):
    roll = d(6).highest(4, 3) + d(4) - 2
    hit = icepool.Die([roll, roll * tenths // 10], times=[4, 1])
    total = 3 @ icepool.Die([0, hit], times=[1, 3])
    duel = rpg.duel(game(health, hit=0.75, damage="4d6kh3+d4-2", crit="20%", **factor), "ana", "ben")
    assert duel.first == pytest.approx(float(total.probability(">=", health)), abs=1e-12)
