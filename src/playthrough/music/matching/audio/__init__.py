"""Following a sound recording: decoding, features, and their alignment over the graph of choices."""
