"""The map from played ids to written ones."""

from collections.abc import Callable, Iterable, Iterator, Mapping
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
