"""A route as a picture."""

import os
import shutil
from functools import cached_property
from typing import TYPE_CHECKING

from playthrough.errors import PlaythroughError, located
from playthrough.files import StrPath, guard_output, write_atomically
from playthrough.music.explanation import legs_in_words
from playthrough.music.formats.registry import suffix_of
from playthrough.music.maps.content import make_strip
from playthrough.music.maps.text import sketch
from playthrough.music.routed import RoutedPiece

if TYPE_CHECKING:
    from playthrough.music.maps.engraving import Engraving

SUFFIXES = (".html", ".svg", ".pdf")


class RouteMap:
    """Made by `Score.map`. `str()` draws it for a terminal, and a notebook shows it as a picture."""

    def __init__(self, routed: RoutedPiece, format_name: str) -> None:
        if not len(routed.roadmap):
            routed.require_route()  # an error that kept the bars from being read is the better message
            raise PlaythroughError("there are no bars to draw", file=routed.file, place=routed.roadmap.place)
        self._routed, self._format_name = routed, format_name
        self._strip = make_strip(routed.order, routed.problems)
        self.problems = tuple(routed.problems)

    def save(self, path: StrPath, *, overwrite: bool = False) -> None:
        """Write an `.html` page, an `.svg` picture or a `.pdf` proof; `-` is the picture on standard output."""
        name = os.fspath(path)
        if name != "-" and suffix_of(name) not in SUFFIXES:
            raise PlaythroughError(f"the name must end in {' or '.join(SUFFIXES)}", file=name)
        guard_output(name, overwrite=overwrite)  # before the engraving, which takes a while
        if suffix_of(name) == ".pdf":
            write_atomically(name, self.as_pdf(), overwrite=overwrite)
            return
        text = self.as_html() if suffix_of(name) == ".html" else self.as_svg()
        write_atomically(name, f"{text}\n".encode(), overwrite=overwrite)

    def __str__(self) -> str:
        return "\n".join(sketch(self._strip, self._title, shutil.get_terminal_size().columns))

    def __repr__(self) -> str:
        return f"<RouteMap {self._title!r}>"

    def _repr_svg_(self) -> str:
        return self.as_svg()

    def as_svg(self) -> str:
        """The picture."""
        from playthrough.music.maps.svg import picture

        return picture(self._strip, self._title)

    def as_json(self) -> dict[str, object]:
        """The bars, signs, legs, problems and times that the page draws, ready for `json.dump`."""
        from playthrough.music.maps.outline import outline

        return outline(self._routed, self._strip, self._title)

    @property
    def page_remark(self) -> str:
        """What the page cannot show of the score, and why; empty if it shows all."""
        return self._engravings[0].remark

    def as_html(self) -> str:
        """The rehearsal page, which opens offline."""
        from playthrough.music.maps.page import page

        return page(self._routed, self.as_json(), self.as_svg(), self._engravings)

    def as_pdf(self) -> bytes:
        """The proof of a PDF: its own pages with every bar and sign that was found, and then the route in words."""
        routed = self._routed
        legs = [f"Leg {number}: {', '.join(words)}." for number, words in enumerate(legs_in_words(routed.order), 1)]
        problems = [f"{each.severity.capitalize()}: {each}" for each in self.problems]
        with located(file=routed.file):
            return routed.document.proof(routed.order, self.problems, [*legs, "", *(problems or ["No problems."])])

    @cached_property
    def _engravings(self) -> list["Engraving"]:
        """One for each width of screen, unless the first has failed or has pages of its own."""
        from playthrough.music.maps.engraving import engrave
        from playthrough.music.maps.page import WIDTHS

        engravings = []
        for width in WIDTHS:
            engravings.append(engrave(self._routed.document, self._routed.piece, self._format_name, width))
            if all(system.page for system in engravings[-1].systems):
                break
        return engravings

    @property
    def _title(self) -> str:
        file = self._routed.file
        return " ".join(self._routed.roadmap.title.split()) or ("Route" if file == "-" else os.path.basename(file))
