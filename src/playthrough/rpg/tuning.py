"""The value of one key that makes a game fairest."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import count, permutations

from playthrough.errors import PlaythroughError
from playthrough.rpg.balancing import mean_scores, overall_scores
from playthrough.rpg.game import Game, warnings_of
from playthrough.rpg.gamefile import load, read_fraction
from playthrough.rpg.odds import Odds, Progress, solve
from playthrough.rpg.overrides import split_key
from playthrough.rpg.play import Pairing, Play, pairing
from playthrough.rpg.reports.tuning import Tuning

MAX_TRIED = 201
_USUAL_STEPS = 20
_FRACTIONAL = ("hit", "crit", "crit_factor")
_SAME = 1e-9

Number = float | Fraction | str
_Overall = dict[str, float | None]  # each player's overall score at one value


def tune(
    game: Game,
    key: str,
    start: Number,
    stop: Number,
    *,
    step: Number | None = None,
    play: Play = "best",
    progress: Progress | None = None,
) -> Tuning:
    """The players' overall scores as `key` goes from `start` to `stop`, and the value where they are closest."""
    if len(game.fighters) < 2:
        raise PlaythroughError("tuning needs two players or more, to compare their scores", file=game.file)
    values = _values(key, start, stop, step)
    variants = [load(game, overrides={key: value}) for value in values]
    pairings = [[pairing(variant, a, b, play) for a, b in permutations(game.fighters, 2)] for variant in variants]
    odds = solve((each for own in pairings for each in own), progress)

    warnings = [warning for variant in variants for warning in warnings_of(variant)]
    columns: list[_Overall] = []
    for value, own in zip(values, pairings, strict=True):
        scores, refusal = _scores(game, own, odds)
        columns.append(scores)
        if refusal:
            warnings.append(f"with {key} = {value}: {refusal}")
    if all(_gap(column) is None for column in columns):
        odds.refuse(game)
    return _report(key, values, columns, warnings)


def _scores(game: Game, pairings: Sequence[Pairing], odds: Odds) -> tuple[_Overall, PlaythroughError | None]:
    """The overall scores at one value, or none and the reason.

    Scores against only some of the foes could not be compared with those at other values.
    """
    for each in pairings:
        if each in odds.refusals:
            return dict.fromkeys(game.fighters), odds.refusals[each]
    return overall_scores(mean_scores(game.fighters, (odds.duels[each] for each in pairings))), None


def _report(key: str, values: tuple[float, ...], columns: Sequence[_Overall], warnings: list[str]) -> Tuning:
    gaps = tuple(map(_gap, columns))
    solved = {value: gap for value, gap in zip(values, gaps, strict=True) if gap is not None}
    fairest = [value for value, gap in solved.items() if gap <= min(solved.values()) + _SAME]
    if len(fairest) == len(solved) > 1:
        warnings.append(f"{key} makes no difference to the gap in this range")
    overall = {player: tuple(column[player] for column in columns) for player in columns[0]}
    return Tuning(key, values, overall, gaps, fairest[0], tuple(dict.fromkeys(warnings)))


def _gap(overall: _Overall) -> float | None:
    scores = [score for score in overall.values() if score is not None]
    return max(scores) - min(scores) if scores else None


def _values(key: str, start: Number, stop: Number, step: Number | None) -> tuple[float, ...]:
    """The values to try, rising, with both ends among them."""
    field = split_key(key)[-1]
    if field in ("name", "spells"):
        raise PlaythroughError("only a number can be tuned", place=key)
    whole = field not in _FRACTIONAL
    low, high = sorted(_number(end, key, whole=whole) for end in (start, stop))
    stride = _round_step(high - low, whole=whole) if step is None else _number(step, key, whole=whole)
    if stride <= 0:
        raise PlaythroughError(f"the `step` option must be above 0, not {step}")
    steps = -((low - high) // stride)
    if steps >= MAX_TRIED:
        raise PlaythroughError(f"that is {steps + 1:,} values, and the limit is {MAX_TRIED}; raise the `step` option")
    exact = [*(low + stride * place for place in range(steps)), high]
    return tuple(int(value) if whole else float(value) for value in exact)


def _number(written: Number, key: str, *, whole: bool) -> Fraction:
    number = read_fraction(written)
    if number is None or (whole and number.denominator != 1):
        wanted = "whole numbers, 0 or more" if whole else "numbers such as 0.7, 2/3 or 70%"
        raise PlaythroughError(f"its range and step must be {wanted}, not {written!r}", place=key)
    return number


def _round_step(span: Fraction, *, whole: bool) -> Fraction:
    """The least of 1, 2 and 5 times a power of ten that crosses the span in the usual number of steps."""
    sizes = (digit * Fraction(10) ** power for power in count(0 if whole else -3) for digit in (1, 2, 5))
    return next(size for size in sizes if size * _USUAL_STEPS >= span)
