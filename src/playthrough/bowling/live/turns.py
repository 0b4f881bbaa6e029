"""Whose turn it is, and what typed balls do to the games of one round."""

from collections.abc import Iterator
from copy import copy

from playthrough.bowling.errors import BowlingError, shown
from playthrough.bowling.reading.saved import Round
from playthrough.bowling.scoring.game import GAME_OVER, Game
from playthrough.bowling.scoring.marks import FRACTION, MARK, roll_mark
from playthrough.bowling.scoring.notation import words_of
from playthrough.bowling.scoring.rules import Ball, by_frame
from playthrough.errors import located


def who_is_up(round: Round) -> str | None:
    """Whoever is in the middle of a frame, or else furthest behind. A skipped bowler waits for all the others."""

    def turn(name: str) -> tuple[bool, bool, int]:
        game = round.games[name]
        return name in round.away, not _in_frame(game), game.frame

    waiting = [name for name, game in round.games.items() if not game.finished and round.away.get(name) != "left"]
    return min(waiting, key=turn, default=None)


def is_begun(round: Round) -> bool:
    return any(game.balls for game in round.games.values())


def with_game(round: Round, name: str, game: Game) -> Round:
    """The round with one game replaced. A bowler who has finished is no longer skipped."""
    away = {other: why for other, why in round.away.items() if (other, why, game.finished) != (name, "skipped", True)}
    return Round(round.date, round.games | {name: game}, away)


def after_each_ball(round: Round, text: str) -> Iterator[Round]:
    """The round as it stands after each ball of a line. The balls go to the bowlers in turn."""
    for word in words_of(text):
        name = who_is_up(round)
        if name is None:
            raise BowlingError(GAME_OVER)
        frame = round.games[name].frame
        for mark in _marks(word.text):
            game = copy(round.games[name])
            with located(place=f"{name}, frame {frame}"):
                if game.frame != frame:
                    raise BowlingError(f"{shown(word.text)} has a ball too many")
                roll_mark(game, mark)
            round = with_game(round, name, game)
            yield round


def without_last_ball(round: Round) -> Round:
    """The round one ball earlier, as far as the order of turns tells which ball was last."""
    begun = [name for name, game in round.games.items() if game.balls]
    name = max(reversed(begun), key=lambda name: _lateness(round, name))
    game = copy(round.games[name])
    game.undo()
    return with_game(round, name, game)


def corrected(game: Game, frame: int, text: str) -> Game:
    """The game with other balls in one frame."""
    frames = by_frame(game.balls)
    if not 1 <= frame <= len(frames):
        raise BowlingError("this frame has not been bowled")
    result = Game(variant=game.variant)
    _roll_again(result, frames[: frame - 1])
    for mark in (mark for word in words_of(text) for mark in _marks(word.text)):
        if result.frame != frame:
            raise BowlingError(f"{shown(text)} has a ball too many")
        roll_mark(result, mark)
    if frame < len(frames) and result.frame == frame:
        raise BowlingError("a ball is missing; give the whole frame, with - for a miss")
    _roll_again(result, frames[frame:])
    return result


def _roll_again(game: Game, frames: list[list[Ball]]) -> None:
    for frame in frames:
        for ball in frame:
            game.roll(ball.pins, foul=ball.mark == "F", split=ball.split)


def _marks(word: str) -> list[str]:
    """The balls of a word. What is no run of marks stays whole, so that a message quotes it."""
    is_whole = word == "10" or FRACTION.fullmatch(word) or word.lower().strip("xfgs").isalpha()
    return [word] if is_whole else MARK.findall(word)


def _in_frame(game: Game) -> bool:
    return not game.finished and bool(game.balls) and game.balls[-1].frame == game.frame


def _lateness(round: Round, name: str) -> tuple[bool, bool, int]:
    game = round.games[name]
    return name not in round.away, _in_frame(game), game.balls[-1].frame
