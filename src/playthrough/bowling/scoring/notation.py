"""Reading a game as people write it.

Separators part the text into words. A word is one ball among pin counts, and otherwise a run of marks. Words must
fit the frames, so that a dropped ball is an error and never shifts the rest of the game.
"""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from playthrough.bowling.errors import BowlingError, shown
from playthrough.bowling.scoring.game import NEGATIVE, Game, attempt
from playthrough.bowling.scoring.marks import FRACTION, LOOK_ALIKES, MARK, MISSES, NUMBER, roll_mark
from playthrough.bowling.scoring.variants import FRAMES, PINS, TEN_PIN, VARIANTS, variant_named

MAX_NOTATION = 500
WORD = re.compile(r"[^\s,;|\[\]]+")
TWO_READINGS = "'10' can be read two ways; write X for a strike, or 1- for one pin and a miss"
_DASHED = re.compile(r"(10|[0-9])(-(10|[0-9])){1,2}")  # 7-2 for a frame of 7 and 2
# With two kinds of separator, as in `7 2, 9 0`, the outer one parts the frames.
_NESTED_GAPS = (("|", " "), ("|", ","), ("|", ", "), (", ", " "))


class Word(NamedTuple):
    """The text between two separators, and what its place says about its frame."""

    text: str
    start: int = 0
    opens_frame: bool = False
    frame: int | None = None  # known from the column that it stands in
    padding: bool = False  # a 0 that may only fill its row


class NotationError(BowlingError):
    """A refused ball; `span` is where it stands in the text."""

    span: tuple[int, int] = (0, 0)


def parse(text: str, *, variant: str = TEN_PIN) -> Game:
    """The game that `text` describes, such as `X 7/ 9-` or `10 7 3 9 0`."""
    return read_words(words_of(text), variant)


def words_of(text: str) -> list[Word]:
    if len(text) > MAX_NOTATION:
        raise BowlingError(f"the game is longer than the limit of {MAX_NOTATION} characters")
    found = list(WORD.finditer(text.translate(LOOK_ALIKES)))
    gaps = [_gap(text[before.end() : after.start()]) for before, after in pairwise(found)]
    between_frames = next((outer for outer, inner in _NESTED_GAPS if outer in gaps and inner in gaps), None)
    return [Word(word[0], word.start(), gap == between_frames) for word, gap in zip(found, ["", *gaps], strict=False)]


def _gap(text: str) -> str:
    if text == ",":
        return text
    return " " if text.isspace() else ", " if text.strip() == "," else "|"


def read_words(words: Sequence[Word], variant: str, total: int | None = None) -> Game:
    """The one game that the words can mean. A recorded total may settle what `10` is."""
    variant_named(variant)
    if _are_pin_counts(words, variant):
        return _read(words, variant, whole=True)
    ten = next((word for word in words if word.text == "10"), None)
    if ten is None or VARIANTS[variant].balls == 3:
        return _read(words, variant, ten_is_ball=True)
    games, errors = [], []
    for ten_is_ball in _meanings_of_ten(words):
        try:
            games.append(_read(words, variant, ten_is_ball=ten_is_ball))
        except NotationError as error:
            errors.append(error)
    if not games:
        raise max(errors, key=lambda error: error.span)
    games = [game for game in games if game.finished and game.total == total] or games
    if len(games) > 1:
        before = _read(words[: words.index(ten)], variant)
        raise _pointed(TWO_READINGS, before, ten.start, ten.text)
    return games[0]


def read_balls(words: Sequence[Word], variant: str) -> Game:
    """A game whose words are known to be one ball each."""
    return _read(words, variant, whole=True)


def _are_pin_counts(words: Sequence[Word], variant: str) -> bool:
    if not all(NUMBER.fullmatch(word.text) for word in words) or any(word.frame for word in words):
        return False
    strike = str(VARIANTS[variant].strike_pins)
    balls = sum(len(word.text) == 1 and word.text != strike for word in words[:-1])
    return balls > 0 and balls >= sum(len(word.text) > 1 and word.text != "10" for word in words)


