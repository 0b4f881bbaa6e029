"""The MEI adapter."""
