"""Numbers and values as MuseScore spells them."""

import re
from fractions import Fraction
from functools import lru_cache

from playthrough.errors import PlaythroughError
from playthrough.music.formats.xml import Element

ZERO = Fraction(0)
_WHOLE = re.compile(r"[-+]?[0-9]{1,12}")


def unreadable(element: Element, found: str, wanted: str) -> PlaythroughError:
    cause = f"<{element.tag!s}> holds '{found.strip()[:30]}' where {wanted} belongs"
    return PlaythroughError(cause, place=f"line {element.sourceline}")


def child(parent: Element, tag: str) -> Element | None:
    """As `find`. Among a few children, a plain loop is quicker than any search that lxml must first set up."""
    for each in parent:
        if each.tag == tag:
            return each
    return None


def text_of(parent: Element, tag: str) -> str:
    found = child(parent, tag)
    return "" if found is None else (found.text or "").strip()


def pieces_of_text(element: Element) -> list[str]:
    """As `itertext`, which takes long to set up."""
    pieces = [element.text or ""]
    for inner in element:
        pieces += [*(pieces_of_text(inner) if isinstance(inner.tag, str) else ()), inner.tail or ""]
    return pieces


def whole(element: Element | None, default: int = 0) -> int:
    if element is None or not (text := (element.text or "").strip()):
        return default
    if (value := _whole(text)) is None:
        raise unreadable(element, text, "a whole number")
    return value


@lru_cache(maxsize=1024)
def _whole(text: str) -> int | None:
    return int(text) if _WHOLE.fullmatch(text) else None


def count(element: Element | None, default: int) -> int:
    """A number that may be divided by."""
    number = whole(element, default)
    if element is not None and not 0 < number <= 100_000:
        raise unreadable(element, str(number), "a number from 1 to 100,000")
    return number


def fraction(element: Element | None, text: str | None = None) -> Fraction:
    """A length such as `3/8`, from the element's text unless another is given."""
    if element is None:
        return ZERO
    text = element.text or "" if text is None else text
    if (value := _fraction(text)) is None:
        raise unreadable(element, text, "a fraction such as 3/8")
    return value


@lru_cache(maxsize=1024)
def _fraction(text: str) -> Fraction | None:
    found = re.fullmatch(r"\s*(-?[0-9]{1,9})(?:/(0*[1-9][0-9]{0,8}))?\s*", text)
    return Fraction(int(found[1]), int(found[2] or 1)) if found else None


def spelt(value: Fraction) -> str:
    return f"{value.numerator}/{value.denominator}"
