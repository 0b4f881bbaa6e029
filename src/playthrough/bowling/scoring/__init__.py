"""One game: its rules, its marks and its score."""
