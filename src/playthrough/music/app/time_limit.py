"""A time limit, as route options that a command takes too."""

from contextlib import suppress

from playthrough import music
from playthrough.errors import PlaythroughError
from playthrough.music.app.choices import Options, of_route, only
from playthrough.text import read_duration


def fitted(score: music.Score, options: Options, limit: str) -> Options:
    """Options for the library's route within the limit: counts for its repeats if they give it, or else its bars."""
    seconds = read_duration(limit)
    if seconds is None:
        raise PlaythroughError(f"'{limit}' is no length of time; type minutes and seconds, as in 4:30")
    (piece,) = music.Programme(score, within=seconds, **of_route(options)).pieces
    counts = {f"@{each.bar}": each.times for each in piece.decisions if not each.after_jump}
    for attempt in (options, options | {"times": counts}, options | {"times": counts, "after_jump": "skip"}):
        with suppress(PlaythroughError):
            if score.route(**of_route(attempt)).order == piece.route.order:
                return attempt
    return only(options, "piece", "sign", "no_sign", "part", "paper") | {"order": str(piece.route)}
