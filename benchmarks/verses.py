"""How the time to unfold a song grows with its verses. A slur over the repeat sign has each pass edit a bar."""

from collections.abc import Callable, Iterator
from functools import partial

from benchmarks.measure import Row, median_seconds
from playthrough import music

FEW, MANY = 20, 200
BARS = 16


def musicxml(verses: int) -> str:
    lyrics = "".join(f'<lyric number="{n}"><text>la{n}</text></lyric>' for n in range(1, verses + 1))
    note = f"<note><pitch><step>C</step><octave>4</octave></pitch><duration>4</duration>{{}}{lyrics}</note>"
    start, stop = (note.format(f'<notations><slur type="{end}"/></notations>') for end in ("start", "stop"))
    bars = [
        *[note.format("")] * (BARS - 2),
        start,
        note.format("") + '<barline><repeat direction="backward"/></barline>',
    ]
    bars += [stop]
    measures = "".join(f'<measure number="{n}">{bar}</measure>' for n, bar in enumerate(bars, 1))
    return f'<score-partwise><part-list><score-part id="P"/></part-list><part id="P">{measures}</part></score-partwise>'


def musescore(verses: int) -> str:
    lyrics = "".join(f"<Lyrics><no>{n}</no><text>la{n}</text></Lyrics>" for n in range(verses))
    chord = f"<Chord><durationType>whole</durationType>{lyrics}{{}}<Note><pitch>60</pitch><tpc>14</tpc></Note></Chord>"
    slur = '<Spanner type="Slur">{0}<{1}><location><measures>{2}</measures></location></{1}></Spanner>'
    ends = {BARS - 1: slur.format("<Slur/>", "next", 2), BARS + 1: slur.format("", "prev", -2)}
    bars = "".join(
        f"<Measure>{'<endRepeat>2</endRepeat>' * (n == BARS)}<voice>{chord.format(ends.get(n, ''))}</voice></Measure>"
        for n in range(1, BARS + 2)
    )
    return f'<museScore version="4.50"><Score><Staff id="1">{bars}</Staff></Score></museScore>'


def mei(verses: int) -> str:
    lyrics = "".join(f'<verse n="{n}"><syl>la{n}</syl></verse>' for n in range(1, verses + 1))
    slur = f'<slur staff="1" startid="#n{BARS - 1}" endid="#n{BARS + 1}"/>'
    bars = "".join(
        f'<measure n="{n}" right="{"rptend" if n == BARS else "single"}"><staff n="1"><layer n="1">'
        f'<note xml:id="n{n}" pname="c" oct="4" dur="1">{lyrics}</note></layer></staff>'
        f"{slur * (n == BARS - 1)}</measure>"
        for n in range(1, BARS + 2)
    )
    body = f"<music><body><mdiv><score><section>{bars}</section></score></mdiv></body></music>"
    return f'<mei xmlns="http://www.music-encoding.org/ns/mei">{body}</mei>'


def kern(verses: int) -> str:
    words = [f"la{n}" for n in range(verses)]
    rows = [["**kern", *["**text"] * verses]]
    for n in range(1, BARS + 2):
        rows.append([f"={n}{':|!' * (n > BARS)}"] * (verses + 1))
        rows.append([{BARS - 1: "(1c", BARS + 1: "1c)"}.get(n, "1c"), *words])
    return "".join("\t".join(row) + "\n" for row in [*rows, ["*-"] * (verses + 1)])


def abc(verses: int) -> str:
    words = "".join(f"w:{f' la{n}' * (BARS + 1)}\n" for n in range(verses))
    return f"X:1\nM:4/4\nL:1/1\nK:C\n{'C|' * (BARS - 2)}(C|C:|C)|]\n{words}"


SONGS: dict[str, Callable[[int], str]] = {"musicxml": musicxml, "mscx": musescore, "mei": mei, "krn": kern, "abc": abc}


def _unfold(name: str, data: bytes) -> bytes:
    return bytes(music.load(data, name=name).unfold(sing="all"))


def run() -> Iterator[Row]:
    for suffix, song in SONGS.items():
        jobs = [partial(_unfold, f"song.{suffix}", song(verses).encode()) for verses in (FEW, MANY)]
        few, many = median_seconds(jobs)
        growth = len(jobs[1]()) / len(jobs[0]())
        detail = f"{many / few:.1f} times the time, {growth:.1f} times the bytes"
        yield Row(f"{suffix}: time a byte of result, {MANY} verses to {FEW}", many / few / growth, detail, at_most=1.3)
