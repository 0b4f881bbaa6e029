"""Printed words as text, with symbols as characters."""

from collections.abc import Iterable, Sequence

from playthrough.music.formats.musescore.syntax import child
from playthrough.music.formats.xml import Element, remove
from playthrough.music.words.navigation import without
from playthrough.music.words.vocabulary import SYMBOLS

Run = tuple[Element, bool, str]


def runs(text: Element) -> list[Run]:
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


def label_of(line_text: Element) -> Element:
    """What holds the words of a line's `<beginText>`. Version 2 puts them in a `<text>`, beside their style."""
    text = child(line_text, "text")
    return line_text if text is None else text


def remove_words(text_runs: Iterable[Run], spans: Sequence[tuple[int, int]]) -> None:
    """Take these spans of characters out of a text. A symbol or line break among them goes as a whole."""
    offset, symbols = 0, []
    for element, follows, run in text_runs:
        if (kept := without(run, spans, offset)) != run:
            if not follows and element.tag in ("sym", "br"):
                symbols.append(element)
            else:
                setattr(element, "tail" if follows else "text", kept)
        offset += len(run)
    for symbol in symbols:
        remove(symbol)
