"""What can be taken away, and the command that gives the same file."""

import os
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from playthrough import music
from playthrough.music.app.choices import Options, command, of_route


class Made(NamedTuple):
    """A file to hand out, and what to tell the user about it."""

    content: bytes
    remarks: Sequence[str]


class Download(NamedTuple):
    """One kind of file that the page offers."""

    verb: str
    ending: str  # of the file's name; {suffix} is that of the source
    takes: Sequence[str]  # options beside those of the route
    make: Callable[[music.Score, Options], Made]

    def name(self, score: music.Score) -> str:
        stem, suffix = os.path.splitext(score.file)
        return stem + self.ending.format(suffix=suffix)

    def command(self, score: music.Score, options: Options) -> str:
        return command(self.verb, score.file, self.name(score), of_route(options, *self.takes))

    def made(self, score: music.Score, options: Options) -> Made:
        return self.make(score, of_route(options, *self.takes))


def _score(score: music.Score, options: Options) -> Made:
    unfolded = score.unfold(**options)
    return Made(bytes(unfolded), _new_problems(unfolded.problems, score, options))


def _pdf(score: music.Score, options: Options) -> Made:
    printed = score.print(**options)
    return Made(bytes(printed), _new_problems(printed.problems, score, options))


def _new_problems(problems: Sequence[music.Problem], score: music.Score, options: Options) -> list[str]:
    """Those that come of writing. The page shows the route's own already."""
    shown = set(score.check(**of_route(options)))
    return [str(each) for each in problems if each not in shown]


def _midi(score: music.Score, options: Options) -> Made:
    return Made(bytes(score.sound(**options)), ())


def _page(score: music.Score, options: Options) -> Made:
    route_map = score.map(**options)
    return Made(f"{route_map.as_html()}\n".encode(), list(filter(None, [route_map.page_remark])))


_KEEPING = ("keep_repeat", "keep_repeats")
_PAGE = Download("map", "-rehearsal.html", (), _page)
_OF_NOTATION = {
    "pdf": Download("unfold", "-played.pdf", (*_KEEPING, "part", "paper"), _pdf),
    "score": Download("unfold", "-played{suffix}", _KEEPING, _score),
    "midi": Download("unfold", ".mid", ("part",), _midi),
    "page": _PAGE,
}
_OF_PDF = {"pdf": Download("unfold", "-played.pdf", _KEEPING, _score), "page": _PAGE}


def downloads_of(score: music.Score) -> Mapping[str, Download]:
    return _OF_PDF if score.format == "pdf" else _OF_NOTATION
