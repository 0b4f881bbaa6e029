"""Read words that name a pass: what they say on which passes."""

import re
from functools import lru_cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from playthrough.music.words.clauses import PassWords

SYMBOL = "\ufffc"  # stands in a text for something drawn, such as a metronome mark
_LONGEST_TEXT = 200  # longer text is a note to the reader
# Few directions pass this, so most scores never load the grammar.
_HINT = re.compile(
    r"time|mal\b|volt|fois|vez|veces|pass\b|durchg|vers|stro[pf]|coupl|\bvv?\.|(?<![a-z])x\b|[dht]x\b|×|\bd\.? ?[sc]\b"
    r"|capo|segno|rep[elr]|ripe|wiederh|wdh|[fp\ue520-\ue536] ?[-–/] ?[fmp\ue520-\ue536]"
)


@lru_cache(maxsize=4096)
def may_name_a_pass(text: str) -> bool:
    """A quick test for a direction or a piece of one, such as the dash between two dynamics."""
    return len(text) <= _LONGEST_TEXT and (text.strip() in ("-", "–", "/") or bool(_HINT.search(text.lower())))


@lru_cache(maxsize=4096)
def read_passes(text: str) -> "PassWords | None":
    """None for words that name no pass."""
    if not may_name_a_pass(text):
        return None
    from playthrough.music.words.clauses import read_clauses

    return read_clauses(text)
