"""The `music unfold` command."""

import os
from collections import Counter
from typing import get_args

import click

from playthrough import terminal
from playthrough.commands import PATH, GroupedCommand, examples, force_option, output_option, without_garbage_collection
from playthrough.files import decode, guard_output, read_bytes
from playthrough.music.cli.flags import (
    jobs_option,
    like_option,
    paper_option,
    pdf_option,
    report,
    route_options,
    tempo_option,
)
from playthrough.music.cli.unfold_outputs import Output, Request, Result, output_for
from playthrough.music.limits import MAX_FILE_BYTES
from playthrough.music.options import Numbers, Paper, RouteOptions, Style, Verses
from playthrough.music.score import load, unfold_text
from playthrough.music.unfolded import Unfolded


@click.command(
    "unfold",
    cls=GroupedCommand,
    groups={
        "Where the result goes": ("output", "out_dir", "force", "skip_existing"),
        "The route": (
            "piece",
            "repeats",
            "after_jump",
            "skip_repeat",
            "times",
            "skip_jump",
            "rounds",
            "expansion",
            "order",
            "like",
        ),
        "Verses": ("sing", "languages", "verses"),
        "Mending the signs": ("sign", "no_sign", "strict"),
        "For the music stand": ("stand", "keep_repeats", "keep_repeat", "numbers", "links"),
        "Printing and sound": ("part", "paper", "tempo"),
    },
    epilog=examples(
        "music unfold song.musicxml -o played.musicxml",
        "music unfold song.musicxml -o alto.mid --part Alto --tempo 80",
        "music unfold quartet.mxl -o viola.pdf --part Viola --keep-repeats",
        "music unfold song.pdf -o played.pdf",
        "music unfold scores/ --out-dir played/ --skip-existing",
        'music unfold --text "a S b D.S. al fine c"',
    ),
)
@click.argument("sources", metavar="[SOURCE]...", nargs=-1, type=PATH)
@output_option("Write the one result here: a score, .pdf to print it, or .mid to hear it; - is standard output.")
@click.option("--out-dir", type=PATH, metavar="DIR", help="Write each result here, under its own name.")
@click.option("--text", metavar="TOKENS", help="Unfold a piece written as text; - reads it from standard input.")
@force_option
@click.option("--skip-existing", is_flag=True, help="Leave the results that --out-dir already holds.")
@click.option(
    "--verses",
    type=click.Choice(get_args(Verses)),
    default="own",
    show_default=True,
    help="Each pass keeps its own verse, or all.",
)
@click.option(
    "--numbers",
    type=click.Choice(get_args(Numbers)),
    default="played",
    show_default=True,
    help="Number the bars as played or as written.",
)
@click.option("--strict", is_flag=True, help="Refuse a score that gives a warning.")
@click.option("--links", is_flag=True, help="Leave the pages of a PDF as they are, and link each sign that jumps.")
@click.option("--stand", is_flag=True, help="Make the result for reading: sections begin a line, and vamps stay.")
@click.option("--keep-repeats", is_flag=True, help="Write out only the jumps.")
@click.option("--keep-repeat", metavar="BAR", multiple=True, help="Keep the repeat that closes in this bar.")
@click.option("--part", metavar="NAME", help="Print only this part; in a MIDI file, bring it forward.")
@paper_option
@tempo_option
@like_option
@route_options
@pdf_option
@jobs_option
def command(
    sources: tuple[str, ...],
    output: str | None,
    out_dir: str | None,
    text: str | None,
    force: bool,
    skip_existing: bool,
    verses: Verses,
    numbers: Numbers,
    strict: bool,
    links: bool,
    stand: bool,
    keep_repeats: bool,
    keep_repeat: tuple[str, ...],
    part: str | None,
    paper: Paper | None,
    tempo: float | None,
    like: str | None,
    pdf: bool,
    jobs: int | None,
    options: RouteOptions,
) -> None:
    """Write a score out as played: as a score, a PDF or MIDI.

    With --piece, that piece is unfolded and the rest of the book is copied as it is.
    """
    style = Style(verses, numbers, links, stand, keep_repeats, keep_repeat)
    request = Request(options, style, strict, part, tempo, paper)
    kind = output_for(output, request)
    if text is not None:
        if any((sources, output, out_dir, options, like)):
            raise click.UsageError("--text takes no SOURCE, output or route option")
        _unfold_text(text)
    elif not sources:
        raise click.UsageError("name a SOURCE, or give --text")
    elif out_dir is not None:
        if output or like:
            raise click.UsageError(f"--{'output' if output else 'like'} is for one score; leave out --out-dir")
        _unfold_many(sources, out_dir, jobs, request, force, skip_existing, pdf)
    elif len(sources) > 1 or os.path.isdir(sources[0]) or skip_existing:
        raise click.UsageError("name a folder for the results with --out-dir")
    elif output is None and os.isatty(1):
        raise click.UsageError("name the result with -o FILE, or print it with -o -")
    else:
        _unfold_one(sources[0], output or "-", kind, like, request, force)


