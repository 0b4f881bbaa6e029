"""Zip archives: read within a limit, and written so that equal content gives equal files."""

import io
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from playthrough.errors import PlaythroughError
from playthrough.files import MEGABYTE

_LEVEL = 3  # twice as fast as the usual 6, for a file that is up to half as large again
_STORED_SUFFIXES = ("mimetype", ".png", ".jpg", ".ogg")
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError, ValueError, OverflowError)


class ZipReader:
    """The members of an archive that unpacks to `limit` bytes at most. `kind` is what messages call the file."""

    def __init__(self, data: bytes, limit: int, kind: str = "zip archive") -> None:
        self._kind = kind
        with self._damage_refused():
            self._zip = zipfile.ZipFile(io.BytesIO(data))
        members = self._zip.infolist()
        if sum(member.file_size for member in members) > limit:
            raise PlaythroughError(f"unpacked, the {kind} is larger than the limit of {limit // MEGABYTE} MB")
        if any(member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in members):
            raise PlaythroughError(f"the {kind} uses an unusual compression; zip it again with deflate")
        self.names = list(dict.fromkeys(member.filename for member in members if not member.filename.endswith("/")))

    def read(self, name: str) -> bytes:
        with self._damage_refused(), self._zip.open(name) as member:
            return member.read(self._zip.getinfo(name).file_size + 1)  # bounded, should the stated size be a lie

    @contextmanager
    def _damage_refused(self) -> Iterator[None]:
        try:
            yield
        except _DAMAGE as error:
            cause = "locked with a password" if "password" in str(error) else "damaged or cut short"
            raise PlaythroughError(f"the {self._kind} is {cause}") from None


def pack(members: Iterable[tuple[str, Sequence[bytes]]]) -> bytes:
    """An archive of members given in chunks. It has no dates, so that equal scores give equal files."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, chunks in members:
            info = zipfile.ZipInfo(name)
            info.compress_type = zipfile.ZIP_STORED if name.endswith(_STORED_SUFFIXES) else zipfile.ZIP_DEFLATED
            info.external_attr = 0o644 << 16
            archive.writestr(info, b"".join(chunks), compresslevel=_LEVEL)
    return buffer.getvalue()
