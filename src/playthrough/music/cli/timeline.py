"""The `music timeline` command."""

import click

from playthrough import terminal
from playthrough.commands import (
    PATH,
    examples,
    force_option,
    json_option,
    output_option,
    output_suffix,
    tell_written,
)
from playthrough.files import guard_output
from playthrough.music.cli.flags import like_option, report, route_options, tempo_option
from playthrough.music.cli.listening import listen
from playthrough.music.options import RouteOptions
from playthrough.music.score import load
from playthrough.music.timeline.timeline import SUFFIXES


@click.command(
    "timeline",
    epilog=examples(
        "music timeline song.musicxml --tempo 96",
        "music timeline song.musicxml -o timeline.csv",
        "music timeline sonata.mxl --like concert.flac -o labels.txt",
    ),
)
@click.argument("source", type=PATH)
@output_option("Write .csv, .json, or .txt for Audacity's labels; - is CSV on standard output.")
@force_option
@json_option
@tempo_option
@like_option
@route_options
def command(
    source: str,
    output: str | None,
    force: bool,
    as_json: bool,
    tempo: float | None,
    like: str | None,
    options: RouteOptions,
) -> None:
    """List the bars as played, in quarter notes and in seconds.

    --tempo replaces the opening tempo mark, and later marks keep their proportion to it. --like takes the seconds
    from the performance too.
    """
    if tempo is not None and like:
        raise click.UsageError("--like takes the performance's own tempo; leave out --tempo")
    if output is not None and as_json:
        raise click.UsageError("--json prints; for a file, leave it out and end the name in .json")
    if output not in (None, "-"):
        output_suffix(str(output), SUFFIXES)
    if output is not None:
        guard_output(output, overwrite=force, inputs=filter(None, (source, like)))
    score = load(source)
    match = listen(score, like, options.get("piece")) if like else None
    timeline = score.timeline(tempo=tempo, like=match, **options)
    report(source, timeline.problems)
    if output is not None:
        timeline.save(output, overwrite=force)
        tell_written(output)
    elif as_json:
        terminal.say_json(timeline.as_json())
    else:
        click.echo(timeline)
    for note in timeline.notes:
        terminal.warn(f"{like or source}: {note}")
