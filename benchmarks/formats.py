"""The formats other than MusicXML."""

from collections.abc import Iterator

from benchmarks import format_abc, format_kern, format_mei, format_musescore
from benchmarks.measure import Row


def run() -> Iterator[Row | str]:
    for module in (format_musescore, format_mei, format_abc, format_kern):
        yield from module.run()
