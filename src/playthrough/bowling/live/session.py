"""A live sheet for several bowlers, saved after every ball."""

import datetime
import os
from collections.abc import Sequence
from copy import copy

from playthrough.bowling.errors import BowlingError, shown
from playthrough.bowling.reading.games import MAX_FILE_BYTES
from playthrough.bowling.reading.saved import Round, read_rounds, saved_variant, write_saved
from playthrough.bowling.records import name_key, tidy_name
from playthrough.bowling.scoring.game import Game
from playthrough.bowling.scoring.marks import FRACTION, MARK, roll_mark
from playthrough.bowling.scoring.notation import words_of
from playthrough.bowling.scoring.variants import TEN_PIN
from playthrough.errors import located
from playthrough.files import decode, guard_output, read_bytes, write_atomically
from playthrough.text import plain

MAX_BOWLERS = 12


class LiveSheet:
    """Resumes the unfinished game in `file`, or else begins the next. Nothing is written before the first ball."""

    def __init__(self, file: str, names: Sequence[str], variant: str | None) -> None:
        self.file, self.variant = file, variant or TEN_PIN
        self.rounds: list[Round] = []
        self._on_disk = self._read()
        if self._on_disk:
            with located(file=file):
                self._load(decode(self._on_disk)[0], variant)
        bowlers = _checked(names)
        if bowlers and self.rounds and not _begun(self.rounds[-1]):
            self.rounds.pop()
        if not self.rounds or self.up is None:
            self.begin(bowlers)
        elif bowlers and sorted(map(name_key, bowlers)) != sorted(map(name_key, self.games)):
            cause = f"it holds an unfinished game of {', '.join(self.games)}"
            raise BowlingError(f"{cause}; give no names to resume it, or choose another file with --file", file=file)

    @property
    def games(self) -> dict[str, Game]:
        return self.rounds[-1].games

    @property
    def up(self) -> str | None:
        """Who bowls next; None when the game is over."""
        return _up(self.games)

    @property
    def saved(self) -> bool:
        return bool(self._on_disk)

    def begin(self, names: Sequence[str] = ()) -> None:
        if not names and not self.rounds:
            raise BowlingError(f"there is no game in {self.file} to resume; name the bowlers, as in: play Ana Ben")
        games = {name: Game(variant=self.variant) for name in names or self.games}
        self.rounds.append(Round(datetime.date.today().isoformat(), games))

    def enter(self, text: str) -> None:
        """Roll each ball of a line for whoever is up. If one is refused, none counts."""
        games = {name: copy(game) for name, game in self.games.items()}
        for word in words_of(text):
            name = _up(games) or next(iter(games))
            game, frame = games[name], games[name].frame
            whole = word.text == "10" or FRACTION.fullmatch(word.text) or word.text.lower().strip("xfgs").isalpha()
            with located(place=f"{name}, frame {frame}"):
                for mark in [word.text] if whole else MARK.findall(word.text):
                    if game.frame != frame:
                        raise BowlingError(f"{shown(word.text)} has a ball too many")
                    roll_mark(game, mark)
        self._save([*self.rounds[:-1], self.rounds[-1]._replace(games=games)])

    def undo(self) -> None:
        """Take back the last ball, even that of the game before."""
        rounds = self.rounds if _begun(self.rounds[-1]) else self.rounds[:-1]
        if not rounds or not _begun(rounds[-1]):
            raise BowlingError("there is no ball to take back")
        games = {name: copy(game) for name, game in rounds[-1].games.items()}
        max(reversed([game for game in games.values() if game.balls]), key=lambda game: game.balls[-1].frame).undo()
        self._save([*rounds[:-1], rounds[-1]._replace(games=games)])

    def _load(self, text: str, asked: str | None) -> None:
        stated = saved_variant(text)
        if stated is None:
            raise BowlingError("this file was not saved by `bowling play`; choose another with --file")
        if asked not in (None, stated):
            raise BowlingError(f"its games are {stated}; choose another file for {asked} with --file")
        self.variant, self.rounds = stated, read_rounds(text, self.file, stated)

    def _read(self) -> bytes:
        target = guard_output(self.file, overwrite=True)
        exists = os.path.exists(target) and os.path.getsize(target)
        return read_bytes(target, MAX_FILE_BYTES) if exists else b""

    def _save(self, rounds: list[Round]) -> None:
        if self._read() != self._on_disk:
            raise BowlingError("something else has changed this file; quit and start again to load it", file=self.file)
        content = write_saved(self.variant, rounds)
        write_atomically(self.file, content, overwrite=True, durable=True)
        self.rounds, self._on_disk = rounds, content


def _up(games: dict[str, Game]) -> str | None:
    return min((name for name in games if not games[name].finished), key=lambda name: games[name].frame, default=None)


def _begun(round: Round) -> bool:
    return any(game.balls for game in round.games.values())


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
