"""The balls of one row, in each way that a table may hold them."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress

from playthrough.bowling.errors import BowlingError
from playthrough.bowling.reading.headings import Columns
from playthrough.bowling.scoring.game import Game
from playthrough.bowling.scoring.marks import LOOK_ALIKES, MARK, MISSES
from playthrough.bowling.scoring.notation import Word, read_balls, read_words, words_of
from playthrough.bowling.scoring.variants import FRAMES, VARIANTS

# From the cells that hold balls, the variant and the recorded total, to the game.
Reader = Callable[[Sequence[str], str, int | None], Game]
_BALL = r"(?:10|[0-9XFG-]|\([1-9]\))"
_SLASHED = re.compile(rf"{_BALL}(?: ?/ ?{_BALL}){{1,2}}", re.IGNORECASE)  # 7 / 3 for a frame of 7 and 3


def ball_columns(columns: Columns) -> list[int]:
    notation = [columns.named["notation"]] if "notation" in columns.named else []
    return list(columns.boxes or columns.frames or columns.balls or notation)


def choose_reader(columns: Columns, sample: Sequence[Sequence[str]], variant: str) -> Reader:
    """`sample` holds the ball cells of some rows."""
    if columns.boxes:
        return lambda cells, variant, _: _from_boxes(cells, list(columns.boxes.values()), variant)
    if columns.frames and any(map(_has_slashes, sample)):
        return lambda cells, variant, _: _from_slashed(cells, list(columns.frames.values()), variant)
    if columns.frames:
        return lambda cells, variant, total: _from_frames(cells, list(columns.frames.values()), variant, total)
    if columns.balls:
        return _numbered_balls_reader(sample, variant)
    return _from_notation


def _from_notation(cells: Sequence[str], variant: str, total: int | None) -> Game:
    words = words_of(cells[0])
    frames = [frame.strip() for frame in re.split("[,;|]", cells[0].strip("|"))]
    frames = frames if len(frames) == FRAMES else re.sub(" ?/ ?", "/", cells[0]).split()
    if len(frames) == FRAMES and _has_slashes(frames) and not any(frame.endswith("/") for frame in frames):
        return _from_slashed(frames, range(1, FRAMES + 1), variant)
    return read_words(words, variant, total)


def _has_slashes(frames: Sequence[str]) -> bool:
    """Whether a slash parts two balls. In the tenth, `7 / 3` may as well be a spare and its fill ball."""
    in_tenth = len(frames) >= FRAMES and frames[FRAMES - 1].count("/") == 2
    return any(map(_SLASHED.fullmatch, frames[: FRAMES if in_tenth else FRAMES - 1]))


def _from_slashed(cells: Sequence[str], frames: Sequence[int], variant: str) -> Game:
    words = []
    for cell, frame in zip(cells, frames, strict=True):
        balls = [ball.strip() for ball in cell.split("/")]
        if not _SLASHED.fullmatch(cell):  # a lone ball, or a frame in the usual marks
            balls = [cell] if cell == "10" else MARK.findall(cell.replace(" ", ""))
        words += [Word(_ball(ball), frame=min(frame, FRAMES)) for ball in balls]
    return read_balls(words, variant)


def _from_boxes(cells: Sequence[str], frames: Sequence[int], variant: str) -> Game:
    words = [Word(_ball(cell), frame=min(frame, FRAMES)) for cell, frame in zip(cells, frames, strict=True) if cell]
    return read_balls(words, variant)


def _from_frames(cells: Sequence[str], frames: Sequence[int], variant: str, total: int | None) -> Game:
    words = []
    for cell, frame in zip(cells, frames, strict=True):
        text = "-" * VARIANTS[variant].balls if cell == "0" and frame <= FRAMES else cell  # 00, kept as a number
        words += [word._replace(frame=min(frame, FRAMES)) for word in words_of(text)]
    return read_words(words, variant, total)


def _as_rolled(cells: Sequence[str], variant: str, _: int | None) -> Game:
    """One ball after another, perhaps padded with zeros."""
    balls = [_ball(cell) for cell in cells if cell]
    last_hit = max((index for index, ball in enumerate(balls) if ball not in MISSES), default=0)
    return read_balls([Word(ball, padding=index > last_hit) for index, ball in enumerate(balls)], variant)


def _as_on_a_sheet(cells: Sequence[str], variant: str, _: int | None) -> Game:
    """Every frame has its boxes, used or not."""
    return _from_boxes(cells, [1 + index // VARIANTS[variant].balls for index in range(len(cells))], variant)


def _numbered_balls_reader(sample: Sequence[Sequence[str]], variant: str) -> Reader:
    """Whether a strike skips a column shows in which reading finishes more games."""
    readers: list[Reader] = [_as_on_a_sheet, _as_rolled]
    first, second = (sum(_finished(reader, cells, variant) is not None for cells in sample) for reader in readers)
    return _either if first == second else readers[first < second]


def _either(cells: Sequence[str], variant: str, total: int | None) -> Game:
    games = [game for reader in (_as_on_a_sheet, _as_rolled) if (game := _finished(reader, cells, variant))]
    games = [game for game in games if game.total == total] or games
    if len({game.total for game in games}) > 1:
        raise BowlingError("the 0 after a strike may be a ball or an empty box; leave such boxes blank, or add a total")
    return games[0] if games else _as_rolled(cells, variant, total)


def _finished(reader: Reader, cells: Sequence[str], variant: str) -> Game | None:
    with suppress(BowlingError):
        game = reader(cells, variant, None)
        return game if game.finished else None
    return None


def _ball(cell: str) -> str:
    return cell if cell.isascii() and cell != "\\" else cell.translate(LOOK_ALIKES)
