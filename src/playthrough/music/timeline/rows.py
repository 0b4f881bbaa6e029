"""A visit and a moment of a timeline, as values."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Row:
    """One visit. `played` counts them from 1; `offset` is 0 unless the visit begins inside its written bar."""

    played: int
    position: int
    label: str
    pass_number: int
    hearing: int
    offset: float
    start_quarters: float
    length_quarters: float
    start_seconds: float
    length_seconds: float


@dataclass(frozen=True, slots=True)
class Moment:
    """One point as played (`quarters`, `seconds`) and as written (`offset` quarter notes into the bar of `row`)."""

    row: Row
    offset: float
    quarters: float
    seconds: float
