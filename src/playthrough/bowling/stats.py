"""Each bowler's figures over many games."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from playthrough.bowling.errors import BowlingError, shown
from playthrough.bowling.reading.dates import ISO
from playthrough.bowling.records import Record, name_key
from playthrough.bowling.scoring.game import Game
from playthrough.bowling.scoring.rules import Ball
from playthrough.bowling.scoring.variants import FRAMES

SERIES = 3


@dataclass(frozen=True, slots=True, kw_only=True)
class Stats:
    """One bowler's figures.

    Rates run from 0 to 1. A figure is None where no game has the balls that it needs.
    """

    bowler: str
    games: int
    pins: int
    average: int
    high_game: int
    high_series: int | None
    strike_rate: float | None
    spare_rate: float | None
    single_pin_rate: float | None
    first_ball_average: float | None
    clean_games: int | None
    scores: tuple[int, ...]


def statistics(records: Iterable[Record]) -> list[Stats]:
    """The figures of each bowler's finished games, best average first."""
    finished = [record for record in records if record.finished]
    if len(variants := {record.game.variant for record in finished if record.game}) > 1:
        raise BowlingError(f"games of {' and '.join(sorted(variants))} cannot be averaged together")
    by_bowler: dict[str, list[Record]] = {}
    for record in in_time_order(finished):
        by_bowler.setdefault(name_key(record.bowler), []).append(record)
    return sorted(map(_stats, by_bowler.values()), key=lambda stats: (-stats.pins / stats.games, stats.bowler))


def in_time_order(records: Sequence[Record]) -> list[Record]:
    """By date or else by week, if every game has one; otherwise as written."""
    if all(record.date and ISO.fullmatch(record.date) for record in records):
        return sorted(records, key=lambda record: record.date or "")
    if all(record.week for record in records):
        return sorted(records, key=lambda record: record.week or 0)
    return list(records)


def order_warning(records: Sequence[Record]) -> str | None:
    """Why dated games could not be put in order, if so."""
    unclear = next((record for record in records if record.date and not ISO.fullmatch(record.date)), None)
    if unclear is None or all(record.week for record in records) or len({record.date for record in records}) == 1:
        return None
    cause = f"the date {shown(unclear.date or '')} is unclear, so the games are taken as listed; write it as 2025-03-14"
    return f"{unclear.file}: {unclear.place}: {cause}"


def _stats(records: list[Record]) -> Stats:
    scores = tuple(record.total for record in records)
    games = [record.game for record in records if record.game]
    balls = [ball for game in games for ball in game.balls]
    first = [ball for ball in balls if ball.attempt == 1]
    second = [ball for ball in balls if ball.attempt == 2]
    return Stats(
        bowler=records[0].bowler,
        games=len(scores),
        pins=sum(scores),
        average=sum(scores) // len(scores),
        high_game=max(scores),
        high_series=_high_series(records),
        strike_rate=_cleared(first),
        spare_rate=_cleared(second),
        single_pin_rate=_cleared([ball for ball in second if ball.standing == 1]),
        first_ball_average=sum(ball.pins for ball in first) / len(first) if first else None,
        clean_games=sum(map(_is_clean, games)) if games else None,
        scores=scores,
    )


def _cleared(balls: list[Ball]) -> float | None:
    return sum(ball.cleared for ball in balls) / len(balls) if balls else None


def _is_clean(game: Game) -> bool:
    return len({ball.frame for ball in game.balls if ball.cleared and ball.attempt < 3}) == FRAMES


def _high_series(records: list[Record]) -> int | None:
    """The best three games in a row on one night."""
    runs = (records[start : start + SERIES] for start in range(len(records) - SERIES + 1))
    return max(
        (sum(r.total for r in run) for run in runs if all(_follows(*pair) for pair in pairwise(run))), default=None
    )


def _follows(before: Record, after: Record) -> bool:
    same_night = (before.week, before.date) == (after.week, after.date)
    return same_night and before.number is not None and after.number == before.number + 1
