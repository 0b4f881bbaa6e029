"""The error of the bowling part."""

from playthrough.errors import PlaythroughError


class BowlingError(PlaythroughError):
    """A ball, a game or a file of games that is refused."""


def within(place: str, error: BowlingError, *, file: str | None = None) -> BowlingError:
    """The same cause, with a wider place before its own."""
    return BowlingError(error.cause, file=file, place=", ".join(filter(None, (place, error.place))))


def shown(text: str) -> str:
    """Users' text in quotes, short enough for a message."""
    return f"'{text}'" if len(text) <= 40 else f"'{text[:37]}...'"
