"""The `bowling` commands. Each imports what only it needs, so that scoring one game starts at once."""

from collections.abc import Sequence

import click

from playthrough import terminal
from playthrough.bowling.cli import showing as show
from playthrough.bowling.cli.arguments import GameCommand, are_files
from playthrough.bowling.errors import BowlingError
from playthrough.bowling.output import fields
from playthrough.bowling.records import Record, Scores
from playthrough.bowling.scoring.game import Game
from playthrough.bowling.scoring.notation import NotationError, parse
from playthrough.bowling.scoring.variants import TEN_PIN, VARIANTS
from playthrough.bowling.stats import order_warning, statistics
from playthrough.commands import (
    PATH,
    examples,
    force_option,
    json_option,
    output_option,
    output_suffix,
    save_output,
)
from playthrough.errors import PlaythroughError, describe
from playthrough.files import guard_output
from playthrough.text import plain

_VARIANT = click.Choice(list(VARIANTS), case_sensitive=False)
variant_option = click.option(
    "--variant", type=_VARIANT, default=TEN_PIN, show_default=True, help="The kind of bowling."
)


@click.group(
    epilog=examples('bowling score "X 7/ 9-"', "bowling play Ana Ben", "bowling league league.toml scores.xlsx")
)
def bowling() -> None:
    """Score bowling, from one ball to a league's season."""


@bowling.command(
    cls=GameCommand,
    epilog=examples(
        'bowling score "X 7/ 9- 81"', "bowling score 10 7 3 9 0 --target 200", "bowling score games.csv -o sheet.html"
    ),
)
@click.argument("words", nargs=-1, required=True, type=PATH, metavar="GAME|FILE...")
@variant_option
@click.option("--target", type=click.IntRange(min=0), metavar="SCORE", help="Show what it takes to reach this score.")
@json_option
@output_option("Write the sheet as .html or .svg, or the list of games as .xlsx.")
@force_option
def score(
    words: tuple[str, ...], variant: str, target: int | None, as_json: bool, output: str | None, force: bool
) -> None:
    """Score a game, or every game in some files.

    Write X for a strike, / for a spare, - for a miss, F for a foul and (8) for a split, or give plain pin counts.
    A file is CSV, XLSX or text, with one game a row.
    """
    suffix = _suffix(output, (".html", ".svg", ".xlsx"), words, force=force)
    as_json &= output != "-"
    if are_files(words):
        scores = _read(words, variant)
        if as_json:
            for record in scores.records:
                terminal.say_json(fields.record_json(record, target))
        elif scores.records and not output:
            show.say_records(scores.records, target)
    else:
        game = _typed_game(" ".join(words), variant)
        scores = Scores([Record(file="", place="", bowler="", total=game.total, game=game)])
        if as_json:
            terminal.say_json(fields.game_json(game, target))
        elif output != "-":
            show.say_game(game, target)
    if output and suffix and scores.records:
        save_output(output, show.games_file(suffix, scores.records, scores.problems), force=force)
    _finish(scores.problems, as_json=as_json)


@bowling.command(epilog=examples("bowling play Ana Ben", "bowling play", "bowling play Ana --file friday.txt"))
@click.argument("names", nargs=-1, metavar="[NAME]...")
@click.option("--file", type=PATH, default="bowling.txt", metavar="FILE", show_default=True, help="Where to save.")
@click.option("--variant", type=_VARIANT, help="The kind of bowling.  [default: the file's, or ten-pin]")
def play(names: tuple[str, ...], file: str, variant: str | None) -> None:
    """Keep a live score sheet, saved after every ball.

    Run it again to resume, or to add the next game. `score` and `stats` read the file.
    """
    from playthrough.bowling.live.prompt import converse
    from playthrough.bowling.live.session import LiveSheet

    if file == "-":
        raise click.BadParameter("the sheet needs a real file", param_hint="--file")
    converse(LiveSheet(file, names, variant))


