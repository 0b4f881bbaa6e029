"""Texts that name a pass: read with their dynamics, and reworded for each visit."""

from copy import deepcopy

from lxml import etree

from playthrough.music.cuts.pass_words import Wording
from playthrough.music.formats.musescore.directions import label_of, remove_words, runs
from playthrough.music.formats.musescore.edits import Edit, Edits, markup_of
from playthrough.music.formats.musescore.syntax import child, pieces_of_text, text_of
from playthrough.music.formats.xml import Element
from playthrough.music.words.passes import SYMBOL, may_name_a_pass, read_passes

WORDED = ("StaffText", "SystemText", "Expression", "PlayTechAnnotation", "Tempo", "Dynamic")
_LETTERS = {"Piano": "p", "Mezzo": "m", "Forte": "f", "Rinforzando": "r", "Sforzando": "s", "Niente": "n"}


def naming_text(element: Element) -> str:
    """All that a text or dynamic prints, if that names a pass."""
    if (text := child(element, "text")) is None:
        words = text_of(element, "subtype") if element.tag == "Dynamic" else ""
    elif not len(text):
        words = text.text or ""
    elif any(map(may_name_a_pass, pieces_of_text(text))):
        words = "".join(run for _, _, run in _runs(text))
    else:
        return ""
    return words if read_passes(words) else ""


def _runs(text: Element) -> list[tuple[Element, bool, str]]:
    """As `runs`, with the symbols of dynamics as their letters."""
    found = []
    for element, follows, run in runs(text):
        is_symbol = element.tag == "sym" and not follows and run == " "
        found.append((element, follows, _letters(element.text or "") if is_symbol else run))
    return found


def _letters(symbol: str) -> str:
    name = symbol.removeprefix("dynamic")
    return SYMBOL if name == symbol else _LETTERS.get(name, name.lower())


def reword_passes(edits: Edits) -> None:
    for found in edits.sheet.find(*WORDED):
        if text := naming_text(found.element):
            for visit, wording in edits.wordings.by_visit(found.bar, text).items():
                new = [Edit("before", found.element, _reworded(found.element, wording))] if wording.text else []
                edits.once(found.staff, visit, *new, Edit("drop", found.element))
    for found in edits.sheet.find("beginText"):  # the words of a line, which has no pass of its own
        if read_passes(text := "".join(run for _, _, run in _runs(label_of(found.element)))):
            edits.wordings.report(found.bar, text, "put them in a staff text")


def _reworded(element: Element, wording: Wording) -> str:
    if wording.level and element.tag != "Tempo":
        return _dynamic(element, wording)
    copy = deepcopy(element)
    if (text := child(copy, "text")) is None:
        text = etree.SubElement(copy, "text")
    if wording.removed and len(text):
        remove_words(_runs(text), wording.removed)
    else:
        text.clear(keep_tail=True)
        text.text = wording.words
    return markup_of(copy)


def _dynamic(element: Element, wording: Wording) -> str:
    """Without a velocity, MuseScore gives it the usual one."""
    dynamic = etree.Element("Dynamic")
    etree.SubElement(dynamic, "subtype").text = wording.level
    for tag in ("track",) if wording.varies else ("track", "velocity"):
        if value := text_of(element, tag):
            etree.SubElement(dynamic, tag).text = value
    return markup_of(dynamic)
