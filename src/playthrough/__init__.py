"""Plays things through by their rules. The parts are `music`, `bowling` and `rpg`."""

from importlib import import_module
from typing import TYPE_CHECKING

from playthrough.errors import PlaythroughError

if TYPE_CHECKING:
    from playthrough import bowling, music, rpg
else:

    def __getattr__(name: str) -> object:
        # A part loads on first use, so that no command pays for the other two.
        if name in __all__:
            return import_module(f"{__name__}.{name}")
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


__all__ = ["PlaythroughError", "bowling", "music", "rpg"]
