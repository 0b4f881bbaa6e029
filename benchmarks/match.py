"""Matching real performances against parangonar's repeat identifier, and how the work grows with the repeats."""

import random
import statistics
import time
import warnings
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

import mido

from benchmarks.corpus import NO_SHARED, PERFORMANCES, cases_in
from benchmarks.measure import Row, median_seconds
from playthrough import music

STRAIN_BARS = 4


def run():
    yield from growth()
    if not PERFORMANCES.is_dir():
        yield f"match {NO_SHARED}"
    elif missing := [name for name in ("parangonar", "numba", "tqdm") if find_spec(name) is None]:
        yield f"skipped: the comparison needs {' and '.join(missing)}; without numba, parangonar is far below its speed"
    else:
        with warnings.catch_warnings(action="ignore"):
            rows = list(against_parangonar())
        yield from rows


def against_parangonar():
    cases = cases_in(PERFORMANCES)
    files = [(str(PERFORMANCES / case["score"]), str(PERFORMANCES / case["performance"])) for case in cases]
    own(*files[0]), peer(*files[0])  # imports, and numba's compiling
    ours, theirs = zip(*[(own(*pair), peer(*pair)) for pair in files], strict=True)
    right = [
        sum(order == case["order"] for (order, *_), case in zip(side, cases, strict=True)) for side in (ours, theirs)
    ]
    yield Row("match: routes right", right[0], f"of {len(cases)}; parangonar: {right[1]}", at_least=len(cases))
    for column, measure in enumerate(("files to route", "its loading left out, ours counted"), 1):
        fast, slow = [each[1] for each in ours], [each[column] for each in theirs]
        ratios = [b / a for a, b in zip(fast, slow, strict=True)]
        medians = f"{statistics.median(fast):.2f} s against {statistics.median(slow):.2f} s"
        detail = f"{medians}; {min(ratios):.1f} times at the least"
        yield Row(f"match: times faster, median, {measure}", statistics.median(ratios), detail, at_least=2)


def own(score, performance):
    start = time.perf_counter()
    order = list(music.load(score).match(performance).route.order)
    return order, time.perf_counter() - start


def peer(score, performance):
    """The order, the seconds in all, and the seconds of the identifier alone."""
    import parangonar
    import partitura

    start = time.perf_counter()
    written, played = partitura.load_score(score), partitura.load_performance_midi(performance)
    loaded = time.perf_counter()
    _, path = parangonar.RepeatIdentifier()(written, played)
    done = time.perf_counter()
    barlines = [measure.start.t for measure in written.parts[0].measures]
    order = list(range(1, len(barlines) + 1))
    if path is not None:
        segments = [path.segments[name] for name in path.path]
        order = [bar for each in segments for bar, at in enumerate(barlines, 1) if each.start.t <= at < each.end.t]
    return order, done - start, done - loaded


def growth():
    with TemporaryDirectory() as folder:
        pieces = [strains(Path(folder), count) for count in (40, 160)]
        for score, performance, order in pieces:
            assert list(score.match(performance).route.order) == order
        jobs = {
            "count": lambda score, performance, order: score.routes().count,
            "fit": lambda score, performance, order: score.routes().fit(len(order) * 2),
            "match": lambda score, performance, order: score.match(performance),
        }
        for name, job in jobs.items():
            short, long = median_seconds([lambda job=job, piece=piece: job(*piece) for piece in pieces], rounds=5)
            detail = f"{short * 1000:.0f} ms for 2^40 routes, {long * 1000:.0f} ms for 2^160; 4 is linear"
            yield Row(f"{name}: time for 160 repeats over time for 40", long / short, detail, at_most=6)


def strains(folder, count):
    """A score of independent repeats, a performance that takes about half of them, and its order."""
    dice = random.Random(count)
    bars = [[dice.choice("CDEFGAB") for _ in range(8)] for _ in range(count * STRAIN_BARS)]
    measures = []
    for index, steps in enumerate(bars):
        notes = "".join(
            f"<note><pitch><step>{s}</step><octave>4</octave></pitch><duration>1</duration></note>" for s in steps
        )
        head = "<attributes><divisions>2</divisions></attributes>" * (index == 0)
        opens = '<barline location="left"><repeat direction="forward"/></barline>' * (index % STRAIN_BARS == 0)
        closes = '<barline><repeat direction="backward"/></barline>' * ((index + 1) % STRAIN_BARS == 0)
        measures.append(f'<measure number="{index + 1}">{opens}{head}{notes}{closes}</measure>')
    score, performance = folder / f"{count}.musicxml", folder / f"{count}.mid"
    parts = '<part-list><score-part id="P"><part-name/></score-part></part-list>'
    score.write_text(f'<score-partwise>{parts}<part id="P">{"".join(measures)}</part></score-partwise>')
    starts = [start for start in range(1, len(bars), STRAIN_BARS) for _ in range(dice.randint(1, 2))]
    order = [start + bar for start in starts for bar in range(STRAIN_BARS)]
    pitches = [60 + "C D EF G A B".index(step) for bar in order for step in bars[bar - 1]]
    track = mido.MidiTrack(mido.Message("note_on", note=pitch, time=dice.randint(200, 280)) for pitch in pitches)
    mido.MidiFile(tracks=[track]).save(performance)
    return music.load(score), performance, order
