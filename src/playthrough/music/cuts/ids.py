"""The ids of copies, and the map from played ids back to written ones."""

from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from functools import cached_property


class PlayedIds(Mapping[str, str]):
    """The written id for each played one. It is worked out on first use, since few callers ask."""

    def __init__(self, trace: Callable[[], Iterable[tuple[str, str]]]) -> None:
        self._trace = trace

    @cached_property
    def _written(self) -> dict[str, str]:
        return dict(self._trace())

    def __getitem__(self, played: str) -> str:
        return self._written[played]

    def __iter__(self) -> Iterator[str]:
        return iter(self._written)

    def __len__(self) -> int:
        return len(self._written)

    def __repr__(self) -> str:
        return repr(self._written)


def copy_id(written: str, hearing: int, taken: Container[str] = ()) -> str:
    """A first hearing keeps its id, and a later one gets `-h2`, `-h3`; `taken` holds the source's own ids."""
    if hearing == 1:
        return written
    played = f"{written}-h{hearing}"
    while played in taken:
        played += "_"
    return played
