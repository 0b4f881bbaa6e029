"""Reword the directions that name a pass, for each visit."""

from functools import partial

from playthrough.music.cuts.pass_words import Wording, Wordings
from playthrough.music.formats.mei.directions import printed_text
from playthrough.music.formats.mei.edits import Edits
from playthrough.music.formats.mei.navigation import strip_navigation
from playthrough.music.formats.mei.syntax import name_of, tag_like
from playthrough.music.formats.xml import Element, remove
from playthrough.music.words.passes import may_name_a_pass


def reword_passes(edits: Edits) -> None:
    wordings = Wordings(edits.order)
    for bar, element in edits.layout.inside["markings"]:
        may_name = len(element) or may_name_a_pass(element.text or "")
        if may_name and name_of(element) in ("dir", "dynam", "tempo"):
            for visit, wording in wordings.by_visit(bar, printed_text(element)).items():
                edits.change(visit, element, partial(_reword, wording=wording))
    edits.findings += wordings.findings


def _reword(element: Element, wording: Wording) -> None:
    if not wording.text:
        remove(element)
    elif wording.removed and not wording.level:
        strip_navigation(element, wording.removed)
    else:
        element[:] = []
        element.text = wording.level or wording.words
    if wording.level and name_of(element) == "dir":
        element.tag = tag_like(element, "dynam")
    if wording.level and wording.varies:
        element.attrib.pop("val", "")
