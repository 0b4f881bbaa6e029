"""The other members of an `.mxl`: its container, and the parts that the score links to."""

import posixpath
from collections.abc import Sequence
from urllib.parse import unquote

from playthrough.archive import pack
from playthrough.errors import PlaythroughError
from playthrough.music.builder.builder import RoadmapBuilder
from playthrough.music.formats.archive import CONTAINER, Archive, container_for
from playthrough.music.formats.document import Written
from playthrough.music.formats.musicxml.signs import read_roadmap
from playthrough.music.formats.musicxml.structure import Parts, read_parts
from playthrough.music.formats.musicxml.writer import write
from playthrough.music.formats.registry import MUSICXML, is_zip
from playthrough.music.formats.xml import parse_xml
from playthrough.music.limits import refuse_large_result
from playthrough.music.options import Style
from playthrough.music.order import PlayOrder
from playthrough.music.problems import Finding

_MIMETYPE = b"application/vnd.recordare.musicxml"
_HREF = "{http://www.w3.org/1999/xlink}href"


def repack(source: bytes, written: Written) -> bytes:
    """The result in the source's archive, if it has one. A container that is missing or broken is written anew."""
    members: dict[str, Sequence[bytes]] = {"mimetype": [_MIMETYPE]}
    if not is_zip(source):
        return pack((members | {CONTAINER: container_for("score.musicxml"), "score.musicxml": written.chunks}).items())
    archive = Archive(source)
    score = archive.score_name(MUSICXML)
    changed = {**written.members, score: written.chunks}
    if score not in archive.listed:
        members[CONTAINER] = changed[CONTAINER] = container_for(score)
    members |= {name: changed.get(name) or [archive.read(name)] for name in archive.names}
    return pack(members.items())


def with_linked_parts(written: Written, source: bytes, score: Parts, order: PlayOrder, style: Style) -> Written:
    """The result, with each linked part played by the route of the score."""
    archive = Archive(source)
    members: dict[str, Sequence[bytes]] = {}
    findings = list(written.findings)
    size = sum(map(len, written.chunks))
    for name in _linked(archive, score):
        if part := _played_part(archive.read(name), score, order, style):
            members[name] = part.chunks
            findings += part.findings
            refuse_large_result(size := size + sum(map(len, part.chunks)))
        else:
            message = f"the linked part '{name}' does not match the score, so it stays as written; export it again"
            findings.append((0, Finding("not-kept", 0, message)))
    return written._replace(members=members, findings=list(dict.fromkeys(findings)))


def _linked(archive: Archive, score: Parts) -> list[str]:
    own = archive.score_name(MUSICXML)
    links = [link.get(_HREF, "") for link in score.root.iterfind("part-list/score-part/part-link")]
    spellings = [spelling for link in links for spelling in (link, unquote(link))]
    names = [posixpath.normpath(posixpath.join(posixpath.dirname(own), each)) for each in spellings]
    return [name for name in dict.fromkeys(names) if name in archive.names and name != own]


def _played_part(data: bytes, score: Parts, order: PlayOrder, style: Style) -> Written | None:
    builder = RoadmapBuilder()
    try:
        part = read_parts(parse_xml(data, indentation=False))
        _, signed = read_roadmap(part, builder)
    except PlaythroughError:
        return None
    return write(part, builder, signed, order, style) if list(part.positions) == list(score.positions) else None
