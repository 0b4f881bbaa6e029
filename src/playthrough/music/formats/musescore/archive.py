"""The other members of an `.mscz`."""

from lxml import etree

from playthrough.archive import pack
from playthrough.music.formats.archive import CONTAINER, Archive, container_for
from playthrough.music.formats.document import Written
from playthrough.music.formats.xml import parse_xml, remove


def repack(archive: Archive | None, name: str, written: Written) -> bytes:
    if archive is None:
        return pack([(CONTAINER, container_for(name)), (name, written.chunks)])
    changed = {**written.members, name: written.chunks}
    if CONTAINER in archive.names and (dropped := {each for each, new in changed.items() if new is None}):
        changed[CONTAINER] = [_unlisted(archive.read(CONTAINER), dropped)]
    members = ((each, changed[each] if each in changed else [archive.read(each)]) for each in archive.names)
    return pack((each, content) for each, content in members if content is not None)


def _unlisted(container: bytes, names: set[str]) -> bytes:
    root = parse_xml(container)
    for entry in list(root.iter("{*}rootfile", "{*}file")):
        if entry.get("full-path", entry.text) in names:
            remove(entry)
    return etree.tostring(root, encoding="UTF-8", xml_declaration=True)
