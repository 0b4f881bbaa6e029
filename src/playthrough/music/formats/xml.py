"""Reading and editing XML, with entities and external references never followed."""

import re
from typing import Any

from lxml import etree

from playthrough.errors import PlaythroughError
from playthrough.files import decode

Element = etree._Element
DECLARATION = b'<?xml version="1.0" encoding="UTF-8"?>\n'
_ESCAPES = str.maketrans(
    {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "\t": "&#9;", "\n": "&#10;", "\r": "&#13;"}
)
_DEEPEST = 256  # the parser's own limit


def parse_xml(data: bytes, *, indentation: bool = True) -> Element:
    """The root element.

    Without its indentation a tree has half the nodes; a format with no mixed content loses nothing by that.
    """
    parser = _parser(indentation)
    try:
        root = etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        _refuse_exhaustion(error)
        root = _parse_resaved(data, parser, error)
    declarations = root.getroottree().docinfo.internalDTD
    if declarations is not None and any(True for _ in declarations.iterentities()):
        raise PlaythroughError("the file declares XML entities, which are never expanded; save it again without them")
    return root


class _Blank(etree.Resolver):
    """Answers every outside reference with nothing, so that no other file or address is read."""

    def resolve(self, system_url: str | None, public_id: str | None, context: Any) -> Any:
        return self.resolve_string(" ", context)


def _parser(indentation: bool) -> etree.XMLParser:
    parser = etree.XMLParser(
        resolve_entities=False, load_dtd=False, no_network=True, collect_ids=False, remove_blank_text=not indentation
    )
    parser.resolvers.add(_Blank())  # without `collect_ids`, libxml2 asks for the DTD whatever `load_dtd` says
    return parser


def _refuse_exhaustion(error: etree.XMLSyntaxError) -> None:
    """The parser reports its own limits as faults of syntax, though the file may be sound."""
    if error.code == etree.ErrorTypes.ERR_NO_MEMORY or "emory allocation" in error.msg:
        raise MemoryError from None
    place = f"line {error.lineno}"
    if "Excessive depth" in error.msg:
        raise PlaythroughError(f"the XML is nested deeper than the limit of {_DEEPEST} levels", place=place) from None
    if "XML_PARSE_HUGE" in error.msg:
        raise PlaythroughError("the XML holds a text that is longer than the limit of 10 MB", place=place) from None


def _parse_resaved(data: bytes, parser: etree.XMLParser, first_error: etree.XMLSyntaxError) -> Element:
    """An editor may have changed the encoding and not its declaration, or put blank lines before it."""
    text, encoding = decode(data)
    if encoding.codec != "utf_8" or first_error.lineno == 1 or text[:1].isspace():
        undeclared = re.sub(r"\A\s*<\?xml\s[^>]*>", lambda found: "\n" * found[0].count("\n"), text)
        try:
            return etree.fromstring(undeclared.encode(), parser)
        except etree.XMLSyntaxError as error:
            _refuse_exhaustion(error)
            first_error = error
    cause = re.sub(r",? (line \d+, column \d+|use XML_PARSE_HUGE option|see xmlCtxt\w+\.?)", "", first_error.msg)
    cause = " ".join(cause.split())
    raise PlaythroughError(f"the XML is broken or cut short: {cause}", place=f"line {first_error.lineno}")


def prolog(root: Element) -> bytes:
    """All that stands before the root in a result: the declaration, the document type, and the source's comments."""
    doctype = root.getroottree().docinfo.doctype.encode()
    asides = [etree.tostring(each, encoding="utf-8") for each in root.itersiblings(preceding=True)]
    return DECLARATION + b"".join(line + b"\n" for line in (doctype, *reversed(asides)) if line)


def escaped(value: str) -> str:
    """An attribute's value as lxml writes it."""
    return value.translate(_ESCAPES)


def remove(element: Element) -> None:
    """Take an element out, and leave the indentation around it tidy."""
    parent, before = element.getparent(), element.getprevious()
    if parent is None:
        return
    lead = (parent.text if before is None else before.tail) or ""
    joined = (lead if lead.strip() else "") + (element.tail or "")
    if before is None:
        parent.text = joined
    else:
        before.tail = joined
    parent.remove(element)


def insert(parent: Element, index: int, element: Element) -> None:
    """Put an element in, indented like its neighbours."""
    indent = parent.text if parent.text and parent.text.isspace() else None
    element.tail = indent
    if index >= len(parent) > 0 and not (parent[-1].tail or "").strip():
        element.tail, parent[-1].tail = parent[-1].tail, indent
    parent.insert(index, element)
