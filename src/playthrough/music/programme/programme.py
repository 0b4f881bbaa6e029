"""Several pieces, timed as one and fitted to a limit."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from math import ceil, fsum, inf
from typing import Unpack

from playthrough.errors import PlaythroughError
from playthrough.files import StrPath, guard_output, write_atomically
from playthrough.music.limits import refuse_many_pieces
from playthrough.music.options import Paper, RouteOptions, is_number, require_gap, validated
from playthrough.music.programme import output
from playthrough.music.programme.fitting import ways_to_save
from playthrough.music.programme.items import Item, chosen_pieces
from playthrough.music.programme.piece import ProgrammePiece
from playthrough.music.programme.shortening import Saving
from playthrough.music.score import Score
from playthrough.text import as_clock

_SLACK = 1e-6  # seconds; lengths are rounded to six decimals


class Programme:
    """Pieces in the order of playing. An item is a file, a folder, `FILE#PIECE`, a `Score`, or a pair with the piece.

    `gap` is the seconds between pieces. `within` is a limit in seconds, which is kept by leaving out repeats.
    """

    def __init__(
        self,
        items: Iterable[Item] | StrPath | Score,
        *,
        gap: float = 0,
        within: float | None = None,
        tempo: float | str | None = None,
        **options: Unpack[RouteOptions],
    ) -> None:
        require_gap(gap)
        listed = [items] if isinstance(items, str | os.PathLike | Score) else items
        self.gap = gap
        self.pieces = tuple(_pieces(listed, tempo, validated(options)))
        if not self.pieces:
            raise PlaythroughError("a programme needs a piece")
        self._within, self._as_written = within, self.seconds
        if within is not None:
            if not is_number(within) or not 0 <= within < inf:
                raise PlaythroughError(f"within must be a number of seconds from 0, not {within!r}")
            self.pieces = self._fitted(within)

    def __repr__(self) -> str:
        return f"<Programme of {len(self.pieces)} pieces>"

    def __str__(self) -> str:
        return "\n".join(output.listing(self.pieces, self.gap, self.seconds, self._verdict()))

    @property
    def seconds(self) -> float | None:
        """The total, with the gaps; None if a piece is a PDF."""
        return None if any(each.seconds is None for each in self.pieces) else self._total(self.pieces)

    @property
    def warnings(self) -> tuple[str, ...]:
        """The pieces' problems, and what was assumed to time them, each with its file."""
        found = [f"{each.file}: {problem}" for each in self.pieces for problem in each.route.problems]
        places: dict[str, list[str]] = {}
        for each in self.pieces:
            for note in each._notes:
                places.setdefault(note, []).append(": ".join(filter(None, (each.file, each._routed.roadmap.place))))
        for note, (first, *others) in places.items():
            found.append(f"{first}{f' and {len(others)} more' * bool(others)}: {note}")
        return tuple(dict.fromkeys(found))

    def as_json(self) -> dict[str, object]:
        """The fields that `programme --json` prints."""
        pieces = [
            {
                "file": each.file,
                "piece": each.piece,
                "title": each.title,
                "order": list(each.route.order),
                "seconds": each.seconds,
                "movements": [movement._asdict() for movement in each.movements],
                "decisions": list(map(asdict, each.decisions)),
            }
            for each in self.pieces
        ]
        return {"seconds": self.seconds, "pieces": pieces}

    def as_midi(self) -> bytes:
        """One MIDI file, with the gaps, and a marker at each piece."""
        return output.midi(self.pieces, self.gap).content

    def as_pdf(self, *, paper: Paper = "a4") -> bytes:
        """One PDF to play from, with a bookmark for each piece."""
        return output.pdf(self.pieces, paper).content

    def as_abc(self) -> bytes:
        """ABC tunes as one tune: a set."""
        return output.abc(self.pieces).content

    def save(self, path: StrPath, *, paper: Paper = "a4", overwrite: bool = False) -> list[str]:
        """Write one `.mid`, `.pdf` or `.abc` file atomically. Returns warnings of what it could not keep."""
        guard_output(path, overwrite=overwrite, inputs=self._inputs)
        made = output.one_file(os.fspath(path), self.pieces, self.gap, paper)
        write_atomically(path, made.content, overwrite=overwrite)
        return made.warnings

    def save_pieces(self, out_dir: StrPath, *, overwrite: bool = False) -> list[str]:
        """Write each piece as played, in its own format, or none of them if one is refused. Returns warnings."""
        names = [os.path.join(out_dir, name) for name in output.file_names(self.pieces)]
        targets = [guard_output(name, overwrite=overwrite, inputs=self._inputs) for name in names]
        results = list(map(output.unfolded, self.pieces))
        for target, made in zip(targets, results, strict=True):
            os.makedirs(os.path.dirname(target), exist_ok=True)
            write_atomically(target, made.content, overwrite=overwrite)
        return [warning for made in results for warning in made.warnings]

    @property
    def _inputs(self) -> set[str]:
        return {each.file for each in self.pieces}

    def _total(self, pieces: Sequence[ProgrammePiece]) -> float:
        return round(fsum(each.seconds or 0 for each in pieces) + self.gap * (len(pieces) - 1), 6)

    def _fitted(self, within: float) -> tuple[ProgrammePiece, ...]:
        if untimed := next((each for each in self.pieces if each.seconds is None), None):
            raise PlaythroughError("a PDF has no times, so it cannot be fitted to a limit", file=untimed.file)
        over = self._total(self.pieces) - within
        if over <= _SLACK:
            return self.pieces
        for pieces in _shortenings(self.pieces, over):
            # A tempo for one pass changes with the passes, so the choice is timed again.
            if self._total(pieces) <= within + _SLACK:
                return pieces
        shortest = as_clock(ceil(self._total(pieces) - _SLACK))
        raise PlaythroughError(f"even with no repeat the programme lasts {shortest}, which is over {as_clock(within)}")

    def _verdict(self) -> str:
        if self._within is None or self._as_written is None:
            return ""
        change = "as written" if self.seconds == self._as_written else f"as written {as_clock(self._as_written)}"
        return f"within {as_clock(self._within)}; {change}"


def _pieces(items: Iterable[Item], tempo: float | str | None, options: RouteOptions) -> Iterator[ProgrammePiece]:
    count = 0
    for score, asked in chosen_pieces(items):
        for piece in score.chosen_pieces(**(options if asked is None else options | {"piece": asked})):
            refuse_many_pieces(count := count + 1)
            routed = score._book.play(options | {"piece": piece.number}).require_route()
            if not routed.order.bars:
                raise PlaythroughError("the piece has no bars", file=score.file, place=routed.roadmap.place)
            yield ProgrammePiece(score, routed, options, tempo)


def _shortenings(pieces: Sequence[ProgrammePiece], over: float) -> Iterator[tuple[ProgrammePiece, ...]]:
    """The pieces, shortened in each way that should save enough, and last of all as far as they can be."""
    savings = [each._savings() for each in pieces]
    chains = [[step.seconds for step in chain] for own in savings for chain in own]
    for way in ways_to_save(chains, over):
        saved = fsum(seconds for chain, steps in zip(chains, way, strict=True) for seconds in chain[:steps])
        if saved >= over - _SLACK or way == list(map(len, chains)):
            counts = iter(way)
            yield tuple(each._shortened(_first_steps(own, counts)) for each, own in zip(pieces, savings, strict=True))


def _first_steps(chains: Sequence[Sequence[Saving]], counts: Iterator[int]) -> list[Saving]:
    """Of each movement's savings, as many as the next count says."""
    return [step for chain in chains for step in chain[: next(counts)]]
