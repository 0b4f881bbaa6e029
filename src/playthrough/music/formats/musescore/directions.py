"""Printed words as text, with symbols as characters."""

from playthrough.music.formats.musescore.syntax import child
from playthrough.music.formats.xml import Element
from playthrough.music.words.vocabulary import SYMBOLS


def runs(text: Element) -> list[tuple[Element, bool, str]]:
    """The stretches of a `<text>`, with symbols as characters. The flag marks one that follows its element."""
    own = text.text or ""
    found = [(text, False, SYMBOLS.get(own, " ") if text.tag == "sym" else "\n" if text.tag == "br" else own)]
    for inner in text:
        found += [*(runs(inner) if isinstance(inner.tag, str) else ()), (inner, True, inner.tail or "")]
    return found


def words_of(parent: Element) -> str:
    text = child(parent, "text")
    if text is None:
        return ""
    return "".join([words for _, _, words in runs(text)]) if len(text) else text.text or ""
