"""Games from the files that bowlers keep."""
