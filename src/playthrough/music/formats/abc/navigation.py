"""Take the navigation out of a decoration or quoted text."""

from collections.abc import Sequence

from playthrough.music.formats.abc.directions import parted
from playthrough.music.words.navigation import without


def less_navigation(token: str, spans: Sequence[tuple[int, int]]) -> str:
    if not spans:
        return token
    if not token.startswith('"'):
        return ""
    placing, text = parted(token)
    kept = without(text, spans)
    return f'"{placing}{kept}"' if kept else ""
