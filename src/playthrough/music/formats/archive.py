"""Zipped scores, and which member is the score."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import chain

from playthrough.archive import ZipReader
from playthrough.errors import PlaythroughError
from playthrough.music.formats.registry import Format, head_of
from playthrough.music.formats.xml import DECLARATION, parse_xml
from playthrough.music.limits import MAX_UNPACKED_BYTES

CONTAINER = "META-INF/container.xml"
_STYLE = ".mss"  # of MuseScore: it begins as a score does


def container_for(score: str) -> list[bytes]:
    """A container that lists this one member."""
    from html import escape

    listed = f'<container><rootfiles><rootfile full-path="{escape(score)}"/></rootfiles></container>\n'
    return [DECLARATION, listed.encode()]


class Archive(ZipReader):
    """A zipped score."""

    def __init__(self, data: bytes) -> None:
        super().__init__(data, MAX_UNPACKED_BYTES)

    @cached_property
    def listed(self) -> list[str]:
        """The members that the container names, in its order; none if it is missing or broken."""
        if CONTAINER not in self.names:
            return []
        container = self.read(CONTAINER)
        try:
            paths = [each.get("full-path", "") for each in parse_xml(container).iter("{*}rootfile")]
        except PlaythroughError:  # as when an exporter does not escape the apostrophe in a title
            return []
        return [path for path in paths if path in self.names]

    def score_name(self, form: Format) -> str:
        """The first score that the container lists, whatever its name; failing that, the first in the archive."""
        for name in self.listed:
            if name.lower().endswith(form.suffixes) or self._holds_score(name, form):
                return name
        if (found := next(chain(self._unlisted_scores(form), self.listed), None)) is None:
            raise PlaythroughError("this zip archive holds no score")
        return found

    def _unlisted_scores(self, form: Format) -> Iterator[str]:
        """Those with the format's suffix, the likeliest first, and then those that only their content shows."""
        names = [name for name in self.names if not name.startswith(("META-INF/", "__MACOSX/"))]
        named = [name for name in names if name.lower().endswith(form.suffixes)]
        if len(named) > 1:
            named = self._likeliest([name for name in named if self._holds(name, form)] or named)
        yield from named
        yield from (name for name in names if self._holds_score(name, form))

    def _holds_score(self, name: str, form: Format) -> bool:
        return not name.endswith(_STYLE) and self._holds(name, form)

    def _holds(self, name: str, form: Format) -> bool:
        return bool(re.search(form.signature, head_of(self.read(name))))

    def _likeliest(self, names: list[str]) -> list[str]:
        """The names, led by those that a broken container mentions, and then by those in no folder."""
        container = self.read(CONTAINER) if CONTAINER in self.names else b""
        return sorted(names, key=lambda name: (name.encode(errors="replace") not in container, "/" in name))
