"""Mend what Verovio would draw in a way that misleads."""

from lxml import etree

from playthrough.music.formats.mei.syntax import ID, make, n_of, target
from playthrough.music.formats.xml import Element, remove


def tidy(mei: Element) -> None:
    _remove_needless_braces(mei)
    _complete_staves(mei)
    _remove_doubled_fermatas(mei)
    _remove_bare_speeds(mei)


def _remove_needless_braces(mei: Element) -> None:
    for group in mei.iter("{*}staffGrp"):
        if len(group.findall(".//{*}staffDef")) == 1:
            group.attrib.pop("symbol", None)
            etree.strip_elements(group, "{*}grpSym", with_tail=False)


def _complete_staves(mei: Element) -> None:
    """Verovio would leave a hole in a staff that one bar does not mention."""
    for score in mei.iter("{*}score"):
        defined = list(dict.fromkeys(map(n_of, score.iter("{*}staffDef"))))
        for measure in score.iter("{*}measure"):
            present = set(map(n_of, measure.iter("{*}staff")))
            for place, number in enumerate(defined):
                if number not in present:
                    measure.insert(place, make(measure, "staff", {"n": number}))
                    measure[place].append(make(measure, "layer", {"n": "1"}))


def _remove_doubled_fermatas(mei: Element) -> None:
    """One that is encoded both as an attribute and as an element would be drawn twice."""
    held = {target(each, "startid") for each in mei.iter("{*}fermata")}
    for event in mei.iterfind(".//*[@fermata]"):
        if event.get(ID) in held:
            del event.attrib["fermata"]


def _remove_bare_speeds(mei: Element) -> None:
    """A tempo mark that is only a number steers playback, and was hidden in the program that exported it."""
    for tempo in mei.findall(".//{*}tempo[@midi.bpm]"):
        if "".join(map(str, tempo.itertext())).strip() == tempo.get("midi.bpm"):
            remove(tempo)
