"""A live sheet as lines that fit a screen."""

from playthrough.bowling.live.session import LiveSheet
from playthrough.bowling.output.sheet import boxes, status, text_sheet
from playthrough.bowling.scoring.game import Game
from playthrough.bowling.scoring.variants import FRAMES
from playthrough.text import plain

_NAME_IN_STATUS = 18
_LEAST_NAME = 6


def screen(sheet: LiveSheet, size: tuple[int, int] | None = None) -> list[str]:
    """The title, the sheet and the state of the game. Where the ruled sheet exceeds `size`, each bowler gets a line."""
    from rich.cells import cell_len

    games, away = sheet.games, sheet.away
    title = f"Game {sheet.number}, {next(iter(games.values())).variant}"
    rows = text_sheet([(f"{name} ({away[name]})" if name in away else name, game) for name, game in games.items()])
    if size is None:
        return [title, *rows, _state(sheet, None)]
    width, height = size
    if len(rows) + 2 > height or cell_len(rows[0]) > width:
        rows = _compact(sheet, width, height - 2)
    return [_cropped(line, width) for line in (title, *rows, _state(sheet, _NAME_IN_STATUS))]


def _compact(sheet: LiveSheet, width: int, height: int) -> list[str]:
    """A line of marks for each bowler, with the running totals of the one who is up, who is always among them."""
    from rich.cells import cell_len, set_cell_size

    games, away, up = sheet.games, sheet.away, sheet.up
    header = [*map(str, range(1, FRAMES + 1)), "Total"]
    marks = {name: [*_marks(game), str(game.total)] for name, game in games.items()}
    widths = [max(3, *map(len, column)) for column in zip(header, *marks.values(), strict=True)]
    room = max(_LEAST_NAME, width - sum(widths) - len(widths) - 2)
    notes = {name: f" ({away[name]})" if name in away else "" for name in games}
    room = min(room, max(cell_len(plain(name) + notes[name]) for name in games))

    def line(pointer: str, name: str, cells: list[str]) -> str:
        padded = (cell.rjust(size) for cell, size in zip(cells, widths, strict=True))
        return f"{pointer} {set_cell_size(name, room)} {' '.join(padded)}".rstrip()

    names, shown = list(games), max(1, height - 2)
    first = max(0, min(names.index(up) - shown // 2, len(names) - shown)) if up else 0
    lines = [line(" ", "", header)]
    for name in names[first : first + shown]:
        label = _cropped(plain(name), max(_LEAST_NAME, room - len(notes[name]))) + notes[name]
        lines.append(line(">" if name == up else " ", label, marks[name]))
        if name == up:
            totals = ["" if box.total is None else str(box.total) for box in boxes(games[name])]
            lines.append(line(" ", "", [*totals, ""]))
    return lines


def _marks(game: Game) -> list[str]:
    return ["".join(f"({ball.mark})" if ball.split else ball.mark for ball in box.slots if ball) for box in boxes(game)]


def _state(sheet: LiveSheet, longest_name: int | None) -> str:
    games = sheet.games
    if sheet.up is not None:
        name = sheet.up if longest_name is None else _cropped(sheet.up, longest_name)
        return f"{name} is up: {status(games[sheet.up])}"
    totals = {name: game.total for name, game in games.items() if game.finished}
    if not totals:
        return "Game over."
    best = max(totals.values())
    winners = [name for name, total in totals.items() if total == best]
    verb = "scores" if len(totals) == 1 else "wins with" if len(winners) == 1 else "tie with"
    return f"Game over. {' and '.join(winners)} {verb} {best}."


def _cropped(text: str, width: int) -> str:
    from rich.cells import cell_len, set_cell_size

    return text if cell_len(text) <= width else set_cell_size(text, width)
