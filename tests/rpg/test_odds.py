import json
import random
import tomllib
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from statistics import fmean, stdev

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.rpg import plain_recursion
from playthrough import rpg
from playthrough.rpg import positions as sides
from playthrough.rpg import reachable as states
from playthrough.rpg import simulation as turns
from playthrough.rpg import solver

DUELS = Path(__file__).parent / "duels"
EXPECTED = json.loads((DUELS / "expected.json").read_text())


def odds(duel):
    return duel.first, duel.second, duel.draw


def agrees_with_recursion(tables):
    duel = rpg.duel(rpg.load(tables), "ana", "ben")
    first, second, length, health = plain_recursion(tables, "ana", "ben")
    assert (*odds(duel), duel.length) == pytest.approx((first, second, 1 - first - second, length), abs=1e-9)
    assert duel.winner_health == (pytest.approx(health / (first + second)) if first + second else None)


@pytest.mark.parametrize("case", EXPECTED, ids=lambda case: "{file} {a} {b}".format(**case))
def test_exact_odds(case):
    duel = rpg.duel(rpg.load(DUELS / case["file"]), case["a"], case["b"])
    assert odds(duel) == pytest.approx([float(Fraction(case[key])) for key in ("first", "second", "draw")], abs=1e-9)


def test_every_figure_of_a_duel_worked_on_paper():
    duel = rpg.duel(rpg.load(DUELS / "coin.toml"), "ana", "ana")
    assert duel == rpg.Duel("ana", "ana", 0.5, 0.25, 0.25, 1.5, 10, "bolt", ({"bolt": 1}, {"bolt": 0.5}))


def test_a_duel_that_nobody_can_begin():
    duel = rpg.duel(rpg.load(DUELS / "no-pool.toml"), "dry", "dry", seed=0)
    assert (duel.draw, duel.length, duel.winner_health, duel.opening, duel.turns) == (1, 0, None, None, ())


SPELLS = st.fixed_dictionaries(
    {"cost": st.integers(1, 4), "hit": st.sampled_from([1, 0.5, 0.7, 0])},
    optional={"damage": st.sampled_from([0, 1, 3, 7, "d4", "2d3+1", "d6-2"])},
)
PLAYERS = st.fixed_dictionaries(
    {
        "level": st.sampled_from([1, 10]),
        "health": st.integers(1, 12),
        "mana": st.sampled_from([6, 8, 5, 3, "none", 0]),
        "lives": st.integers(1, 3),
        "spells": st.permutations("xyz").flatmap(lambda names: st.sampled_from([names[:n] for n in (3, 2, 1, 0)])),
    }
)
GAMES = st.fixed_dictionaries(
    {
        "rules": st.fixed_dictionaries({"revive_health": st.integers(1, 6), "revive_mana": st.integers(0, 5)}),
        "spells": st.fixed_dictionaries(dict.fromkeys("xyz", SPELLS)),
        "players": st.fixed_dictionaries({"ana": PLAYERS, "ben": PLAYERS}),
    }
)


@settings(max_examples=200)
@given(GAMES, st.booleans())
def test_any_small_game_agrees_with_a_plain_recursion(tables, in_small_pieces):
    with pytest.MonkeyPatch.context() as patch:
        if in_small_pieces:  # as a large game is cut
            patch.setattr(sides, "_TILE", 3)
            patch.setattr(solver, "_BLOCK", 40)
            patch.setattr(states, "_LONG_SEARCH", 0)
        agrees_with_recursion(tables)


@pytest.mark.parametrize(("health", "damage"), [(300, "2d9+130"), (10**12, "d6")])
def test_only_the_healths_that_can_occur_count(health, damage):
    player = {"health": health, "mana": 3 * 10**9, "spells": ["x", "y"]}
    spells = {"x": {"cost": 10**9, "hit": 0.5, "damage": damage}, "y": {"cost": 10**9 + 1, "damage": 141}}
    agrees_with_recursion({"spells": spells, "players": {"ana": player, "ben": player}})


def test_dice_agree_with_icepool():
    icepool = pytest.importorskip("icepool", reason="needs icepool")
    players = {"ana": {"health": 1, "mana": 3, "spells": ["x"]}, "ben": {"health": 200, "mana": 0, "spells": []}}
    game = rpg.load({"spells": {"x": {"cost": 1, "damage": "7d20-9"}}, "players": players})
    total = 3 @ (7 @ icepool.d20 - 9).clip(0, None)
    assert rpg.duel(game, "ana", "ben").first == pytest.approx(float(total.probability(">=", 200)), abs=1e-12)


