"""Verovio, the engraver of maps and printed parts: what it is given, and what it draws."""
