"""The `music map` command."""

import click

from playthrough import terminal
from playthrough.commands import PATH, examples, force_option, output_option, output_suffix
from playthrough.files import guard_output
from playthrough.music.cli.flags import report, route_options
from playthrough.music.maps.route_map import SUFFIXES
from playthrough.music.options import RouteOptions
from playthrough.music.score import load


@click.command("map", epilog=examples("music map song.musicxml", "music map song.musicxml -o map.html"))
@click.argument("source", type=PATH)
@output_option("Write an .html page, an .svg picture, or for a PDF a .pdf proof; - is the picture on standard output.")
@force_option
@route_options
def command(source: str, output: str | None, force: bool, options: RouteOptions) -> None:
    """Draw the route as numbered arrows under the bars.

    Problems are marked in place. With an error the map is still drawn, and the exit status is 1.
    """
    suffix = None if output in (None, "-") else output_suffix(str(output), SUFFIXES)
    route_map = load(source).map(**options)
    if output is None:
        click.echo(route_map)
    else:
        guard_output(output, overwrite=force, inputs=[source])
        route_map.save(output, overwrite=force)
        report(source, route_map.problems)
    if suffix == ".html" and (remark := route_map.page_remark):
        terminal.tell(f"note: {remark}")
    if suffix:
        terminal.tell(f"wrote {output}")
    if any(problem.severity == "error" for problem in route_map.problems):
        raise SystemExit(1)
