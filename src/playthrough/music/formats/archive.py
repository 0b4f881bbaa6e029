"""Zipped scores, read within a limit."""

import io
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from playthrough.errors import PlaythroughError
from playthrough.files import MEGABYTE
from playthrough.music.formats.xml import parse_xml
from playthrough.music.limits import MAX_UNPACKED_BYTES

CONTAINER = "META-INF/container.xml"
_LEVEL = 3  # twice as fast as the usual 6, for a file that is up to half as large again
_STORED_SUFFIXES = ("mimetype", ".png", ".jpg", ".ogg")


@contextmanager
def _damage_refused() -> Iterator[None]:
    try:
        yield
    except PlaythroughError:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError, ValueError) as error:
        cause = "locked with a password" if "password" in str(error) else "damaged or cut short"
        raise PlaythroughError(f"the zip archive is {cause}") from None


class Archive:
    def __init__(self, data: bytes) -> None:
        with _damage_refused():
            self._zip = zipfile.ZipFile(io.BytesIO(data))
        members = self._zip.infolist()
        if sum(member.file_size for member in members) > MAX_UNPACKED_BYTES:
            raise PlaythroughError(
                f"unpacked, the file is larger than the limit of {MAX_UNPACKED_BYTES // MEGABYTE} MB"
            )
        if any(member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in members):
            raise PlaythroughError("the zip archive uses a compression that scores do not; zip it again with deflate")
        self.names = list(dict.fromkeys(member.filename for member in members if not member.is_dir()))

    def read(self, name: str) -> bytes:
        with _damage_refused(), self._zip.open(name) as member:
            return member.read(self._zip.getinfo(name).file_size + 1)  # bounded, should the stated size be a lie

    def score_name(self, suffixes: tuple[str, ...]) -> str:
        """The first member with a score's suffix, in the container's order; failing that, the first one listed."""
        listed = []
        if CONTAINER in self.names:
            listed = [each.get("full-path", "") for each in parse_xml(self.read(CONTAINER)).iter("{*}rootfile")]
        others = [name for name in self.names if not name.startswith(("META-INF/", "__MACOSX/"))]
        present = [name for name in listed if name in self.names]
        for name in (*(each for each in (*present, *others) if each.lower().endswith(suffixes)), *present):
            return name
        raise PlaythroughError("this zip archive holds no score")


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
