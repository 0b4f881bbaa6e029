"""The `music` commands, one module each."""
