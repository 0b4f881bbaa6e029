"""Elements as text, which is how bars are copied."""

import re
from copy import deepcopy

from lxml import etree

from playthrough.music.formats.mei.syntax import ID
from playthrough.music.formats.xml import Element, parse_xml

# The serialiser escapes < and > in text and in attributes, so a > that comes first shows that a match is in a tag.
# Each pattern begins with a rare character, which makes the search several times faster.
ID_ATTRIBUTE = re.compile(r'xml:id="([^"]*+)"(?=[^<>]*+>)')
POINTER = re.compile(r'(#(?<=="#)[^"]*+)(?="[^<>]*+>)')
_ASIDE = re.compile(r"<!--.*?-->|<\?.*?\?>", re.DOTALL)
_HIDDEN = str.maketrans('"<', "\0\1")  # no XML holds these two


class Serialiser:
    """Writes parts of one document, without declaring again the namespaces of its root."""

    def __init__(self, root: Element) -> None:
        bare = etree.tostring(root.makeelement(root.tag, None, root.nsmap), encoding="unicode")
        self._root = root
        self._declarations = re.findall(r' xmlns(?::[^=]+)?="[^"]*"', bare)

    def whole(self, element: Element) -> str:
        """Comments are disguised until `encoded`, so that old markup in them is not taken for the real thing."""
        text = etree.tostring(element, encoding="unicode", with_tail=False)
        if element is not self._root and isinstance(element.tag, str):
            for declaration in self._declarations:
                if text.find(declaration, 0, text.find(">")) > 0:
                    text = text.replace(declaration, "", 1)
        if "!" in text or "?" in text:
            return _ASIDE.sub(lambda aside: aside[0].translate(_HIDDEN), text)
        return text

    def tags(self, element: Element, tag: str | None = None, attributes: dict[str, str] | None = None) -> list[str]:
        """The start tag and the end tag, with another name and other attributes if they are given."""
        shell = element.makeelement(
            tag or element.tag, element.attrib if attributes is None else attributes, element.nsmap
        )
        shell.text = "\n"
        text = etree.tostring(shell, encoding="unicode") if element is self._root else self.whole(shell)
        return text.rsplit("\n", 1)

    def parsed(self, text: str) -> Element:
        """The element that `whole` made this text of."""
        start, end = self.tags(self._root)
        return parse_xml(encoded(start + text + end))[0]

    def epilog(self) -> str:
        return "".join(f"\n{self.whole(each)}" for each in self._root.itersiblings()) + "\n"


def encoded(text: str) -> bytes:
    return text.replace("\0", '"').replace("\1", "<").encode()


def indent_of(element: Element) -> str:
    """The white space before an element."""
    before, parent = element.getprevious(), element.getparent()
    text = before.tail if before is not None else None if parent is None else parent.text
    return text if text and text.isspace() else ""


def without_ids(element: Element) -> Element:
    """A copy that is a new element, not another hearing of the old one."""
    copy = deepcopy(element)
    copy.tail = None
    for each in copy.iter("*"):
        each.attrib.pop(ID, "")
    return copy
