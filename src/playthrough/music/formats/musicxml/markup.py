"""What stands between the tags of a bar, as bytes."""

from lxml import etree

from playthrough.music.formats.musicxml.structure import Part
from playthrough.music.formats.xml import Element

_START, _END = b"<measure", b"</measure>"


def content_of(bar: Element) -> bytes:
    return _after_start_tag(_markup(bar))[: -len(_END)]


def contents_of(part: Part) -> list[bytes]:
    """The content of each bar. Cutting up the whole part is quicker, if every end tag in it closes one of its bars."""
    if _holds_only_bars(part) and all(map(len, part.bars)):
        *bars, _ = _markup(part.element).split(_END)
        if len(bars) == len(part.bars):
            return list(map(_after_start_tag, bars))
    return list(map(content_of, part.bars))


def _holds_only_bars(part: Part) -> bool:
    """Many programs put a comment before each bar, which does no harm unless it holds markup."""
    comments = [each.text or "" for each in part.element.iterchildren(etree.Comment)]
    return len(part.element) == len(part.bars) + len(comments) and "<" not in "".join(comments)


def _markup(element: Element) -> bytes:
    """One tag a line. MuseScore 3 loses notes where tags touch, and indenting them would cost a tenth of the time."""
    return etree.tostring(element, encoding="utf-8", with_tail=False).replace(b"><", b">\n<")


def _after_start_tag(markup: bytes) -> bytes:
    return markup[markup.index(b">", markup.index(_START)) + 1 :]
