"""Columns that the user names, where their headings cannot be guessed."""

import re
from collections.abc import Mapping, Sequence

from playthrough.bowling.errors import BowlingError, shown
from playthrough.bowling.reading.headings import HEADINGS, heading_key
from playthrough.bowling.records import name_key
from playthrough.errors import suggestion

HINT = "the `columns` option says what a heading means, as in bowler=JUGADOR or total=PUNTOS"
_NUMBERED = re.compile(r"(game|frame|ball)([1-9]\d?)")
_POSITION = re.compile(r"#([1-9]\d{0,4})")


def checked_roles(columns: Mapping[str, str] | None) -> dict[str, str]:
    """Each role with its heading, once every role is known to exist."""
    roles = {heading_key(role): heading.strip() for role, heading in (columns or {}).items()}
    for role in roles:
        if role not in HEADINGS and not _NUMBERED.fullmatch(role):
            known = [*HEADINGS, "game1", "frame1", "ball1"]
            raise BowlingError(f"no column has the role {shown(role)}{suggestion(role, known)}")
    headings = [name_key(heading) for heading in roles.values() if heading]
    if len(set(headings)) < len(headings):
        raise BowlingError("one heading is given for two roles")
    return roles


def position_of(heading: str, headings: Sequence[str]) -> int | None:
    """The column with this heading; `#3` is the third."""
    keys = [name_key(each[:200]) for each in headings]
    if name_key(heading) in keys:
        return keys.index(name_key(heading))
    position = _POSITION.fullmatch(heading)
    return int(position[1]) - 1 if position and int(position[1]) <= len(headings) else None


def renamed(headings: Sequence[str], roles: Mapping[str, str]) -> list[str] | None:
    """The headings with a usual one for each role, and none that rivals it. None if one is not in this row."""
    rivals = {key for role in roles for key in HEADINGS.get(role, (role,))}
    result = ["?" if rivals and heading_key(heading) in rivals else heading for heading in headings]
    for role, heading in roles.items():
        if not heading:  # the file has no such column, whatever it seems
            continue
        column = position_of(heading, headings)
        if column is None:
            return None
        for twin, other in enumerate(headings):
            if twin != column and other == headings[column] and not _POSITION.fullmatch(heading):
                cause = f"two columns are headed {shown(other)}; give the position of one, as in {role}=#{column + 1}"
                raise BowlingError(cause)
        result[column] = HEADINGS[role][0] if role in HEADINGS else role
    return result
