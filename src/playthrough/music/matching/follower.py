"""What matching asks of a performance, be it MIDI or sound."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Literal, NamedTuple

from playthrough.errors import PlaythroughError
from playthrough.music.matching.chords import Chords
from playthrough.music.matching.evidence import Evidence, Floats, Ints
from playthrough.music.matching.rows import UNIT, Aligner
from playthrough.music.matching.search import Search
from playthrough.music.matching.traceback import Alignment, trace
from playthrough.music.routes.graph import Graph

MAX_CHORDS = 300_000
_AFFORDABLE_CELLS = 100_000_000

Verdict = Literal["this piece", "doubtful", "another piece"]
Report = Callable[[float], object]  # is told the share of the work that is done


class Attempt(NamedTuple):
    """The best walk for some of the performance."""

    gain: int
    shift: int
    window: range  # the places that were aligned
    reach: int
    evidence: Evidence


class Follower(ABC):
    """One performance, and the score that it is compared with."""

    end: int  # the last place

    def __init__(self, graph: Graph, chords: Chords) -> None:
        self.graph, self.chords = graph, chords
        self._replays: dict[tuple[range, int], Evidence | None] = {}
        self._rows = sum(len(chords.of(edge.choice.bars)) for edge in graph.edges())
        if self._rows > MAX_CHORDS:
            raise PlaythroughError(f"the passes through the score hold more than the limit of {MAX_CHORDS:,} chords")

    @abstractmethod
    def first_attempt(self, report: Report) -> Attempt:
        """The alignment of the whole performance, in the key that fits best."""

    @abstractmethod
    def attempt(self, window: range, shift: int) -> Attempt:
        """The alignment of these places alone. It follows `first_attempt`."""

    @abstractmethod
    def unbroken_attempt(self, window: range, shift: int) -> Attempt:
        """The best alignment that leaves out playing only before it begins and after it ends."""

    @abstractmethod
    def verdict(self, attempt: Attempt) -> Verdict:
        """Whether the alignment is better than chance."""

    @abstractmethod
    def seconds(self, place: int) -> float:
        """When the note or frame after this place sounds."""

    @abstractmethod
    def chord_times(self, attempt: Attempt) -> tuple[Ints, Floats]:
        """Chords that were heard, counted along the walk, and the seconds at which they are struck."""

    def transposition(self, attempt: Attempt) -> int:
        """The semitones above the score that a listener would name."""
        return attempt.shift

    def replay(self, places: range, shift: int) -> Evidence | None:
        """What these places play of the score, if anything."""
        if (places, shift) not in self._replays:
            alone = self.attempt(places, shift)
            self._replays[places, shift] = None if self.verdict(alone) == "another piece" else alone.evidence
        return self._replays[places, shift]

    def align(self, aligner: Aligner, reach: int) -> tuple[int, Alignment]:
        """The best walk, after its gain in points."""
        search = Search(self.graph, aligner, reach)
        return round(max(finish.gain for finish in search.finishes) / UNIT), trace(search)

    def is_affordable(self, window: range) -> bool:
        """Whether every chord can be compared with every one of these places."""
        return self._rows * len(window) <= _AFFORDABLE_CELLS
