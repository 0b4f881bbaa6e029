"""Signs as people type them: `:| x3`, `2nd ending`, `D.S. al Coda`."""

import re

from playthrough.music.builder.builder import parse_passes
from playthrough.music.limits import MAX_REPEAT_COUNT
from playthrough.music.signs import Ending, MovementEnd, RepeatEnd, RepeatStart, Sign
from playthrough.music.words.navigation import read_words

_ORDINALS = {"first": "1", "second": "2", "third": "3", "fourth": "4"}
_START = r"(\[?\|+:|𝄆|(start|begin|open|forward|left)( of)?[ -]repeat( sign)?|repeat[ -](start|begin))"
_END = r"(:\|+\]?|𝄇|((end|close|backward|right)( of)?[ -])?repeat([ -]end| sign)?)"
_ENDING_WORD = r"(endings?|volta|time( bar)?|bracket)"
_NUMBERS = r"\d+(st|nd|rd|th|\.)?((\s*([,+&–-]|and)\s*|\s+)\d+(st|nd|rd|th|\.)?)*"
_MOVEMENT_END = r"end of (the )?(movement|piece)|movement end|final barline|\|\]"


def read_typed(text: str) -> list[Sign]:
    """The signs that a text names, or none if a part of it is not understood."""
    text = " ".join(text.split())
    phrase = re.sub("|".join(_ORDINALS), lambda found: _ORDINALS[found[0]], text.lower())
    if re.fullmatch(_START, phrase):
        return [RepeatStart()]
    if re.fullmatch(_MOVEMENT_END, phrase):
        return [MovementEnd()]
    if _is_ending(phrase):
        passes = parse_passes(re.sub("st|nd|rd|th", "", phrase))
        return [Ending(passes)] if passes else []
    if end := re.fullmatch(rf"{_END}[ ,]*(?P<count>.*)", phrase):
        if not end["count"]:
            return [RepeatEnd()]
        if times := int(end["count"][:9]) if end["count"].isdecimal() else read_words(end["count"]).times:
            return _counted(times)
    reading = read_words(text)
    if reading.unclear or reading.fragment:
        return []
    return _counted(reading.times) if reading.times and not reading.signs else list(reading.signs)


def _is_ending(phrase: str) -> bool:
    """A bare number is none: it is more likely a slip."""
    forms = (rf"(\[|{_ENDING_WORD} ?){_NUMBERS}\]?", rf"{_NUMBERS} {_ENDING_WORD}", rf"{_NUMBERS}(?<=\.)")
    return any(re.fullmatch(form, phrase) for form in forms)


def _counted(times: int) -> list[Sign]:
    return [RepeatEnd(times)] if times <= MAX_REPEAT_COUNT else []
