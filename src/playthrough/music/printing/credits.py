"""What stands above and below the music, as an MEI document gives it."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from playthrough.music.formats.xml import Element

_WRITERS = ("lyricist", "poet", "librettist")


class Credits(NamedTuple):
    """The text that a printed piece has besides its music."""

    title: str
    subtitle: str
    composer: str
    lyricist: str
    words: Sequence[str]  # lines of text after the music, such as further verses


def read_credits(mei: Element) -> Credits:
    """From the header, or failing that from the heading of the first page."""
    titles = [text for each in mei.iterfind(".//{*}fileDesc/{*}titleStmt/{*}title") if (text := _title(each))]
    titles = titles or _in_heading(mei, "center")
    subtitles = [each for each in dict.fromkeys(titles[1:]) if not each.isdecimal() and each != titles[0]]
    composers = _people(mei, ["composer"]) or _in_heading(mei, "right")
    words = [_text([each]) for each in mei.iterfind(".//{*}back//{*}p")]
    return Credits(
        "".join(titles[:1]), ", ".join(subtitles), "".join(composers[:1]), "".join(_people(mei, _WRITERS)[:1]), words
    )


def _title(title: Element) -> str:
    return " ".join((title.text or "").split()) or _text(title[:1])


def _people(mei: Element, roles: Sequence[str]) -> list[str]:
    paths = (f"{{*}}meiHead//{{*}}{path}" for role in roles for path in (f"persName[@role='{role}']", role))
    return [name for path in paths for each in mei.iterfind(path) if (name := _text([each]))]


def _in_heading(mei: Element, side: str) -> list[str]:
    heading = mei.find(".//{*}pgHead")
    placed = () if heading is None else heading.iterfind(f".//{{*}}rend[@halign='{side}']")
    return [text for each in placed if (text := _text([each]))]


def _text(elements: Iterable[Element]) -> str:
    return " ".join(word for each in elements for text in each.itertext() for word in str(text).split())
