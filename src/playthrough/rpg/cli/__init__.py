"""The `rpg` commands."""
