"""What the headings of a table say about its columns."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

from playthrough.bowling.errors import BowlingError, shown
from playthrough.bowling.reading.dates import looks_like_date
from playthrough.bowling.reading.rows import whole_number
from playthrough.bowling.scoring.variants import FRAMES

# The headings of each role of a column, best first, without case, spaces or punctuation.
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
    "game": ("gamenum", "gamenumber", "gameno", "game", "gm"),
    "frame": ("framenum", "framenumber", "frameno", "frame"),
    "ball": ("ballnum", "ballnumber", "ballno", "rollnumber", "rollno", "ball", "roll", "throw"),
    "notation": ("notation", "frames", "balls", "rolls", "marks", "throws", "linescore", "scoresheet", "sheet"),
    "total": (
        *("scratch", "scratchscore", "scratchtotal", "finalscore", "totalscore", "gamescore"),
        *("score", "total", "totalpins", "pins", "pinfall", "final", "result", "scores"),
        *("accumulatedscore", "cumulativescore", "runningscore", "runningtotal"),
    ),
    "series": ("scratchseries", "series"),
    "handicap": ("handicap", "hdcp", "hcp", "hdc", "hcap"),
    "absent": ("blind", "isblind", "absent", "isabsent", "absentee"),
    "vacant": ("vacant", "isvacant", "vacancy"),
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
_GAME_OF_WEEK = re.compile(r"(?:week|wk|w) ?(\d{1,3}) ?(?:game|gm|g| ) ?(\d\d?)")
_BALL_OF_ROW = re.compile(rf"{_BALL} ?([123])|(first|second|third|1st|2nd|3rd) ?{_BALL}")
_BOWLER_OF_BALL = re.compile(rf"(?:frame|fr|f)\d\d?(?:{_BALL}[123])?(?:bowler|player)")
_MOST_BARE_GAMES = 6  # columns headed 1, 2, 3 are games; more would be frames


@dataclass(frozen=True, slots=True)
class Columns:
    """Which column holds what.

    Column positions. At most one of `boxes`, `frames`, `balls` and `games` is filled.
    """

    headings: Sequence[str]  # with a usual heading in place of each that the user named
    written: Sequence[str]
    named: dict[str, int]  # by role
    boxes: dict[int, int] = field(default_factory=dict)  # a ball each, with its frame
    frames: dict[int, int] = field(default_factory=dict)  # a frame each, with its number
    balls: dict[int, int] = field(default_factory=dict)  # a ball each, numbered through the game
    games: dict[int, int] = field(default_factory=dict)  # a game each, with its number
    weeks: dict[int, int] = field(default_factory=dict)  # the week of each of `games`, where a row holds a season
    frame_balls: Sequence[int] = ()  # a ball each, where a row holds one frame
    ball_bowlers: Sequence[int] = ()  # who rolled each ball

    @property
    def used(self) -> set[int]:
        return {*self.named.values(), *self.boxes, *self.frames, *self.balls, *self.games, *self.frame_balls}

    @property
    def by_frame(self) -> bool:
        """Whether a row holds one frame or one ball, and not a whole game."""
        return "frame" in self.named and not (self.boxes or self.frames or self.balls or self.games)

    @property
    def hold_names(self) -> bool:
        return bool(self.ball_bowlers) or not self.named.keys().isdisjoint(_NAMES)

    @property
    def hold_scores(self) -> bool:
        layouts = (self.boxes, self.frames, self.balls, self.games, self.frame_balls)
        return any(layouts) or "notation" in self.named or "total" in self.named


def heading_key(heading: str) -> str:
    """A heading without case, spaces or punctuation."""
    return _words(heading).replace(" ", "")


@lru_cache(maxsize=1 << 16)  # each is tried in several candidates for the header
def _words(heading: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", heading[:60].casefold()))


def read_headings(headings: Sequence[str], below: Sequence[Sequence[str]] = ()) -> Columns:
    """The meaning of each column. `below` is a sample of the rows, which settles headings that have two."""
    words = list(map(_words, headings))
    keys = [word.replace(" ", "") for word in words]
    named = _named_columns(keys, below)
    if named.keys().isdisjoint(_NAMES) and headings and not headings[0] and _holds(_is_name, 0, below):
        named["bowler"] = 0
    columns = Columns(headings, headings, named)
    if not columns.hold_names:
        columns = replace(columns, ball_bowlers=[n for n, key in enumerate(keys) if _BOWLER_OF_BALL.fullmatch(key)])
    return _with_layout(columns, words)


def _named_columns(keys: list[str], below: Sequence[Sequence[str]]) -> dict[str, int]:
    for column, key in enumerate(keys):
        if key in ("game", "score", "result", "line") and _holds(is_notation, column, below):
            keys[column] = "notation"
    named = {}
    for role, known in HEADINGS.items():
        if present := [key for key in known if key in keys]:
            named[role] = keys.index(present[0])
    if "frame" in named and not _counts_frames(named["frame"], below):
        del named["frame"]
    if "ball" in named and not ("frame" in named and _holds(_is_count, named["ball"], below)):
        del named["ball"]  # the make of the ball
    return named


def _with_layout(columns: Columns, words: Sequence[str]) -> Columns:
    """The columns with the one layout of scores that their headings show."""
    numbered = _numbered_columns(words, has_names=columns.hold_names)
    if boxes := _boxes(words) or _merged_boxes(words, numbered["frames"]):
        return replace(columns, boxes=boxes)
    if len(numbered["frames"]) >= FRAMES:
        return replace(columns, frames=numbered["frames"])
    if len(numbered["balls"]) >= FRAMES:
        return replace(columns, balls=numbered["balls"])
    if season := {column: match for column, word in enumerate(words) if (match := _GAME_OF_WEEK.fullmatch(word))}:
        weeks = {column: int(match[1]) for column, match in season.items()}
        return replace(columns, games={column: int(match[2]) for column, match in season.items()}, weeks=weeks)
    if "frame" in columns.named and not numbered["games"]:
        return replace(columns, frame_balls=_frame_balls(words))
    return replace(columns, games=numbered["games"])


def _frame_balls(words: Sequence[str]) -> list[int]:
    order = {"first": "1", "second": "2", "third": "3"}
    matches = {column: match for column, word in enumerate(words) if (match := _BALL_OF_ROW.fullmatch(word))}
    return sorted(matches, key=lambda column: matches[column][1] or order.get(matches[column][2], matches[column][2]))


def _counts_frames(column: int, rows: Sequence[Sequence[str]]) -> bool:
    numbers = [number for row in rows if column < len(row) and (number := whole_number(row[column]))]
    return numbers[:1] == [1] and max(numbers) <= FRAMES + 2


def _is_count(cell: str) -> bool:
    return whole_number(cell) is not None


def check_headings(columns: Columns) -> None:
    """Refuse a table in which it is unclear which of two columns counts."""
    folded = [heading.casefold() for heading in columns.headings]
    used = [column for kind, column in columns.named.items() if kind != "handicap"]
    for column in (*used, *columns.games, *columns.frames, *columns.balls):
        if folded[column] and folded.count(folded[column]) > 1:
            fix = f"rename one, or give its position to the `columns` option, as in total=#{column + 1}"
            raise BowlingError(f"two columns are headed {shown(columns.headings[column])}; {fix}")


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
