"""The dialogue of `bowling play`."""

import sys

import click

from playthrough import terminal
from playthrough.bowling.errors import BowlingError
from playthrough.bowling.live.session import LiveSheet
from playthrough.bowling.output.sheet import advice, status, text_sheet
from playthrough.bowling.scoring.notation import MAX_NOTATION
from playthrough.errors import PlaythroughError
from playthrough.text import plain

_KEYS = "Type the pins, or X / - F, then Enter.  u undo   ?200 what 200 needs   q quit"
_LONGEST_LINE = 4 * MAX_NOTATION + 4  # in bytes: enough to see that a line is past the limit
_KEYS_AFTER = "n next game   u undo   q quit"


def converse(sheet: LiveSheet) -> None:
    """At a terminal a slip is shown and asked again. From a pipe it ends the run, as later balls would be misplaced."""
    live, message = sys.stdin.isatty(), ""
    try:
        while True:
            if live:
                click.clear()
                _draw(sheet)
                _ask(sheet, message)
            line = sys.stdin.buffer.readline(_LONGEST_LINE).decode(errors="replace")
            if not line or line.strip().lower() in ("q", "quit", "exit"):
                break
            try:
                message = _obey(sheet, line.strip())
            except PlaythroughError as error:
                if not live:
                    raise
                message = f"error: {error}"
            if message and not live:
                terminal.say(message)
    except KeyboardInterrupt:
        terminal.say()
    if not live:
        _draw(sheet)
    if sheet.saved:
        terminal.tell(f"saved in {sheet.file}")


def _obey(sheet: LiveSheet, line: str) -> str:
    word = line.lower()
    if word in ("u", "undo"):
        sheet.undo()
    elif word in ("n", "next"):
        if sheet.up is not None:
            raise BowlingError("this game is not over")
        sheet.begin()
    elif word.startswith("?") or word in ("h", "help"):
        target = word[1:].strip()
        if sheet.up is None or not target.isdecimal():
            return "A split is (8). Several balls may share a line, such as X 7/ 9-; they go to the bowlers in turn."
        return f"{sheet.up}: {advice(sheet.games[sheet.up], int(target))}"
    elif line:
        sheet.enter(line)
    return ""


def _draw(sheet: LiveSheet) -> None:
    terminal.say(f"Game {len(sheet.rounds)}, {sheet.variant}")
    for line in text_sheet(list(sheet.games.items())):
        terminal.say(line)
    if sheet.up is not None:
        terminal.say(f"{sheet.up} is up: {status(sheet.games[sheet.up])}")
        return
    best = max(game.total for game in sheet.games.values())
    winners = [name for name, game in sheet.games.items() if game.total == best]
    verb = "scores" if len(sheet.games) == 1 else "wins with" if len(winners) == 1 else "tie with"
    terminal.say(f"Game over. {' and '.join(winners)} {verb} {best}.")


def _ask(sheet: LiveSheet, message: str) -> None:
    terminal.say(_KEYS if sheet.up else _KEYS_AFTER)
    terminal.say(message)
    click.echo(plain(f"{sheet.up or ''}> "), nl=False)