def _meanings_of_ten(words: Sequence[Word]) -> tuple[bool, ...]:
    """Whether `10` may be one ball, two, or either, going by how the rest is written."""
    others = [word.text.upper() for word in words if word.text != "10"]
    framed = any(len(MARK.findall(text)) > 1 for text in others)
    loose_balls = any(len(word.text) == 1 and word.text.isdigit() for word in words[:-1])
    if loose_balls and not framed:
        return (True,)
    if framed and not loose_balls and any("X" in text or "0" in text for text in others):
        return (False,)
    return (True, False)


def _read(words: Sequence[Word], variant: str, *, whole: bool = False, ten_is_ball: bool = False) -> Game:
    game = Game(variant=variant)
    for word in words:
        if whole or (ten_is_ball and word.text == "10") or FRACTION.fullmatch(word.text):
            marks = [(0, word.text)]
        else:
            marks = _marks(word.text, game, alone=len(words) == 1 and not word.frame)
        _roll_word(game, word, marks, alone=len(words) == 1)
    return game


def _marks(text: str, game: Game, *, alone: bool) -> list[tuple[int, str]]:
    if not alone and _DASHED.fullmatch(text) and text.count("-") >= VARIANTS[game.variant].balls - 1:
        return [(count.start(), count[0]) for count in re.finditer("[0-9]+", text)]
    if not alone and game.frame < FRAMES and text.upper() in ("X0", "X-"):  # the empty box of a strike, filled in
        return [(0, "X")]
    return [(mark.start(), mark[0]) for mark in MARK.finditer(text)]


def _roll_word(game: Game, word: Word, marks: list[tuple[int, str]], *, alone: bool) -> None:
    first_frame = game.frame
    if word.text in MISSES and _needs_no_ball(game, word):
        return
    if cause := _misfit(game, word, several=len(marks) > 1):
        raise _pointed(cause, game, word.start, word.text)
    for offset, mark in marks:
        try:
            if word.frame and game.frame > word.frame:
                raise BowlingError(f"frame {word.frame} has a ball too many")
            roll_mark(game, mark)
        except BowlingError as error:
            frame = min(word.frame or FRAMES, game.frame)
            raise _pointed(error.cause, game, word.start + offset, mark, frame) from None
    if not alone and first_frame < game.frame < FRAMES and attempt(game) > 1:
        no_tap = VARIANTS[game.variant].strike_pins < PINS
        cause = f"{shown(word.text)} has a ball too many" + ("; in no-tap a first 9 is a strike" if no_tap else "")
        raise _pointed(cause, game, word.start + marks[-1][0], marks[-1][1], game.frame - 1)


def _needs_no_ball(game: Game, word: Word) -> bool:
    if game.finished:
        return word.padding or word.frame is not None
    return word.frame is not None and word.frame < game.frame and game.balls[-1].cleared


def _misfit(game: Game, word: Word, *, several: bool) -> str | None:
    """Why this word cannot begin where the game stands."""
    unfinished = game.frame < FRAMES and attempt(game) > 1
    if word.frame:
        return "a ball is missing" if game.frame < word.frame else None
    if unfinished and several and re.fullmatch("-[1-9]", word.text):
        return f"a ball is missing before {shown(word.text)}; if that is a count: {NEGATIVE}"
    if unfinished and (several or word.opens_frame):
        return f"a ball is missing before {shown(word.text)}; write - for a miss"
    return None


def _pointed(cause: str, game: Game, start: int, text: str, frame: int | None = None) -> NotationError:
    frame = frame or game.frame
    ball = 1 + sum(ball.frame == frame for ball in game.balls)
    error = NotationError(cause, place=f"frame {frame}, ball {ball}")
    error.span = (start, start + len(text))
    return error
