"""The `bowling` commands."""
