"""How many playing orders of real MusicXML scores each program gets right."""

from collections.abc import Iterator

from benchmarks.corpus import NO_SHARED, SHARED_CORPUS, known_orders
from benchmarks.runner import PEERS, ask, why_missing


def run() -> Iterator[str]:
    if not SHARED_CORPUS.is_dir():
        yield NO_SHARED
        return
    cases = [case for case in known_orders() if case["format"] == "musicxml"]
    for name in ("playthrough", *PEERS):
        if reason := why_missing(name):
            yield reason
            continue
        answers = ask(name, "order", [case["path"] for case in cases], patience=60)
        right = sum(answer.get("order") == case["order"] for answer, case in zip(answers, cases, strict=True))
        yield f"{name}: {right} of {len(cases)} right; {sum('crash' in answer for answer in answers)} crashes"
