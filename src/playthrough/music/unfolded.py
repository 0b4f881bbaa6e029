"""A score written out as played."""

from collections.abc import Iterable, Mapping, Sequence

from playthrough.errors import PlaythroughError
from playthrough.files import StrPath, write_atomically
from playthrough.music.formats.document import Document, Written
from playthrough.music.formats.registry import FORMATS, Format, is_zip, suffix_of
from playthrough.music.order import PlayOrder
from playthrough.music.problems import Finding, Problem


class Unfolded:
    """A score written out as played.

    `bytes()` gives the file in its source's form. `problems` holds the warnings, and a book's bad tunes.
    """

    def __init__(
        self,
        file: str,
        form: Format,
        document: Document,
        written: Written | None,
        problems: Sequence[Problem],
        orders: Sequence[PlayOrder | None],
    ) -> None:
        self._file, self._format, self._document, self._written = file, form, document, written
        self._orders = orders  # None for a piece that is copied as it is
        self.problems = tuple(sorted(problems, key=lambda problem: problem.code != "never-played"))

    @property
    def changed(self) -> bool:
        """False if there was nothing to unfold, so that the result is a copy of the source."""
        return self._written is not None

    @property
    def written_bars(self) -> int:
        """How many bars the source has, over all its pieces."""
        return self._bar_counts(range(len(self._orders)))[0]

    @property
    def played_bars(self) -> int:
        """How many bars are played. Each stretch of a bar that a sign splits is one, as in `Route.order`."""
        return self._bar_counts(range(len(self._orders)))[1]

    def _bar_counts(self, pieces: Iterable[int]) -> tuple[int, int]:
        """The bars that these pieces have as written, and as played."""
        written = played = 0
        for piece in pieces:
            count, order = self._document.roadmaps[piece].bar_count, self._orders[piece]
            written += count
            played += len((order.presentation.whole or order).bars) if order else count
        return written, played

    @property
    def ids(self) -> Mapping[str, str]:
        """The written id for each id in the bars as played. Empty if there was nothing to unfold."""
        return self._written.ids if self._written else {}

    def save(self, path: StrPath, *, overwrite: bool = False) -> None:
        """Write the file atomically. The suffix chooses between a format's plain and zipped forms.

        If the plain form cannot hold all that the archive did, `problems` gains a warning.
        """
        zipped = self._wants_zip(str(path))
        write_atomically(path, self._chunks(zipped), overwrite=overwrite)
        if not zipped and (lost := self._document.left_in_archive()):
            message = f"the score's {lost} cannot be kept in a plain file; save it as {self._format.zipped}"
            problem = self._document.roadmaps[0].problem(Finding("not-kept", -1, message), 1)
            self.problems = tuple(dict.fromkeys((*self.problems, problem)))

    def __bytes__(self) -> bytes:
        return b"".join(self._chunks(is_zip(self._document.source)))

    def _chunks(self, zipped: bool) -> Sequence[bytes]:
        if self._written is None and zipped == is_zip(self._document.source):
            return [self._document.source]
        written = self._written or Written([self._document.unzipped()])
        return [self._document.zipped(written)] if zipped else written.chunks

    def _wants_zip(self, name: str) -> bool:
        suffix = suffix_of(name)
        if name == "-" or suffix in self._format.all_suffixes:
            return suffix == self._format.zipped
        if suffix in ("", suffix_of(self._file)):
            return is_zip(self._document.source)
        other = next((each.title for each in FORMATS if suffix in each.all_suffixes), None)
        raise PlaythroughError(
            f"{suffix} is {f'the suffix of {other}' if other else 'no suffix of a score'}, but the result keeps the "
            f"format of its source, {self._format.title}; end the name in {' or '.join(self._format.all_suffixes)}",
            file=name,
        )
