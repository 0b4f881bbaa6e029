"""One job on many files."""
