"""What each format has its own way to spell."""

import pytest

from playthrough import music
from playthrough.errors import PlaythroughError
from playthrough.music import limits


def sound_of(text, suffix, **options):
    return music.load(text.encode(), name=f"piece{suffix}").sound(**{"tempo": 60} | options)


def abc(body, key="C", header=""):
    return sound_of(f"X:1\nM:4/4\nL:1/4\n{header}K:{key}\n{body}\n", ".abc")


def pitches(sound):
    return [note.pitch for note in sound.notes]


def timed(sound):
    return [(round(note.start, 2), round(note.end, 2), note.pitch) for note in sound.notes]


def players(sound):
    return [(part.name, part.instrument) for part in sound.parts]


@pytest.mark.parametrize(
    ("key", "body", "expected"),
    [
        ("D", "F c C, f'", [66, 73, 49, 90]),
        ("Ador", "F C", [66, 60]),
        ("G minor", "B E A", [70, 63, 69]),
        ("Bb", "B E", [70, 63]),
        ("F#m", "G D", [68, 62]),
        ("D exp _b", "F B", [65, 70]),
        ("Dphr ^f", "F E", [66, 63]),
        ("HP", "F c G", [66, 73, 67]),
        ("none", "F B", [65, 71]),
        ("C", "^F F f =F | F", [66, 66, 78, 65, 65]),
        ("C", "__B ^^C", [69, 62]),
        ("C", "F [K:G] F", [65, 66]),
        ("C", "%%propagate-accidentals octave\n^F F f", [66, 66, 77]),
        ("C", "%%propagate-accidentals not\n^F F", [66, 65]),
        ("C", "^F4- | F F", [66, 65]),
        ("C", "|: ^F4- |1 F4 :|2 F4 |]", [66, 66]),
        ("C clef=treble-8", "c", [60]),
        ("C transpose=-2 octave=1", "C", [70]),
        ("C", '"Am"!fermata!C "^a bad edge"D', [60, 62]),
    ],
)
def test_abc_pitches(key, body, expected):
    assert pitches(abc(body, key)) == expected


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("C>D E<F", [(0, 1.5, 60), (1.5, 2, 62), (2, 2.5, 64), (2.5, 4, 65)]),
        ("(3CDE z F", [(0, 0.67, 60), (0.67, 1.33, 62), (1.33, 2, 64), (3, 4, 65)]),
        ("[C-E]2 [CG]2", [(0, 2, 64), (0, 4, 60), (2, 4, 67)]),
        ("[CE]2- [CE]2", [(0, 4, 60), (0, 4, 64)]),
        ("[C!accent!E] D", [(0, 1, 60), (0, 1, 64), (1, 2, 62)]),
        ("c2 d2 & C4", [(0, 2, 72), (0, 4, 60), (2, 4, 74)]),
        ("C {ga}D", [(0, 1, 60), (0.88, 0.94, 79), (0.94, 1, 81), (1, 2, 62)]),
        ("C4 |- C4", [(0, 8, 60)]),
        ("C2 C2- :| C4", [(0, 2, 60), (2, 6, 60), (6, 12, 60)]),
        ("Z2 | C", [(8, 9, 60)]),
    ],
)
def test_abc_rhythms(body, expected):
    assert timed(abc(body)) == expected


def test_abc_voices_are_parts():
    header = 'V:1 name="Fiddle"\nV:2 name="Low"\n%%MIDI program 42\nV:T\n'
    sound = abc("V:1\nc4|\nV:2\nC4|\nV:T\n%%MIDI channel 10\nD,,4|", header=header)
    assert players(sound) == [("Fiddle", "fiddle"), ("Low", "cello"), ("T", "drums")]
    assert [(note.part, note.pitch) for note in sound.notes] == [(2, 38), (1, 60), (0, 72)]


def test_abc_syllables_join_into_words():
    sound = abc("C D E F|\nw: hap-py_ a~day")
    assert [(each.start, each.text, each.ends_word) for each in sound.lyrics] == [
        (0, "hap", False),
        (1, "py", True),
        (3, "a day", True),
    ]


def test_kern_parts_voices_and_dynamics():
    lines = [
        "**kern **kern **dynam **kern",
        "*Ipiano *Ipiano * *Ivioln",
        "*staff3 *staff2 *staff2/3 *staff1",
        "* *^ * *",
        ". . . . 8qgg",
        "2CC#_2GG 6e- 2c p 2r",
        ". 6f . . .",
        ". 6g . . .",
        "* *v *v * *",
        "*- *- *- *-",
    ]
    sound = sound_of("\n".join(lines).replace(" ", "\t").replace("_", " ") + "\n", ".krn")
    assert players(sound) == [("Violin", "violin"), ("Piano", "piano")]
    assert timed(sound) == [
        *[(0, 0.06, 79), (0, 0.67, 63), (0, 2, 37), (0, 2, 43), (0, 2, 60)],
        *[(0.67, 1.33, 65), (1.33, 2, 67)],
    ]
    assert {(note.part, note.loudness) for note in sound.notes} == {(0, 80), (1, 49)}


def mei(*bars, staff="", marks=""):
    measures = "".join(f"<measure><staff n='1'><layer>{bar}</layer></staff>{marks}</measure>" for bar in bars)
    definition = f"<scoreDef meter.count='2' meter.unit='4'><staffGrp><staffDef n='1' {staff}/></staffGrp></scoreDef>"
    body = f"<body><mdiv><score>{definition}<section>{measures}</section></score></mdiv></body>"
    return sound_of(f"<mei xmlns='http://www.music-encoding.org/ns/mei'><music>{body}</music></mei>", ".mei")


