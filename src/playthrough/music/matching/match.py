"""The route that a performance took."""

from dataclasses import asdict, dataclass

from playthrough.music.matching.choices import Choice, choice_lines, time_lines
from playthrough.music.route import Route


@dataclass(frozen=True, slots=True)
class Match:
    """Made by `Score.match`. `seconds` is when each visit of the route starts, and `end` when the last one ends."""

    route: Route
    seconds: tuple[float, ...]
    end: float
    choices: tuple[Choice, ...]
    transposition: int
    complete: bool
    notes: tuple[str, ...]

    def as_json(self) -> dict[str, object]:
        """The fields that `match --json` prints about the match itself."""
        return {
            "order": list(self.route.order),
            "seconds": list(self.seconds),
            "end": self.end,
            "choices": [asdict(choice) for choice in self.choices],
            "transposition": self.transposition,
            "complete": self.complete,
            "notes": list(self.notes),
        }

    def explain(self) -> list[str]:
        """In words: each choice with how sure it is, and when each bar starts."""
        order = self.route._order
        return [*choice_lines(order.roadmap, self.choices), "", *time_lines(order, self.seconds, self.end)]
