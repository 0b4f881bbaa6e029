"""What the headings of a table say about its columns."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from playthrough.bowling.errors import BowlingError, shown
from playthrough.bowling.reading.dates import looks_like_date
from playthrough.bowling.scoring.variants import FRAMES

# The headings of each kind of column, best first, without case, spaces or punctuation.
HEADINGS = {
    "bowler": (
        *("bowler", "bowlername", "bowlersname", "player", "playername", "playersname", "name", "fullname"),
        *("bowlers", "players", "names", "member", "membername", "athlete", "who"),
    ),
    "first": ("firstname", "first"),
    "last": ("lastname", "surname", "last"),
    "team": ("team", "teamname"),
    "date": ("date", "gamedate", "datebowled", "night"),
    "week": ("week", "wk", "weekno", "weeknum", "weeknumber"),
    "number": ("gamenum", "gamenumber", "gameno", "game", "gm"),
    "notation": ("notation", "frames", "balls", "rolls", "marks", "throws", "linescore", "scoresheet", "sheet"),
    "total": (
        *("scratch", "scratchscore", "scratchtotal", "finalscore", "totalscore", "gamescore"),
        *("score", "total", "totalpins", "pins", "pinfall", "final", "result", "scores"),
    ),
    "series": ("scratchseries", "series"),
    "handicap": ("handicap", "hdcp", "hcp", "hdc", "hcap"),
}
_NAMES = ("bowler", "first", "last")
_BALL = "(?:ball|roll|throw|shot|[brt])"
_BALL_OF_FRAME = re.compile(rf"(?:frame|fr|f)? ?(\d\d?)(?: ?{_BALL} ?| )([123])|(?:frame|fr|f)? ?(\d\d?) ?([abc])")
_NOTATION = re.compile(r"[-–\dXFGS/()①-⑨|,; ]{10,}", re.IGNORECASE)
_NUMBERED = {
    "frames": re.compile(r"(?:frame|fr|f)? ?(\d\d?)|(\d\d?)(?:st|nd|rd|th)(?: frame)?"),
    "balls": re.compile(rf"{_BALL} ?(\d\d?)"),
    "games": re.compile(r"(?:(?:game|gm|g|score) ?(\d\d?)|(\d\d?)(?:st|nd|rd|th) game)(?: scratch| score| pins)?"),
}
_MOST_BARE_GAMES = 6  # columns headed 1, 2, 3 are games; more would be frames


@dataclass(frozen=True, slots=True)
class Columns:
    """Column positions. At most one of `boxes`, `frames`, `balls` and `games` is filled."""

    headings: Sequence[str]
    named: dict[str, int]
    boxes: dict[int, int]  # a ball each, with its frame
    frames: dict[int, int]  # a frame each, with its number
    balls: dict[int, int]  # a ball each, numbered through the game
    games: dict[int, int]  # a game each, with its number

    @property
    def hold_names(self) -> bool:
        return not self.named.keys().isdisjoint(_NAMES)

    @property
    def hold_scores(self) -> bool:
        return bool(self.boxes or self.frames or self.balls or self.games or self.named.keys() & {"notation", "total"})


def read_headings(headings: Sequence[str], below: Sequence[Sequence[str]] = ()) -> Columns:
    """`below` is a sample of the rows, which tells whether a column called Game or Score holds notation."""
    words = [" ".join(re.findall(r"[^\W_]+", heading[:60].casefold())) for heading in headings]
    keys = [word.replace(" ", "") for word in words]
    named = {}
    for column, key in enumerate(keys):
        if key in ("game", "score", "result", "line") and _holds(is_notation, column, below):
            keys[column] = "notation"
    for kind, known in HEADINGS.items():
        if present := [key for key in known if key in keys]:
            named[kind] = keys.index(present[0])
    if named.keys().isdisjoint(_NAMES) and headings and not headings[0] and _holds(_is_name, 0, below):
        named["bowler"] = 0
    numbered = _numbered_columns(words, has_names=not named.keys().isdisjoint(_NAMES))
    layouts = {"boxes": _boxes(words) or _merged_boxes(words, numbered["frames"]), **numbered}
    least = {"boxes": FRAMES, "frames": FRAMES, "balls": FRAMES, "games": 1}
    chosen = next((kind for kind, columns in layouts.items() if len(columns) >= least[kind]), None)
    return Columns(headings, named, **{kind: columns if kind == chosen else {} for kind, columns in layouts.items()})


def check_headings(columns: Columns) -> None:
    """Refuse a table in which it is unclear which of two columns counts."""
    folded = [heading.casefold() for heading in columns.headings]
    used = [column for kind, column in columns.named.items() if kind != "handicap"]
    for column in (*used, *columns.games, *columns.frames, *columns.balls):
        if folded[column] and folded.count(folded[column]) > 1:
            raise BowlingError(f"two columns are headed {shown(columns.headings[column])}; rename one")


def _numbered_columns(words: Sequence[str], *, has_names: bool) -> dict[str, dict[int, int]]:
    """Frames and balls count from 1 with no gap. A sheet of games may begin at game 4."""
    found = {kind: _numbered(words, pattern) for kind, pattern in _NUMBERED.items()}
    for kind in ("frames", "balls"):
        numbers = set(found[kind].values())
        if numbers != set(range(1, len(numbers) + 1)):
            found[kind] = {}
    if all(words[column].isdigit() for column in found["frames"]):
        if len(found["frames"]) > FRAMES + 2:
            found["balls"], found["frames"] = found["frames"], {}
        elif has_names and 1 < len(found["frames"]) <= _MOST_BARE_GAMES:
            found["games"] = found["games"] or found["frames"]
    return found


def _numbered(words: Sequence[str], pattern: re.Pattern[str]) -> dict[int, int]:
    found = {
        column: int(match[1] or match[2]) for column, word in enumerate(words) if (match := pattern.fullmatch(word))
    }
    return dict(sorted(found.items(), key=lambda item: item[1]))


def _boxes(words: Sequence[str]) -> dict[int, int]:
    matches = [(column, match) for column, word in enumerate(words) if (match := _BALL_OF_FRAME.fullmatch(word))]
    ordered = sorted((int(match[1] or match[3]), match[2] or match[4], column) for column, match in matches)
    boxes = {column: frame for frame, _, column in ordered if frame > 0}
    return boxes if set(boxes.values()) >= set(range(1, FRAMES + 1)) else {}


def _merged_boxes(words: Sequence[str], frames: dict[int, int]) -> dict[int, int]:
    """Ball columns under frame headings that span them, which leaves the later ones blank."""
    boxes = {}
    for first, frame in frames.items():
        for column in range(first, min(first + 3, len(words))):
            if column > first and words[column]:
                break
            boxes[column] = frame
    return boxes if len(frames) == FRAMES and len(boxes) >= 2 * FRAMES else {}


def _holds(test: Callable[[str], bool], column: int, rows: Sequence[Sequence[str]]) -> bool:
    cells = [row[column] for row in rows if column < len(row) and row[column]]
    return 2 * sum(map(test, cells)) > len(cells)


def _is_name(cell: str) -> bool:
    return cell[0].isalpha() and not any(map(str.isdigit, cell))


def is_notation(cell: str) -> bool:
    """Whether a cell that might hold a total holds a game's balls."""
    return bool(_NOTATION.fullmatch(cell)) and not looks_like_date(cell)