def n(step, more="", dur=4):
    return f"<note pname='{step}' oct='4' dur='{dur}' {more}/>"


def test_mei_pitches_that_are_only_implied():
    sound = mei(n("f") + n("c", "accid='s' tie='i'"), n("c", "tie='t'") + n("c"), staff="keysig='1s'")
    assert pitches(sound) == [66, 61, 60]
    assert pitches(mei(n("g", "accid='f'") + n("g"), n("g") + n("g", "accid.ges='s'"))) == [66, 66, 67, 68]


def test_mei_transposition_and_octave_lines():
    assert pitches(mei(n("c"), staff="trans.semi='-2'")) == [58]
    line = "<octave staff='1' dis='8' dis.place='above' tstamp='2' tstamp2='0m+2'/>"
    assert pitches(mei(n("c") + n("d"), marks=line)) == [60, 74]
    assert pitches(mei(n("c") + n("d", "oct.ges='5'"), marks=line)) == [60, 74]


def test_mei_signs_that_stand_for_notes():
    assert pitches(mei(n("c") + "<beatRpt/>", n("d") + "<halfmRpt/>", "<mRpt2/>", "<mSpace/>")) == [60, 60, 62, 62] * 2
    assert timed(mei(n("c", "xml:id='a'") + "<note copyof='#a'/>")) == [(0, 1, 60), (1, 2, 60)]


def test_mei_chords_and_tuplets():
    chord = "<chord dur='8'><note pname='c' oct='4'/><note pname='e' oct='4'/></chord>"
    sound = mei(f"<tuplet num='3' numbase='2'>{chord}{n('d')}</tuplet>{n('g')}")
    assert timed(sound) == [(0, 0.33, 60), (0, 0.33, 64), (0.33, 1, 62), (1, 2, 67)]


def test_an_mei_copy_of_itself_ends():
    assert pitches(mei(f"<beam xml:id='a'>{n('c')}<beam copyof='#a'/></beam>")) == [60]


def musicxml(bar, listing="<part-name>Solo</part-name>"):
    parts = f"<part-list><score-part id='P'>{listing}</score-part></part-list>"
    measure = f"<measure number='1'>{bar}<barline><repeat direction='backward'/></barline></measure>"
    return sound_of(f"<score-partwise>{parts}<part id='P'>{measure}</part></score-partwise>", ".musicxml")


def note(step, attributes="", before="", after=""):
    pitch = f"<pitch><step>{step}</step><octave>4</octave></pitch>"
    return f"<note {attributes}>{before}{pitch}<duration>1</duration>{after}</note>"


def test_musicxml_obeys_what_belongs_to_one_pass():
    assert timed(musicxml(note("C") + note("D", "time-only='2'"))) == [(0, 1, 60), (2, 3, 60), (3, 4, 62)]
    tie = "<tie type='{}' time-only='2'/>".format
    tied = musicxml(note("C", after=tie("start")) + note("C", after=tie("stop")))
    assert timed(tied) == [(0, 1, 60), (1, 2, 60), (2, 4, 60)]
    levels = musicxml("<sound dynamics='100' time-only='1'/><sound dynamics='50' time-only='2'/>" + note("C"))
    assert [each.loudness for each in levels.notes] == [90, 45]


def test_musicxml_cues_are_silent_and_instruments_transpose():
    lower = "<attributes><transpose><chromatic>-2</chromatic><octave-change>-1</octave-change></transpose></attributes>"
    sound = musicxml(lower + note("C", before="<cue/>") + note("D"), "<part-name>Bass Clarinet</part-name>")
    assert (players(sound), pitches(sound)) == ([("Bass Clarinet", "clarinet")], [48, 48])


def test_musicxml_drums():
    kit = "<part-name>Kit</part-name><midi-instrument id='k'><midi-unpitched>37</midi-unpitched></midi-instrument>"
    sound = musicxml("<note><unpitched/><duration>1</duration><instrument id='k'/></note>", kit)
    assert (players(sound), pitches(sound)) == ([("Kit", "drums")], [36, 36])


def test_musescore_parts_and_grace_notes_after_their_chord():
    def chord(pitch, kind=""):
        return f"<Chord><durationType>whole</durationType>{kind}<Note><pitch>{pitch}</pitch></Note></Chord>"

    instrument = "<Instrument><longName>Alto</longName><Channel><program value='68'/></Channel></Instrument>"
    parts = f"<Part><Staff/>{instrument}</Part><Part><Staff/><Staff/><trackName>Harp</trackName></Part>"
    voices = chord(74, "<grace8after/>") + chord(72), chord(60), chord(48)
    staves = "".join(f"<Staff><Measure><voice>{voice}</voice></Measure></Staff>" for voice in voices)
    sound = sound_of(f"<museScore version='3.01'><Score>{parts}{staves}</Score></museScore>", ".mscx")
    assert players(sound) == [("Alto", "oboe"), ("Harp", "harp")]
    assert timed(sound) == [(0, 4, 48), (0, 4, 60), (0, 4, 72), (3.94, 4, 74)]
    assert [note.part for note in sound.notes] == [1, 1, 0, 0]


def test_too_many_notes_are_refused_as_written_and_as_played(monkeypatch):
    monkeypatch.setattr(limits, "MAX_NOTES", 6)
    assert len(abc("CDEF|").notes) == 4
    for body in ("CDEF|CDEF|", "CDEF:|"):
        with pytest.raises(PlaythroughError, match=r"piece\.abc: there are more notes to play than the limit of 6"):
            abc(body)
