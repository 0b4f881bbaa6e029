"""Games and problems as JSON fields."""

from playthrough.bowling.errors import BowlingError
from playthrough.bowling.records import Record


def record_json(record: Record, target: int | None) -> dict[str, object]:
    fields = {name: getattr(record, name) for name in ("file", "place", "bowler", "team", "date", "week", "number")}
    if record.game:
        return fields | {"notation": record.game.notation} | record.game.as_json(target)
    fields |= {"notation": None, "frames": None, "total": record.total, "finished": True, "max": record.total}
    return fields if target is None else fields | {"needs": "" if record.total >= target else None}


def problem_json(problem: BowlingError) -> dict[str, object]:
    return {"file": problem.file, "place": problem.place, "error": str(problem)}
