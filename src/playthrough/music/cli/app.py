"""The `music app` command."""

import webbrowser
from contextlib import suppress
from importlib.util import find_spec
from threading import Thread

import click

from playthrough import terminal
from playthrough.commands import PATH, examples
from playthrough.errors import PlaythroughError


@click.command("app", epilog=examples("music app", "music app song.musicxml", "music app --host 0.0.0.0"))
@click.argument("file", type=PATH, required=False)
@click.option("--no-browser", is_flag=True, help="Only print the link.")
@click.option("--port", type=click.IntRange(0, 65535), default=0, metavar="N", help="[default: any that is free]")
@click.option(
    "--host", default="127.0.0.1", show_default=True, metavar="ADDRESS", help="0.0.0.0 lets a tablet reach it."
)
def command(file: str | None, no_browser: bool, port: int, host: str) -> None:
    """Open, hear, change and save a score in your browser."""
    if not all(map(find_spec, ("starlette", "uvicorn"))):
        raise PlaythroughError('the app needs its extra; run pip install ".[app]" in a clone of playthrough')
    from playthrough.music.app.serving import serve

    def announce(link: str) -> None:
        click.echo(link)
        terminal.tell("The app is running at this link. Ctrl-C stops it.")
        if not no_browser:
            Thread(target=webbrowser.open, args=(link,), daemon=True).start()  # some browsers keep it waiting

    with suppress(KeyboardInterrupt):
        serve(file, host=host or "127.0.0.1", port=port, announce=announce)
