"""The dialogue of `bowling play`."""

import re
import shutil
import sys
import textwrap

import click

from playthrough import terminal
from playthrough.bowling.errors import BowlingError
from playthrough.bowling.live.screen import screen
from playthrough.bowling.live.session import LiveSheet
from playthrough.bowling.output.sheet import advice
from playthrough.bowling.scoring.notation import MAX_NOTATION
from playthrough.errors import PlaythroughError
from playthrough.text import plain

_KEYS = "Type the pins, or X / - F, then Enter.  u undo   ?200 what 200 needs   q quit"
_KEYS_AFTER = "n next game   u undo   q quit"
_CHANGES = "add NAME   skip NAME   back NAME   drop NAME   fix NAME FRAME BALLS"
_HELP = "A split is (8). Several balls may share a line, such as X 7/ 9-; they go to the bowlers in turn."
_FIX = "name the bowler, the frame and its balls, as in: fix Ana 3 7/"
_LONGEST_LINE = 4 * MAX_NOTATION + 4  # in bytes: enough to see that a line is past the limit
_LONGEST_PROMPT = 30
_MESSAGE_LINES = 3


def converse(sheet: LiveSheet) -> None:
    """At a terminal a slip is shown and asked again. From a pipe it ends the run, as later balls would be misplaced."""
    live, message = sys.stdin.isatty(), ""
    try:
        while True:
            if live:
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
        for row in screen(sheet):
            terminal.say(row)
    if sheet.saved_in:
        terminal.tell(f"saved in {sheet.saved_in}")


def _obey(sheet: LiveSheet, line: str) -> str:
    """Carry out a line, and give the answer to it, if it has one."""
    word, _, rest = " ".join(line.split()).partition(" ")
    match word.lower():
        case "u" | "undo" if not rest:
            sheet.undo()
        case "n" | "next" if not rest:
            sheet.next_game()
        case "add":
            sheet.add(rest)
        case "skip":
            sheet.skip(rest)
        case "back":
            sheet.bring_back(rest)
        case "drop":
            sheet.drop(rest)
        case "fix":
            _fix(sheet, rest)
        case asked if asked.startswith("?") or asked in ("h", "help"):
            return _advice(sheet, line[1:].strip())
        case _ if line:
            sheet.enter(line)
    return ""


def _fix(sheet: LiveSheet, text: str) -> None:
    """Correct a frame from `NAME FRAME BALLS`. A name may hold a number, so whole names are tried first."""
    names = "|".join(map(re.escape, sorted(sheet.games, key=len, reverse=True)))
    parts = re.fullmatch(rf"(?:({names}|\D+?) )?(\d\d?) (.+)", text, re.IGNORECASE)
    if parts is None or (not parts[1] and len(sheet.games) > 1):
        raise BowlingError(_FIX)
    sheet.correct(parts[1], int(parts[2]), parts[3])


def _advice(sheet: LiveSheet, target: str) -> str:
    if sheet.up is None or not target.isdecimal():
        return _HELP
    return f"{sheet.up}: {advice(sheet.games[sheet.up], int(target))}"


def _ask(sheet: LiveSheet, message: str) -> None:
    """Draw the screen anew. Its last line stays free, so that Enter scrolls nothing away."""
    width, height = shutil.get_terminal_size()
    said = textwrap.wrap(plain(message), max(20, width), max_lines=_MESSAGE_LINES) or [""]
    below = [_KEYS if sheet.up else _KEYS_AFTER, _CHANGES, *said]
    click.clear()
    for line in [*screen(sheet, (width, height - len(below) - 2)), *below]:
        terminal.say(line)
    click.echo(plain(f"{(sheet.up or '')[:_LONGEST_PROMPT]}> "), nl=False)
