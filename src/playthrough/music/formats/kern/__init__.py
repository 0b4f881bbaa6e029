"""The Humdrum kern adapter."""