def _unfold_text(text: str) -> None:
    if text == "-":
        text, _ = decode(read_bytes("-", MAX_FILE_BYTES))
    terminal.say(unfold_text(text))


@without_garbage_collection()
def _unfold_one(source: str, output: str, kind: Output, like: str | None, request: Request, force: bool) -> None:
    guard_output(output, overwrite=force, inputs=filter(None, (source, like)))
    score = load(source)
    match = None
    if like:
        from playthrough.music.cli.listening import listen

        match = listen(score, like, request.options.get("piece"))
        for note in match.notes:
            terminal.warn(f"{like}: {note}")
    result = kind.make(score, request, match)
    result.save(output, overwrite=force)
    report(source, result.problems)
    terminal.tell(_summary(result) if output == "-" else f"wrote {output}: {_summary(result)}")
    if any(problem.severity == "error" for problem in result.problems):
        raise SystemExit(1)


def _summary(result: Result) -> str:
    if isinstance(result, Unfolded) and not result.changed:
        return "nothing to unfold, so it is a copy"
    return _bars(result.written_bars, result.played_bars)


def _bars(written: int, played: int) -> str:
    return f"{written:,} {'bar' if written == 1 else 'bars'} written, {played:,} played"


def _unfold_many(
    sources: tuple[str, ...],
    out_dir: str,
    jobs: int | None,
    request: Request,
    force: bool,
    skip_existing: bool,
    pdf: bool,
) -> None:
    from playthrough.music.batch.unfold import Outcome, unfold_files

    try:
        with terminal.progress_towards("Unfolding") as advance:

            def tell(outcome: Outcome, total: int) -> None:
                report(outcome.file, outcome.problems)
                advance(total)

            outcomes = unfold_files(
                sources,
                out_dir,
                jobs=jobs,
                overwrite=force,
                skip_existing=skip_existing,
                verses=request.style.verses,
                numbers=request.style.numbers,
                strict=request.strict,
                pdf=pdf,
                links=request.style.links,
                stand=request.style.stand,
                keep_repeats=request.style.keep_repeats,
                keep_repeat=request.style.keep_repeat,
                progress=tell,
                **request.options,
            )
    except KeyboardInterrupt:
        terminal.tell("stopped; finished files are kept, and --skip-existing goes on from here")
        raise
    for outcome in outcomes:
        if outcome.error:
            terminal.complain(outcome.error)
    counts = Counter(outcome.status for outcome in outcomes)
    if len(outcomes) > 1 or not counts["failed"]:
        files = f"{counts['written']} written, {counts['skipped']} skipped, {counts['failed']} failed"
        bars = _bars(sum(each.written_bars for each in outcomes), sum(each.played_bars for each in outcomes))
        terminal.tell(f"{out_dir}: {files}; {bars}" if counts["written"] else f"{out_dir}: {files}")
    if counts["failed"] or any(each.severity == "error" for outcome in outcomes for each in outcome.problems):
        raise SystemExit(1)
