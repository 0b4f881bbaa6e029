"""What a score says of its pieces and verses."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Piece:
    """One piece of a file; a tune book holds several. `labels[0]` is the number printed on position 1."""

    number: int
    title: str
    labels: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Verse:
    """One verse of a song, with the number by which the `sing` option asks for it."""

    number: int
    first_words: str
