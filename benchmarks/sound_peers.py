"""Outside programs that play a score as MIDI, and scores without their ornaments, which each program plays its way."""

import hashlib
import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path

from lxml import etree

CACHE = Path(tempfile.gettempdir()) / "playthrough-sound-peers"
SUFFIXES = {"musicxml": ".musicxml", "musescore": ".mscx", "mei": ".mei", "kern": ".krn", "abc": ".abc"}
PLAYERS = {"musicxml": "MuseScore", "musescore": "MuseScore", "mei": "Verovio", "kern": "Verovio", "abc": "abc2midi"}

# With the ornaments go grace notes, tremolos, arpeggios, swing and chord symbols.
_ORNAMENTS = {
    "musicxml": "//ornaments | //arpeggiate | //glissando | //slide | //harmony | //swing | //note[grace]",
    "musescore": "//Articulation | //Ornament | //Arpeggio | //Tremolo | //TremoloSingleChord | //Harmony | //swing"
    " | //Spanner[@type='Trill' or @type='Glissando'] | //Trill | //Events"
    " | //Chord[acciaccatura or appoggiatura or *[starts-with(name(), 'grace')]]",
    "mei": "//m:trill | //m:mordent | //m:turn | //m:arpeg | //*[@grace] | //m:graceGrp",
}
_VEROVIO = """
import sys, verovio
verovio.enableLog(verovio.LOG_OFF)
for name in sys.argv[1:]:
    toolkit = verovio.toolkit()
    toolkit.setOptions({"breaks": "none"})
    toolkit.loadFile(name) and toolkit.renderToMIDIFile(name + ".mid")
"""


def without_ornaments(score: bytes, form: str) -> bytes:
    if form == "abc":
        return b"\n".join(map(_plain_abc_line, score.split(b"\n")))
    if form == "kern":
        lines = map(_plain_kern_line, score.split(b"\n"))
        return b"\n".join(line for line in lines if not re.fullmatch(rb"[.\t]+", line))
    root = etree.fromstring(score)
    for element in root.xpath(_ORNAMENTS[form], namespaces={"m": "http://www.music-encoding.org/ns/mei"}):
        element.getparent().remove(element)
    etree.strip_tags(root, "{*}bTrem")
    return etree.tostring(root, xml_declaration=True, encoding="UTF-8")


def _plain_abc_line(line: bytes) -> bytes:
    """abc2midi also swings what is called a hornpipe or given a ratio, and adds drums to the written notes."""
    if re.match(rb"[A-Za-z]:|%", line):
        return b"%" if re.match(rb"R:|%%MIDI (ratio|drumon)", line) else line
    return re.sub(rb'("[^"]*"|\[[A-Z]:[^\]]*\]|!(?!trill|roll)[^!]*!)|!trill!|!roll!|\{[^}]*\}|[~TMPRH]', rb"\1", line)


def _plain_kern_line(line: bytes) -> bytes:
    return line if line[:1] in b"!*=" else b"\t".join(map(_plain_kern_token, line.split(b"\t")))


def _plain_kern_token(token: bytes) -> bytes:
    """Words and dynamics, which have no duration, are left alone."""
    if re.search(rb"[qQ](?![uU])", token):
        return b"."
    return re.sub(rb"[TtMmWwS$OPp:]", b"", token) if re.search(rb"\d", token) else token


def with_implied_accidentals(score: bytes) -> bytes:
    """An MEI score that has no `@accid.ges` at all, with it on each note that its key or an earlier note alters.

    Verovio plays such notes as naturals. This reading is the script's own, and takes each layer by itself.
    """
    if b"accid.ges" in score:
        return score
    root, key, carried = etree.fromstring(score), {}, {}
    for element in root.iter("{*}scoreDef", "{*}staffDef", "{*}layer", "{*}note"):
        if found := re.fullmatch(r"(\d)([sf])", element.get("keysig", "")):
            key = dict.fromkeys(("fcgdaeb" if found[2] == "s" else "beadgcf")[: int(found[1])], found[2])
        elif element.tag.endswith("layer"):
            carried = {}
        elif step := element.get("pname"):
            place = step, element.get("oct")
            if printed := element.xpath("@accid | */@accid"):
                carried[place] = printed[0]
            elif implied := carried.get(place, key.get(step)):
                element.set("accid.ges", implied)
    return etree.tostring(root, xml_declaration=True, encoding="UTF-8")


def played(scores: Mapping[str, bytes], form: str) -> dict[str, Path]:
    """The MIDI file of each score, which is missing if the program made none. Files are kept by their content."""
    CACHE.mkdir(exist_ok=True)
    sources = {name: CACHE / (hashlib.sha256(data).hexdigest()[:24] + SUFFIXES[form]) for name, data in scores.items()}
    new = {path: scores[name] for name, path in sources.items() if not _midi(path).exists()}
    for path, data in new.items():
        # MuseScore 3 refuses a later version's file by its number, but can read its notes.
        path.write_bytes(re.sub(rb'<museScore version="(4\.\d+|3\.02)"', b'<museScore version="3.01"', data))
    if new:
        _play(list(new), PLAYERS[form])
    return {name: _midi(path) for name, path in sources.items()}


def _midi(source: Path) -> Path:
    return source.with_name(f"{source.name}.mid")


def _play(sources: list[Path], player: str) -> None:
    if player == "abc2midi":
        for source in sources:
            _run("abc2midi", source, "-NGUI", "-silent", "-o", _midi(source))
    elif player == "Verovio":
        _run(sys.executable, "-c", _VEROVIO, *sources)
    else:
        jobs = CACHE / "jobs.json"
        while sources:  # MuseScore stops at a file that it cannot read
            jobs.write_text(json.dumps([{"in": str(each), "out": str(_midi(each))} for each in sources]))
            _run("mscore3", "--force", "--job", jobs)
            sources = [each for each in sources if not _midi(each).exists()][1:]


def _run(*command: object) -> None:
    environment = os.environ | {"QT_QPA_PLATFORM": "offscreen"}
    subprocess.run(list(map(str, command)), capture_output=True, timeout=280, check=False, env=environment)
