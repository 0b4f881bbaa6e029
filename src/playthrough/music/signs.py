"""The signs that steer a player, as values, and a sign's place in a piece."""

from dataclasses import FrozenInstanceError, dataclass
from enum import IntEnum
from typing import Literal

Time = int | Literal["last"] | None  # the hearing of its bar that a sign names, as "2nd time to Coda" does


class _Value:
    """What a frozen dataclass does, which would compile these methods for each kind of sign at every start."""

    def __setattr__(self, name: str, value: object) -> None:
        if name in vars(self):
            raise FrozenInstanceError(f"a sign's {name} cannot change")
        vars(self)[name] = value

    def __eq__(self, other: object) -> bool:
        return type(self) is type(other) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return hash((type(self), *vars(self).values()))

    def __repr__(self) -> str:
        fields = ", ".join(f"{name}={value!r}" for name, value in vars(self).items())
        return f"{type(self).__name__}({fields})"


@dataclass(eq=False, repr=False)
class RepeatStart(_Value):
    """Where an end repeat leads back to."""


@dataclass(eq=False, repr=False)
class RepeatEnd(_Value):
    """Back to the nearest start that is still open."""

    times: int | None = None  # plays in all; None where the file does not say, which means 2
    after_jump: bool | None = None
    counts_passes: bool = False  # under an ending, `times` may be that of the whole repeat, not of this sign


@dataclass(eq=False, repr=False)
class Ending(_Value):
    """Bars that are played only on some passes."""

    passes: tuple[int, ...]  # empty for a blank bracket, which takes the next number
    length: int | None = None  # in bars; None for one never closed, which reaches to the next end repeat
    shown: tuple[int, ...] | None = None  # the passes printed, where the file stores `passes` apart from its text


@dataclass(eq=False, repr=False)
class Segno(_Value):
    """Where a D.S. leads."""

    label: str | None = None


@dataclass(eq=False, repr=False)
class Coda(_Value):
    """Where to land. Of two bare coda signs the engine takes the first as the place to leave."""

    label: str | None = None
    late: bool = False  # written towards the end of its bar


@dataclass(eq=False, repr=False)
class ToCoda(_Value):
    """Where to leave for the coda: after a jump, or at the time that it names."""

    label: str | None = None
    time: Time = None


@dataclass(eq=False, repr=False)
class Fine(_Value):
    """Where to stop: after a jump, or at the time that it names."""

    label: str | None = None
    time: Time = None


@dataclass(eq=False, repr=False)
class Jump(_Value):
    """D.C. or D.S. With no `until` it obeys a Fine or To Coda that lies between its target and itself."""

    to: Literal["start", "segno"]
    label: str | None = None  # of the segno, or of the heading in "Menuetto D.C."
    until: Literal["fine", "coda", "segno", "end"] | None = None
    stop: str | None = None  # label of the Fine or To Coda
    coda: str | None = None  # label of the coda, where it is not that of the To Coda
    repeats: bool | None = None
    times: int = 1
    time: Time = None
    stored_without_stop: bool = False  # its playback data plays on to the end, whatever is printed on the way


@dataclass(eq=False, repr=False)
class MovementEnd(_Value):
    """The bound of implied repeats and of a plain D.C."""

    firm: bool = True  # False where it is inferred, so that a D.C. may cross it


@dataclass(eq=False, repr=False)
class Heading(_Value):
    """A name that a jump or a plan may refer to."""

    name: str


Sign = RepeatStart | RepeatEnd | Ending | Segno | Coda | ToCoda | Fine | Jump | MovementEnd | Heading
Source = Literal["notation", "playback", "words", "implied"]


class Rank(IntEnum):
    """The order in which signs act at one barline.

    Stops and jumps come before the end repeat, but wait for the last pass through their bar.
    """

    STOP = 0
    JUMP = 1
    REPEAT_END = 2
    ENDING_CLOSE = 3
    REPEAT_CLOSE = 4
    MOVEMENT_END = 5
    TARGET = 6
    ENDING = 7
    REPEAT_START = 8
    ENDING_AFTER_START = 9


_RANKS: dict[type[Sign], Rank] = {
    Fine: Rank.STOP,
    ToCoda: Rank.STOP,
    Jump: Rank.JUMP,
    RepeatEnd: Rank.REPEAT_END,
    MovementEnd: Rank.MOVEMENT_END,
    Heading: Rank.TARGET,
    Segno: Rank.TARGET,
    Coda: Rank.TARGET,
    Ending: Rank.ENDING,
    RepeatStart: Rank.REPEAT_START,
}


@dataclass(frozen=True, slots=True, eq=False)
class Mark:
    """A sign in its place. Inside the package, bars and the boundaries before them count from 0."""

    sign: Sign
    bar: int
    at: int  # the boundary at which it acts
    rank: int
    source: Source = "notation"

    @property
    def place(self) -> tuple[int, int]:
        return self.at, self.rank


def mark(sign: Sign, bar: int, source: Source = "notation") -> Mark:
    """A sign of a score: targets and starts act at the start of their bar, all others at its end."""
    rank = _RANKS[type(sign)]
    return Mark(sign, bar, bar + (rank < Rank.TARGET), rank, source)


_TRIOS = ("trio", "alternativo", "minore", "maggiore")


def is_trio(sign: Sign) -> bool:
    """Whether this heads the middle of a dance, before which its da capo ends."""
    return isinstance(sign, Heading) and (sign.name in _TRIOS or sign.name.endswith(" 2"))


def printed(sign: Sign) -> str:
    """The sign as a musician would name it."""
    match sign:
        case Jump(to, until=until):
            start = "D.C." if to == "start" else "D.S."
            return start if until is None or until == "end" else f"{start} al {until.capitalize()}"
        case Ending(passes):
            return f"ending {', '.join(map(str, passes))}".strip()
        case Heading(name):
            return name.capitalize()
        case _:
            return _NAMES[type(sign)]


_NAMES: dict[type[Sign], str] = {
    RepeatStart: "start repeat",
    RepeatEnd: "end repeat",
    Segno: "segno",
    Coda: "coda",
    ToCoda: "To Coda",
    Fine: "Fine",
    MovementEnd: "end of the movement",
}
