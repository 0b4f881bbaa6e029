"""Mend slurs, hairpins and other lines where two bars meet that were not written side by side."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Sequence

from playthrough.music.cuts.cut import Cut
from playthrough.music.cuts.spanners import Span, crossings
from playthrough.music.formats.abc.structure import Kind, Token, Voice
from playthrough.music.formats.abc.syntax import TIES, note_indexes
from playthrough.music.limits import MAX_NESTING

_SLUR = ""  # other lines go by the name of their decoration
_BRACKET = re.compile(r"\((?!\d)|\)")
_LINE = re.compile(r"[!+](.+)([()])[!+]")
_ALIASES = {"crescendo": "<", "diminuendo": ">"}


def _edge(token: Token) -> tuple[str, str] | None:
    """The line that a piece opens or closes, and its bracket."""
    if token.kind is Kind.WORDS and (found := _LINE.fullmatch(token.value)):
        return _ALIASES.get(found[1], found[1]), found[2]
    return (_SLUR, token.text[-1]) if token.kind is Kind.PLAIN and token.text.lstrip(".") in ("(", ")") else None


def severed_lines(voice: Voice, cuts: Sequence[Cut]) -> dict[Cut, tuple[list[str], list[str]]]:
    """For each cut, the lines to close before it and those to open after it.

    A bracket with no partner in writing may find one across a cut, as when both endings close one slur.
    """
    spans: list[Span[str]] = []
    opened: defaultdict[str, deque[int]] = defaultdict(lambda: deque(maxlen=MAX_NESTING))
    lone_closes: defaultdict[int | None, Counter[str]] = defaultdict(Counter)
    for index, bar in enumerate(voice.bars):
        edges = [(_SLUR, bracket) for bracket in _BRACKET.findall(bar.notes)]
        if index in voice.worded:
            edges += [edge for token in bar.tokens if token.kind is Kind.WORDS and (edge := _edge(token))]
        for line, bracket in edges:
            if bracket == "(":
                opened[line].append(index)
            elif not opened[line]:
                lone_closes[index][line] += 1
            elif (first := opened[line].pop()) < index:
                spans.append(Span(first, index, line))
    if not spans:
        return {}
    lone_opens: defaultdict[int | None, Counter[str]] = defaultdict(Counter)
    for line, bars in opened.items():
        for index in bars:
            lone_opens[index][line] += 1
    severed = {}
    for cut, crossing in crossings(cuts, spans).items():
        closed, reopened = (Counter(span.ref for span in side) for side in crossing)
        severed[cut] = (
            list((closed - lone_closes[cut.entered]).elements()),
            list((reopened - lone_opens[cut.left]).elements()),
        )
    return severed


def _bracket(line: str, bracket: str) -> Token:
    text = f"!{line}{bracket}!"
    return Token(Kind.PLAIN, bracket) if line == _SLUR else Token(Kind.WORDS, text, "", text)


def close_line(tokens: list[Token], line: str) -> None:
    """End a line on the bar's last note; one that would cover only that note is removed."""
    *_, before, last = [-1, -1, *note_indexes(tokens)]
    own = [index for index in range(before + 1, len(tokens)) if (_edge(tokens[index]) or ("?",))[0] == line]
    if own and _edge(tokens[own[-1]]) == (line, "("):
        del tokens[own[-1]]
    elif line == _SLUR:
        tied = any(each.text in TIES for each in tokens[last + 1 : last + 2])
        tokens.insert(last + 1 + tied, _bracket(line, ")"))
    else:
        tokens.insert(max(last, 0), _bracket(line, ")"))


def reopen_line(tokens: list[Token], line: str) -> None:
    """Begin a line on the bar's first note; one that would cover only that note is removed."""
    first, second, *_ = [*note_indexes(tokens), len(tokens), len(tokens)]
    own = [index for index in range(second if line == _SLUR else first) if (_edge(tokens[index]) or ("?",))[0] == line]
    if own and _edge(tokens[own[0]]) == (line, ")"):
        del tokens[own[0]]
        return
    while first and (
        tokens[first - 1].kind is Kind.WORDS
        or (tokens[first - 1].kind is Kind.PLAIN and tokens[first - 1].text not in (" ", *TIES))
    ):
        first -= 1
    tokens.insert(first, _bracket(line, "("))