def test_the_solver_follows_cast_spell_and_revive(monkeypatch):
    tables = tomllib.loads((DUELS / "lives.toml").read_text())
    before = rpg.duel(rpg.load(tables), "nine", "ten")
    with monkeypatch.context() as patch:
        patch.setattr("playthrough.rpg.game.cast_spell", lambda player, cost: rpg.cast_spell(player, cost - 10))
        patch.setattr("playthrough.rpg.game.revive", lambda player: rpg.revive(player, health=30))
        patched = rpg.duel(rpg.load(tables), "nine", "ten")
    tables["rules"]["revive_health"] = 30
    for spell in tables["spells"].values():
        spell["cost"] -= 10
    assert patched == rpg.duel(rpg.load(tables), "nine", "ten") != before


def test_the_large_game_and_a_simulation_of_it(examples):
    game = rpg.load(examples / "rpg/large.toml")
    duel = rpg.duel(game, "ana", "ben")
    assert (duel.first, duel.second, duel.length) == pytest.approx(
        (0.542300267024, 0.380187592209, 5.716178644), abs=1e-9
    )

    solution = solver.Solution(*states.spaces(*game.fighters.values()), lambda _: None)
    dice = random.Random(1)

    def simulate():
        players, mover, casts = [game.player("ana"), game.player("ben")], 0, 0
        while all(player.health for player in players) and any(player.mana >= 10 for player in players):
            places = [side.position(1, player) for side, player in zip(solution.sides, players, strict=True)]
            choice, foe = solution.choice(mover, places[mover], places[1 - mover]), players[1 - mover]
            if choice is not None:
                spell, casts = solution.sides[mover].fighter.spells[choice], casts + 1
                players[mover], _ = rpg.cast_spell(players[mover], spell.cost)
                if dice.random() < spell.hit:
                    roll = sum(dice.randint(1, spell.damage.sides) for _ in range(spell.damage.count))
                    players[1 - mover] = replace(foe, health=max(foe.health - roll - spell.damage.bonus, 0))
            mover = 1 - mover
        ana, ben = (player.health for player in players)
        return ben == 0, ana == 0, casts, 0 if ana and ben else ana + ben

    exact = duel.first, duel.second, duel.length, duel.winner_health * (1 - duel.draw)
    for expected, sample in zip(exact, zip(*(simulate() for _ in range(10_000)), strict=True), strict=True):
        assert fmean(sample) == pytest.approx(expected, abs=4 * stdev(sample) / 100)


@pytest.mark.parametrize(("file", "a", "b"), [("house-rules.toml", "ana", "ben"), ("no-pool.toml", "monk", "ben")])
def test_told_duels_follow_the_odds(file, a, b):
    game = rpg.load(DUELS / file)
    duel, solution = (
        rpg.duel(game, a, b),
        solver.Solution(*states.spaces(game.fighters[a], game.fighters[b]), lambda _: None),
    )
    ends = [list(turns.play(solution, seed))[-1].lives for seed in range(3000)]
    assert [fmean(end[side] == 0 for end in ends) for side in (1, 0)] == pytest.approx(odds(duel)[:2], abs=0.03)


def test_balance_holds_every_pairing(examples):
    game, shares = rpg.load(examples / "rpg/game.toml"), []
    balance = rpg.balance(game, progress=shares.append)
    assert [(duel.a, duel.b) for duel in balance.duels] == [(a, b) for a in game.fighters for b in game.fighters]
    for duel in balance.duels:
        alone = rpg.duel(game, duel.a, duel.b)
        assert (*odds(duel), duel.winner_health) == pytest.approx((*odds(alone), alone.winner_health))
        assert (duel.opening, duel.casts) == (alone.opening, tuple(map(pytest.approx, alone.casts)))
    assert shares == sorted(shares)
    assert 0.9 < shares[-1] <= 1


def test_balance_worked_on_paper():
    spells = {"bolt": {"cost": 5, "hit": 0.5}, "dud": {"cost": 5, "hit": 0.1}, "unknown": {"cost": 1}}
    game = rpg.load({"spells": spells, "players": {"ana": {"health": 10, "mana": 5, "spells": ["dud", "bolt"]}}})
    balance = rpg.balance(game)
    assert balance.first_move_advantage == 0.625 - 0.375
    assert balance.casts == {"ana": {"dud": 0, "bolt": 0.75}}
    assert balance.never_cast == ("dud", "unknown")
