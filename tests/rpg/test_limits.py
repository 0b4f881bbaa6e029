import tracemalloc

import pytest

from benchmarks.rpg import plain_recursion
from playthrough import PlaythroughError, rpg
from playthrough.rpg import limits
from playthrough.rpg.reachable import count_states, spaces

ANA = "players.ana"
SPELLS = ["x", *map(str, range(19))]
TOO_LARGE = {
    "memory": ({"health": 180, "mana": 180}, {}, f"needs 2,... MB, where the limit is 2,000 MB; lower {ANA}.health"),
    "work": ({"health": 110, "mana": 110, "spells": SPELLS}, {}, "casts to weigh, where the limit is 5,000,000,000"),
    "far past": ({"health": 10**6, "mana": 10**6 - 1}, {}, f"{2 * 10**24:,} states.* or {ANA}.mana"),
    "by revival": (
        {"lives": 5, "level": 10},
        {},
        r"lower rules.revive_health \(100 by default, 100 values\) .* rules.revive_mana .* 5 lives of ana",
    ),
    "by kept mana": ({"lives": 100, "mana": 200}, {}, f"lower rules.revive_health .* {ANA}.mana"),
    "no pool": ({"health": 5000, "mana": "none"}, {"health": 10**5, "mana": "none"}, "players.ben.health"),
    "one value": ({"mana": 20_000}, {"health": 1, "mana": 0}, f"limit is 10,000 values.*; lower {ANA}.mana"),
}


@pytest.mark.parametrize(("ana", "ben", "message"), TOO_LARGE.values(), ids=list(TOO_LARGE))
def test_a_game_past_the_limits_is_refused_before_any_work(monkeypatch, ana, ben, message):
    monkeypatch.delattr("playthrough.rpg.solver.Solution.__init__")
    ana = {"health": 10, "mana": 5, "spells": ["x"], **ana}
    game = rpg.load(
        {"spells": {name: {"cost": 1, "damage": "d6"} for name in SPELLS}, "players": {"ana": ana, "ben": ana | ben}}
    )
    with pytest.raises(PlaythroughError, match=f"^ana against ben: .*{message}"):
        rpg.duel(game, "ana", "ben")


def mirror(health, mana, costs):
    spells = {str(cost): {"cost": cost, "damage": "d6"} for cost in costs}
    return rpg.load({"spells": spells, "players": {"ana": {"health": health, "mana": mana, "spells": list(spells)}}})


@pytest.mark.parametrize("costs", [(1,), (1, 105), range(1, 20)], ids=["narrow window", "widest window", "19 spells"])
def test_250_million_states_are_within_the_limits(costs):
    pair = spaces(*[mirror(106, 105, costs).fighters["ana"]] * 2)
    assert count_states(*pair) > 250_000_000
    limits.check_limits(*pair)


@pytest.mark.parametrize("costs", [(1, 2), (1, 30)])
def test_the_estimate_of_memory_is_close_to_what_is_taken(costs):
    game = mirror(40, 30, costs)
    rpg.duel(mirror(1, 1, [1]), "ana", "ana")  # the imports do not count
    tracemalloc.start()
    rpg.duel(game, "ana", "ana")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    estimate = limits.memory(*spaces(*[game.fighters["ana"]] * 2)) - limits._RESERVE
    assert estimate == pytest.approx(peak, abs=2_000_000)


@pytest.mark.parametrize(("health", "level"), [(10, 1), (40, 10)], ids=["one death at most", "no death"])
def test_lives_that_the_foe_cannot_take_do_not_count(health, level):
    ana = {"health": health, "level": level, "mana": 9, "lives": 100, "spells": ["x"]}
    tables = {"spells": {"x": {"cost": 1, "damage": "d4"}}, "players": {"ana": ana, "ben": ana | {"lives": 1}}}
    game = rpg.load(tables)
    assert rpg.duel(game, "ana", "ana").draw == pytest.approx(1)
    assert rpg.duel(game, "ana", "ben").first == pytest.approx(plain_recursion(tables, "ana", "ben")[0])
