"""Page and system breaks. The fixed ones go, since they no longer fall where the engraver put them."""

import re

_PRINT = re.compile(rb"<print\b([^>]*?)(?:/>|>(.*?)</print>)(\s*)", re.DOTALL)
_BREAK = re.compile(rb' (?:new-system|new-page|blank-page|page-number)="[^"]*"')
_SPACING = re.compile(rb"<(page-layout|system-layout|staff-layout)\b(?:[^>]*/>|.*?</\1>)\s*", re.DOTALL)
# This tells a reader that the file lists every break, so that it would add none of its own.
_CLAIM = re.compile(rb'<supports\b[^>]* attribute="new-(?:system|page)"[^>]*/>\s*')


def without_breaks(content: bytes, *, is_first: bool) -> bytes:
    """The first bar played keeps the spacing of the first page."""

    def kept(found: re.Match[bytes]) -> bytes:
        attributes, inner = _BREAK.sub(b"", found[1]), found[2] or b""
        inner = inner if is_first else _SPACING.sub(b"", inner)
        return b"<print%s>%s</print>%s" % (attributes, inner or b"\n", found[3]) if inner.strip() or attributes else b""

    return _PRINT.sub(kept, content)


def without_claims(header: bytes) -> bytes:
    return _CLAIM.sub(b"", header)


def on_a_new_line(content: bytes) -> bytes:
    if content.lstrip().startswith(b"<print"):
        return content.replace(b"<print", b'<print new-system="yes"', 1)
    return b'\n<print new-system="yes"/>' + content
