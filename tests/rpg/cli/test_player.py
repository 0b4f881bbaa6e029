import json
import subprocess
import sys
from pathlib import Path

import pytest

DUELS = Path(__file__).parents[1] / "duels"
SAID = {
    "introduce": "Mighty Magician",
    "introduce --name Ana": "Ana",
    "introduce --name \x1b[31m": r"\x1b[31m",
    "revive --level 10 --health 0 --mana 5": "Mighty Magician is revived: level 10, health 100, mana 100",
    "revive --name Ana --health 1": "Ana is alive, and is not revived: level 1, health 1, no mana pool",
    "cast 14 --health 123 --mana 30": "Mighty Magician deals 28 damage: level 1, health 123, mana 16",
    "cast 14 --health 123 --mana None": "Mighty Magician deals 0 damage: level 1, health 109, no mana pool",
}
RECORDS = {
    "introduce": {"introduction": "Mighty Magician"},
    "revive --health 1": {"player": None},
    "revive --health 0": {"player": {"name": None, "level": 1, "health": 100, "mana": None}},
    "cast 2 --mana 3": {"player": {"name": None, "level": 1, "health": 100, "mana": 1}, "damage": 4},
}
REFUSED = {
    "cast -3 --mana 5": "cost",
    "cast --mana 5 -1.5": "cost",
    "cast 1.5": "cost",
    "cast 1 --mana -1": "mana",
    "revive --health ten": "health",
    "introduce --level 2.5": "level",
}


@pytest.mark.parametrize(("line", "said"), SAID.items())
def test_text(run, line, said):
    result = run("rpg", *line.split())
    assert (result.exit_code, result.stdout) == (0, said + "\n")


@pytest.mark.parametrize(("line", "record"), RECORDS.items())
def test_json(run, line, record):
    assert json.loads(run("rpg", *line.split(), "--json").stdout) == record


@pytest.mark.parametrize(("line", "name"), REFUSED.items())
def test_numbers_are_refused_by_name(run, line, name):
    result = run("rpg", *line.split())
    assert (result.exit_code, result.stdout) == (1, "")
    assert result.stderr.startswith(f"error: {name} must be a whole number")


def test_an_unknown_flag_is_wrong_usage(run):
    result = run("rpg", "cast", "3", "--helth", "5")
    assert result.exit_code == 2
    assert "--health" in result.stderr


def test_a_player_and_the_rules_come_from_a_game(run):
    ana = "--game", DUELS / "house-rules.toml", "--player", "ana"
    assert run("rpg", "introduce", *ana, "--name", "Ana").stdout == "Ana\n"
    assert run("rpg", "cast", 4, *ana).stdout.endswith("deals 8 damage: level 3, health 4, mana 6\n")
    assert run("rpg", "revive", *ana, "--health", 0).stdout.endswith("is revived: level 3, health 3, mana 4\n")
    assert [run("rpg", "introduce", *half).exit_code for half in (ana[:2], ana[2:])] == [2, 2]


def test_casting_loads_nothing_heavy():
    code = "import sys, playthrough.rpg.cli.group; print({'numpy', 'rich', 'jinja2'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
