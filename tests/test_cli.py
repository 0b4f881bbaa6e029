import os
import shlex
import subprocess
import sys
from pathlib import Path

import click
import pytest

from playthrough.cli import main

PROGRAM = Path(sys.executable).with_name("playthrough")


def commands(command=main, words=()):
    yield words, command
    if isinstance(command, click.Group):
        context = click.Context(command)
        for name in command.list_commands(context):
            yield from commands(command.get_command(context, name), (*words, name))


@pytest.mark.parametrize("words", [words for words, _ in commands()], ids=" ".join)
def test_help_shows_examples_that_parse(run, words):
    shown = run(*words, "--help").stdout.partition("Examples:")[2]
    examples = [shlex.split(line.split(" > ")[0])[1:] for line in shown.splitlines() if line.strip()]
    assert examples
    known = dict(commands())
    for example in examples:
        assert tuple(example[: len(words)]) == words
        known[tuple(example[:2])].make_context("example", example[2:])


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("mu", "plain,music"),
        ("music unf", "plain,unfold"),
        ("music order --repeats n", "plain,none"),
        ("music check a", "file,a"),
    ],
)
def test_shell_completion(typed, offered):
    asked = {
        "_PLAYTHROUGH_COMPLETE": "bash_complete",
        "COMP_WORDS": f"p {typed}",
        "COMP_CWORD": str(len(typed.split())),
    }
    assert subprocess.run([PROGRAM], env=os.environ | asked, capture_output=True, text=True).stdout.split() == [offered]


def test_one_file_loads_nothing_heavy_and_no_other_part(examples, tmp_path):
    arguments = ["music", "unfold", examples / "music" / "song.musicxml", "-o", tmp_path / "played.mxl"]
    report = subprocess.run([sys.executable, "-X", "importtime", PROGRAM, *arguments], capture_output=True, text=True)
    loaded = {line.split("|")[-1].strip() for line in report.stderr.splitlines()}
    assert "lxml.etree" in loaded
    assert loaded.isdisjoint(
        {"rich", "numpy", "jinja2", "multiprocessing", "playthrough.bowling.game", "playthrough.rpg.player"}
    )
