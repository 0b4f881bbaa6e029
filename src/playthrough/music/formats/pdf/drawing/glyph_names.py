"""The names of glyphs in fonts that give no Unicode, such as LilyPond's. PDFium does not tell them."""

from functools import cached_property
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pypdf import PdfReader

Names = dict[tuple[str, int], str]  # by font and code


class GlyphNames:
    """The names that the fonts of a file give their codes."""

    def __init__(self, data: bytes) -> None:
        self._data = data
        self._by_page: dict[int, Names] = {}

    def name(self, page: int, font: str, code: int) -> str:
        if page not in self._by_page:
            self._by_page[page] = {}
            try:
                _gather(self._reader.pages[page], self._by_page[page], set())
            except Exception:  # pypdf fails in many ways on files that PDFium reads, and shapes will serve instead
                return ""
        return self._by_page[page].get((_family(font), code), "")

    @cached_property
    def _reader(self) -> "PdfReader":
        from playthrough.music.formats.pdf.drawing.structure import read_structure

        return read_structure(self._data)


def _gather(holder: Any, names: Names, seen: set[int]) -> None:
    """Add the names of the fonts of a page or form. A code that two fonts of one name use differently gets none."""
    resources = _entry(holder, "/Resources")
    for font in map(_resolved, _entry(resources, "/Font").values()):
        code = 0
        for item in _entry(_entry(font, "/Encoding"), "/Differences"):
            if isinstance(item, int):
                code = item
                continue
            key = _family(str(font.get("/BaseFont", "/"))[1:]), code
            names[key] = item[1:] if names.get(key, item[1:]) == item[1:] else ""
            code += 1
    for form in map(_resolved, _entry(resources, "/XObject").values()):
        if id(form) not in seen:
            seen.add(id(form))
            _gather(form, names, seen)


def _entry(holder: Any, key: str) -> Any:
    return holder[key] if isinstance(holder, dict) and key in holder else {}


def _resolved(reference: Any) -> Any:
    return reference.get_object()


def _family(font: str) -> str:
    """A font's name without the tag of its subset, as in ABCDEF+Emmentaler-20."""
    return font.rpartition("+")[2]
