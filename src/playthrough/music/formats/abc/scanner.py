"""Cut a tune's body into voices and bars."""

import re
from collections.abc import Container

from playthrough.errors import PlaythroughError
from playthrough.music.builder.builder import parse_passes
from playthrough.music.formats.abc.book import Entry, fields_of, uncommented
from playthrough.music.formats.abc.plans import is_remark, part_joins, part_label
from playthrough.music.formats.abc.structure import (
    NO_BARLINE,
    SINGLE_BARLINE,
    Bar,
    Barline,
    Kind,
    Token,
    Tune,
    Underlay,
    Voice,
)
from playthrough.music.formats.abc.syntax import as_comment, pattern, read_barline
from playthrough.music.limits import MAX_ROUTE_BARS

MAX_VOICES = 100

_DEFINED = re.compile(r"U:[ \t]*([H-Wh-w~])")
_NOTE = re.compile(r"[A-Ga-gxzXZ]")
_GRACES = re.compile(r"\{[^{}]*\}")
_OLD_CHORD = re.compile(r"\+(?!f+\+)[A-Ga-g,'^_=\d/-]+\+")
_BAR_RESTS = re.compile(r"([ZX])(\d{1,9})")
_PART_OR_REPEAT = re.compile(r"P:|\|:|(?P<end>:[|:])")
_LINE_END = re.compile(r"[ \t]*(?:%|$)", re.MULTILINE)
_LINE_MARKS = ("", "$", "!", "*", "**")  # ways to break or justify a line
_SYMBOLS = {"S": "!segno!", "O": "!coda!"}


def scan(entry: Entry) -> Tune:
    scanner = _Scanner(entry)
    scanner.read()
    return scanner.tune()


def _sounds(run: str) -> bool:
    """Whether it has a note or rest, other than grace notes."""
    return _NOTE.search(_GRACES.sub("", run) if "{" in run else run) is not None


