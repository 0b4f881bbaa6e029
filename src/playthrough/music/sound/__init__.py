"""The notes as played, and MIDI files."""
