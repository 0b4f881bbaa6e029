import pytest

from playthrough import PlaythroughError, rpg

GAME = rpg.load(
    {
        "spells": {"x": {"cost": 5, "hit": 0.9}, "y": {"cost": 5, "hit": 0.35}},
        "players": {
            "ana": {"health": 10, "mana": 5, "spells": ["x"]},
            "ben": {"health": 10, "mana": 5, "spells": ["y"]},
        },
    }
)


def test_the_fairest_value_makes_two_players_equal():
    tuning = rpg.tune(GAME, "spells.x.hit", 0, 1)
    assert (tuning.fairest, tuning.warnings) == (0.35, ())
    assert tuning.overall["ana"] == pytest.approx([0.5 + (hit - 0.35) / 2 for hit in tuning.values])
    assert tuning.gaps == pytest.approx([abs(hit - 0.35) for hit in tuning.values])


def test_each_value_has_the_scores_of_balance(examples):
    game = rpg.load(examples / "rpg/game.toml")
    tuning = rpg.tune(game, "players.ben.health", 22, 23, play="hardest")
    balance = rpg.balance(rpg.load(game, overrides={"players.ben.health": 23}), play="hardest")
    assert {player: scores[1] for player, scores in tuning.overall.items()} == pytest.approx(balance.overall)


@pytest.mark.parametrize(
    ("key", "start", "stop", "step", "values"),
    [
        ("spells.x.hit", "10%", "2/5", 0.1, (0.1, 0.2, 0.3, 0.4)),
        ("spells.x.hit", 0.5, 0.5, None, (0.5,)),
        ("players.ana.health", "12", "9", None, (9, 10, 11, 12)),
        ("players.ana.health", 10, 15, 2, (10, 12, 14, 15)),
        ("players.ana.health", 10, 100, None, tuple(range(10, 101, 5))),
    ],
)
def test_the_values_tried(key, start, stop, step, values):
    assert rpg.tune(GAME, key, start, stop, step=step).values == values


@pytest.mark.parametrize(
    ("key", "stop", "step", "message"),
    [
        ("players.ana.name", 2, None, "only a number can be tuned"),
        ("players.ana.health", 2.5, None, "must be whole numbers"),
        ("players.ana.health", 10**9, 1, "the limit is 201"),
        ("spells.x.hit", 2, None, "must be a chance"),
    ],
)
def test_a_range_that_cannot_be_tried(key, stop, step, message):
    with pytest.raises(PlaythroughError, match=message):
        rpg.tune(GAME, key, 1, stop, step=step)


def test_a_value_that_is_too_large_is_marked():
    tuning = rpg.tune(GAME, "players.ana.mana", 5, 10**6, step=10**6)
    assert (tuning.fairest, tuning.gaps[1], tuning.overall["ben"][1]) == (5, None, None)
    assert tuning.warnings[0].startswith("with players.ana.mana = 1000000: ana against ben")
    assert "too large" in tuning.as_html()


def test_a_key_that_changes_nothing_gets_a_warning():
    assert "makes no difference" in rpg.tune(GAME, "players.ana.level", 1, 3).warnings[0]
