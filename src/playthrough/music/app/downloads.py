"""What can be taken away, and the command that gives the same file."""

import os
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from playthrough import music
from playthrough.music.app.choices import KEEPING, Options, command, without


class Made(NamedTuple):
    content: bytes
    remarks: Sequence[str]


class Download(NamedTuple):
    verb: str
    ending: str  # of the file's name; {suffix} is that of the source
    ignores: Sequence[str]  # the options that mean nothing to it
    make: Callable[[music.Score, Options], Made]

    def name(self, score: music.Score) -> str:
        stem, suffix = os.path.splitext(score.file)
        return stem + self.ending.format(suffix=suffix)

    def command(self, score: music.Score, options: Options) -> str:
        return command(self.verb, score.file, self.name(score), without(options, *self.ignores))

    def made(self, score: music.Score, options: Options) -> Made:
        return self.make(score, without(options, *self.ignores))


def _score(score: music.Score, options: Options) -> Made:
    unfolded = score.unfold(**options)
    return Made(bytes(unfolded), [each.message for each in unfolded.problems if each.code == "not-kept"])


def _midi(score: music.Score, options: Options) -> Made:
    return Made(bytes(score.sound(**options)), ())


def _page(score: music.Score, options: Options) -> Made:
    route_map = score.map(**options)
    return Made(f"{route_map.as_html()}\n".encode(), list(filter(None, [route_map.page_remark])))


_PAGE = Download("map", "-rehearsal.html", KEEPING, _page)
_OF_NOTATION = {
    "score": Download("unfold", "-played{suffix}", (), _score),
    "midi": Download("unfold", ".mid", KEEPING, _midi),
    "page": _PAGE,
}
_OF_PDF = {"pdf": Download("unfold", "-played.pdf", (), _score), "page": _PAGE}


def downloads_of(score: music.Score) -> Mapping[str, Download]:
    return _OF_PDF if score.format == "pdf" else _OF_NOTATION
