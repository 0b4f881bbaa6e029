"""Lengths that were added up as floats, made exact."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from fractions import Fraction

_FINEST = 1_000_000  # parts of a quarter note


def exact(quarters: float) -> "Fraction":
    from fractions import Fraction  # slow to import, and most unfolding needs none

    return Fraction(quarters).limit_denominator(_FINEST)
