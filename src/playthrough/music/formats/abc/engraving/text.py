"""ABC's text strings as the characters that they stand for."""

import html
import re
import unicodedata

_ACCENTS = {"`": "\u0300", "'": "\u0301", "^": "\u0302", "~": "\u0303", '"': "\u0308"}
_ACCENTS |= {"c": "\u0327", "u": "\u0306", "v": "\u030c", "H": "\u030b"}
_LETTERS = {"ss": "ß", "AE": "Æ", "ae": "æ", "OE": "Œ", "oe": "œ", "AA": "Å", "aa": "å", "/O": "Ø", "/o": "ø", "n": " "}
_ESCAPE = re.compile(
    rf"\\(?:u(?P<code>[0-9a-fA-F]{{4}})|(?P<letter>{'|'.join(_LETTERS)})"
    r"""|(?P<accented>[`'^~"cuvH][A-Za-z])|(?P<plain>[\\%&"-]))"""
)
_NOT_IN_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")


def unescaped(text: str) -> str:
    """`Caf\\'e` and `Caf&eacute;` both give `Café`."""
    named = re.sub(r"(?<!\\)&#?\w+;", lambda found: html.unescape(found[0]), text)
    return _NOT_IN_XML.sub(" ", _ESCAPE.sub(_character, named))


def _character(found: re.Match[str]) -> str:
    if found["code"]:
        return chr(int(found["code"], 16))
    if found["accented"]:
        return unicodedata.normalize("NFC", found["accented"][1] + _ACCENTS[found["accented"][0]])
    return _LETTERS[found["letter"]] if found["letter"] else found["plain"]
