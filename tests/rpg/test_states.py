import pytest

from benchmarks.rpg import plain_recursion
from playthrough import PlaythroughError, rpg

ANA = "players.ana"
TOO_LARGE = {
    "just past": (
        {"health": 100, "mana": 70},
        {},
        f"100,820,000 states, and the limit is 100,000,000; lower {ANA}.health",
    ),
    "far past": ({"health": 10**6, "mana": 10**6 - 1}, {}, f"{2 * 10**24:,} states.* or {ANA}.mana"),
    "by revival": (
        {"lives": 2, "level": 10},
        {},
        r"lower rules.revive_health \(100 by default, 100 values\) .* rules.revive_mana .* 2 lives of ana",
    ),
    "by kept mana": ({"lives": 100, "mana": 60}, {}, f"lower rules.revive_health .* {ANA}.mana"),
    "no pool": ({"health": 5000, "mana": "none"}, {"health": 10**5, "mana": "none"}, "players.ben.health"),
    "one value": ({"mana": 20_000}, {"health": 1, "mana": 0}, f"limit is 10,000 values.*; lower {ANA}.mana"),
}


@pytest.mark.parametrize(("ana", "ben", "message"), TOO_LARGE.values(), ids=list(TOO_LARGE))
def test_a_game_past_the_limits_is_refused_before_any_work(monkeypatch, ana, ben, message):
    monkeypatch.delattr("playthrough.rpg.solver.Solution.__init__")
    ana = {"health": 10, "mana": 5, "spells": ["x"], **ana}
    game = rpg.load({"spells": {"x": {"cost": 1, "damage": "d6"}}, "players": {"ana": ana, "ben": ana | ben}})
    with pytest.raises(PlaythroughError, match=f"^ana against ben: .*{message}"):
        rpg.duel(game, "ana", "ben")
    with pytest.raises(PlaythroughError, match="the duel has up to"):
        rpg.balance(game)


@pytest.mark.parametrize(("health", "level"), [(10, 1), (40, 10)], ids=["one death at most", "no death"])
def test_lives_that_the_foe_cannot_take_do_not_count(health, level):
    ana = {"health": health, "level": level, "mana": 9, "lives": 100, "spells": ["x"]}
    tables = {"spells": {"x": {"cost": 1, "damage": "d4"}}, "players": {"ana": ana, "ben": ana | {"lives": 1}}}
    game = rpg.load(tables)
    assert rpg.duel(game, "ana", "ana").draw == pytest.approx(1)
    assert rpg.duel(game, "ana", "ben").first == pytest.approx(plain_recursion(tables, "ana", "ben")[0])
