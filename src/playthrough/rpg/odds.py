"""The odds of one duel, and of every pairing in a game."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations_with_replacement, product
from statistics import fmean
from typing import TYPE_CHECKING

from playthrough.errors import PlaythroughError, located
from playthrough.rpg.game import Game, find_fighter
from playthrough.rpg.player import whole
from playthrough.rpg.reachable import count_states, spaces
from playthrough.rpg.simulation import Turn, play

if TYPE_CHECKING:
    from playthrough.rpg.solver import Solution

Progress = Callable[[float], None]


@dataclass(frozen=True, slots=True)
class Duel:
    """`first`, `second` and `draw` are the chances that `a` wins, that `b` wins, and that neither does."""

    a: str
    b: str
    first: float
    second: float
    draw: float
    length: float
    winner_health: float | None
    opening: str | None
    casts: tuple[Mapping[str, float], Mapping[str, float]]
    turns: tuple[Turn, ...] = field(default=(), repr=False)


@dataclass(frozen=True, slots=True)
class Balance:
    """Every player against every player, itself included, with each moving first."""

    duels: tuple[Duel, ...]
    first_move_advantage: float
    casts: Mapping[str, Mapping[str, float]]
    never_cast: tuple[str, ...]


def duel(game: Game, a: str, b: str, *, seed: int | None = None, progress: Progress | None = None) -> Duel:
    """The exact odds under best play, with `a` moving first. With a `seed`, one duel is also played out."""
    seed = None if seed is None else whole("seed", seed)
    with located(file=game.file):
        pair = spaces(find_fighter(game, a), find_fighter(game, b))
    from playthrough.rpg.solver import Solution

    solution = Solution(*pair, _counter(2 * count_states(*pair), progress))
    return _duel(solution, 0, () if seed is None else tuple(play(solution, seed)))


def balance(game: Game, *, progress: Progress | None = None) -> Balance:
    """Solve every pairing. If one is too large, none is begun."""
    with located(file=game.file):
        if not game.fighters:
            raise PlaythroughError("there are no players; add a table such as [players.ana]")
        pairs = [spaces(a, b) for a, b in combinations_with_replacement(game.fighters.values(), 2)]
    from playthrough.rpg.solver import Solution

    # One solution serves both orders of play.
    openers = [(0,) if a.fighter is b.fighter else (0, 1) for a, b in pairs]
    work = sum(count_states(*pair) * (1 + len(sides)) for pair, sides in zip(pairs, openers, strict=True))
    worked, found = _counter(work, progress), {}
    for pair, sides in zip(pairs, openers, strict=True):
        solution = Solution(*pair, worked)
        for opener in sides:
            result = _duel(solution, opener)
            found[result.a, result.b] = result
    duels = tuple(found[a, b] for a, b in product(game.fighters, repeat=2))
    casts = {key: _mean_casts(key, duels) for key in game.fighters}
    never = tuple(spell for spell in game.spells if not any(own.get(spell) for own in casts.values()))
    return Balance(duels, fmean(one.first - one.second for one in duels), casts, never)


def _duel(solution: "Solution", a: int, turns: tuple[Turn, ...] = ()) -> Duel:
    b, outcome = 1 - a, solution.outcome(a)
    fighters = [side.fighter for side in solution.sides]
    casts = [
        {spell.name: count for spell, count in zip(fighter.spells, counts, strict=True)}
        for fighter, counts in zip(fighters, outcome.casts, strict=True)
    ]
    opening = solution.choice(a, solution.sides[a].start, solution.sides[b].start)
    return Duel(
        a=fighters[a].key,
        b=fighters[b].key,
        first=outcome.wins[a],
        second=outcome.wins[b],
        draw=outcome.draw,
        length=float(sum(map(sum, outcome.casts))),
        winner_health=sum(outcome.health) / sum(outcome.wins) if any(outcome.wins) else None,
        opening=None if opening is None else fighters[a].spells[opening].name,
        casts=(casts[a], casts[b]),
        turns=turns,
    )


def _mean_casts(key: str, duels: Sequence[Duel]) -> dict[str, float]:
    own = [casts for one in duels for side, casts in zip((one.a, one.b), one.casts, strict=True) if side == key]
    return {spell: fmean(casts[spell] for casts in own) for spell in own[0]}


def _counter(total: int, progress: Progress | None) -> Callable[[int], None]:
    """Turn counts of states into the share of the work that is done."""
    done = 0

    def worked(states: int) -> None:
        nonlocal done
        done += states
        if progress:
            progress(done / total)

    return worked
