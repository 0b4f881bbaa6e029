"""Words which say that nobody knows beforehand how often a repeat is played."""

import re

# Compiling the pattern would slow every start, so these are looked for first.
_HINTS: tuple[str, ...] = (
    "vamp",
    "safety",
    "cue",
    "open",
    "rep",
    "rpt",
    "rip",
    "rép",
    "play",
    "loop",
    "fade",
    "lib",
    "as ",
    "oft",
)
_HINTS += ("zeichen", "stichwort", "wiederh", "sfuma", "signal")
_OPEN = (
    r"\bvamp|\bsafety\b|(?:\btill?|\buntil|\w on) (?:the )?cue\b|\bopen (?:for|repeat|solos?|till?|until)\b"
    r"|\bsolos? open\b"
    r"|\b(?:repeat|rpt|rep|play|loop)\w*\.?,? (?:(?:and|&|to|then) fade|till?\b|until"
    r"|as (?:needed|necessary|desired|required)"
    r"|ad\.? ?lib|if (?:needed|necessary)|indefinitely|at will|freely|for solos)|\bfade ?out\b"
    r"|\bad\.? ?lib\w*\.? (?:repeat|times|x\b)|\bas (?:often|many times) as\b"
    r"|\bbeliebig oft\b|\bbis (?:zum )?(?:zeichen|stichwort)|\bauf (?:zeichen|stichwort)|\bwiederholen,? bis\b"
    r"|\brip\w*\.? (?:a piacere|ad lib|fino a|e sfuma)|\ba sfumare\b"
    r"|\br[ée]p[ée]t\w* (?:[àa] volont[ée]|jusqu|ad lib)|\bjusqu.au signal\b|\brepetir (?:hasta|a voluntad|ad lib)"
)
_COUNT = r"(?i)\d+ ?[x×]|[x×] ?\d+"


def is_open_repeat(text: str) -> bool:
    """Whether these words, written at a repeat, leave its count open, as "vamp till cue" does."""
    words = " ".join(text.lower().split())
    return any(hint in words for hint in _HINTS) and re.search(_OPEN, words) is not None


def is_for_a_repeat(text: str) -> bool:
    """Whether these words tell every player how often to repeat."""
    return is_open_repeat(text) or re.fullmatch(_COUNT, text.strip()) is not None
