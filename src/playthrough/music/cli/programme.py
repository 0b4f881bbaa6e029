"""The `music programme` command."""

import click

from playthrough import terminal
from playthrough.commands import PATH, examples, force_option, json_option, output_option, output_suffix, tell_written
from playthrough.music.cli.flags import duration, paper_option, route_options, tempo_option
from playthrough.music.options import Paper, RouteOptions


@click.command(
    "programme",
    epilog=examples(
        "music programme sonata.mxl encore.mscz --gap 30 --within 12:00",
        'music programme "jigs.abc#The Kesh" jigs.abc#X:205 --rounds 3 -o set.abc',
        "music programme recital/ -o recital.pdf",
    ),
)
@click.argument("items", metavar="ITEM...", nargs=-1, required=True, type=PATH)
@click.option("--within", metavar="TIME", callback=duration, help="Leave out repeats to keep to this time: 12:00.")
@click.option("--gap", metavar="SECONDS", callback=duration, help="The time between pieces.")
@tempo_option
@json_option
@output_option("Write all as one .mid or .pdf file, or ABC tunes as one .abc set.")
@click.option("--out-dir", type=PATH, metavar="DIR", help="Write each piece here as played, in its own format.")
@paper_option
@force_option
@route_options
def command(
    items: tuple[str, ...],
    within: float | None,
    gap: float | None,
    tempo: float | None,
    as_json: bool,
    output: str | None,
    out_dir: str | None,
    paper: Paper | None,
    force: bool,
    options: RouteOptions,
) -> None:
    """Time several pieces, fit them to a limit, and join them.

    An ITEM is a file, a folder, or FILE#PIECE for one piece of a book, by its number, its title or X:205.
    """
    from playthrough.music.programme.output import SUFFIXES
    from playthrough.music.programme.programme import Programme

    if output is not None:
        output_suffix(output, SUFFIXES)
        if out_dir is not None:
            raise click.UsageError("give either --output or --out-dir")
    programme = Programme(items, gap=gap or 0, within=within, tempo=tempo, **options)
    warnings = list(programme.warnings)
    if output is not None:
        warnings += programme.save(output, paper=paper or "a4", overwrite=force)
    elif out_dir is not None:
        warnings += programme.save_pieces(out_dir, overwrite=force)
    if as_json:
        terminal.say_json(programme.as_json())
    else:
        click.echo(programme)
    for warning in dict.fromkeys(warnings):
        terminal.warn(warning)
    if written := output or out_dir:
        tell_written(written)
