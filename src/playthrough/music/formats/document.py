"""What every adapter offers. An adapter module has one entry point, `read(data: bytes) -> Document`."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from playthrough.errors import PlaythroughError
from playthrough.music.options import Style
from playthrough.music.order import PlayOrder
from playthrough.music.problems import Finding, Problem
from playthrough.music.roadmap import Roadmap

if TYPE_CHECKING:
    from fractions import Fraction

    from playthrough.music.cuts.lyrics import Lyrics
    from playthrough.music.cuts.stand import Landmarks
    from playthrough.music.formats.notes import Notes
    from playthrough.music.formats.parts import Part


class Written(NamedTuple):
    """What an adapter hands back from writing."""

    chunks: Sequence[bytes]  # the score, not zipped
    ids: Mapping[str, str] = {}  # played id -> written id, for every id inside the bars
    findings: Sequence[tuple[int, Finding]] = ()  # with the index of the piece
    members: Mapping[str, Sequence[bytes] | None] = {}  # others in the archive that change; None drops one


class TempoChange(NamedTuple):
    """A new tempo, and where in its bar it begins."""

    offset: "Fraction"  # quarter notes into its bar
    tempo: float  # quarter notes a minute
    passes: tuple[int, ...] = ()  # the times through on which it acts; all if none are given
    words: str = ""  # those printed with it, which may name its passes


class BarTime(NamedTuple):
    """The time of one written bar. Lengths are in quarter notes."""

    length: "Fraction"  # as filled, so an upbeat is short
    metre: tuple[int, int] | None
    tempos: Sequence[TempoChange] = ()  # only the changes written in this bar, by offset
    pause: float = 0.0  # seconds of silence after this bar, when play leaves it for a new movement
    closing_length: "Fraction | None" = None  # its length when the music ends with it, if that is stated


class SystemPicture(NamedTuple):
    """A system of a file that has pages of its own, in millimetres. A box is a bar's left, top, right and bottom."""

    svg: str
    width: float
    height: float
    boxes: Sequence[tuple[float, float, float, float]]
    page: int  # from 1


class Document(ABC):
    """One file. No method changes it, so that it can be unfolded any number of times."""

    roadmaps: Sequence[Roadmap]  # one a piece
    has_notes = True  # False if there are only pictures of them, so that nothing can be timed or heard
    holds_all_verses = True  # False if `lyrics` may miss some
    shares_endings = True  # False if one ending cannot serve several passes, as in "1, 2."

    def __init__(self, source: bytes) -> None:
        self.source = source

    @abstractmethod
    def write(self, orders: Sequence[PlayOrder | None], style: Style) -> Written:
        """The file with each piece as played; a piece whose order is None is copied as it is."""

    @abstractmethod
    def timing(self, piece: int) -> Sequence[BarTime]:
        """One entry for each bar of the roadmap."""

    def titles(self, piece: int) -> Sequence[str]:
        """What a piece may be called: its main title first."""
        return [self.roadmaps[piece].title]

    def alone(self, piece: int) -> bytes:
        """The file with none of its other pieces, where the format lets them be parted."""
        return self.source

    def parts(self, piece: int) -> Sequence["Part"]:
        """The players, from the top of the score."""
        raise PlaythroughError("the parts of this file cannot be told apart; use the score that it was made from")

    def lyrics(self, piece: int, *, stacked: bool) -> Sequence["Lyrics"]:
        """The lyrics of each staff that has any. With `stacked`, a staff that has one line may be left out."""
        return []

    def landmarks(self, piece: int) -> "Landmarks":
        """The rehearsal marks and the lines of the written page."""
        from playthrough.music.cuts.stand import Landmarks

        return Landmarks()

    def notes(self, piece: int) -> "Notes":
        """What sounds in each bar of the roadmap. This reads every note, which unfolding never does."""
        raise PlaythroughError("the notes of this file cannot be read; use the score that it was made from")

    def pictures(self) -> Iterable[SystemPicture]:
        """The file's own pages, cut into systems; none if it must first be engraved."""
        return ()

    def proof(self, order: PlayOrder, problems: Sequence[Problem], lines: Sequence[str]) -> bytes:
        """Those pages as a PDF, with their bars, signs and route marked, followed by some lines of text."""
        raise PlaythroughError("only the map of a PDF can be a PDF; end the name in .html or .svg")

    def unzipped(self) -> bytes:
        """The source's score, taken out of its archive if it has one."""
        return self.source

    def left_in_archive(self) -> str:
        """What belongs to the score, but is lost if it is taken out of its archive."""
        return ""

    def zipped(self, written: Written) -> bytes:
        """A score in the archive of its format. Called only for formats that list a zipped suffix."""
        raise NotImplementedError
