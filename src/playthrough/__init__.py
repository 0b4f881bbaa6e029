"""Plays things through by their rules. The parts are `music`, `bowling` and `rpg`."""

from typing import TYPE_CHECKING

import lazy_loader

from playthrough.errors import PlaythroughError

if TYPE_CHECKING:
    from playthrough import bowling, music, rpg
else:
    # A part loads on first use, so that no command pays for the other two.
    __getattr__, _, _ = lazy_loader.attach(__name__, ["bowling", "music", "rpg"])


__all__ = ["PlaythroughError", "bowling", "music", "rpg"]
__dir__ = __all__.copy
