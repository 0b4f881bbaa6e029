"""The pieces of text that a tune's body is made of."""

import re
from collections.abc import Sequence
from functools import lru_cache

from playthrough.music.formats.abc.structure import Barline, Kind, Token

# Music has no use for the letters h to t, so a line with several of them and no barline is a remark.
_PROSE = r"""^(?![^|\n]*+\|)(?=[^"!+\[%\n]*?[io])(?=(?:[^"!+\[%\nh-tw]*+[h-tw]){2}).*\n?"""
_PASSES = r"\d+(?:(?:\.?[,-][ ]?|[.+])\d+)*(?:\.(?=\s))?"
# Some typesetters take any text for an ending. A chord may begin with text too, but it closes within its bar.
_QUOTED_PASSES = r'"\d[\d.,\ -]*+(?:st|nd|rd|th)?(?:\ time)?"(?![^|\[\]\n]*+\])'
# A run takes in the barlines that are only a stroke, so that most lines of music are a single match.
_SINGLE_BARLINE = r"\|(?![|:\]\d]|\[\|)"
_PATTERN = rf"""
    (?P<line>^(?:%%begintext(?s:.*?)\n%%endtext.*|(?!%%begintext)[ \t]*%.*
        |[A-Za-z+]:(?![|:]).*|[ws]:.*|[ \t]+[KLMPQVw]:.*)\n?)
  | (?P<prose>PROSE)
  | (?P<run>(?:[^\n"!+%|:\[\\(SYMBOLS]++|{_SINGLE_BARLINE}
        |\(\d*(?:(?<=\d):\d*(?::\d*)?)?|\[(?![|\d]|[A-Za-z]:|{_QUOTED_PASSES}))++)
  | (?P<barline>(?!:[^|:\[\]]|:\[[^|]|:\Z)(?:\[\|\]?|\|\]*|:\]?)++)(?P<passes>{_PASSES})?
  | (?P<end>(?!^%%begintext)(?:\\[ \t]*)?(?:%.*)?(?:\n|\Z))
  | (?P<words>"(?:[^"\\\n]|\\.)*+"|"[^"\n]*"|![^!\s|\[\]:"]+!|!(?i:d\.?[cs]\b|da\ |dal\ |to\ )[\w.\ ]*!
        |\+[^+\s|\[\]:"]+\+|[SYMBOLS])
  | \[(?P<ending>{_PASSES}|{_QUOTED_PASSES})
  | (?P<inline>\[[A-Za-z]:[^\]\n]{{0,1000}}\])
  | (?P<unclosed>"|%%begintext|\[[A-Za-z]:(?![|:]))
  | (?P<other>.)
"""
_PIECE = re.compile(r"(\{[^{}]*\}|\(\d[\d:]*|\.?[()-])|(\[[^\[\]]*\][\d/]*|[\^_=]*+[A-Ga-gxzXZ][,']*[\d/]*)|[\^_=]+|.")
TIES = ("-", ".-")
_IN_THE_TIME_OF = {2: 3, 3: 2, 4: 3, 6: 2, 8: 3}


@lru_cache(maxsize=16)
def pattern(symbols: str) -> re.Pattern[str]:
    """`symbols` are the letters that stand for decorations."""
    prose = "(?!)" if "i" in symbols or "o" in symbols else _PROSE
    return re.compile(_PATTERN.replace("SYMBOLS", symbols).replace("PROSE", prose), re.MULTILINE | re.VERBOSE)


@lru_cache(maxsize=256)
def read_barline(text: str) -> Barline:
    if not text.strip(":"):
        return Barline(text, (len(text) + 1) // 2, len(text) // 2)
    closing = text.rstrip(":")
    ends, starts = closing.count(":"), len(text) - len(closing)
    if closing.startswith("|:"):  # a start repeat, then a barline too many
        ends, starts = 0, ends
    return Barline(text, ends, starts, len(text.replace("[|]", "").replace(":", "")) > 1)


def as_comment(text: str) -> str:
    """The comment in a line, fit to stand on a line of its own, where `%%` would begin a directive."""
    comment = text[text.index("%") :]
    return f"% {comment[1:]}" if comment.startswith("%%") else comment


def pieces(tokens: Sequence[Token]) -> list[Token]:
    """The same text with each note or chord as a token of its own."""
    cut: list[Token] = []
    for token in tokens:
        if token.kind is Kind.NOTES or token.kind is Kind.PLAIN:
            cut += [Token(Kind.NOTES if each[2] else Kind.PLAIN, each[0]) for each in _PIECE.finditer(token.text)]
        else:
            cut.append(token)
    return cut


def note_indexes(tokens: Sequence[Token]) -> list[int]:
    """Where the notes, chords and rests stand among some `pieces`."""
    return [index for index, token in enumerate(tokens) if token.kind is Kind.NOTES]


def tuplet_of(sign: str, metre: tuple[int, int] | None) -> tuple[int, int, int]:
    """The numbers of `(3:2:3`, with those left out filled in: so many notes, in the time of so many, for so many."""
    notes, time, count = (int(each[:6] or 0) for each in [*sign[1:].split(":"), "", ""][:3])
    beats = (metre or (4, 4))[0]
    time = time or _IN_THE_TIME_OF.get(notes, 3 if beats % 3 == 0 and beats > 3 else 2)
    return notes or time, time, count or notes