@bowling.command(epilog=examples("bowling stats games.csv", "bowling stats bowling.txt -o trends.html"))
@click.argument("files", nargs=-1, required=True, type=PATH, metavar="FILE...")
@variant_option
@json_option
@output_option("Write the table and trends as .html, the trends as .svg, or the table as .xlsx.")
@force_option
def stats(files: tuple[str, ...], variant: str, as_json: bool, output: str | None, force: bool) -> None:
    """Show each bowler's average, rates and trend.

    High is the best game and Series the best three in a row on one night. One pin is the share of single-pin
    spares made. Clean counts games with no open frame.
    """
    suffix = _suffix(output, (".html", ".svg", ".xlsx"), files, force=force)
    as_json &= output != "-"
    scores = _read(files, variant)
    bowlers = statistics(scores.records)
    if as_json or not output:
        show.say_stats(bowlers, as_json=as_json)
    if unfinished := sum(not record.finished for record in scores.records):
        terminal.warn(f"unfinished games are left out: {unfinished}")
    if nameless := next((record for record in scores.records if not record.bowler), None):
        terminal.warn(f"{nameless.file}: no bowler is named, so all its games count together; head the names 'Bowler'")
    if warning := order_warning(scores.records):
        terminal.warn(warning)
    if output and suffix and bowlers:
        save_output(output, show.stats_file(suffix, bowlers, scores.problems), force=force)
    _finish(scores.problems, as_json=as_json)


@bowling.command(
    epilog=examples("bowling league league.toml scores.csv", "bowling league league.toml week*.xlsx -o standings.html")
)
@click.argument("rules", type=PATH)
@click.argument("files", nargs=-1, required=True, type=PATH, metavar="SCORES...")
@click.option("--week", type=click.IntRange(min=1), metavar="N", help="Stop after this week.")
@json_option
@output_option("Write the standings, lineups and every week's results as .html or .xlsx.")
@force_option
def league(
    rules: str, files: tuple[str, ...], week: int | None, as_json: bool, output: str | None, force: bool
) -> None:
    """Turn a league's scores into results and standings.

    SCORES are CSV or XLSX files with columns such as Week, Bowler, Game 1, Game 2 and Game 3.
    RULES is a TOML file, of which only the teams are required:

    \b
      name = "Tuesday Doubles"
      handicap = { base = 220, percent = 90 }
      teams.Owls = { Ana = 149, Ben = "new" }    # entering averages
      teams.Larks = { Cleo = 171, Dev = 133 }
      schedule.1 = [["Owls", "Larks"]]
    """
    from playthrough.bowling.league.season import read_season

    suffix = _suffix(output, (".html", ".xlsx"), [rules, *files], force=force)
    as_json &= output != "-"
    if rules.lower().endswith((".csv", ".xlsx")):
        raise click.UsageError("give the rules file (TOML) first, and then the scores")
    season = read_season(rules, *files, week=week)
    if season.results and (as_json or not output):
        show.say_season(season, as_json=as_json)
    for warning in season.warnings:
        terminal.warn(warning)
    if output and suffix and season.results:
        save_output(output, show.season_file(suffix, season), force=force)
    if season.problems and season.results:
        terminal.warn("the standings are provisional: the games below are left out, and count as absences")
    _finish(season.problems, as_json=False)


def _suffix(output: str | None, known: Sequence[str], inputs: Sequence[str], *, force: bool) -> str | None:
    """The kind of output, if any. One that cannot be written is refused before anything is printed."""
    if output is None:
        return None
    suffix = ".html" if output == "-" else output_suffix(output, known)
    guard_output(output, overwrite=force, inputs=inputs)
    return suffix


def _typed_game(text: str, variant: str) -> Game:
    try:
        return parse(text, variant=variant)
    except NotationError as error:
        before, ball = (plain(part) for part in (text[: error.span[0]], text[slice(*error.span)]))
        terminal.complain(str(error))
        terminal.tell(f"  {text}")
        terminal.tell(f"  {' ' * len(before)}{'^' * len(ball)}")
        raise click.exceptions.Exit(1) from None


def _read(files: Sequence[str], variant: str) -> Scores:
    """One file that is refused does not stop the others."""
    from playthrough.bowling.reading.games import read_games

    scores = Scores()
    for file in files:
        try:
            found = read_games(file, variant=variant)
        except PlaythroughError as error:
            found = Scores(problems=[BowlingError(error.cause, file=file, place=error.place)])
        except OSError as error:
            found = Scores(problems=[BowlingError(describe(error).removeprefix(f"{file}: "), file=file)])
        scores.records.extend(found.records)
        scores.problems.extend(found.problems)
    return scores


def _finish(problems: Sequence[BowlingError], *, as_json: bool) -> None:
    """Problems come last, where a long table does not push them off the screen."""
    for problem in problems:
        terminal.complain(str(problem))
        if as_json:
            terminal.say_json(fields.problem_json(problem))
    if problems:
        raise click.exceptions.Exit(1)
