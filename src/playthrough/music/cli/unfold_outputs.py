"""The kinds of file that `unfold -o` writes. The suffix of the name chooses one."""

from collections.abc import Callable, Collection, Sequence
from typing import TYPE_CHECKING, NamedTuple, Protocol

import click

from playthrough import terminal
from playthrough.files import StrPath
from playthrough.music.formats.registry import MIDI_SUFFIXES, PDF, suffix_of
from playthrough.music.options import Paper, RouteOptions, Style
from playthrough.music.problems import Problem
from playthrough.music.score import Score

if TYPE_CHECKING:
    from playthrough.music.matching.match import Match


class Request(NamedTuple):
    """What the flags ask of the result."""

    options: RouteOptions
    style: Style
    strict: bool
    part: str | None
    tempo: float | None
    paper: Paper | None

    @property
    def particular_flags(self) -> list[str]:
        """Those that were given, of the flags that only some kinds of output take."""
        given = {
            "verses": self.style.verses != Style().verses,
            "numbers": self.style.numbers != Style().numbers,
            "links": self.style.links,
            "stand": self.style.stand,
            "keep-repeats": self.style.keep_repeats,
            "keep-repeat": bool(self.style.keep_repeat),
            "paper": self.paper is not None,
            "part": self.part is not None,
            "tempo": self.tempo is not None,
        }
        return [flag for flag, is_given in given.items() if is_given]


class Result(Protocol):
    """What every kind of output offers."""

    @property
    def problems(self) -> Sequence[Problem]: ...

    @property
    def written_bars(self) -> int: ...

    @property
    def played_bars(self) -> int: ...

    def save(self, path: StrPath, *, overwrite: bool = False) -> None: ...


class Output(NamedTuple):
    """One kind of file, and how it is made."""

    title: str
    suffixes: Collection[str]
    flags: Collection[str]  # the particular flags that it takes
    make: Callable[[Score, Request, "Match | None"], Result]


def _score(score: Score, request: Request, like: "Match | None") -> Result:
    style = request.style
    return score.unfold(
        verses=style.verses,
        numbers=style.numbers,
        strict=request.strict,
        links=style.links,
        stand=style.stand,
        keep_repeats=style.keep_repeats,
        keep_repeat=style.keep_repeat,
        like=like,
        **request.options,
    )


def _pdf(score: Score, request: Request, like: "Match | None") -> Result:
    """A PDF keeps its own pages; any other score is engraved."""
    style = request.style
    if score.format == PDF.name and (request.part is not None or request.paper):
        raise click.UsageError(f"--{'paper' if request.paper else 'part'} is for a score that is no PDF already")
    if score.format == PDF.name or style.links:
        return _score(score, request, like)
    return score.print(
        part=request.part,
        paper=request.paper or "a4",
        verses=style.verses,
        numbers=style.numbers,
        strict=request.strict,
        keep_repeats=style.keep_repeats,
        keep_repeat=style.keep_repeat,
        like=like,
        **request.options,
    )


def _midi(score: Score, request: Request, like: "Match | None") -> Result:
    sound = score.sound(part=request.part, tempo=request.tempo, strict=request.strict, like=like, **request.options)
    for remark in sound.remarks:
        terminal.warn(f"{score.file}: {remark}")
    return sound


_SCORE = Output("a score", (), ("verses", "numbers", "links", "stand", "keep-repeats", "keep-repeat"), _score)
_OUTPUTS = (
    _SCORE,
    Output("a PDF, as in -o song.pdf", PDF.suffixes, (*_SCORE.flags, "part", "paper"), _pdf),
    Output("a MIDI file, as in -o song.mid", MIDI_SUFFIXES, ("part", "tempo"), _midi),
)


def output_for(name: str | None, request: Request) -> Output:
    """The kind of output that a name asks for, if it takes all the flags given. By default it is a score."""
    output = next((each for each in _OUTPUTS if suffix_of(name or "") in each.suffixes), _SCORE)
    for flag in request.particular_flags:
        if flag not in output.flags:
            raise click.UsageError(
                f"--{flag} is for {' or '.join(each.title for each in _OUTPUTS if flag in each.flags)}"
            )
    return output
