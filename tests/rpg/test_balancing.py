from itertools import permutations

import pytest

from playthrough import PlaythroughError, rpg


def odds(duel):
    return duel.first, duel.second, duel.draw


@pytest.mark.parametrize("play", ["best", ("hardest", "random"), {"ben": "random"}], ids=str)
def test_balance_holds_every_pairing(examples, play):
    game, shares = rpg.load(examples / "rpg/game.toml"), []
    balance = rpg.balance(game, play=play, progress=shares.append)
    assert [(duel.a, duel.b) for duel in balance.duels] == [(a, b) for a in game.fighters for b in game.fighters]
    for duel in balance.duels:
        alone = rpg.duel(game, duel.a, duel.b, play=play)
        assert (*odds(duel), duel.winner_health) == pytest.approx((*odds(alone), alone.winner_health))
        assert (duel.opening, duel.casts) == (alone.opening, tuple(map(pytest.approx, alone.casts)))
    assert shares == sorted(shares)
    assert 0.9 < shares[-2] <= shares[-1] == 1


def test_balance_worked_on_paper():
    spells = {"bolt": {"cost": 5, "hit": 0.5}, "dud": {"cost": 5, "hit": 0.1}, "unknown": {"cost": 1}}
    game = rpg.load({"spells": spells, "players": {"ana": {"health": 10, "mana": 5, "spells": ["dud", "bolt"]}}})
    balance = rpg.balance(game)
    assert balance.first_move_advantage == 0.625 - 0.375
    assert balance.casts == {"ana": {"dud": 0, "bolt": 0.75}}
    assert balance.never_cast == ("dud", "unknown")


def test_scores_are_averaged_over_both_move_orders():
    players = {key: {"health": 10, "mana": 5, "spells": [key]} for key in ("sure", "coin", "miss")}
    spells = {"sure": {"cost": 5}, "coin": {"cost": 5, "hit": 0.5}, "miss": {"cost": 5, "hit": 0}}
    balance = rpg.balance(rpg.load({"spells": spells, "players": players}))
    assert balance.scores["sure"] == {"sure": 0.5, "coin": (1 + 0.5) / 2, "miss": 1}
    assert balance.overall == {"sure": 0.875, "coin": 0.5, "miss": 0.125}


@pytest.mark.parametrize("known", list(permutations(["dud", "zap", "blast"])), ids=" ".join)
def test_a_spell_that_is_never_better_is_found_anywhere_in_the_list(known):
    spells = {
        "dud": {"cost": 2, "hit": 0.1, "damage": 1},
        "zap": {"cost": 2, "hit": 0.9, "damage": "2d6"},
        "blast": {"cost": 6, "hit": 0.6, "damage": 20},
    }
    game = rpg.load({"spells": spells, "players": {"ana": {"health": 20, "mana": 20, "spells": known}}})
    assert rpg.balance(game).never_better == ("dud",)
    assert rpg.balance(game, play="random").never_better == ()


def test_pairings_that_are_too_large_are_left_out():
    small, giant = {"health": 5, "mana": 2, "spells": ["x"]}, {"health": 5, "mana": 10**6, "spells": ["y"]}
    spells = {"x": {"cost": 1, "damage": "d6"}, "y": {"cost": 1}}
    balance = rpg.balance(rpg.load({"spells": spells, "players": {"ana": small, "ben": small, "giant": giant}}))
    assert (len(balance.duels), len(balance.too_large), len(balance.warnings)) == (4, 5, 3)
    assert balance.overall == {"ana": pytest.approx(0.5), "ben": pytest.approx(0.5), "giant": None}
    assert (balance.scores["ana"]["giant"], balance.never_cast, balance.never_better) == (None, (), ())
    assert "left out of every figure: 5 of 9 pairings" in balance.as_html()
    with pytest.raises(PlaythroughError, match="giant against giant: the duel has up to"):
        rpg.balance(rpg.load({"spells": spells, "players": {"giant": giant}}))
