"""Zipped scores, and which member is the score."""

from playthrough.archive import ZipReader
from playthrough.errors import PlaythroughError
from playthrough.music.formats.xml import parse_xml
from playthrough.music.limits import MAX_UNPACKED_BYTES

CONTAINER = "META-INF/container.xml"


class Archive(ZipReader):
    """A zipped score."""

    def __init__(self, data: bytes) -> None:
        super().__init__(data, MAX_UNPACKED_BYTES)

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
