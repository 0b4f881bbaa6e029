"""The contract, line by line."""

import dataclasses

import numpy as np
import pytest

from playthrough import PlaythroughError
from playthrough.rpg import Player, cast_spell, introduce, revive

NOT_WHOLE = [-1, 1.5, float("nan"), "3", True]


def test_a_player_is_an_immutable_value():
    player = Player(name="Ana", level=1, health=2, mana=3)
    assert {player} == {Player("Ana", 1, 2, 3)}
    with pytest.raises(dataclasses.FrozenInstanceError):
        player.health = 5


@pytest.mark.parametrize(("name", "said"), [("Ana", "Ana"), (None, "Mighty Magician"), ("", "")])
def test_introduce(name, said):
    assert introduce(Player(name=name)) == said


REVIVALS = {
    "the living are not revived": (Player("Ana", 12, 1, 5), None),
    "level 10 gets mana": (Player("Ana", 10, 0, 5), Player("Ana", 10, 100, 100)),
    "even when that lowers it": (Player(None, 11, 0, 500), Player(None, 11, 100, 100)),
    "even with no pool": (Player("Ana", 10, 0, None), Player("Ana", 10, 100, 100)),
    "level 9 keeps its mana": (Player("Ana", 9, 0, 5), Player("Ana", 9, 100, 5)),
    "level 9 gains no pool": (Player("Ana", 9, 0, None), Player("Ana", 9, 100, None)),
}


@pytest.mark.parametrize(("player", "revived"), REVIVALS.values(), ids=list(REVIVALS))
def test_revive(player, revived):
    assert revive(player) == revived


def test_revive_by_other_rules():
    assert revive(Player("Ana", 3, 0, 9), health=7, mana=4, mana_level=3) == Player("Ana", 3, 7, 4)
    assert revive(Player("Ana", 2, 0, 9), health=7, mana=4, mana_level=3) == Player("Ana", 2, 7, 9)


CASTS = {
    "enough mana": ((123, 30), 14, (123, 16), 28),
    "just enough": ((123, 14), 14, (123, 0), 28),
    "too little": ((123, 13), 14, (123, 13), 0),
    "a pool of 0 is a pool": ((123, 0), 14, (123, 0), 0),
    "no pool costs health": ((123, None), 14, (109, None), 0),
    "never below 0": ((5, None), 14, (0, None), 0),
    "a free spell": ((5, 0), 0, (5, 0), 0),
}


@pytest.mark.parametrize(("before", "cost", "after", "damage"), CASTS.values(), ids=list(CASTS))
def test_cast_spell(before, cost, after, damage):
    assert cast_spell(Player("Ana", 18, *before), cost) == (Player("Ana", 18, *after), damage)


@pytest.mark.parametrize("value", NOT_WHOLE)
@pytest.mark.parametrize("field", ["level", "health", "mana"])
def test_numbers_are_refused_by_name(field, value):
    with pytest.raises(PlaythroughError, match=f"^{field} must be a whole number"):
        Player(**{field: value})


@pytest.mark.parametrize("cost", [*NOT_WHOLE, None])
def test_a_bad_cost_is_refused_by_name(cost):
    with pytest.raises(PlaythroughError, match=r"^cost must be a whole number"):
        cast_spell(Player(mana=30), cost)


@pytest.mark.parametrize(("rule", "value"), [("health", 0), ("mana", -1), ("mana_level", 1.5)])
def test_a_bad_rule_is_refused_by_name(rule, value):
    with pytest.raises(PlaythroughError, match=f"^{rule} must be a whole number"):
        revive(Player(), **{rule: value})


def test_a_name_is_text():
    with pytest.raises(PlaythroughError, match=r"^name must be text"):
        Player(name=5)


def test_numpy_integers_become_plain_ones():
    assert type(Player(health=np.uint8(5)).health) is int
