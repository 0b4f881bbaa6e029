"""Players, duels and reports in the terminal."""

from string import ascii_letters

from playthrough.rpg.player import Player
from playthrough.rpg.reports.balance import SCORES_LEGEND, Balance, findings, pairings_grid
from playthrough.rpg.reports.duel import Duel, opening_in_words
from playthrough.rpg.reports.grid import TOO_LARGE, Grid, casts_grid, number, percent
from playthrough.rpg.reports.tuning import TUNING_LEGEND, Tuning, values_grid, verdict
from playthrough.rpg.simulation import Turn
from playthrough.terminal import say, say_table

_SHADES = "·░▒▓█"
_PLOT_WIDTH = 60


def describe(player: Player) -> str:
    pool = "no mana pool" if player.mana is None else f"mana {player.mana}"
    return f"level {player.level}, health {player.health}, {pool}"


def say_duel(duel: Duel) -> None:
    a, b = _labels(duel)
    outcomes = {f"{a} wins": duel.first, f"{b} wins": duel.second, "draw": duel.draw}
    say_table(("Outcome", "Chance"), [(outcome, percent(chance)) for outcome, chance in outcomes.items()])
    say()
    if duel.play != ("best", "best"):
        say(f"Play: {a} {duel.play[0]}, {b} {duel.play[1]}")
    if duel.play[0] == "best":
        say(f"Best opening for {a}: {duel.opening or 'none, it must pass'}")
    else:
        say(f"Opening for {a}: {opening_in_words(duel)}")
    say(f"Expected length: {duel.length:.2f} casts")
    if duel.winner_health is not None:
        say(f"Winner's expected health: {duel.winner_health:.1f}")
    if any(duel.casts):
        say()
        _say_grid(casts_grid(zip((a, b), duel.casts, strict=True)))


def say_turns(duel: Duel) -> None:
    labels, rows = _labels(duel), []
    for count, turn in enumerate(duel.turns, 1):
        states = map(_standing, turn.players, turn.lives)
        rows.append((count, labels[turn.side == "b"], _deed(turn, labels), *states))
    say()
    if rows:
        say_table(("Turn", "Player", "What happens", *labels), rows, left=range(1, 5))
        say()
    if duel.turns and not all(lives := duel.turns[-1].lives):
        say(f"{labels[lives[0] == 0]} wins.")
    else:
        say("Neither can cast: a draw.")


def say_balance(balance: Balance) -> None:
    for line in SCORES_LEGEND:
        say(line)
    say()
    rows = [(a, *map(_shaded, row.values()), percent(balance.overall[a])) for a, row in balance.scores.items()]
    say_table(("", *balance.scores, "Overall"), rows)
    for grid in (pairings_grid(balance), casts_grid(balance.casts.items())):
        say()
        _say_grid(grid)
    say()
    for finding in findings(balance):
        say(finding)


def say_tuning(tuning: Tuning) -> None:
    say(TUNING_LEGEND)
    say()
    _say_grid(values_grid(tuning))
    say()
    _say_plot(tuning)
    say()
    say(verdict(tuning))


def _say_plot(tuning: Tuning) -> None:
    """A line for each value, on which each player's letter stands at its score."""
    marks = [player[:1].upper() for player in tuning.overall]
    if len(set(marks)) < len(marks) or not all(mark.isascii() and mark.isalnum() for mark in marks):
        marks = [ascii_letters[place % len(ascii_letters)].swapcase() for place in range(len(marks))]
    labels, half = [number(value) for value in tuning.values], _PLOT_WIDTH // 2
    margin = max(map(len, labels))
    say(f"{'':{margin}}  {'0%':<{half - 1}}50%{'100%':>{half - 1}}")
    for label, *scores in zip(labels, *tuning.overall.values(), strict=True):
        line = dict.fromkeys((0, half, _PLOT_WIDTH), "|")
        for mark, score in zip(marks, scores, strict=True):
            if score is not None:
                column = round(score * _PLOT_WIDTH)
                line[column] = mark if line.get(column, "|") == "|" else "*"
        say(f"{label:>{margin}}  {''.join(line.get(column, ' ') for column in range(_PLOT_WIDTH + 1))}")
    key = ", ".join(f"{mark} {player}" for mark, player in zip(marks, tuning.overall, strict=True))
    say(f"{'':{margin}}  {key}, * several")


def _say_grid(grid: Grid) -> None:
    say_table(grid.headers, grid.rows, left=range(grid.words))


def _labels(duel: Duel) -> tuple[str, str]:
    return (f"{duel.a} (first)", f"{duel.b} (second)") if duel.a == duel.b else (duel.a, duel.b)


def _deed(turn: Turn, labels: tuple[str, str]) -> str:
    if turn.spell is None:
        return "passes"
    mover = turn.side == "b"
    if turn.paid_in_health:
        deed, victim = f"{turn.spell} costs health", labels[mover]
    else:
        hits = f"hits {'critically ' if turn.critical else ''}for {turn.damage}"
        deed, victim = f"{turn.spell} {hits if turn.hit else 'misses'}", labels[not mover]
    if turn.fell:
        deed += f"; {victim} {'is revived' if all(turn.lives) else 'falls'}"
    return deed


def _standing(player: Player, lives: int) -> str:
    pool = "no pool" if player.mana is None else f"mana {player.mana}"
    return f"health {player.health}, {pool}" + (f", {lives} lives" if lives > 1 else "")


def _shaded(score: float | None) -> str:
    if score is None:
        return TOO_LARGE
    return f"{_SHADES[min(int(score * len(_SHADES)), len(_SHADES) - 1)] * 2} {percent(score):>6}"
