"""Who beats whom in a game, and which spells are of no use."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import product
from statistics import fmean

from playthrough.errors import PlaythroughError, located
from playthrough.rpg.game import Game
from playthrough.rpg.odds import Progress, solve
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
        with located(file=game.file):
            raise next(iter(odds.refusals.values()))

    duels = tuple(odds.duels[each] for each in pairings.values() if each in odds.duels)
    casts = {key: _mean_casts(key, duels) for key in game.fighters}
    scores = mean_scores(game.fighters, duels)
    # Of the spells that only players without a solved duel know, nothing can be said.
    unseen = {spell.name for key, fighter in game.fighters.items() if not casts[key] for spell in fighter.spells}
    unseen -= {spell for own in casts.values() for spell in own}
    cast = {spell for own in casts.values() for spell, count in own.items() if count}
    weighed = {
        spell.name for sides in odds.duels for fighter, kind in sides if kind == "best" for spell in fighter.spells
    }
    warnings = [warning for fighter in game.fighters.values() for warning in fighter.warnings]
    return Balance(
        duels=duels,
        first_move_advantage=fmean(one.first - one.second for one in duels),
        casts=casts,
        never_cast=tuple(spell for spell in game.spells if spell not in cast and spell not in unseen),
        never_better=tuple(spell for spell in game.spells if spell in weighed and spell not in odds.better),
        scores=scores,
        overall=overall_scores(scores),
        too_large=tuple(keys for keys, each in pairings.items() if each in odds.refusals),
        warnings=tuple(dict.fromkeys([*warnings, *map(str, odds.refusals.values())])),
    )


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
