"""Warn of what a reader would take for a sign, but ABC does not."""

import re
from collections.abc import Iterator

from playthrough.music.builder.builder import RoadmapBuilder
from playthrough.music.formats.abc.structure import Bar, Kind, Tune
from playthrough.music.signs import Fine, Jump
from playthrough.music.words.navigation import read_words

_JUMP_WORDS = ("fine", "da capo", "dal segno", "coda")
_SHORT_JUMP = r"D\. ?[CS]\.(?![A-Ga-g^_=])"
_BARE_JUMP = rf"\b{_SHORT_JUMP}|\b(?i:{'|'.join(_JUMP_WORDS)})\b"
_FALSE_ENDING = r'\(1(?!\d)|\[I\b(?!:)|"\^?1(?:\.|st time)"'
_MISSPELLINGS = {
    re.compile(rf"^\s*({_FALSE_ENDING})"): "{0} begins no ending, so its bar is played each time; write [1",
    re.compile(r"^\s*(\d+)(?![\d/])"): "the number {0} belongs to no note or barline; for an ending, write [{0}",
    re.compile(r"^\|?\s*(:)|(:)\s*$"): "'{0}' is no repeat sign, as it does not touch a barline; write |: or :|",
    re.compile(
        r'\[("[^"]{0,40}")[^\]\[]*+$'
    ): "the ending {0} has no number, so it is played each time; write [1 or [2",
    re.compile(rf'^(?:[^"!+]|"[^"]*"|![^!]*!|\+[^+]*\+)*?({_BARE_JUMP})'): "'{0}' is read as notes; put it in quotes",
}
# Most tunes have none of these, and are spared the look at each bar.
# Each choice begins with one fixed character, which lets the search skip all others.
_SUSPECT = re.compile(
    rf'\|[ \t]*+\d|\n[ \t]*+\d|:(?<![|:\dA-Zw]:)(?![|:])|\| +:|: +\||\["|{_FALSE_ENDING}|{_SHORT_JUMP}'
)
_BARE_COUNT = re.compile(r"\s*(\(?x\d+\)?)\s*")


def report_doubts(tune: Tune, builder: RoadmapBuilder) -> None:
    for doubts in (_misspellings(tune), _bare_counts(tune), _unread_lines(tune)):
        for bar, message in doubts:
            builder.report("unclear-words", min(bar, len(tune.lead.bars) - 1), message)


def _text(bar: Bar) -> str:
    return "".join(each.text for each in bar.tokens if each.kind in (Kind.NOTES, Kind.PLAIN, Kind.WORDS))


def _is_suspect(body: str) -> bool:
    folded = body.casefold()
    if any(word in folded for word in _JUMP_WORDS) and re.search(_BARE_JUMP, body):
        return True
    return _SUSPECT.search(body) is not None


def _misspellings(tune: Tune) -> Iterator[tuple[int, str]]:
    for voice in tune.voices if _is_suspect(tune.entry.body) else ():
        repeats = any(bar.barline.ends for bar in voice.bars)
        for index, bar in enumerate([*voice.bars, voice.tail]):
            # Only the start of a bar can be taken for an ending, and only where one is lacking.
            text = _text(bar) if repeats and not bar.ending else f"|{_text(bar)}"
            for pattern, message in _MISSPELLINGS.items():
                if found := pattern.search(text):
                    yield index, message.format("".join(found.groups(""))[:20])


def _bare_counts(tune: Tune) -> Iterator[tuple[int, str]]:
    """`:| x3` at the end of a line."""
    for voice in tune.voices if "x" in tune.entry.body else ():
        for index, bar in enumerate(voice.bars):
            following = voice.bar(index + 1)
            if not bar.barline.ends or bar.line_end or not following.tokens:
                continue
            first, *rest = following.tokens
            ends_line = rest[0].kind is Kind.BREAK if rest else not following.barline.text
            if ends_line and (found := _BARE_COUNT.fullmatch(first.text)):
                yield index, f"'{found[1]}' is read as a rest; if it counts the passes, put it in quotes"


def _unread_lines(tune: Tune) -> Iterator[tuple[int, str]]:
    for voice in tune.voices:
        for bar, remark in voice.remarks:
            advice = "begin it with N: or %, or put it in quotes beside its note"
            yield bar, f"the line '{remark[:40]}' is no music, and is only copied; {advice}"
    for bar, field in tune.body_fields("I" if tune.header("P") else "PI"):  # an order of parts settles the route
        words = field.value if field.name == "P" else "".join(re.findall(r"^(?:text|center) (.*)", field.value))
        if len(words) > 2 and any(isinstance(sign, Jump | Fine) for sign in read_words(words).signs):
            yield bar, f"'{field.text[:40]}' belongs to no note, so it is ignored; put the words in quotes beside one"
