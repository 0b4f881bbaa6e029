from io import BytesIO

import pytest

from playthrough import PlaythroughError, rpg
from playthrough.rpg.dice import Dice

GAME = """
[spells.bolt]
cost = 5
hit = 0.5

[players.ana]
name = "Zoë"
health = 10
mana = 5
spells = ["bolt"]
"""

MISTAKES = [
    ("[spells.", "[spell.", "spell: unknown key; did you mean 'spells'?"),
    ("cost", "cots", "spells.bolt.cots: unknown key; did you mean 'cost'?"),
    ("health", "Health", "players.ana.Health: unknown key; did you mean 'health'?"),
    ("[spells.", "[rules]\nlife = 2\n[spells.", "rules.life: unknown key; did you mean 'lives'?"),
    ("[spells.", "[rules]\nrevive_health = 0\n[spells.", "rules.revive_health: must be a whole number, 1 or more"),
    ("[players.ana]", "[[players]]", "players: must be a table"),
    ("[players.ana]", "[players]", "players.name: must be a table"),
    ('["bolt"]', '["blot"]', "players.ana.spells: there is no table [spells.blot]; did you mean 'bolt'?"),
    ('["bolt"]', '"bolt"', "players.ana.spells: must be a list of names"),
    ('["bolt"]', "[[1]]", "players.ana.spells: must be a list of names"),
    ("mana = 5", "", "players.ana.mana: this key is required"),
    ("mana = 5", 'mana = "no"', 'players.ana.mana: must be a whole number without quotes, or "none"'),
    ("mana = 5", "mana = 5\nlives = 101", "players.ana.lives: must be a whole number, 1 to 100"),
    ("health = 10", "health = 0", "players.ana.health: must be a whole number, 1 or more"),
    ("health = 10", "health = 10_000_000_000_000", "players.ana.health: is above the limit"),
    ('"Zoë"', "7", "players.ana.name: must be text"),
    *[("cost = 5", f"cost = {bad}", "spells.bolt.cost: must be a whole number") for bad in ("0", "1.5", "true")],
    *[("0.5", bad, "spells.bolt.hit: must be a chance") for bad in ("70", "-0.1", "nan", "true", '"1/0"', '"3/2"')],
    *[
        ("hit = 0.5", f"damage = {bad}", "spells.bolt.damage: must be a whole number")
        for bad in ("-1", "2.5", '"0d6"', '"d0"', '"2d6+"', '"2d6 3"', '"d6++1"', '""')
    ],
    ("hit = 0.5", 'damage = "99999d6"', "spells.bolt.damage: these dice can show 599,994, and the limit is 1,000"),
    ("hit = 0.5", 'damage = "99d6+99d6"', "spells.bolt.damage: these dice can show 1,188"),
    ("hit = 0.5", f'damage = "{"1+" * 20}1"', "spells.bolt.damage: the sum has 21 terms"),
    ("hit = 0.5", 'damage = "2d6kh3"', "spells.bolt.damage: '2d6kh3' must keep from 1 to 2 of its dice"),
    ("hit = 0.5", "crit = 5", "spells.bolt.crit: must be a chance"),
    ("hit = 0.5", "crit_factor = 0.5", "spells.bolt.crit_factor: must be a number from 1 to 100"),
    ("hit = 0.5", 'damage = "d1000"\ncrit_factor = 3', "spells.bolt.crit_factor: the dice can then show 3,000"),
]


def spell(**keys):
    player = {"health": 1, "mana": 1, "spells": ["x"]}
    return rpg.load({"spells": {"x": {"cost": 3, **keys}}, "players": {"ana": player}}).fighters["ana"].spells[0]


@pytest.mark.parametrize(("right", "wrong", "message"), MISTAKES)
def test_a_mistake_names_its_key(tmp_path, right, wrong, message):
    path = tmp_path / "game.toml"
    path.write_text(GAME.replace(right, wrong), "utf-8")
    with pytest.raises(PlaythroughError) as refusal:
        rpg.load(path)
    assert str(refusal.value).startswith(f"{path}: {message}")


@pytest.mark.parametrize("line", ["damage = 2d6", "damage = d6", "hit = 2/3"])
def test_forgotten_quotes_are_pointed_out(tmp_path, line):
    (tmp_path / "game.toml").write_text(GAME.replace("hit = 0.5", line), "utf-8")
    with pytest.raises(PlaythroughError, match=r"line 4.*need quotes"):
        rpg.load(tmp_path / "game.toml")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_saved_on_windows(tmp_path, encoding):
    (tmp_path / "game.toml").write_text(GAME, encoding, newline="\r\n")
    assert rpg.load(tmp_path / "game.toml").player("ana") == rpg.Player("Zoë", 1, 10, 5)


@pytest.mark.parametrize("written", [0.75, "3/4", " 3 / 4 ", "75%", "0.75", ".75"])
def test_hit(written):
    assert spell(hit=written).hit == 0.75


def test_by_default_a_spell_hits_for_twice_its_cost():
    assert (spell().hit, spell().dice) == (1, Dice(bonus=6))


def test_a_game_loads_from_bytes_and_from_a_stream():
    for source in (GAME.encode(), BytesIO(GAME.encode())):
        assert rpg.load(source).player("ana") == rpg.Player("Zoë", 1, 10, 5)
