"""The dynamics in a `**dynam` spine."""

import re
from functools import lru_cache

from playthrough.music.formats.kern.spines import Spine
from playthrough.music.words.expression import level_of

_DASH = re.compile("[-/][mfp]")  # quicker to look for, in a whole file
_IN_TURN = re.compile("[mfp]+(?:[-/][mfp]+)+")
_EDITORIAL = re.compile("[xXyY]")


def is_dynamics(spine: Spine) -> bool:
    return spine.kind in ("**dynam", "**dyn")


@lru_cache(maxsize=256)
def dynamic_in(token: str) -> str:
    """A token's letters, such as "fp", without its hairpins and editorial signs."""
    return levels_in_turn(token) or " ".join(re.findall("[a-z]+", _EDITORIAL.sub(" ", token)))


def levels_in_turn(text: str) -> str:
    """A level for each pass, such as "f-p", if the text holds one."""
    found = _IN_TURN.search(text) if _DASH.search(text) else None
    return found[0] if found else ""


def level_in(token: str) -> str:
    return level_of(dynamic_in(token)) or ""
