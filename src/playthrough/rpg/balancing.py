"""Who beats whom in a game, and which spells are of no use."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import product
from statistics import fmean

from playthrough.errors import PlaythroughError
from playthrough.rpg.game import Game, warnings_of
from playthrough.rpg.odds import Odds, Progress, solve
from playthrough.rpg.play import Play, pairing
from playthrough.rpg.reports.balance import Balance
from playthrough.rpg.reports.duel import Duel

Scores = dict[str, dict[str, float | None]]


def balance(game: Game, *, play: Play = "best", progress: Progress | None = None) -> Balance:
    """Every pairing that is within the limits. The game is refused only if none is."""
    if not game.fighters:
        raise PlaythroughError("there are no players; add a table such as [players.ana]", file=game.file)
    pairings = {(a, b): pairing(game, a, b, play) for a, b in product(game.fighters, repeat=2)}
    odds = solve(pairings.values(), progress)
    if not odds.duels:
        odds.refuse(game)
    duels = tuple(odds.duels[each] for each in pairings.values() if each in odds.duels)
    casts = {key: _mean_casts(key, duels) for key in game.fighters}
    scores = mean_scores(game.fighters, duels)
    return Balance(
        duels=duels,
        first_move_advantage=fmean(one.first - one.second for one in duels),
        casts=casts,
        never_cast=_never_cast(game, casts),
        never_better=_never_better(game, odds),
        scores=scores,
        overall=overall_scores(scores),
        too_large=tuple(keys for keys, each in pairings.items() if each in odds.refusals),
        warnings=tuple(dict.fromkeys([*warnings_of(game), *map(str, odds.refusals.values())])),
    )


def _never_cast(game: Game, casts: Mapping[str, Mapping[str, float]]) -> tuple[str, ...]:
    """The spells that nobody casts."""
    cast = {spell for own in casts.values() for spell, count in own.items() if count}
    unjudged = _known_only_without_duels(game, casts)
    return tuple(spell for spell in game.spells if spell not in cast | unjudged)


def _known_only_without_duels(game: Game, casts: Mapping[str, Mapping[str, float]]) -> set[str]:
    """The spells of which nothing can be said, since no player who knows them has a solved duel."""
    known = {spell.name for fighter in game.fighters.values() for spell in fighter.spells}
    return known.difference(*casts.values())


def _never_better(game: Game, odds: Odds) -> tuple[str, ...]:
    """The spells that best play weighs, and never finds better than all others."""
    best_players = (fighter for sides in odds.duels for fighter, kind in sides if kind == "best")
    weighed = {spell.name for fighter in best_players for spell in fighter.spells}
    return tuple(spell for spell in game.spells if spell in weighed and spell not in odds.better)


def mean_scores(players: Collection[str], duels: Iterable[Duel]) -> Scores:
    """Each player's score against each, as the mean of moving first and moving second; None without such duels."""
    found: dict[tuple[str, str], list[float]] = {}
    for duel in duels:
        found.setdefault((duel.a, duel.b), []).append(duel.first + duel.draw / 2)
        found.setdefault((duel.b, duel.a), []).append(duel.second + duel.draw / 2)
    return {a: {b: fmean(found[a, b]) if (a, b) in found else None for b in players} for a in players}


def overall_scores(scores: Mapping[str, Mapping[str, float | None]]) -> dict[str, float | None]:
    """Each player's mean score against the others. A game's only player has an even score."""
    if len(scores) == 1:
        return dict.fromkeys(scores, 0.5)
    overall = {}
    for player, row in scores.items():
        known = [score for foe, score in row.items() if foe != player and score is not None]
        overall[player] = fmean(known) if known else None
    return overall


def _mean_casts(key: str, duels: Sequence[Duel]) -> dict[str, float]:
    own = [casts for one in duels for side, casts in zip((one.a, one.b), one.casts, strict=True) if side == key]
    return {spell: fmean(casts[spell] for casts in own) for spell in own[0]} if own else {}
