"""Where the real scores are."""

import json
from importlib.util import find_spec
from pathlib import Path

SHARED_CORPUS = Path(__file__).resolve().parents[2] / "shared" / "music" / "corpus"
PERFORMANCES = SHARED_CORPUS.with_name("performances")
NO_MUSIC21 = "skipped: needs the corpus of the music21 package"
NO_SHARED = "skipped: needs the third-party scores in ../shared"


def music21_corpus() -> Path | None:
    spec = find_spec("music21")
    return Path(spec.origin).parent / "corpus" if spec and spec.origin else None


def files_under(folder: Path, *suffixes: str) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.suffix in suffixes)


def cases_in(folder: Path) -> list[dict]:
    return [json.loads(line) for line in (folder / "manifest.jsonl").read_text("utf-8").splitlines()]


def known_orders() -> list[dict]:
    return [case | {"path": SHARED_CORPUS / case["file"]} for case in cases_in(SHARED_CORPUS)]
