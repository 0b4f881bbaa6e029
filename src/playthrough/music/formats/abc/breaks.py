"""Set bars into lines of text, each with its lyrics below it."""

import re
from collections.abc import Mapping, Sequence

from playthrough.music.formats.abc.structure import Kind, Token
from playthrough.music.formats.abc.syntax import as_comment

Rows = Mapping[str, Sequence[Sequence[str]]]  # for `w` and `s`, a bar's rows with one item a note
_LIKE_A_FIELD = re.compile(r"[A-Za-z+]:")


class VoiceText:
    """The text of one voice, set bar by bar into lines of music with their lyrics beneath.

    `underlays` names the kinds of line, `s` and `w`, that this voice has.
    """

    def __init__(self, underlays: Sequence[str] = ()) -> None:
        self.width = 0  # of the line being set
        self._line: list[str] = []
        self._at_space = True  # the line is empty, or ends with a space
        self._done: list[str] = []
        self._rows: dict[str, list[list[str]]] = {name: [] for name in underlays}
        self._blank: dict[str, list[int]] = {name: [] for name in underlays}
        self._notes = 0  # since the last lyrics

    def add_bar(self, tokens: Sequence[Token], barline: str, rows: Rows) -> None:
        if self._rows:
            self._add_sung(tokens, rows)
        else:
            for token in tokens:
                self._add(token)
        if not barline:
            return
        if not self._line and self._done and self._done[-1].endswith("\\\n"):
            self._put(self._done.pop()[:-2])
        self._put(f"{barline} " if self._at_space else f" {barline} ")

    def add_notes(self, notes: str, barline: str) -> None:
        """The same as `add_bar`, for the usual bar: one run of notes, with nothing under it."""
        text = notes.lstrip() if self._at_space else notes
        self._put(f"{text}{barline} " if text[-1] == " " else f"{text} {barline} ")

    def end_line(self, end: str = "\n") -> None:
        """`end` may hold a backslash, which continues the line of music, and a comment."""
        if line := "".join(self._line).rstrip():
            if _LIKE_A_FIELD.match(line):  # it followed a repeat sign that is gone
                line = f"[|] {line}"
            self._done.append(line + ("" if end == "\n" else " ") + end)
        elif "%" in end:
            self._done.append(as_comment(end))
        self._line, self.width, self._at_space = [], 0, True
        if self._notes and end[0] != "\\":
            self._write_rows()

    def text(self) -> str:
        self.end_line()
        return "".join(self._done)

    def _put(self, text: str) -> None:
        if text:
            self._line.append(text)
            self.width += len(text)
            self._at_space = text[-1] == " "

    def _add(self, token: Token) -> None:
        if token.kind is Kind.BREAK:
            self.end_line(token.text)
        elif token.kind is Kind.LINE:
            self.end_line()
            self._done.append(f"{token.text}\n")
        else:
            self._put(token.text.lstrip() if self._at_space else token.text)

    def _add_sung(self, tokens: Sequence[Token], rows: Rows) -> None:
        from playthrough.music.formats.abc.lyrics import SKIP, note_counts

        note = 0
        for token, count in zip(tokens, note_counts(tokens), strict=True):
            for name, own in rows.items() if count else ():
                gathered = self._rows[name]
                gathered += [[] for _ in range(len(own) - len(gathered))]
                for line, row in zip(gathered, own, strict=False):
                    if items := row[note : note + count]:
                        line += [*[SKIP] * (self._notes - len(line)), *items]
            note += count
            self._notes += count
            self._add(token)

    def _write_rows(self) -> None:
        from playthrough.music.formats.abc.lyrics import row_text

        for name, rows in self._rows.items():
            texts = [row_text(row) for row in rows]
            while texts and not texts[-1]:
                texts.pop()
            if texts:
                # Lines without words need an empty field, or these words would begin under them.
                for index in self._blank[name]:
                    self._done[index] = f"{name}:\n"
                self._blank[name].clear()
            else:
                self._blank[name].append(len(self._done))
            self._done.append("".join(f"{name}: {text or '*'}\n" for text in texts))
            rows.clear()
        self._notes = 0
