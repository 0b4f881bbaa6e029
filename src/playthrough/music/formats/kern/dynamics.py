"""The dynamics in a `**dynam` spine."""

import re

from playthrough.music.formats.kern.spines import Spine
from playthrough.music.words.expression import level_of

_EDITORIAL = re.compile("[xXyY]")


def is_dynamics(spine: Spine) -> bool:
    return spine.kind in ("**dynam", "**dyn")


def dynamic_in(token: str) -> str:
    """A token's letters, such as "fp", without its hairpins and editorial signs."""
    return " ".join(re.findall("[a-z]+", _EDITORIAL.sub(" ", token)))


def level_in(token: str) -> str:
    return level_of(dynamic_in(token)) or ""
