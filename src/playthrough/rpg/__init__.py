"""Role-playing mechanics."""

from playthrough.rpg.player import Player, cast_spell, introduce, revive

__all__ = ["Player", "cast_spell", "introduce", "revive"]
