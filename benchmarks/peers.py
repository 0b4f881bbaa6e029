"""Each program, used as its manual says. `python -m benchmarks.peers NAME unfold|order SCRATCH ROUNDS FILE...`

It prints one JSON line a file. Imports are not timed, except for MuseScore, which is a whole command.
"""

import json
import os
import re
import resource
import subprocess
import sys
import warnings
from functools import partial
from pathlib import Path

from benchmarks import floor
from benchmarks.measure import seconds_of


class Floor:
    def unfold(self, source, target):
        floor.copy(source, target)


class Playthrough:
    def __init__(self):
        from playthrough import music

        self.music = music

    def unfold(self, source, target):
        self.music.load(source).unfold().save(target, overwrite=True)

    def order(self, source, scratch):
        return list(self.music.load(source).route().order)


class Music21:
    def __init__(self):
        import music21

        self.music21 = music21

    def unfold(self, source, target):
        score = self.music21.converter.parse(source, forceSource=True).expandRepeats()
        form = "mxl" if target.suffix == ".mxl" else "musicxml"
        try:
            score.write(form, target, makeNotation=False)  # the fast way, which some scores do not allow
        except self.music21.Music21Exception:
            score.write(form, target)

    def order(self, source, scratch):
        part = self.music21.converter.parse(source, forceSource=True).parts[0]
        for position, bar in enumerate(part.getElementsByClass("Measure"), 1):
            bar.editorial.position = position  # expanding changes the numbers
        return [bar.editorial.position for bar in part.expandRepeats().getElementsByClass("Measure")]


class Partitura:
    def __init__(self):
        import partitura

        self.partitura = partitura

    def unfold(self, source, target):
        score = self.partitura.score.unfold_part_maximal(self.partitura.load_musicxml(source), ignore_leaps=False)
        self.partitura.save_musicxml(score, target.with_suffix(".musicxml"))

    def order(self, source, scratch):
        part = self.partitura.load_musicxml(source).parts[0]
        for position, bar in enumerate(part.measures, 1):
            bar.name = str(position)
        return [int(bar.name) for bar in self.partitura.score.unfold_part_maximal(part, ignore_leaps=False).measures]


class Verovio:
    """It writes MEI, since it cannot write MusicXML. Layout is switched off."""

    def __init__(self):
        import verovio

        verovio.enableLog(verovio.LOG_OFF)
        self.toolkit = verovio.toolkit()

    def _load(self, source, **options):
        self.toolkit.resetOptions()
        self.toolkit.setOptions({"breaks": "none", **options})
        if not self.toolkit.loadFile(str(source)):
            raise ValueError("the file does not load")

    def unfold(self, source, target):
        self._load(source, expandAlways=True)
        target.with_suffix(".mei").write_text(self.toolkit.getMEI(), "utf-8")

    def order(self, source, scratch):
        self._load(source)
        written = re.findall(r'<measure [^>]*?xml:id="([^"]+)"', self.toolkit.getMEI().partition("<body")[2])
        events = self.toolkit.renderToTimemap({"includeMeasures": True})
        return [written.index(re.sub(r"-rend\d+$", "", e["measureOn"])) + 1 for e in events if "measureOn" in e]


class MuseScore:
    """Its command cannot write an unfolded score, so it is timed on its MIDI export, which plays the repeats."""

    def unfold(self, source, target):
        self._export(source, target.with_suffix(".mid"))

    def order(self, source, scratch):
        self._export(source, scratch / "bars.mpos")
        return [int(event.get("elid")) + 1 for event in floor.parse(scratch / "bars.mpos").iter("event")]

    def _export(self, source, target):
        environment = os.environ | {"QT_QPA_PLATFORM": "offscreen"}
        command = ["musescore3", "--force", "-o", target, source]
        subprocess.run(command, env=environment, capture_output=True, check=True, timeout=300)


PROGRAMS = {
    "lxml floor": Floor,
    "playthrough": Playthrough,
    "music21": Music21,
    "partitura": Partitura,
    "Verovio": Verovio,
    "MuseScore": MuseScore,
}


def _peak_megabytes() -> float:
    own = next(line for line in Path("/proc/self/status").read_text().splitlines() if "VmHWM" in line).split()[1]
    return max(int(own), resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss) * 1024 / 1e6


def _answer(program, verb: str, source: Path, scratch: Path, rounds: int) -> dict:
    if verb == "order":
        return {"order": program.order(source, scratch)}
    times = []
    while len(times) < rounds and sum(times) < 8:
        times.append(seconds_of(partial(program.unfold, source, scratch / f"result{source.suffix}")))
        for result in scratch.iterdir():
            result.unlink()
    return {"seconds": min(times), "megabytes": _peak_megabytes()}


def main(name: str, verb: str, scratch: str, rounds: str, *files: str) -> None:
    warnings.simplefilter("ignore")
    answers, sys.stdout = sys.stdout, sys.stderr  # some peers print as they work
    program = PROGRAMS[name]()
    for file in files:
        try:
            answer = _answer(program, verb, Path(file), Path(scratch), int(rounds))
        except Exception as error:
            answer = {"crash": type(error).__name__}
        print(json.dumps(answer), file=answers, flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
