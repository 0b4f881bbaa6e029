"""Run the benchmarks: `python -m benchmarks [SECTION...]`.

A section is a module whose `run()` yields a `Row` for each figure and a string for each remark.
"""

import sys
from importlib import import_module

SECTIONS = (
    "musicxml",
    "rivals",
    "orders",
    "formats",
    "pdf",
    "verses",
    "batch",
    "match",
    "recordings",
    "app",
    "bowling",
    "rpg",
)

for section in sys.argv[1:] or SECTIONS:
    if section not in SECTIONS:
        sys.exit(f"no section '{section}'; choose from {', '.join(SECTIONS)}")
    print(f"\n== {section}", flush=True)
    for line in import_module(f"benchmarks.{section}").run():
        print(line, flush=True)
