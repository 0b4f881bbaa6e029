"""A league: its rules, each night's matches, and the standings."""
