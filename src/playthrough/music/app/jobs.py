"""All that the page can ask about a score. A job gives a result that is ready for JSON, and may tell news first."""

from collections.abc import Callable, Mapping
from dataclasses import asdict
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from playthrough import music
from playthrough.errors import PlaythroughError
from playthrough.files import write_atomically
from playthrough.music.app.choices import Options, of_route, only, options_from
from playthrough.music.app.downloads import downloads_of
from playthrough.music.app.time_limit import fitted

Tell = Callable[[Mapping[str, object]], None]

_SHORT = 48  # bars that are engraved so fast that their opening need not be shown first


class Task(NamedTuple):
    """What a job works on: the score, the user's choices, and the request."""

    score: music.Score
    options: Options
    request: Mapping[str, Any]
    tell: Tell

    @property
    def piece(self) -> Options:
        return only(self.options, "piece")

    @property
    def route_options(self) -> Options:
        return of_route(self.options)


def make_task(request: Mapping[str, Any], tell: Tell) -> Task:
    """In a request, `score`, `recording` and `output` are paths that the server has put there."""
    score, options = _load(request["score"], request["name"]), options_from(request["choices"])
    return Task(score, fitted(score, options, request["within"]) if "within" in request else options, request, tell)


def warm_up() -> None:
    """Work on an example, so that what the library imports on first use is there before a user waits for it."""
    example = music.load(Path(__file__).with_name("examples") / "harbour-light.musicxml")
    example.map().as_json()
    example.verses()


@lru_cache(maxsize=1)
def _load(path: str, name: str) -> music.Score:
    return music.load(path, name=name)


def pieces(task: Task) -> object:
    listed = [{"number": each.number, "title": each.title, "bars": len(each.labels)} for each in task.score.pieces]
    return {"format": task.score.format, "pieces": listed}


def route(task: Task) -> object:
    """All that follows from the choices, but for the notes."""
    downloads = {
        kind: {"name": each.name(task.score), "command": each.command(task.score, task.options)}
        for kind, each in downloads_of(task.score).items()
    }
    return {"route": task.score.map(**task.route_options).as_json(), "verses": _verses(task), "downloads": downloads}


def _verses(task: Task) -> list[dict[str, object]]:
    """Those that have words."""
    try:
        verses = task.score.verses(**only(task.options, "piece", "sign", "no_sign"))
    except PlaythroughError:  # the route's own problems say why
        return []
    return [asdict(verse) for verse in verses if verse.first_words]


def sound(task: Task) -> object:
    return task.score.sound(**task.route_options).as_json()


def engrave(task: Task) -> object:
    """The score as it is written, which no choice changes."""
    return _engraved(task, task.score)


def write_out(task: Task) -> object:
    """The score as it is played, engraved for the stand."""
    played = task.score.unfold(stand=True, **task.route_options)
    return _engraved(task, music.load(bytes(played), name=task.score.file))


def _engraved(task: Task, score: music.Score) -> object:
    width = task.request.get("width", 210)
    if len(score.chosen_pieces(**task.piece)[0].labels) > _SHORT:
        task.tell({"opening": score.engrave(width=width, opening=True, **task.piece).as_json()})
    return score.engrave(width=width, **task.piece).as_json()


def match(task: Task) -> object:
    """The route that a recording takes, with the recording's own times."""

    @cache  # so that each hundredth is told once
    def tell(share: float) -> None:
        task.tell({"progress": share})

    found = task.score.match(task.request["recording"], progress=lambda share: tell(round(share, 2)), **task.piece)
    outline = task.score.map(order=found.route, **task.piece).as_json()
    return outline | {"seconds": [*found.seconds, found.end], "remarks": list(found.notes)}


def download(task: Task) -> object:
    chosen = downloads_of(task.score).get(task.request.get("kind", ""))
    if chosen is None:
        raise PlaythroughError("this score cannot be saved in that form")
    content, remarks = chosen.made(task.score, task.options)
    write_atomically(task.request["output"], content, overwrite=True)
    return {"key": task.request["key"], "name": chosen.name(task.score), "remarks": list(dict.fromkeys(remarks))}


JOBS: Mapping[str, Callable[[Task], object]] = {
    job.__name__: job for job in (pieces, route, sound, engrave, write_out, match, download)
}
