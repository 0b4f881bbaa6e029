"""Whether abc2midi plays the same notes from a tune and from its unfolded result.

`python -m benchmarks.abc2midi_agreement [--list]` goes through the ABC books of the music21 package. Where the two
differ, the source's barlines are respelled, one kind at a time; the kind that makes them agree is the explanation.
"""

import re
import shutil
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from benchmarks.corpus import files_under, music21_corpus
from playthrough import music
from playthrough.files import decode
from playthrough.music.formats.abc.book import entries
from playthrough.music.formats.abc.scanner import scan
from playthrough.music.formats.abc.signs import read_signs
from playthrough.music.signs import Jump

Note = tuple[int, int, int, int]  # track, start, pitch, length

# This reading of barlines is the script's own, so that an explanation does not lean on the code under test.
_SIGN = re.compile(
    r"""^V: *(?P<voice>\S+)|\[V: *(?P<inline>[^\] ]+)|(?P<part>^P:.*\n|\[P:.\])|^[H-Zh-w]:.*|%.*|"[^"\n]*"|\(\d[:\d]*"""
    r"|\[[A-Z]:[^\]]*\]|(?P<bar>(?:\[\|\]?|\|\]*|:\]?)+)(?:[ \\\n]*\[(?P<far>\d)|(?P<near>\d))?|\[(?P<alone>\d)",
    re.MULTILINE,
)


@dataclass
class Sign:
    """A barline with its ending, or a part's label."""

    span: tuple[int, int]
    ends: bool = False
    starts: bool = False
    double: bool = False
    ending: str = ""
    part: str = ""
    bare: bool = False  # an ending with no barline

    def __str__(self) -> str:
        if self.part:
            return self.part + "|:\n" * self.starts
        bar = (
            "::"
            if self.ends and self.starts
            else ":|"
            if self.ends
            else "|:"
            if self.starts
            else "|" * (1 + self.double)
        )
        return ("" if self.bare else bar) + (f"[{self.ending} " if self.ending else " ")


def notes(tune: str, folder: Path) -> list[Note]:
    """The written notes as abc2midi plays them, without the accompaniment that it makes from chord symbols."""
    import mido

    source, played = folder / "tune.abc", folder / "tune.mid"
    source.write_text(tune, encoding="utf-8")
    played.unlink(missing_ok=True)
    subprocess.run(["abc2midi", source, "-NGUI", "-silent", "-o", played], capture_output=True, timeout=20, check=False)
    found = []
    for number, track in enumerate(mido.MidiFile(played).tracks if played.exists() else ()):
        now, held = 0, {}
        for message in track:
            now += message.time
            if message.type == "note_on" and message.velocity:
                held[message.note] = now
            elif message.type in ("note_on", "note_off") and message.note in held:
                start = held.pop(message.note)
                found.append((number, start, message.note, now - start))
    return sorted(found)


def voices_of(body: str) -> list[list[Sign]]:
    voices: defaultdict[str, list[Sign]] = defaultdict(list)
    voice = "1"
    for found in _SIGN.finditer(body):
        voice = found["voice"] or found["inline"] or voice
        bar = (found["bar"] or "").replace("|:|", ":|")
        ending = found["far"] or found["near"] or found["alone"] or ""
        if found["part"]:
            voices[voice].append(Sign(found.span(), part=found["part"]))
        elif ending or bar.strip(":") or bar == "::":
            ends, double = ":" in bar[:-1], len(bar.replace("[|]", "").replace(":", "")) > 1
            voices[voice].append(Sign(found.span(), ends, bar.endswith(":"), double, ending, bare=not bar))
    return list(voices.values())


def drop_unclosed_starts(signs: list[Sign]) -> None:
    is_closed = False
    for sign in reversed(signs):
        if sign.starts:
            sign.starts, is_closed = is_closed, False
        is_closed = sign.ends or (is_closed and not sign.part)


def write_starts(signs: list[Sign]) -> None:
    """Where a player goes back to: the last end repeat, the close of a last ending, or the label of a part."""
    place, in_ending = None, False
    for sign in signs:
        if sign.ends and place:
            place.starts, place = True, None
        if (sign.ends and not sign.ending) or (in_ending and sign.double) or sign.part:
            place = sign
        in_ending = sign.ending > "1" or (in_ending and place is not sign and not sign.starts)
        if sign.starts:
            place = None


RESPELLINGS = {
    "an unusual barline, such as [|]:| or :]": lambda signs: None,
    "a start repeat that is never closed": drop_unclosed_starts,
    "a repeat with no start sign": write_starts,
}


def explanation(header: str, body: str, unfolded: list[Note], folder: Path) -> str:
    voices = voices_of(body)
    for kind, respell in RESPELLINGS.items():
        for signs in voices:
            respell(signs)
        text = body
        for sign in sorted((sign for signs in voices for sign in signs), key=lambda sign: sign.span, reverse=True):
            text = f"{text[: sign.span[0]]}{sign}{text[sign.span[1] :]}"
        if notes(header + text, folder) == unfolded:
            return kind
    return "other"


def verdicts(book: Path, folder: Path) -> Iterator[tuple[str, str]]:
    played = music.load(book).unfold()
    sources, results = (entries(decode(data)[0]) for data in (book.read_bytes(), bytes(played)))
    for source, result in zip(sources, results, strict=True):
        name, roadmap = f"{book.name}, {source.place}", read_signs(scan(source)).roadmap
        if source.body == result.body:
            yield "left out: copied as it is", name
        elif not roadmap.plans and any(isinstance(each.sign, Jump) for each in roadmap.marks):
            yield "left out: has a jump, which abc2midi does not play", name
        elif (unfolded := notes(result.header + result.body, folder)) == notes(source.header + source.body, folder):
            yield "same" if unfolded else "differs: no notes", name
        else:
            yield f"differs: {explanation(source.header, source.body, unfolded, folder)}", name


def main() -> None:
    if not (shutil.which("abc2midi") and (corpus := music21_corpus())):
        sys.exit("this needs abc2midi on the PATH and the music21 package")
    books = files_under(corpus, ".abc")
    found: defaultdict[str, list[str]] = defaultdict(list)
    with tempfile.TemporaryDirectory() as folder:
        for book in books:
            for verdict, name in verdicts(book, Path(folder)):
                found[verdict].append(name)
    for verdict, names in sorted(found.items()):
        print(f"{len(names):>6}  {verdict}")
        if "--list" in sys.argv and verdict.startswith("differs"):
            print(*(f"{'':8}{name}" for name in names), sep="\n")
    compared = sum(len(names) for verdict, names in found.items() if not verdict.startswith("left out"))
    print(f"{len(books):,} files; the same notes in {len(found['same']) / compared:.1%} of {compared:,} unfolded tunes")


if __name__ == "__main__":
    main()
