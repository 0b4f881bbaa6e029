"""A MuseScore file as it is read: unzipped, parsed, and split at the repeat signs inside its bars."""

from collections.abc import Sequence

from playthrough.errors import PlaythroughError
from playthrough.music.builder.builder import RoadmapBuilder
from playthrough.music.formats.musescore.signs import Signs, bar_labels, read_roadmap
from playthrough.music.formats.musescore.structure import Sheet
from playthrough.music.formats.musescore.syntax import child
from playthrough.music.formats.registry import MUSESCORE, is_zip
from playthrough.music.formats.xml import Element, parse_xml


class Source:
    """What reading leaves for writing. `plain` is the score's own text, and `name` its name in the archive."""

    def __init__(self, data: bytes) -> None:
        self.archive, self.name, self.plain = None, "score.mscx", data
        if is_zip(data):
            from playthrough.music.formats.archive import Archive

            self.archive = Archive(data)
            self.name = self.archive.score_name(MUSESCORE)
            self.plain = self.archive.read(self.name)
        # The indentation must stay: after some tags, such as <StemDirection>, MuseScore skips whatever comes next.
        self.root = parse_xml(self.plain)
        self.signs, self.builder = Signs(_sheet(self.root)), RoadmapBuilder()
        labels = bar_labels(self.signs.sheet)
        positions: Sequence[int] = range(1, len(labels) + 1)
        self.splitter = None
        if self.signs.inner_repeat_barlines():
            from playthrough.music.formats.musescore.splitting import Splitter

            self.splitter = Splitter(self.signs)
            self.splitter.apply(self.root)
            self.signs, positions = Signs(_sheet(self.root)), self.splitter.positions
        self.roadmap = read_roadmap(self.signs, self.builder, labels, positions)

    @property
    def members(self) -> Sequence[str]:
        """The names in the archive, if there is one."""
        return self.archive.names if self.archive else []


def _sheet(root: Element) -> Sheet:
    if root.tag != "museScore":
        raise PlaythroughError(f"this is no MuseScore file: it starts with <{root.tag!s}>, not <museScore>")
    stated = root.get("version", "").strip()
    major, _, minor = stated.partition(".")
    if major not in ("2", "3", "4") or not (minor or "0").isdecimal():
        advice = "save it again with MuseScore 2, 3 or 4"
        raise PlaythroughError(f"the file's version is '{stated[:20]}', which cannot be read; {advice}")
    if (score := child(root, "Score")) is None:
        raise PlaythroughError("the file holds no <Score>")
    return Sheet(score, float(stated))
