"""Score sheets: what stands in each box, and the sheet in a terminal."""

import sys
from collections.abc import Sequence
from typing import NamedTuple

from playthrough.bowling.scoring.game import Game
from playthrough.bowling.scoring.rules import Ball, by_frame
from playthrough.bowling.scoring.variants import FRAMES, VARIANTS
from playthrough.text import plain

_ASCII = str.maketrans("┌┬┐├┼┤└┴┘─│", "+++++++++-|")


class Box(NamedTuple):
    """One frame of a sheet: a slot for each ball that it may take, and the running total."""

    slots: list[Ball | None]
    total: int | None


class Sheet(NamedTuple):
    """Games that share a sheet, each with its bowler. A number is a game of which only the total was kept."""

    caption: str
    rows: list[tuple[str, Game | int]]


def boxes(game: Game) -> list[Box]:
    rules, frames, totals = VARIANTS[game.variant], by_frame(game.balls), game.frames
    result = []
    for index in range(FRAMES):
        size = 3 if index == FRAMES - 1 and rules.fill_balls else rules.balls
        balls: list[Ball | None] = list(frames[index]) if index < len(frames) else []
        empty: list[Ball | None] = [None] * (size - len(balls))
        lone_strike = size == 2 and len(balls) == 1 and frames[index][0].cleared  # it goes in the corner box
        result.append(Box(empty + balls if lone_strike else balls + empty, totals[index] if balls else None))
    return result


def can_draw() -> bool:
    """Whether standard output has the characters for lines and bars."""
    return (sys.stdout.encoding or "").lower().startswith("utf")


def text_sheet(games: Sequence[tuple[str, Game | int]]) -> list[str]:
    """The lines of a sheet with one row for each named game."""
    from rich.cells import cell_len

    header = ["", *map(str, range(1, FRAMES + 1))]
    rows = [_text_rows(plain(name), game) for name, game in games]
    widths = [max(3, *map(cell_len, column)) for column in zip(header, *(r for row in rows for r in row), strict=True)]
    first = 0 if any(name for name, _ in games) else 1

    def drawn(characters: str) -> str:
        return characters if can_draw() else characters.translate(_ASCII)

    def rule(corners: str) -> str:
        return drawn(corners[0] + corners[1].join("─" * (width + 2) for width in widths[first:]) + corners[2])

    def line(cells: list[str]) -> str:
        name = cells[0] + " " * (widths[0] - cell_len(cells[0]))
        padded = [name, *(cell.rjust(width) for cell, width in zip(cells[1:], widths[1:], strict=True))]
        return drawn("│ ") + drawn(" │ ").join(padded[first:]) + drawn(" │")

    lines = [rule("┌┬┐"), line([cell.center(width) for cell, width in zip(header, widths, strict=True)])]
    for marks, totals in rows:
        lines += [rule("├┼┤"), line(marks), line(totals)]
    return [*lines, rule("└┴┘")]


def _text_rows(name: str, game: Game | int) -> tuple[list[str], list[str]]:
    if isinstance(game, int):
        return [name, *[""] * FRAMES], [*[""] * FRAMES, str(game)]

    def mark(ball: Ball | None) -> str:
        return " " if ball is None else f"({ball.mark})" if ball.split else ball.mark

    frames = boxes(game)
    marks = [" ".join(map(mark, box.slots)).replace(") ", ")") for box in frames]
    return [name, *marks], ["", *("" if box.total is None else str(box.total) for box in frames)]


def status(game: Game) -> str:
    """Where a game stands, in a line."""
    if game.finished:
        return f"Final score {game.total}."
    pins = "1 pin" if game.standing == 1 else f"{game.standing} pins"
    return f"{game.total} so far. Frame {game.frame}, {pins} standing. Best possible {game.max}."


def advice(game: Game, target: int) -> str:
    """What a target takes, in a line."""
    way = game.needs(target)
    if way is None:
        return f"{target} is out of reach."
    return f"To reach {target}, for example: {way}" if way.strip("- ") else f"{target} is safe."
