"""Following a MIDI performance: its notes, and their alignment over the graph of choices."""
