import json
from contextlib import nullcontext
from itertools import count
from pathlib import Path
from types import SimpleNamespace

import pytest

DUELS = Path(__file__).parents[1] / "duels"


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
        "play": ["best", "best"],
        "warnings": [],
    }


def test_balance_json(run):
    record = json.loads(run("rpg", "balance", DUELS / "coin.toml", "--json").stdout)
    assert [duel["first"] for duel in record.pop("duels")] == [0.5]
    assert record == {
        "file": str(DUELS / "coin.toml"),
        "first_move_advantage": 0.25,
        "casts": {"ana": {"bolt": 0.75}},
        "never_cast": [],
        "never_better": [],
        "scores": {"ana": {"ana": 0.5}},
        "overall": {"ana": 0.5},
        "too_large": [],
        "warnings": [],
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
    assert cells.all_inner_texts() == ["50.0%", "75.0%", "75.0%", "25.0%", "50.0%", "25.0%"]
    assert len(set(cells.evaluate_all("cells => cells.map(cell => getComputedStyle(cell).backgroundColor)"))) == 3


@pytest.mark.parametrize(("seconds_a_step", "shown"), [(0, False), (1, True)])
def test_only_a_long_run_shows_progress(run, monkeypatch, seconds_a_step, shown):
    ticks = []
    monkeypatch.setattr("playthrough.rpg.cli.duels.time", SimpleNamespace(monotonic=count(0, seconds_a_step).__next__))
    monkeypatch.setattr("playthrough.terminal.progress", lambda *_: nullcontext(lambda: ticks.append(1)))
    run("rpg", "balance", DUELS / "choice.toml")
    assert 80 < len(ticks) <= 100 if shown else not ticks


def test_set_may_be_repeated_and_needs_no_quotes(run):
    sets = "--set", "spells.bolt.hit=1/4", "--set", "spells.bolt.damage=d2+9", "--set", "players.ana.name=Ana B"
    assert json.loads(run("rpg", "duel", DUELS / "coin.toml", "ana", "ana", *sets, "--json").stdout)["first"] == 0.25
    assert json.loads(run("rpg", "balance", DUELS / "coin.toml", *sets, "--json").stdout)["duels"][0]["first"] == 0.25


@pytest.mark.parametrize(
    ("flags", "play"),
    [
        ("--play random", ["random", "random"]),
        ("--play hardest,random", ["hardest", "random"]),
        ("--play hardest --play best", ["hardest", "best"]),
        ("--play ben=random", ["best", "random"]),
    ],
)
def test_play_for_both_sides_or_for_each(run, examples, flags, play):
    command = "rpg", "duel", examples / "rpg/game.toml", "ana", "ben", *flags.split()
    assert json.loads(run(*command, "--json").stdout)["play"] == play
    assert "Play: ana {}, ben {}".format(*play) in run(*command).stdout


@pytest.mark.parametrize(
    ("line", "status", "said"),
    [
        ("balance --set hit", 2, "write KEY=VALUE"),
        ("balance --play rando", 1, "did you mean 'random'?"),
        ("balance --play best,best,best", 1, "--play takes one kind, or one for each side"),
        ("balance --play ana=best,random", 2, "name a player with every kind"),
        ("balance --play anna=best", 1, "did you mean 'ana'?"),
        ("tune spells.frost.hit 0.5", 2, "write the two ends"),
        ("tune spells.frost.hit 0...9", 2, "write the two ends"),
        ("tune spells.frost.hit 0..1 --step 0", 1, "--step must be above 0"),
    ],
)
def test_a_wrong_flag_is_named(run, examples, line, status, said):
    command, *flags = line.split()
    result = run("rpg", command, examples / "rpg/game.toml", *flags)
    assert (result.exit_code, result.stdout) == (status, "")
    assert said in result.stderr


def test_balance_marks_the_pairings_that_are_too_large(run, examples):
    giant = "--set", "players.ben.health=1000000", "--set", "players.ben.mana=1000000"
    result = run("rpg", "balance", examples / "rpg/game.toml", *giant)
    assert result.exit_code == 0
    assert "ben against ben: the duel has up to" in result.stderr
    assert "ben ben (too large)" in " ".join(result.stdout.split())


def test_the_tuning_page_plots_each_player_and_keeps_names_as_text(run, tmp_path, open_page):
    name = "<img src=x onerror=alert(1)>"
    game = (DUELS / "coin.toml").read_text() + f'[players."{name}"]\nhealth = 1\nmana = 0\nspells = []\n'
    for file in ("tuning.html", "tuning.svg"):
        run("rpg", "tune", "-", "spells.bolt.hit", "0..1", "--step", "0.5", "-o", tmp_path / file, input=game)
        page = open_page(tmp_path / file)
        lines = [line.get_attribute("points") for line in page.locator("polyline").all()]
        assert lines == ["0.0,150.0 280.0,75.0 560.0,0.0", "0.0,150.0 280.0,225.0 560.0,300.0"]
        assert {name, "fairest: 0"} <= set(page.locator("text").all_text_contents())
