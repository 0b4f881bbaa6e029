"""The public surface, one promise a line in `surface.txt`. Lines may be added, never changed or removed.

`python -m tests.test_surface` prints the lines that are not yet pinned.
"""

import dataclasses
import inspect
import json
import os
import shlex
from contextlib import chdir
from functools import cached_property
from pathlib import Path

import click
from click.testing import CliRunner

import playthrough
from playthrough import bowling, music, rpg
from playthrough.cli import main
from playthrough.music.options import RouteOptions
from playthrough.music.problems import ERRORS, WARNINGS
from tests.test_cli import commands

PINNED = Path(__file__).with_name("surface.txt")
EXAMPLES = Path(__file__).parents[1] / "examples"
JSON_RUNS = """
music order music/song.musicxml missing.xml --explain
music check ../tests/music/data/cases/broken-ds-without-segno.musicxml
music timeline music/song.musicxml
music routes music/song.musicxml
music match music/song.musicxml music/song.mid
music programme music/song.musicxml --within 0:30
music measure-map music/song.musicxml
bowling score "X 7/ 9-" --target 200
bowling score bowling/games.csv
bowling stats bowling/games.csv
bowling league bowling/league.toml bowling/scores.csv
bowling schedule bowling/pairs.toml
rpg introduce
rpg revive --health 0
rpg cast 1 --mana 5
rpg duel rpg/game.toml ana ben --seed 1
rpg balance rpg/game.toml
rpg tune rpg/game.toml spells.fireball.hit 0.5..0.5
"""
KEYED_BY_USER = {"casts", "overall", "scores"}
FOR_THE_SOLVER = {f"playthrough.rpg.Game.{name}" for name in ("fighters", "file", "revival", "spells", "tables")}


def signature(name, function):
    yield f"{name}()"
    parameters = [each for each in inspect.signature(function).parameters.values() if each.name != "self"]
    for place, each in enumerate(parameters, 1):
        if each.kind is each.VAR_KEYWORD:
            yield from (f"{name}(*, {option})" for option in RouteOptions.__annotations__)
        else:
            default = "" if each.default is each.empty else f"={each.default!r}"
            yield f"{name}({'*' if each.kind is each.KEYWORD_ONLY else place}, {each.name}{default})"


def members(name, kind):
    if dataclasses.is_dataclass(kind):
        yield from (f"{name}.{field.name}" for field in dataclasses.fields(kind) if field.name[0] != "_")
    for member, value in vars(kind).items():
        if member[0] != "_" and (inspect.isfunction(value) or isinstance(value, staticmethod)):
            yield from signature(f"{name}.{member}", value)
        elif member[0] != "_" and (
            isinstance(value, property | cached_property) or member in getattr(kind, "_fields", ())
        ):
            yield f"{name}.{member}"


def python_names():
    for module in (playthrough, music, bowling, rpg):
        for name in module.__all__:
            value, full = getattr(module, name), f"{module.__name__}.{name}"
            yield full
            if inspect.isclass(value):
                yield from members(full, value)
            elif inspect.isfunction(value):
                yield from signature(full, value)
    for made_by_users in (playthrough.PlaythroughError, bowling.Game, rpg.Player):
        yield from signature(made_by_users.__name__, made_by_users)


def attributes():
    """Those that only an instance shows, and the records that are handed out without being exported."""
    score = music.load("music/song.musicxml")
    timeline, sound = score.timeline(), score.sound()
    results = [score.route(), score.unfold(), score.map(), score.routes(), score.match("music/song.mid"), timeline]
    for value in (
        *results,
        timeline.rows[0],
        *(records[0] for records in (sound.parts, sound.notes, sound.lyrics, sound.markers)),
        timeline.place_at(seconds=0),
        playthrough.PlaythroughError(""),
        bowling.Game(),
    ):
        names = set(dir(value)) - set(dir(ValueError)) - set(dir(tuple) if isinstance(value, tuple) else ())
        yield from (f"{type(value).__name__} has {name}" for name in names if name[0] != "_")


def command_lines():
    for words, command in commands():
        name = " ".join(["$ playthrough", *words])
        yield name
        for place, parameter in enumerate(command.params, 1):
            if isinstance(parameter, click.Argument):
                yield f"{name} <argument {place}{'...' * (parameter.nargs < 0)}>"
                continue
            values = getattr(parameter.type, "choices", [""] if parameter.is_flag else ["VALUE"])
            yield from (f"{name} {flag} {value}".strip() for flag in parameter.opts for value in values)


def fields(value, path):
    if isinstance(value, list):
        for item in value:
            yield from fields(item, f"{path}[]")
    elif isinstance(value, dict):
        for key, item in value.items():
            yield f"{path}.{key}"
            yield from () if key in KEYED_BY_USER else fields(item, f"{path}.{key}")


def json_fields():
    for words in map(shlex.split, JSON_RUNS.strip().splitlines()):
        is_map = words[1] == "measure-map"
        printed = CliRunner().invoke(main, words if is_map else [*words, "--json"], catch_exceptions=False).stdout
        for text in [printed] if is_map else printed.splitlines():
            yield from fields(json.loads(text), f"JSON of {' '.join(words[:2])}: ")


def surface():
    with chdir(EXAMPLES):
        codes = [f"problem {code}" for code in ERRORS | WARNINGS]
        return {*python_names(), *attributes(), *command_lines(), *json_fields(), *codes} - FOR_THE_SOLVER


def test_every_promise_is_kept_and_every_public_name_is_a_promise():
    pinned, current = set(PINNED.read_text("utf-8").splitlines()), surface()
    assert sorted(pinned - current) == [], "programs rely on these"
    assert sorted(current - pinned) == [], "these are public, but not pinned"


def test_every_problem_code_is_in_the_manual():
    manual = (EXAMPLES.parent / "docs" / "music" / "signs.md").read_text("utf-8")
    assert [code for code in ERRORS | WARNINGS if f"`{code}`" not in manual] == []


if __name__ == "__main__":
    print(*sorted(surface() - set(PINNED.read_text("utf-8").splitlines())), sep=os.linesep)
