"""Parse a score without its indentation, which halves the tree, unless blank space in a text could go with it."""

import re

from playthrough.music.formats.xml import Element, parse_xml

_INLINE = rb"[bfhisu](?:|r|u[bp]|ym|ont|pan|tml)(?=[\s/>])"  # b, i, u, s, br, sub, sup, sym, font, span, html
_FORMATTED = re.compile(rb"<%b(?:[^<]++|<(?=/?%b))*+<" % (_INLINE, _INLINE))
_BLANK = re.compile(rb">\s++<")


def parse_score(data: bytes) -> Element:
    return parse_xml(data, indentation=b"\0" in data[:4] or _has_blank_words(data))


def _has_blank_words(data: bytes) -> bool:
    """Whether nothing but blank space stands between an inline tag and another tag, as in `<b>a</b> <i>b</i>`."""
    for found in _FORMATTED.finditer(data):
        if _BLANK.search(data, data.rfind(b">", 0, found.start()), found.end()):
            return True
    return False
