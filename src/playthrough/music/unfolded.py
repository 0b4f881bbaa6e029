"""A score written out as played."""

from collections.abc import Mapping, Sequence

from playthrough.errors import PlaythroughError
from playthrough.files import StrPath, write_atomically
from playthrough.music.formats.document import Document, Written
from playthrough.music.formats.registry import FORMATS, Format, is_zip, suffix_of
from playthrough.music.problems import Finding, Problem


class Unfolded:
    """`bytes()` gives the file in its source's form. `problems` holds the warnings, and a book's bad tunes."""

    def __init__(
        self, file: str, form: Format, document: Document, written: Written | None, problems: Sequence[Problem]
    ) -> None:
        self._file, self._format, self._document, self._written = file, form, document, written
        self.problems = tuple(problems)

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
