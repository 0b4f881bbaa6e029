"""The `music measure-map` command."""

import click

from playthrough.commands import PATH, examples, force_option, output_option, output_suffix, save_output
from playthrough.music.cli.flags import report, route_options
from playthrough.music.options import RouteOptions
from playthrough.music.score import load
from playthrough.music.timeline.measure_map import as_json


@click.command("measure-map", epilog=examples("music measure-map song.musicxml -o song.mm.json"))
@click.argument("source", type=PATH)
@output_option("Write this .json file.  [default: standard output]")
@force_option
@route_options
def command(source: str, output: str | None, force: bool, options: RouteOptions) -> None:
    """List the written bars as a MeasureMap.

    Each bar has its length, its metre and the bars that follow it, as version 1.0.0 of that format asks.
    """
    if output is not None and output != "-":
        output_suffix(output, [".json"])
    score = load(source)
    entries = score.measure_map(**options)
    report(source, score.check(**options))
    save_output(output or "-", as_json(entries), force=force, inputs=[source])