class _Scanner:
    """Turns the text of one tune into voices, bars and tokens."""

    def __init__(self, entry: Entry) -> None:
        self.entry = entry
        self.fields = [*entry.defaults, *fields_of(entry.header)]
        self.symbols = dict(_SYMBOLS)
        declared = []
        for name, value in self.fields:
            if name == "U":
                self._define(value)
            elif name == "V" and value:
                declared.append(value.split()[0])
        self.voice = Voice(declared[0] if declared else "1")
        self.voices: dict[str, Voice] = {}
        self.prelude: list[Token] = []
        self.order = next((value for name, value in self.fields if name == "P"), "")
        self.joins = part_joins(self.order) if self.order else None
        self.part = ""
        self.at = 0
        self.has_voices = "V:" in entry.body
        self.closed: Bar | None = None  # the bar whose barline stands earlier on this line
        self.line_has_music = False
        self.continued = False
        self.last_row: Underlay | None = None
        self.count = 0

    def read(self) -> None:
        letters = {*self.symbols, *_DEFINED.findall(self.entry.body)}
        for found in pattern("".join(sorted(letters))).finditer(self.entry.body):
            kind, text = found.lastgroup, found[0]
            if kind == "run" or kind == "other":
                self._runs(text)
            elif kind == "barline" or kind == "passes":
                closes = text == "|:|" and _LINE_END.match(self.entry.body, found.end())  # as a sign, it has no side
                self._bar(read_barline(":|" if closes else found["barline"]), found["passes"])
            elif kind == "end":
                self._line_end(text)
            elif kind == "words":
                self._words(text)
            elif kind == "line":
                self.at = found.end()
                self._line(text.rstrip("\n"))
            elif kind == "ending":
                self._split()
                self.voice.tail.ending = parse_passes(found["ending"])
            elif kind == "inline":
                self.at = found.end()
                self._field(Token(Kind.INLINE, text, text[1], text[3:-1].strip()))
            elif kind == "prose":
                self.voice.tail.tokens.append(Token(Kind.LINE, text.rstrip("\n")))
                self.voice.remarks.append((len(self.voice.bars), text.strip()))
            else:
                what = "a quotation mark" if text == '"' else f"'{text}'"
                raise PlaythroughError(f"{what} in line {self.entry.line_at(found.start())} is never closed; close it")

    def tune(self) -> Tune:
        voices = list(self.voices.values()) or [self.voice]
        for self.voice in voices:
            self._split()
        return Tune(self.entry, self.fields, self.prelude, voices)

    def _begin_music(self) -> None:
        self.line_has_music, self.last_row = True, None
        if not self.continued:
            self.voice.line_start = len(self.voice.bars), len(self.voice.tail.tokens)

    def _runs(self, text: str) -> None:
        """Music that only single barlines part. Most bars are one such run, and need none of the other rules."""
        *closed, rest = text.split("|")
        voice = self.voice
        for run in closed:
            if self.line_has_music and _sounds(run) and run[-1] != ".":
                voice.tail.tokens.append(Token(Kind.NOTES, run))
                voice.tail.sounds = True
                self._close(SINGLE_BARLINE)
            else:
                self._run(run)
                self._bar(SINGLE_BARLINE, None)
        self._run(rest)

    def _run(self, text: str) -> None:
        if not text:
            return
        if not self.line_has_music:
            if text.isspace():
                return
            self._begin_music()
        bar = self.voice.tail
        if _sounds(text):
            bar.tokens.append(Token(Kind.NOTES, text))
            bar.sounds = True
        elif bar.tokens or not text.isspace():
            bar.tokens.append(Token(Kind.PLAIN, text))

    def _words(self, text: str) -> None:
        if text[0] == "+" and _OLD_CHORD.fullmatch(text):
            return self._run(text)
        if not self.line_has_music:
            self._begin_music()
        self.voice.tail.tokens.append(Token(Kind.WORDS, text, "", self.symbols.get(text, text)))
        self.voice.worded.add(len(self.voice.bars))
        return None

    def _bar(self, barline: Barline, passes: str | None) -> None:
        if not self.line_has_music:
            self._begin_music()
        voice = self.voice
        tokens = voice.tail.tokens
        if tokens and tokens[-1].text[-1:] == "." and tokens[-1].kind is not Kind.LINE:
            tokens[-1] = tokens[-1]._replace(text=tokens[-1].text[:-1])
            barline = barline._replace(text=f".{barline.text}")
        if voice.tail.sounds:
            self._close(barline)
        else:
            self._join(barline)
        voice.tail.starts = barline.starts or voice.tail.starts
        if passes:
            voice.tail.ending = parse_passes(passes)

    def _close(self, barline: Barline) -> None:
        voice = self.voice
        bar = voice.tail
        more = self._spread_rests(bar) if self.has_voices else 0
        self.count += 1 + more
        if self.count > MAX_ROUTE_BARS:
            raise PlaythroughError(f"the tune is longer than the limit of {MAX_ROUTE_BARS:,} bars")
        voice.bars.append(bar)
        for _ in range(more):
            bar.barline = SINGLE_BARLINE
            rest, bar = "X" if "X" in bar.notes else "Z", Bar()
            bar.tokens, bar.sounds = [Token(Kind.NOTES, rest)], True
            voice.bars.append(bar)
        bar.barline, self.closed, voice.tail = barline, bar, Bar()

    def _spread_rests(self, bar: Bar) -> int:
        """Voices share their bars, so `Z4` becomes four. Returns how many more are due."""
        if not (rests := _BAR_RESTS.fullmatch(bar.notes.strip())):
            return 0
        bar.tokens = [each._replace(text=rests[1]) if each.kind is Kind.NOTES else each for each in bar.tokens]
        return max(int(rests[2]) - 1, 0)

    def _join(self, barline: Barline) -> None:
        """A barline with no note since the last one adds to that one."""
        voice = self.voice
        tail = voice.tail
        if voice.bars:
            last = voice.bars[-1]
            old = last.barline
            shown = barline if barline.ends or not old.text or (barline.double and not old.double) else old
            last.barline = Barline(shown.text, old.ends or barline.ends, 0, old.double or barline.double)
            if last is self.closed and not (barline.starts or tail.starts) and not any(t.name for t in tail.tokens):
                last.tokens += tail.tokens
                tail.tokens = []
                if len(voice.bars) in voice.worded:
                    voice.worded.add(len(voice.bars) - 1)
                return
        tail.tokens.append(Token(Kind.GAP, ""))

    def _split(self) -> None:
        """Close the bar where no barline stands."""
        voice = self.voice
        bar = voice.tail
        if not bar.sounds:
            return
        self._close(NO_BARLINE)
        last = max(at for at, each in enumerate(bar.tokens) if each.kind is Kind.NOTES)
        if end := next((at for at in range(last, len(bar.tokens)) if bar.tokens[at].kind is Kind.BREAK), 0):
            voice.bars[-1].line_end = bar.tokens[end].text
            bar.tokens, voice.tail.tokens = bar.tokens[:end], bar.tokens[end + 1 :]
            voice.changed.add(len(voice.bars))
            voice.worded.add(len(voice.bars))

    def _line_end(self, text: str) -> None:
        tail, text = self.voice.tail, text.rstrip("\n") + "\n"
        if not self.line_has_music:
            if "%" in text:
                tail.tokens.append(Token(Kind.LINE, as_comment(text[:-1])))
        elif self.closed and not tail.tokens:
            self.closed.line_end = text
        elif self.closed and not tail.sounds and all(each.text.strip() in _LINE_MARKS for each in tail.tokens):
            self.closed.line_end = "".join(each.text.strip() for each in tail.tokens) + text
            tail.tokens = []
        else:
            tail.tokens.append(Token(Kind.BREAK, text))
        if self.line_has_music:
            self.continued = text[0] == "\\"
        self.closed, self.line_has_music = None, False

    def _line(self, text: str) -> None:
        bare = text.lstrip()
        if bare[0] == "%":
            directive = bare.startswith("%%")
            self._field(Token(Kind.LINE, text, "I" * directive, uncommented(bare[2:]) if directive else ""))
        elif bare[0] in "ws" or (bare[0] == "+" and self.last_row):
            self._underlay(bare[0], uncommented(bare[2:]))
            if "%" in bare and (comment := bare[2:].strip().removeprefix(uncommented(bare[2:])).strip()):
                self.voice.tail.tokens.append(Token(Kind.LINE, as_comment(comment)))
        else:
            self.last_row = None
            self._field(Token(Kind.LINE, text, bare[0], uncommented(bare[2:])))

    def _underlay(self, name: str, row: str) -> None:
        voice, last = self.voice, self.last_row
        if last and (name == "+" or (name == last.name and last.rows[-1].endswith("\\"))):
            last.rows[-1] = last.rows[-1].removesuffix("\\") + " " + row
        elif last and name == last.name:
            last.rows.append(row)
        else:
            self.last_row = Underlay(name, [row], voice.line_start, (len(voice.bars), len(voice.tail.tokens)))
            voice.underlays.append(self.last_row)
        self.continued = False

    def _field(self, token: Token) -> None:
        if token.name == "V" and token.value:
            self._switch(token)
            return
        if token.name == "U":
            self._define(token.value)
        if token.name == "P" and self.joins is not None and not is_remark(token.value, self.order):
            self._begin_part(part_label(token.value)[:1].upper(), self.joins)
        if token.kind is Kind.INLINE and not self.line_has_music:
            self._begin_music()
        self.voice.tail.tokens.append(token)
        self.voice.changed.add(len(self.voice.bars))

    def _begin_part(self, name: str, joins: Container[tuple[str, str]]) -> None:
        """A part that begins inside a bar splits it, unless play only ever runs through that place."""
        sign = _PART_OR_REPEAT.search(self.entry.body, self.at)
        if (self.part, name) not in joins or (sign and sign["end"]):
            self._split()
        self.part = name

    def _define(self, definition: str) -> None:
        letter, _, meaning = (each.strip() for each in definition.partition("="))
        if _DEFINED.fullmatch(f"U:{letter}"):
            self.symbols[letter] = meaning

    def _switch(self, token: Token) -> None:
        name, old = token.value.split()[0], self.voice
        if not self.voices and (old.bars or old.tail.sounds):
            old.declaration = old.name
            self.voices[old.name] = old
        elif not self.voices:  # what came before the first V: is for all, but a part begins with the music
            self.prelude = [each for each in old.tail.tokens if each.name != "P"]
            old.tail.tokens = [each for each in old.tail.tokens if each.name == "P"]
            old.name, old.declaration = name, token.value
            self.voices[name] = old
            token = token._replace(value=name)
        if name not in self.voices:
            if len(self.voices) == MAX_VOICES:
                raise PlaythroughError(f"the tune has more voices than the limit of {MAX_VOICES}")
            self.voices[name] = Voice(name, token.value)
        elif token.value not in (name, self.voices[name].declaration) or self.voices[name].changed:
            self._set_properties(self.voices[name], token)
        self.voice = self.voices[name]
        self.closed, self.line_has_music, self.continued, self.last_row = None, False, False, None
        if token.kind is Kind.LINE and (comment := re.search(r"(?<!\\)%.*", token.text)):
            self.voice.tail.tokens.append(Token(Kind.LINE, as_comment(comment[0])))

    def _set_properties(self, voice: Voice, token: Token) -> None:
        if token.value != voice.name:
            voice.tail.tokens.append(Token(Kind.INLINE, f"[V:{token.value}]", "V", token.value))
            voice.changed.add(len(voice.bars))
