"""Tables that hold a frame or a ball a row, gathered into a game a row."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from playthrough.bowling.errors import BowlingError, shown
from playthrough.bowling.reading.headings import Columns
from playthrough.bowling.reading.rows import BrokenRow, Row, cell_at, whole_number
from playthrough.bowling.scoring.marks import MISSES
from playthrough.bowling.scoring.variants import FRAMES, PINS, VARIANTS

_BOXES = 7  # for the balls of one frame: the tenth may be followed by two rows of fill balls
_GAME_ROLES = ("bowler", "first", "last", "team", "date", "week", "game")
_BEST_FRAME = 3 * PINS
_NO_BALLS = (
    "each row is one frame, but no column holds its balls; name them with the `columns` option, "
    "as ball1=HEADING and ball2=HEADING, or as notation=HEADING"
)


@dataclass(slots=True)
class _Game:
    """The rows of one game, gathered so far."""

    first: Row
    frames: dict[int, list[str]] = field(default_factory=dict)
    scores: list[int] = field(default_factory=list)
    latest: tuple[int, int] = (0, 0)  # the frame and ball of its last row


def game_rows(columns: Columns, rows: Sequence[Row], variant: str) -> tuple[Columns, list[Row]]:
    """The same table with a row for each game, which has the number of the game's first row."""
    sources = _ball_sources(columns)
    width = len(columns.headings)
    size = 1 if sources == [columns.named.get("notation")] else _BOXES
    frames = {width + index: 1 + index // size for index in range(FRAMES * size)}
    headings = [*columns.written, *(f"Frame {frame}" for frame in frames.values()), "Total"]
    named = {role: column for role, column in columns.named.items() if role in _GAME_ROLES}
    gathered = Columns(headings, headings, named | {"total": len(headings) - 1})
    gathered = replace(gathered, frames=frames) if size == 1 else replace(gathered, boxes=frames)
    result = []
    for game in _games(columns, rows, sources):
        if isinstance(game, Row):
            result.append(game)
        else:
            cells = [cell_at(game.first, column) for column in range(width)]
            result.append(Row(game.first.number, [*cells, *_ball_cells(game, size, variant), _total(game)]))
    return gathered, result


def _ball_sources(columns: Columns) -> list[int]:
    """The columns that hold a row's balls."""
    if columns.frame_balls:
        return list(columns.frame_balls)
    if "notation" in columns.named:
        return [columns.named["notation"]]
    if "ball" in columns.named and "total" in columns.named:
        return [columns.named["total"]]
    raise BowlingError(_NO_BALLS)


def _games(columns: Columns, rows: Sequence[Row], sources: list[int]) -> list[_Game | Row]:
    """Each game, and each row that is broken. Bowlers may take turns."""
    found: list[_Game | Row] = []
    current: dict[tuple[str, ...], _Game] = {}
    key: tuple[str, ...] = ()
    for row in rows:
        label = cell_at(row, columns.named["frame"])
        frame = whole_number(label)
        if isinstance(row.cells, BrokenRow):
            found.append(row)
        elif frame and frame <= FRAMES + 2:
            position = (frame, whole_number(cell_at(row, columns.named.get("ball"))) or 0)
            key = _game_key(columns, row, key)
            if key not in current or position <= current[key].latest:  # it does not follow the bowler's last
                current[key] = _Game(row)
                found.append(current[key])
            _add_row(current[key], row, position, sources, columns.named.get("total"))
        elif row.cells != list(columns.written) and any(cell_at(row, column) for column in sources):
            cause = f"the frame must be a number from 1 to {FRAMES + 2}, not {shown(label)}"
            found.append(Row(row.number, BrokenRow(row.cells, cause)))
    return found


def _game_key(columns: Columns, row: Row, above: tuple[str, ...]) -> tuple[str, ...]:
    """Whose game a row belongs to. Where cells are merged over a game's frames, it is that of the row above."""
    own = tuple(cell_at(row, columns.named.get(role)).casefold() for role in _GAME_ROLES)
    return own if any(own) or not above else above


def _add_row(game: _Game, row: Row, position: tuple[int, int], sources: list[int], total: int | None) -> None:
    game.latest = position
    game.frames.setdefault(position[0], []).extend(filter(None, (cell_at(row, column) for column in sources)))
    if total not in sources and (score := whole_number(cell_at(row, total))):
        game.scores.append(score)


def _ball_cells(game: _Game, size: int, variant: str) -> list[str]:
    cells = []
    for frame in range(1, FRAMES + 1):
        balls = game.frames.get(frame, [])
        if frame == FRAMES:
            balls = _tenth(balls, game.frames.get(FRAMES + 1, []), game.frames.get(FRAMES + 2, []))
        elif len(balls) > VARIANTS[variant].balls and _is_miss(balls[-1]):  # a column that only the tenth needs
            balls = balls[:-1]
        cells += [" ".join(balls)] if size == 1 else [*balls, *[""] * size][:size]
    return cells


def _tenth(balls: list[str], eleventh: list[str], twelfth: list[str]) -> list[str]:
    """The balls of the tenth frame. Rows 11 and 12 hold a fill ball each, or row 11 holds both."""
    if not eleventh:
        return balls
    one_each = len(eleventh) == 1 or not all(map(_is_miss, twelfth))
    fill = [*_without_padding(eleventh), *twelfth] if one_each else eleventh
    is_strike = bool(balls) and (balls[0].upper() == "X" or whole_number(balls[0]) == PINS)
    if len(balls) > 2 and not _is_miss(balls[2]):
        return [*balls, *fill]
    return [*(_without_padding(balls[:2]) if is_strike else balls[:2]), *fill]


def _without_padding(balls: list[str]) -> list[str]:
    return [*balls[:1], *(ball for ball in balls[1:] if not _is_miss(ball))]


def _is_miss(cell: str) -> bool:
    return cell in MISSES or whole_number(cell) == 0


def _total(game: _Game) -> str:
    """The recorded total, where the score column runs up to it or repeats it, and does not score single frames."""
    is_running = game.scores == sorted(game.scores) and max(game.scores, default=0) > _BEST_FRAME
    return str(game.scores[-1]) if is_running and FRAMES in game.frames else ""
