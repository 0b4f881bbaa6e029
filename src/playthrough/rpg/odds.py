"""The odds of one duel, and of many pairings with no work done twice."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NoReturn

from playthrough.errors import PlaythroughError, located
from playthrough.rpg.game import Game
from playthrough.rpg.limits import check_limits, lighter_order
from playthrough.rpg.play import Pairing, Play, pairing
from playthrough.rpg.player import whole
from playthrough.rpg.reachable import Space, count_states, spaces
from playthrough.rpg.reports.duel import Duel
from playthrough.rpg.simulation import simulate

if TYPE_CHECKING:
    from playthrough.rpg.solver import Outcome, Solution

Progress = Callable[[float], None]


@dataclass(frozen=True, slots=True)
class Odds:
    """The duels that fit, the refusals of the others, and the spells that best play finds better than all others."""

    duels: dict[Pairing, Duel] = field(default_factory=dict)
    refusals: dict[Pairing, PlaythroughError] = field(default_factory=dict)
    better: set[str] = field(default_factory=set)

    def refuse(self, game: Game) -> NoReturn:
        """Raise the first refusal, as an error of the game's file."""
        with located(file=game.file):
            raise next(iter(self.refusals.values()))


def duel(
    game: Game, a: str, b: str, *, play: Play = "best", seed: int | None = None, progress: Progress | None = None
) -> Duel:
    """The exact odds with `a` moving first. With a `seed`, one duel is also played out."""
    seed = None if seed is None else whole("seed", seed)
    entrants = pairing(game, a, b, play)
    odds = solve([entrants], progress, seed)
    if odds.refusals:
        odds.refuse(game)
    return odds.duels[entrants]


def solve(pairings: Iterable[Pairing], progress: Progress | None, seed: int | None = None) -> Odds:
    """The odds of these pairings. One solution serves both orders of play."""
    wanted, odds = dict.fromkeys(pairings), Odds()
    jobs = _within_limits(wanted, odds)
    openers = {sides: _openers(sides, wanted) for sides in jobs}
    passes = {sides: len(openers[sides]) + any(side.kind == "best" for side in sides) for sides in jobs}
    worked = _counter(sum(count_states(*pair) * passes[sides] for sides, pair in jobs.items()), progress)
    for sides, pair in jobs.items():
        _solve_one(sides, pair, openers[sides], worked, seed, odds)
    if progress and jobs:
        progress(1.0)  # draws took no work, and were not counted
    return odds


def _within_limits(wanted: Iterable[Pairing], odds: Odds) -> dict[Pairing, tuple[Space, Space]]:
    """The pairs to solve, each once and in its lighter order. The others go to the refusals of `odds`."""
    jobs: dict[Pairing, tuple[Space, Space]] = {}
    for first, second in wanted:
        if (first, second) in jobs or (second, first) in jobs:
            continue
        if (second, first) in odds.refusals:
            odds.refusals[first, second] = odds.refusals[second, first]
            continue
        pair = spaces(first.fighter, second.fighter)
        try:
            check_limits(*pair)
        except PlaythroughError as refusal:
            odds.refusals[first, second] = refusal
            continue
        ordered = lighter_order(*pair)
        jobs[(first, second) if ordered[0] is pair[0] else (second, first)] = ordered
    return jobs


def _openers(sides: Pairing, wanted: dict[Pairing, None]) -> list[int]:
    """The sides that are asked for as the first mover."""
    if sides[0] == sides[1]:
        return [0]
    return [opener for opener in (0, 1) if (sides[opener], sides[1 - opener]) in wanted]


def _solve_one(
    sides: Pairing,
    pair: tuple[Space, Space],
    openers: list[int],
    worked: Callable[[int], None],
    seed: int | None,
    odds: Odds,
) -> None:
    """Add one solution's duels to `odds`. Its tables are freed before the next is begun."""
    from playthrough.rpg.solver import Solution

    solution = Solution(*pair, [side.kind for side in sides], worked)
    for opener in openers:
        outcome = solution.outcome(opener)
        odds.duels[sides[opener], sides[1 - opener]] = _duel(sides, solution, outcome, opener, seed)
        for side, places in zip(sides, outcome.better, strict=True):
            odds.better.update(side.fighter.spells[place].name for place in places)


def _duel(sides: Pairing, solution: "Solution", outcome: "Outcome", a: int, seed: int | None) -> Duel:
    b, fighters = 1 - a, [side.fighter for side in sides]
    casts = [
        {spell.name: float(count) for spell, count in zip(fighter.spells, counts, strict=True)}
        for fighter, counts in zip(fighters, outcome.casts, strict=True)
    ]
    openings = solution.choices(a, solution.sides[a].start, solution.sides[b].start)
    return Duel(
        a=fighters[a].key,
        b=fighters[b].key,
        first=min(outcome.wins[a], 1.0),
        second=min(outcome.wins[b], 1.0),
        draw=min(float(outcome.draw), 1.0),
        length=float(sum(map(sum, outcome.casts))),
        winner_health=sum(outcome.health) / sum(outcome.wins) if any(outcome.wins) else None,
        opening=fighters[a].spells[openings[0]].name if len(openings) == 1 else None,
        casts=(casts[a], casts[b]),
        turns=() if seed is None else tuple(simulate(solution, a, seed)),
        play=(sides[a].kind, sides[b].kind),
        warnings=tuple(dict.fromkeys(fighters[a].warnings + fighters[b].warnings)),
    )


def _counter(total: int, progress: Progress | None) -> Callable[[int], None]:
    """Turn counts of states into the share of the work that is done."""
    done = 0

    def worked(states: int) -> None:
        nonlocal done
        done += states
        if progress:
            progress(done / total)

    return worked
