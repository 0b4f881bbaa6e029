"""The least that must be saved, from sums of savings: one choice for each movement, and no list of routes."""

from collections.abc import Iterator, Sequence
from itertools import accumulate

_FINEST_TICK = 0.001  # seconds
_MOST_BITS = 2**30  # in all sets together; past this, ticks grow coarser


def ways_to_save(chains: Sequence[Sequence[float]], seconds: float) -> Iterator[list[int]]:
    """Ways to save about so many seconds or more, the smallest saving first, and last of all the greatest.

    A chain gives what each step saves, and its steps are taken in order. A way says how many are taken of each. Of
    ways that save the same, the one that spares the earlier chains is given.
    """
    tick = max(_FINEST_TICK, sum(map(sum, chains)) * max(sum(map(len, chains)), 64) / _MOST_BITS)
    choices = [[round(saved / tick) for saved in accumulate(chain, initial=0.0)] for chain in chains]
    # Bit n of a set says that the chains from there on can save n ticks.
    reachable = [1] * (len(chains) + 1)
    for index in reversed(range(len(chains))):
        reachable[index] = 0
        for ticks in choices[index]:
            reachable[index] |= reachable[index + 1] << ticks
    least = max(int(seconds / tick) - len(chains) // 2, 0)  # each chain may have lost half a tick to rounding
    while higher := reachable[0] >> least:
        least += (higher & -higher).bit_length() - 1
        yield list(_steps(choices, reachable, least))
        least += 1
    yield [len(chain) for chain in chains]


def _steps(choices: Sequence[Sequence[int]], reachable: Sequence[int], wanted: int) -> Iterator[int]:
    for own, rest in zip(choices, reachable[1:], strict=True):
        steps = next(steps for steps, ticks in enumerate(own) if ticks <= wanted and rest >> (wanted - ticks) & 1)
        wanted -= own[steps]
        yield steps
