"""Have MuseScore print one of its own files."""

from lxml import etree

from playthrough.errors import PlaythroughError
from playthrough.music.formats.archive import Archive
from playthrough.music.formats.document import Document, Written
from playthrough.music.formats.musescore.program import MuseScoreMissingError, convert
from playthrough.music.formats.parts import choose_part, part_names
from playthrough.music.formats.registry import is_zip
from playthrough.music.formats.xml import Element, parse_xml
from playthrough.music.options import Paper
from playthrough.music.printing.printed import PAPER_SIZES

_MILLIMETRES_AN_INCH = 25.4
_MARGIN = 0.55  # inches
_PART_SPATIUM = 1.75  # millimetres between the lines of a staff
_STYLE_FILE = "score_style.mss"
_BY_HAND = "or unfold it to part.mscz with the `stand` option, and run: mscore -o part.pdf part.mscz"


def print_by_musescore(document: Document, part: str | int | None, paper: Paper) -> bytes:
    root = parse_xml(document.unzipped())
    score = root.find("Score")
    if score is None:
        raise PlaythroughError("this file is too old to be printed; save it again in MuseScore")
    _add_missing_credits(score)
    settings = _page_settings(paper)
    if part is not None:
        names = part_names(document.parts(0))
        chosen = choose_part(names, part)
        _show_only(score, chosen)
        _add_text(score, "Instrument Name (Part)", names[chosen])
        settings |= {"createMultiMeasureRests": 1, "hideEmptyStaves": 0, "Spatium": _PART_SPATIUM}
    _set_style(score, settings)
    members = _style_members(document, settings)
    written = Written([etree.tostring(root, encoding="utf-8", xml_declaration=True)], members=members)
    try:
        return convert(document.zipped(written) if is_zip(document.source) else written.chunks[0], ".pdf")
    except MuseScoreMissingError as error:
        raise PlaythroughError(f"{error.cause}; {_BY_HAND}") from None


def _page_settings(paper: Paper) -> dict[str, object]:
    width, height = (each / _MILLIMETRES_AN_INCH for each in PAPER_SIZES[paper])
    size = {"pageWidth": width, "pageHeight": height, "pagePrintableWidth": width - 2 * _MARGIN}
    margins = {f"page{side}{edge}Margin": _MARGIN for side in ("Odd", "Even") for edge in ("Left", "Top", "Bottom")}
    numbers = {
        f"{side}Footer{place}": text
        for side in ("odd", "even")
        for place, text in zip("LR", ("", "$P / $n"), strict=True)
    }
    return {**size, **margins, **numbers, "showFooter": 1, "footerFirstPage": 1, "showHeader": 0}


def _style_members(document: Document, settings: dict[str, object]) -> dict[str, list[bytes]]:
    """Version 4 keeps the style in a file of its own."""
    if not is_zip(document.source) or _STYLE_FILE not in (archive := Archive(document.source)).names:
        return {}
    root = parse_xml(archive.read(_STYLE_FILE))
    _set_style(root, settings)
    return {_STYLE_FILE: [etree.tostring(root, encoding="utf-8", xml_declaration=True)]}


def _set_style(score: Element, settings: dict[str, object]) -> None:
    style = score.find("Style")
    if style is None:
        style = etree.Element("Style")
        score.insert(0, style)
    etree.strip_elements(style, "page-layout", *settings, with_tail=False)
    for name, value in settings.items():
        etree.SubElement(style, name).text = str(value)


def _show_only(score: Element, chosen: int) -> None:
    """Hide the other instruments. MuseScore then shows the tempos and rehearsal marks on this one."""
    for index, part in enumerate(score.iterchildren("Part")):
        etree.strip_elements(part, "show", with_tail=False)
        etree.SubElement(part, "show").text = str(int(index == chosen))


def _add_missing_credits(score: Element) -> None:
    """Give a score that has no heading the title and the composer of its properties."""
    if score.find("Staff/VBox/Text") is not None:
        return
    for style, name in (("Title", "workTitle"), ("Composer", "composer")):
        if text := score.findtext(f"metaTag[@name='{name}']"):
            _add_text(score, style, text)


def _add_text(score: Element, style: str, words: str) -> None:
    if (staff := score.find("Staff")) is None:
        return
    if not len(staff) or staff[0].tag != "VBox":
        staff.insert(0, etree.Element("VBox"))
        etree.SubElement(staff[0], "height").text = "10"
    text = etree.SubElement(staff[0], "Text")
    etree.SubElement(text, "style").text = style
    etree.SubElement(text, "text").text = words
