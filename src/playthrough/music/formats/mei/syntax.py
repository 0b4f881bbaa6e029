"""Small facts about MEI elements and their attributes."""

import re
from collections.abc import Iterable, Iterator

from playthrough.music.formats.xml import Element

ID = "{http://www.w3.org/XML/1998/namespace}id"
ALTERNATIVES = frozenset({"app", "choice", "subst"})
DEFINITIONS = frozenset({"scoreDef", "staffDef", "staffGrp"})
_PREFERRED_READINGS = frozenset({"lem", "corr", "reg", "expan", "add"})
_NUMBER = re.compile(r"\s*(\d{1,9}(?:\.\d*)?|\.\d+)\s*")
_REACH = re.compile(r"\s*(?:(\d{1,9})m\s*\+)?(.*)", re.DOTALL)


def name_of(element: Element) -> str:
    """The tag without its namespace; empty for a comment."""
    tag: object = element.tag
    return tag.rpartition("}")[2] if isinstance(tag, str) else ""


def tag_like(element: Element, name: str) -> str:
    """The tag for `name` in the namespace of an element."""
    return str(element.tag).removesuffix(name_of(element)) + name


def make(like: Element, name: str, attributes: dict[str, str] | None = None) -> Element:
    return like.makeelement(tag_like(like, name), attributes, like.nsmap)


def enclosing(element: Element, name: str) -> Element | None:
    parent = element.getparent()
    while parent is not None and name_of(parent) != name:
        parent = parent.getparent()
    return parent


def number(text: str | None) -> float | None:
    """A decimal that is not negative, or None for anything else."""
    found = _NUMBER.fullmatch(text) if text else None
    return float(found[1]) if found else None


def reach(tstamp2: str) -> tuple[int, str]:
    """The barlines crossed and the beat: `2m+3` gives (2, "3")."""
    found = _REACH.match(tstamp2)
    return (int(found[1] or 0), found[2]) if found else (0, "")


def target(element: Element, attribute: str) -> str:
    """The id that an attribute points at; empty if it has none."""
    return element.get(attribute, "").strip().removeprefix("#")


def targets(element: Element, attribute: str) -> list[str]:
    return [each.removeprefix("#") for each in element.get(attribute, "").split()]


def staff_of(element: Element) -> str:
    """The number of the staff that an element stands in."""
    staff = enclosing(element, "staff")
    return "" if staff is None else n_of(staff)


def n_of(element: Element) -> str:
    """The number of a staff or verse: its `@n`, or else its place among its like."""
    return element.get("n") or str(1 + len(list(element.itersiblings(str(element.tag), preceding=True))))


def main_reading(alternatives: Element) -> Element | None:
    """Of an editor's alternatives, the one that is played."""
    readings = list(alternatives.iterchildren("*"))
    return next((each for each in readings if name_of(each) in _PREFERRED_READINGS), readings[0] if readings else None)


def is_played(element: Element) -> bool:
    """Whether, within its bar, an element stands in no variant reading."""
    for parent in element.iterancestors():
        name = name_of(parent)
        if name == "measure":
            break
        if name in ALTERNATIVES and main_reading(parent) is not element:
            return False
        element = parent
    return True


def played_children(element: Element) -> Iterable[Element]:
    """The children, comments among them; of alternatives, only the one that is played."""
    if name_of(element) not in ALTERNATIVES:
        return element
    return () if (reading := main_reading(element)) is None else (reading,)


def played(element: Element, names: frozenset[str]) -> Iterator[Element]:
    """The outermost descendants with one of these names, less those of variant readings."""
    for child in played_children(element):
        if (name := name_of(child)) in names:
            yield child
        elif len(child) and not name.startswith("pg"):  # page headers and footers hold no music
            yield from played(child, names)
