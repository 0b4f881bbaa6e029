"""The floor: lxml reads a file and writes it out again unchanged, zipping included."""

import zipfile
from pathlib import Path

from lxml import etree

_CONTAINER = '<container><rootfiles><rootfile full-path="score.xml"/></rootfiles></container>'


def score_member(archive: zipfile.ZipFile) -> str:
    scores = (".xml", ".musicxml", ".mscx")
    return next(name for name in archive.namelist() if name.endswith(scores) and not name.startswith("META-INF"))


def parse(source: Path) -> etree._ElementTree:
    parser = etree.XMLParser(resolve_entities=False, no_network=True)
    if not zipfile.is_zipfile(source):
        return etree.parse(source, parser)
    with zipfile.ZipFile(source) as archive:
        return etree.fromstring(archive.read(score_member(archive)), parser).getroottree()


def write(tree: etree._ElementTree, target: Path) -> None:
    if target.suffix in (".mxl", ".mscz"):
        with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("META-INF/container.xml", _CONTAINER)
            archive.writestr("score.xml", etree.tostring(tree, encoding="utf-8"))
    else:
        tree.write(target, encoding="utf-8")


def copy(source: Path, target: Path) -> None:
    write(parse(source), target)
