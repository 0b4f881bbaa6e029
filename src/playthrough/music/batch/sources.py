"""From the files and folders that a user names to the scores in them."""

import os
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from playthrough.errors import PlaythroughError
from playthrough.files import StrPath, is_device
from playthrough.music.formats.registry import PDF, SUFFIXES, suffix_of


class Source(NamedTuple):
    """One file of a batch."""

    file: str
    relative: str  # its name under an output folder


def find_sources(paths: Iterable[StrPath], *, skip: StrPath | None = None, pdf: bool = False) -> list[Source]:
    """Files as they are named, and the scores under folders in sorted order, less those under `skip`."""
    sources = []
    suffixes = SUFFIXES.union(PDF.suffixes) if pdf else SUFFIXES
    for name in (os.fspath(path) for path in paths):
        if not os.path.isdir(name):
            sources.append(Source(name, os.path.basename(name)))
        elif found := list(_scores_under(name, skip and os.path.realpath(skip), suffixes)):
            sources += found
        else:
            hint = "; its PDFs are taken only with the `pdf` option" * any(_scores_under(name, None, PDF.suffixes))
            raise PlaythroughError(f"the folder holds no score ({', '.join(sorted(suffixes))}){hint}", file=name)
    return sources


def _scores_under(top: str, skip: object, suffixes: Collection[str]) -> Iterator[Source]:
    def fail(error: OSError) -> None:
        raise error

    for folder, folders, names in os.walk(top, onerror=fail):
        folders[:] = sorted(f for f in folders if f[0] != "." and os.path.realpath(os.path.join(folder, f)) != skip)
        for name in sorted(names):
            file = os.path.join(folder, name)
            if suffix_of(name) in suffixes and name[0] != "." and not is_device(file):  # a pipe would never end
                yield Source(file, os.path.relpath(file, top))
