"""A live sheet for several bowlers, saved after every change."""

import datetime
import os
from collections import deque
from collections.abc import Sequence
from copy import copy

from playthrough.bowling.errors import BowlingError, shown
from playthrough.bowling.live.turns import after_each_ball, corrected, is_begun, who_is_up, with_game, without_last_ball
from playthrough.bowling.reading.games import MAX_FILE_BYTES
from playthrough.bowling.reading.saved import Away, Round, read_rounds, saved_variant, write_saved
from playthrough.bowling.records import name_key, tidy_name
from playthrough.bowling.scoring.game import Game
from playthrough.bowling.scoring.variants import TEN_PIN, variant_named
from playthrough.errors import located, suggestion
from playthrough.files import StrPath, decode, guard_output, read_bytes, write_atomically
from playthrough.text import plain

MAX_BOWLERS = 12
_MOST_UNDONE = 500  # steps that are remembered; beyond them, the order of turns tells the last ball


class LiveSheet:
    """The unfinished game in `file`, or else its next. Nothing is written before the first change.

    A refused change leaves both the sheet and the file as they were.
    """

    def __init__(self, file: StrPath, names: Sequence[str] = (), variant: str | None = None) -> None:
        self._file, self._variant = os.fspath(file), variant or TEN_PIN
        variant_named(self._variant)
        self._rounds: list[Round] = []
        self._history = deque[list[Round]](maxlen=_MOST_UNDONE)
        self._on_disk = self._read()
        if self._on_disk:
            with located(file=self._file):
                self._load(decode(self._on_disk)[0], variant)
        bowlers = _checked(names)
        if bowlers and self._rounds and not is_begun(self._round):
            self._rounds.pop()
        if not self._rounds or self.up is None:
            self._rounds.append(self._new_round(bowlers))
        elif bowlers and _keys(bowlers) not in (_keys(list(self._round.games)), _keys(self._staying)):
            cause = f"it holds an unfinished game of {', '.join(self._round.games)}"
            fix = "give no names to resume it, or choose another file with the `file` option"
            raise BowlingError(f"{cause}; {fix}", file=self._file)

    @property
    def games(self) -> dict[str, Game]:
        """A copy of each bowler's current game, in bowling order."""
        return {name: copy(game) for name, game in self._round.games.items()}

    @property
    def up(self) -> str | None:
        """Who bowls next; None when the game is over."""
        return who_is_up(self._round)

    @property
    def away(self) -> dict[str, Away]:
        """The bowlers who are `skipped` or have `left`."""
        return dict(self._round.away)

    @property
    def number(self) -> int:
        """Which game of the file this is, from 1."""
        return len(self._rounds)

    @property
    def saved_in(self) -> str | None:
        """The file, once it exists."""
        return self._file if self._on_disk else None

    def enter(self, text: str) -> None:
        """Roll each ball of a line for whoever is up. If one is refused, none counts."""
        self._change(*after_each_ball(self._round, text))

    def undo(self) -> None:
        """Take back the last ball or change, even in the game before."""
        if self._history:
            self._save(self._history[-1])
            self._history.pop()
            return
        rounds = self._rounds if is_begun(self._round) else self._rounds[:-1]
        if not rounds or not is_begun(rounds[-1]):
            raise BowlingError("there is no ball to take back")
        self._save([*rounds[:-1], without_last_ball(rounds[-1])])

    def next_game(self) -> None:
        if self.up is not None:
            raise BowlingError("this game is not over; drop a bowler who will not finish it")
        self._rounds = [*self._rounds, self._new_round()]

    def add(self, name: str) -> None:
        """Add a latecomer, who bowls until level with the others. After a game's end, this begins the next."""
        if self.up is None:
            before = self._rounds
            self._save([*before, self._new_round(_checked([*self._staying, name]))])
            self._history.append(before)
        elif any(name_key(other) == name_key(name) for other in self._round.away):
            self.bring_back(name)
        else:
            self._change(with_game(self._round, _checked([*self._round.games, name])[-1], Game(variant=self._variant)))

    def skip(self, name: str | None = None) -> None:
        """Pass over a bowler, by default the one who is up, until brought back or until the others have finished."""
        name = self._find(name)
        if self._round.games[name].finished:
            raise BowlingError(f"{name} has finished this game")
        self._change(self._round._replace(away=self._round.away | {name: "skipped"}))

    def bring_back(self, name: str | None = None) -> None:
        """Give a bowler who is skipped or has left their turns again. One who is alone in that needs no name."""
        away = self.away
        name = next(iter(away)) if not name and len(away) == 1 else self._find(name)
        if away.pop(name, None) is None:
            raise BowlingError(f"{name} is not skipped, and has not left")
        self._change(self._round._replace(away=away))

    def drop(self, name: str | None = None) -> None:
        """Take a bowler off this game and the next ones. The balls that they have rolled stay in the file."""
        name = self._find(name)
        if self._staying == [name]:
            raise BowlingError(f"{name} is the only bowler left")
        date, games, away = self._round.date, self.games, self.away
        if games[name].balls:
            away[name] = "left"
        else:
            del games[name]
            away.pop(name, None)
        self._change(Round(date, games, away))

    def correct(self, name: str | None, frame: int, balls: str) -> None:
        """Put other balls, such as `7/`, in a frame of the current game."""
        name = self._find(name)
        with located(place=f"{name}, frame {frame}"):
            game = corrected(self._round.games[name], frame, balls)
        self._change(with_game(self._round, name, game))

    @property
    def _round(self) -> Round:
        return self._rounds[-1]

    @property
    def _staying(self) -> list[str]:
        return [name for name in self._round.games if self._round.away.get(name) != "left"]

    def _find(self, typed: str | None) -> str:
        """The bowler with this name, or the only one whose name begins so. With no name, the one who is up."""
        names = list(self._round.games)
        if not typed:
            if self.up is None and len(names) > 1:
                raise BowlingError("name the bowler")
            return self.up or names[0]
        found = [name for name in names if name_key(name) == name_key(typed)]
        found = found or [name for name in names if name_key(name).startswith(name_key(typed))]
        if len(found) > 1 and typed not in found:
            raise BowlingError(f"{shown(typed)} may be {' or '.join(found)}")
        if not found:
            raise BowlingError(f"no bowler is called {shown(typed)}{suggestion(typed, names)}")
        return typed if typed in found else found[0]

    def _new_round(self, names: Sequence[str] = ()) -> Round:
        names = names or (self._staying if self._rounds else ())
        if not names:
            raise BowlingError(f"there is no game in {self._file} to resume; name the bowlers")
        return Round(datetime.date.today().isoformat(), {name: Game(variant=self._variant) for name in names}, {})

    def _change(self, *steps: Round) -> None:
        """Save the last of these states of the current game. `undo` returns through each."""
        states = [self._rounds, *([*self._rounds[:-1], step] for step in steps)]
        self._save(states.pop())
        self._history.extend(states)

    def _load(self, text: str, asked: str | None) -> None:
        stated = saved_variant(text)
        if stated is None:
            raise BowlingError("this file was not saved by `bowling play`; choose another with the `file` option")
        if asked not in (None, stated):
            raise BowlingError(f"its games are {stated}; choose another file for {asked} with the `file` option")
        self._variant, self._rounds = stated, read_rounds(text, self._file, stated)

    def _read(self) -> bytes:
        target = guard_output(self._file, overwrite=True)
        exists = os.path.exists(target) and os.path.getsize(target)
        return read_bytes(target, MAX_FILE_BYTES) if exists else b""

    def _save(self, rounds: list[Round]) -> None:
        if self._read() != self._on_disk:
            raise BowlingError("something else has changed this file; quit and start again to load it", file=self._file)
        content = write_saved(self._variant, rounds)
        write_atomically(self._file, content, overwrite=True, durable=True)
        self._rounds, self._on_disk = rounds, content


def _keys(names: Sequence[str]) -> list[str]:
    return sorted(map(name_key, names))


def _checked(names: Sequence[str]) -> list[str]:
    tidy = [tidy_name(name) for name in names]
    if len(tidy) > MAX_BOWLERS:
        raise BowlingError(f"a sheet holds up to {MAX_BOWLERS} bowlers")
    for index, name in enumerate(tidy):
        if not name or plain(name) != name:
            raise BowlingError(f"a name must be printable text, not {shown(name)}")
        if name_key(name) in map(name_key, tidy[:index]):
            raise BowlingError(f"two bowlers are called {shown(name)}; add an initial")
    return tidy
