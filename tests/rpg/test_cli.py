import json
import subprocess
import sys
from contextlib import nullcontext
from itertools import count
from pathlib import Path
from types import SimpleNamespace

import pytest

DUELS = Path(__file__).parent / "duels"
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


def test_duel_json(run):
    result = run("rpg", "duel", "-", "ana", "ana", "--json", input=(DUELS / "coin.toml").read_text())
    assert json.loads(result.stdout) == {
        "file": "-",
        "a": "ana",
        "b": "ana",
        "first": 0.5,
        "second": 0.25,
        "draw": 0.25,
        "length": 1.5,
        "winner_health": 10,
        "opening": "bolt",
        "casts": [{"bolt": 1}, {"bolt": 0.5}],
        "turns": [],
    }


def test_balance_json(run):
    record = json.loads(run("rpg", "balance", DUELS / "coin.toml", "--json").stdout)
    assert [duel["first"] for duel in record.pop("duels")] == [0.5]
    assert record == {
        "file": str(DUELS / "coin.toml"),
        "first_move_advantage": 0.25,
        "casts": {"ana": {"bolt": 0.75}},
        "never_cast": [],
    }


@pytest.mark.parametrize(
    ("a", "b", "told"),
    [
        ("novice", "dry", "2 dry passes health 3, no pool health 8, mana 0"),
        ("novice", "dry", "ember costs health; novice falls health 0, no pool health 8, mana 0 dry wins."),
        ("dry", "dry", "Neither can cast: a draw."),
    ],
)
def test_a_told_duel(run, a, b, told):
    assert told in " ".join(run("rpg", "duel", DUELS / "no-pool.toml", a, b, "--seed", 0).stdout.split())


def test_an_unknown_player(run):
    result = run("rpg", "duel", DUELS / "coin.toml", "ana", "Anna")
    assert (result.exit_code, result.stdout) == (1, "")
    assert result.stderr.endswith("coin.toml: there is no player 'Anna'; did you mean 'ana'?\n")


def test_a_game_without_players(run):
    result = run("rpg", "balance", "-", input="[rules]")
    assert result.exit_code == 1
    assert "there are no players" in result.stderr


def test_a_page_is_replaced_only_when_asked(run, tmp_path):
    page = tmp_path / "balance.html"
    page.write_text("mine")
    command = "rpg", "balance", DUELS / "coin.toml", "-o", page
    refused = run(*command)
    assert (refused.exit_code, refused.stdout, page.read_text()) == (1, "", "mine")
    assert run(*command, "--force").exit_code == 0
    assert page.read_text("utf-8") == run(*command[:-1], "-").stdout


def test_the_page_shows_a_heat_map_and_keeps_names_as_text(run, tmp_path, open_page):
    name = "<img src=x onerror=alert(1)>"
    game = (DUELS / "coin.toml").read_text() + f'[players."{name}"]\nhealth = 1\nmana = 0\nspells = []\n'
    run("rpg", "balance", "-", "-o", tmp_path / "balance.html", input=game)
    page = open_page(tmp_path / "balance.html")
    assert page.locator(".heat tbody th").all_inner_texts() == ["ana", name]
    cells = page.locator(".heat td")
    assert cells.all_inner_texts() == ["62.5%", "75.0%", "75.0%", "25.0%", "50.0%", "25.0%"]
    assert len(set(cells.evaluate_all("cells => cells.map(cell => getComputedStyle(cell).backgroundColor)"))) == 4


def test_casting_loads_nothing_heavy():
    code = "import sys, playthrough.rpg.cli; print({'numpy', 'rich', 'jinja2'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


@pytest.mark.parametrize(("seconds_a_step", "shown"), [(0, False), (1, True)])
def test_only_a_long_run_shows_progress(run, monkeypatch, seconds_a_step, shown):
    ticks = []
    monkeypatch.setattr("playthrough.rpg.cli.time", SimpleNamespace(monotonic=count(0, seconds_a_step).__next__))
    monkeypatch.setattr("playthrough.terminal.progress", lambda *_: nullcontext(lambda: ticks.append(1)))
    run("rpg", "balance", DUELS / "choice.toml")
    assert 80 < len(ticks) <= 100 if shown else not ticks
