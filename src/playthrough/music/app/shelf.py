"""The files that pages have sent or asked for. They lie in a temporary folder, under names that nobody can guess."""

import secrets
from contextlib import suppress
from pathlib import Path

from playthrough.files import MEGABYTE

UPLOAD_LIMITS = {"score": 64 * MEGABYTE, "recording": 1_000 * MEGABYTE}  # those of the commands
_CAPACITY = 2_500 * MEGABYTE
_MOST_FILES = 1_000


class Shelf:
    """When it is full, the file that has gone unused longest makes room."""

    def __init__(self, folder: Path, capacity: int = _CAPACITY) -> None:
        self._folder, self._capacity = folder, capacity
        self._sizes: dict[str, int] = {}  # by key, the latest used last

    def reserve(self, size: int = 0) -> tuple[str, Path]:
        """A new key, and the path for its file."""
        key = secrets.token_hex(16)
        self._sizes[key] = size
        self._make_room()
        return key, self._folder / key

    def settle(self, key: str) -> None:
        """Count a file at the size that it came to, or forget it if it was never written."""
        if path := self.find(key):
            self._sizes[key] = path.stat().st_size
            self._make_room()
        else:
            self.discard(key)

    def find(self, key: str) -> Path | None:
        if key not in self._sizes or not (self._folder / key).exists():
            return None
        self._sizes[key] = self._sizes.pop(key)
        return self._folder / key

    def discard(self, key: str) -> None:
        self._sizes.pop(key, None)
        with suppress(OSError):
            (self._folder / key).unlink()

    def _make_room(self) -> None:
        while len(self._sizes) > _MOST_FILES or (sum(self._sizes.values()) > self._capacity and len(self._sizes) > 1):
            self.discard(next(iter(self._sizes)))
