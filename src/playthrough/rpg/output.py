"""Duels and balance reports for people: in the terminal, and as a page."""

from collections.abc import Iterable, Mapping
from statistics import fmean

from playthrough.rpg.odds import Balance, Duel
from playthrough.rpg.player import Player
from playthrough.rpg.simulation import Turn
from playthrough.terminal import say, say_table

_SHADES = "·░▒▓█"
_LEGEND = (
    "The score of the row, moving first against the column: its wins plus half its draws.",
    "Overall is its mean score against the other players, moving first and moving second.",
)
_PAIRINGS = ("First", "Second", "Opening", "First wins", "Second wins", "Draw", "Casts")
_CASTS = ("Player", "Spell", "Casts a duel")


def describe(player: Player) -> str:
    pool = "no mana pool" if player.mana is None else f"mana {player.mana}"
    return f"level {player.level}, health {player.health}, {pool}"


def say_duel(duel: Duel) -> None:
    a, b = _labels(duel)
    outcomes = {f"{a} wins": duel.first, f"{b} wins": duel.second, "draw": duel.draw}
    say_table(("Outcome", "Chance"), [(outcome, _percent(chance)) for outcome, chance in outcomes.items()])
    say()
    say(f"Best opening for {a}: {duel.opening or 'none, it must pass'}")
    say(f"Expected length: {duel.length:.2f} casts")
    if duel.winner_health is not None:
        say(f"Winner's expected health: {duel.winner_health:.1f}")
    if any(duel.casts):
        say()
        say_table(_CASTS, _cast_rows(zip((a, b), duel.casts, strict=True)), left=(0, 1))


def say_turns(duel: Duel) -> None:
    labels, rows = _labels(duel), []
    for number, turn in enumerate(duel.turns, 1):
        states = map(_standing, turn.players, turn.lives)
        rows.append((number, labels[turn.side == "b"], _deed(turn, labels), *states))
    say()
    if rows:
        say_table(("Turn", "Player", "What happens", *labels), rows, left=range(1, 5))
        say()
    if duel.turns and not all(lives := duel.turns[-1].lives):
        say(f"{labels[lives[0] == 0]} wins.")
    else:
        say("Neither can cast: a draw.")


def say_balance(balance: Balance) -> None:
    say_table(_PAIRINGS, _pairing_rows(balance), left=(0, 1, 2))
    say()
    for line in _LEGEND:
        say(line)
    say()
    overall = _overall(balance)
    rows = [(a, *map(_shaded, scores), _percent(overall[a])) for a, scores in _scores(balance).items()]
    say_table(("", *overall, "Overall"), rows)
    say()
    say_table(_CASTS, _cast_rows(balance.casts.items()), left=(0, 1))
    say()
    for finding in _findings(balance):
        say(finding)


def balance_page(balance: Balance, name: str) -> str:
    from playthrough.pages import render

    return render(
        "playthrough.rpg",
        "balance.html",
        title=f"Balance of {name}",
        findings=_findings(balance),
        legend=_LEGEND,
        scores=_scores(balance),
        overall=_overall(balance),
        percent=_percent,
        colour=_colour,
        tables=[
            ("Spells", _CASTS, _cast_rows(balance.casts.items()), 2),
            ("Pairings", _PAIRINGS, _pairing_rows(balance), 3),
        ],
    )


def _labels(duel: Duel) -> tuple[str, str]:
    return (f"{duel.a} (first)", f"{duel.b} (second)") if duel.a == duel.b else (duel.a, duel.b)


def _deed(turn: Turn, labels: tuple[str, str]) -> str:
    if turn.spell is None:
        return "passes"
    mover = turn.side == "b"
    if turn.paid_in_health:
        deed, victim = f"{turn.spell} costs health", labels[mover]
    else:
        deed, victim = f"{turn.spell} {f'hits for {turn.damage}' if turn.hit else 'misses'}", labels[not mover]
    if turn.fell:
        deed += f"; {victim} {'is revived' if all(turn.lives) else 'falls'}"
    return deed


def _standing(player: Player, lives: int) -> str:
    pool = "no pool" if player.mana is None else f"mana {player.mana}"
    return f"health {player.health}, {pool}" + (f", {lives} lives" if lives > 1 else "")


def _scores(balance: Balance) -> dict[str, list[float]]:
    scores: dict[str, list[float]] = {}
    for duel in balance.duels:
        scores.setdefault(duel.a, []).append(duel.first + duel.draw / 2)
    return scores


def _overall(balance: Balance) -> dict[str, float]:
    """Each player's mean score against the others, moving first and moving second."""
    scores: dict[str, list[float]] = {key: [] for key in balance.casts}
    for duel in balance.duels:
        if duel.a != duel.b:
            scores[duel.a].append(duel.first + duel.draw / 2)
            scores[duel.b].append(duel.second + duel.draw / 2)
    return {key: fmean(own or [0.5]) for key, own in scores.items()}


def _findings(balance: Balance) -> list[str]:
    points = round(100 * balance.first_move_advantage, 1) or 0.0  # no minus sign on 0
    return [
        f"Advantage of moving first: {points:+.1f} percentage points of score",
        f"Spells that best play never casts: {', '.join(balance.never_cast) or '(none)'}",
    ]


def _pairing_rows(balance: Balance) -> list[tuple[str, ...]]:
    return [
        (d.a, d.b, d.opening or "(passes)", *map(_percent, (d.first, d.second, d.draw)), f"{d.length:.2f}")
        for d in balance.duels
    ]


def _cast_rows(casts: Iterable[tuple[str, Mapping[str, float]]]) -> list[tuple[str, str, str]]:
    return [
        (player, spell, "never" if not count else "<0.01" if count < 0.005 else f"{count:.2f}")
        for player, own in casts
        for spell, count in own.items()
    ]


def _percent(chance: float) -> str:
    """Rounding never makes the unlikely look impossible, or the likely certain."""
    if 0 < chance < 0.0005:
        return "<0.1%"
    return ">99.9%" if 0.9995 <= chance < 1 - 1e-12 else f"{chance:.1%}"


def _shaded(score: float) -> str:
    return f"{_SHADES[min(int(score * len(_SHADES)), len(_SHADES) - 1)] * 2} {_percent(score):>6}"


def _colour(score: float) -> str:
    """White for an even duel; blue and orange, which colour-blind readers can tell apart, for the rest."""
    return f"hsl({214 if score > 0.5 else 28} 85% {100 - 80 * abs(score - 0.5):.0f}%)"
