"""A MIDI file's time: ticks, tempos and time signatures, such that a sequencer's barlines are those of the music."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from fractions import Fraction
from math import ceil

from playthrough.errors import PlaythroughError
from playthrough.music.sound.events import Beats
from playthrough.music.timeline.tempo import Stride

TICKS = 960  # in a quarter note
_SLOWEST = 0xFFFFFF  # the most microseconds that a quarter note can last
_LONGEST = 0x0FFFFFFF  # the most ticks between two events
_MOST_BEATS = 255
_UNITS = (1, 2, 4, 8, 16, 32, 64)

Metre = tuple[int, int]


class Conductor:
    """The ticks of a MIDI file, for times in seconds.

    `tempos`, in microseconds a quarter note, and `metres` hold the changes by tick.
    """

    def __init__(self, bars: Sequence[Beats]) -> None:
        self.tempos: list[tuple[int, int]] = []
        self.metres: list[tuple[int, Metre]] = []
        self._seconds: list[float] = []  # where each stride begins
        self._strides: list[tuple[int, float]] = []  # its first tick, and its ticks a second
        self._quarters = self._elapsed = 0.0
        for bar in _whole_bars(_with_silences_as_bars(bars)):
            strides = list(map(_not_too_slow, bar.strides))
            metre = _signature(bar.metre, sum(each.quarters for each in strides))
            if metre and not (self.metres and self.metres[-1][1] == metre):
                self.metres.append((self.end, metre))
            for stride in strides:
                self._add(stride)
        if self.end > _LONGEST:
            raise PlaythroughError(f"a MIDI file cannot be longer than {_LONGEST // TICKS:,} quarter notes")

    @property
    def end(self) -> int:
        return round(self._quarters * TICKS)

    def tick(self, seconds: float) -> int:
        if not self._strides:
            return 0
        index = max(bisect_right(self._seconds, seconds) - 1, 0)
        first, rate = self._strides[index]
        return first + round((seconds - self._seconds[index]) * rate)

    def _add(self, stride: Stride) -> None:
        tempo = min(max(round(1e6 * stride.seconds / stride.quarters), 1), _SLOWEST)
        if not (self.tempos and self.tempos[-1][1] == tempo):
            self.tempos.append((self.end, tempo))
        self._seconds.append(self._elapsed)
        self._strides.append((self.end, TICKS * stride.quarters / stride.seconds))
        self._quarters += stride.quarters
        self._elapsed += stride.seconds


def _with_silences_as_bars(bars: Sequence[Beats]) -> Iterator[Beats]:
    """A silence becomes a bar of its own, at about a beat a second."""
    for bar in bars:
        if counted := [each for each in bar.strides if each.quarters and each.seconds]:
            yield Beats(bar.metre, counted)
        if silence := sum(each.seconds for each in bar.strides if not each.quarters):
            yield Beats(None, [Stride(min(ceil(silence), _MOST_BEATS), silence)])


def _whole_bars(bars: Iterator[Beats]) -> list[Beats]:
    """Two short bars that fill their metre between them, as around a repeat sign, are one."""
    whole: list[Beats] = []
    for bar in bars:
        both = [*whole[-1].strides, *bar.strides] if whole and whole[-1].metre == bar.metre else []
        if both and _fills(bar.metre, sum(each.quarters for each in both)):
            whole[-1] = Beats(bar.metre, both)
        else:
            whole.append(bar)
    return whole


def _fills(metre: Metre | None, quarters: float) -> bool:
    return metre is not None and abs(4 * metre[0] / metre[1] - quarters) < 1 / TICKS


def _signature(metre: Metre | None, quarters: float) -> Metre | None:
    """The time signature that a bar of this length fills, as near to its metre as may be. An upbeat gets its own."""
    wholes, written_unit = Fraction(round(quarters * TICKS), 4 * TICKS), metre[1] if metre else 4
    for unit in sorted(_UNITS, key=lambda unit: unit < written_unit):
        beats = wholes * unit
        if beats.denominator == 1 and 0 < beats <= _MOST_BEATS:
            return int(beats), unit
    return None


def _not_too_slow(stride: Stride) -> Stride:
    """A tempo slower than MIDI can state is written with more beats."""
    return Stride(stride.quarters * ceil(1e6 * stride.seconds / stride.quarters / _SLOWEST), stride.seconds)
