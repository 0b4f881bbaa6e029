import json
import tomllib
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from threadpoolctl import threadpool_info, threadpool_limits

from benchmarks.rpg import plain_recursion
from playthrough import rpg
from playthrough.rpg import blows, reachable, schedule
from playthrough.rpg.play import KINDS

DUELS = Path(__file__).parent / "duels"
EXPECTED = json.loads((DUELS / "expected.json").read_text())


def odds(duel):
    return duel.first, duel.second, duel.draw


def agrees_with_recursion(tables, play=("best", "best")):
    duel = rpg.duel(rpg.load(tables), "ana", "ben", play=play)
    first, second, length, health = plain_recursion(tables, "ana", "ben", play)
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
@given(GAMES, st.tuples(*[st.sampled_from(KINDS)] * 2), st.booleans())
def test_any_small_game_agrees_with_a_plain_recursion(tables, play, in_small_pieces):
    with pytest.MonkeyPatch.context() as patch:
        if in_small_pieces:  # as a large game is cut
            patch.setattr(blows, "_TILE", 3)
            patch.setattr(schedule, "_BLOCK", 40)
            patch.setattr(reachable, "_LONG_SEARCH", 0)
            patch.setattr("playthrough.rpg.odds.lighter_order", lambda a, b: (b, a))
        agrees_with_recursion(tables, play)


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


def test_the_large_game(examples):
    duel = rpg.duel(rpg.load(examples / "rpg/large.toml"), "ana", "ben")
    expected = 0.542300267024, 0.380187592209, 5.716178644
    assert (duel.first, duel.second, duel.length) == pytest.approx(expected, abs=1e-9)


def test_the_solver_runs_on_one_thread_and_gives_the_others_back():
    def threads():
        return {pool["num_threads"] for pool in threadpool_info() if "numpy" in pool["filepath"]}

    game, during = rpg.load(DUELS / "coin.toml"), []
    with threadpool_limits(2):
        rpg.duel(game, "ana", "ana", progress=lambda _: during.append(threads()))
        assert (during[0], during[-2], threads()) == ({1}, {1}, {2})


@pytest.mark.parametrize(
    ("damage", "level", "warning"),
    [
        ({}, 1, None),
        ({"damage": "d6"}, 1, "no mana pool, so it pays in health and deals no damage with x"),
        ({"damage": 3}, 10, "no mana pool until revival gives it one, so it pays in health and deals no damage with x"),
    ],
)
def test_damage_that_needs_a_pool_gets_a_warning(damage, level, warning):
    ana = {"health": 2, "mana": "none", "level": level, "lives": 2, "spells": ["x"]}
    rules = {"revive_health": 2, "revive_mana": 2}
    game = rpg.load({"rules": rules, "spells": {"x": {"cost": 1, **damage}}, "players": {"ana": ana}})
    expected = (f"players.ana has {warning}",) if warning else ()
    assert rpg.duel(game, "ana", "ana").warnings == rpg.balance(game).warnings == expected


def test_imperfect_play_matters():
    game = rpg.load(DUELS.parent / "faults/no-pool.toml")
    wins = [rpg.duel(game, "warlock", "cleric", play=kind).first for kind in ("best", "hardest")]
    assert wins == pytest.approx([0.49, 0.31], abs=0.005)
