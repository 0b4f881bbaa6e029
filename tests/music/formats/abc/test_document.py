import json
import random
import shutil
from fractions import Fraction

import pytest

from benchmarks import abc2midi_agreement as agreement
from playthrough import PlaythroughError, music
from playthrough.music.score import Score

HEADER = "X:1\nT:Test\nM:2/4\nL:1/4\n"


def tune(body, fields=""):
    return Score("test.abc", f"{HEADER}{fields}K:C\n{body}\n".encode())


def played(body, fields="", **options):
    return bytes(tune(body, fields).unfold(**options)).decode().split("K:C\n", 1)[1].strip()


def on_one_line(text):
    return " ".join(text.split())


ROUTES = {
    "no start repeats": ("CC|DD:|EE|FF:|", "1-2, 1-4, 3-4"),
    "double repeat": ("CC::DD:|:EE:||:FF:|", "1, 1-2, 2-3, 3-4, 4"),
    "thick barlines": ("CC[|:DD:|]EE|]", "1-2, 2-3"),
    "colon and bracket": ("CC:]DD|]", "1, 1-2"),
    "dots between two lines": ("CC|DD|:|\nEE|]", "1-2, 1-3"),
    "three passes by the start": ("|::CC:|DD|]", "1, 1, 1-2"),
    "four passes by the end": ("|:CC:::|DD|]", "1, 1, 1, 1-2"),
    "count in words": ('|:CC|"^3x"DD:|', "1-2, 1-2, 1-2"),
    "signs on two lines": ("CC|\n|:DD|\n:|EE|]", "1-2, 2-3"),
    "short endings": ("CC|1DD:|2EE|]", "1-2, 1, 3"),
    "bracket endings": ("CC| [1 DD :|\n[2 EE|]", "1-2, 1, 3"),
    "a range of passes": ("CC|[1-2,4DD:|[3EE:|[5FF|]", "1-2, 1-2, 1, 3, 1-2, 1, 4"),
    "passes with spaces": ("CC|1, 3 DD:|2, 4 EE:|5 FF|]", "1-2, 1, 3, 1-2, 1, 3, 1, 4"),
    "passes with dots": ("CC|[1.2. DD:|[3. EE|]", "1-2, 1-2, 1, 3"),
    "passes in quotes": ('CC|["1st time" DD:|["2" EE|]', "1-2, 1, 3"),
    "an ending with words": ('CC|1"^1st time"DD:|2EE|]', "1-2, 1, 3"),
    "a fingering in a chord": ('CC|["1"DF]2:|["2"EG]2|]', "1-2, 1-3"),
    "a count after the barline": ('CC|DD:|"x3"\n|:EE:|', "1-2, 1-2, 1-3, 3"),
    "a count before the next repeat": ('CC|DD:|\n"x3"|:EE:|', "1-2, 1-3, 3, 3"),
    "a Fine after its double bar": ('CC||"Fine"DD|EE"D.C."|]', "1-3, 1"),
    "a Fine on the last note": ('CC||"Fine"D2||EE"D.C."|]', "1-3, 1-2"),
    "a part called Coda": ('CC"^To Coda"|DD"D.C. al Coda"||\nP:Coda\nEE|]', "1-2, 1, 3"),
    "a title called Coda": ('CC!coda!|DD"D.C. al Coda"||\nT:Coda\nEE|]', "1-2, 1, 3"),
    "lower-case symbols are no prose": ("[U:o=!open!][U:i=!snap!]CC|\noDiD\n:|", "1-2, 1-2"),
    "ending inside a bar": ("CC|D[1E:|[2F|]", "1-2, 1-2a, 3"),
    "a movement under a title": ("CC|]\nT:II. Finale\nDD|EE:|", "1-3, 2-3"),
    "a numbered title after a single barline": ("CC|\nT:II. Finale\nDD|EE:|", "1-3, 1-3"),
    "dots after the last ending": ("CC|1DD:|2EE::FF:|", "1-2, 1, 3-4, 4"),
    "last ending left open": ("CC|1DD:|2EE|FF|GG|AA:|", "1-2, 1, 3-6, 4-6"),
    "left open before more endings": ("CC|1DD:|2EE|FF|GG|1AA:|2BB|]", "1-2, 1, 3-6, 4-5, 7"),
    "chords are no barlines": ("[CE][DF]|[EG]2:|", "1-2, 1-2"),
    "tuplets are no repeats": ("(3::2C2D|(3:2:3CDE|", "1-2"),
    "signs in text and comments": ('"^a :| b"CC|DD| % :|\nEE|[r:|:]FF|', "1-4"),
    "music that looks like a field": ("CC|D\nE:|", "1-2, 1-2"),
    "a block of text": ("CC|\n%%begintext\na :| b\n\n%%endtext\nDD:|", "1-2, 1-2"),
    "grace notes make no bar": ("CC|{d}|DD:|", "1-2, 1-2"),
    "grace notes left open": ("CC|{dDD|EE:|", "1-3, 1-3"),
    "decorations": ("CC|!segno!DD|E!fine!E|F!D.S.!F|]", "1-4, 2-3"),
    "old decorations": ("CC|D+fine+D|E+D.C.+E|]", "1-3, 1-2"),
    "coda letters": ("CC|SDDO|EE!D.S.alcoda!|OFF|]", "1-3, 2, 4"),
    "da coda": ("CC!dacoda!|DD!dacapo!|!coda!EE|]", "1-2, 1, 3"),
    "segno before its barline": ('CC"Segno"|DD|E"D.S."E|]', "1-3, 2-3"),
    "words after the barline": ('CC||"^Fine"\nDD|]"_D.C."', "1-2, 1"),
    "a slash chord is no da capo": ('"D/C"CC|"D/c"DD|"D(C)"EE|', "1-3"),
    "redefined letters": ("[U:S=!trill!][U:W=!segno!]CC|WDD|SEE|FF!D.S.!|", "1-4, 2-4"),
    "symbol line": ("CC|DD|EE|\ns: * !fine! | | * !D.C.!", "1-3, 1"),
    "voices share bars": ("V:1\nCC|DD|EE:|\nV:2\nZ2|GG:|", "1-3, 1-3"),
}


@pytest.mark.parametrize(("body", "route"), ROUTES.values(), ids=list(ROUTES))
def test_route(body, route):
    assert str(tune(body).route()) == route


@pytest.mark.parametrize("body", [body for body, _ in ROUTES.values()], ids=list(ROUTES))
def test_the_result_is_straight_and_as_long(body):
    source = tune(body)
    data = bytes(source.unfold())
    result = Score("result.abc", data)
    assert result.route().order == tuple(range(1, len(source.route().order) + 1))
    assert bytes(result.unfold()) == data
    assert not result.check()
    times = source._book.document.timing(0)
    assert [times[bar] for bar in source.route()._order.bars] == result._book.document.timing(0)


PARTS = "P:A\nCC|\nP:B\nDD:|\nP:C\nEE|]"
ORDERS = {
    "brackets, counts and dots": ("(A2.B)2 C", PARTS, [1, 1, 2, 2, 1, 1, 2, 2, 3]),
    "nested brackets": ("((AC)2B)2", PARTS, [1, 3, 1, 3, 2, 2] * 2),
    "a comment": ("CBA % backwards", PARTS, [3, 2, 2, 1]),
    "an introduction": ("A2", "GG|[P:A]CC|", [1, 2, 2]),
    "named parts": ("VCV", "P:Verse\nCC|\nP:Chorus\nDD|", [1, 2, 1]),
    "dressed labels": ("ABA", "P:Part A\nCC|\nP:(B)\nDD|", [1, 2, 1]),
    "a jump that says the same": ("ABA", "P:A\nCC!fine!|\nP:B\nDD!D.C.!|", [1, 2, 1]),
    "a jump that says more": ("AB", "P:A\nCC!fine!|\nP:B\nDD!D.C.!|", [1, 2, 1]),
    "endings of a repeat": ("A2", "P:A\nCC|1DD:|2EE|]", [1, 2, 1, 3] * 2),
    "endings of a part": ("A3", "P:A\nCC|[1DD:|[2EE:|[3FF|]", [1, 2, 1, 3, 1, 4]),
    "endings of a part that returns": ("ABA", "P:A\nCC|[1DD||[2EE||\nP:B\nFF|]", [1, 2, 4, 1, 3]),
    "run through inside a bar": ("(AB)2", "P:A\nCC|D\nP:B\nE|FF|]", [1, 2, 3] * 2),
    "cut inside a bar": ("ABA", "P:A\nCC|D\nP:B\nE|FF|]", [1, 2, 2, 3, 1, 2]),
    "over two voices": ("BA", "P:A\nV:1\nCC|\nV:2\nEE|\nP:B\nV:1\nDD|\nV:2\nFF|", [2, 1]),
}


@pytest.mark.parametrize(("order", "body", "expected"), ORDERS.values(), ids=list(ORDERS))
def test_order_of_parts(order, body, expected):
    score = tune(body, f"P:{order}\n")
    assert list(score.route().order) == expected
    assert not score.check()
    assert Score("result.abc", bytes(score.unfold())).route().order == tuple(range(1, len(expected) + 1))


def test_a_part_without_its_repeats_takes_the_last_ending():
    assert tune("P:A\nCC|[1DD:|[2EE:|[3FF|]", "P:A3\n").route(repeats="none").order == (1, 4)


@pytest.mark.parametrize(
    ("order", "body", "code", "cause"),
    [
        ("ABD", PARTS, "bad-plan", "part D"),
        ("(AB", PARTS, "bad-plan", "never closes"),
        ("AB)", PARTS, "bad-plan", "never opened"),
        ("A0", PARTS, "bad-plan", "plays no part"),
        ("AA", "P:A\nCC|\nP:A\nDD|", "bad-plan", "second time in bar 2"),
        ("Play A twice", PARTS, "plan-ignored", "no order"),
        ("AABB", "CC:|DD:|", "plan-ignored", "marks none"),
        ("(((A999)999)999)999", PARTS, "unreadable", "limit"),
        ("(" * 40 + "A" + ")" * 40, PARTS, "unreadable", "nest"),
    ],
)
def test_a_faulty_order_is_reported(order, body, code, cause):
    [problem] = tune(body, f"P:{order}\n").check()
    assert problem.code == code
    assert cause in problem.message


CUTS = {
    "key": ("CC|[K:D]FF:|", "CC | [K:D]FF | [K:C]CC | [K:D]FF |]"),
    "key in a skipped ending": ("CC|1[K:G]FF:|2FF|]", "CC | [K:G]FF | [K:C]CC | [K:G]FF |]"),
    "clef": ("CC|[K:bass]FF:|", "CC | [K:bass]FF | [K:C clef=treble]CC | [K:bass]FF |]"),
    "metre and unit": ("CC|[M:3/8][L:1/8]DDD:|", "CC | [M:3/8][L:1/8]DDD | [M:2/4][L:1/4]CC | [M:3/8][L:1/8]DDD |]"),
    "tempo": ("CC|[Q:1/4=60]DD:|", "CC | [Q:1/4=60]DD | CC | [Q:1/4=60]DD |]"),
    "loudness": ("!p!CC|:DD|!f!EE:|", "!p!CC | DD | !f!EE | !p!DD | !f!EE |]"),
    "instrument": (
        "CC|\n%%MIDI program 40\nDD:|",
        "CC | %%MIDI program 40 DD | %%MIDI program 0 CC | %%MIDI program 40 DD |]",
    ),
    "a field already in force": ("K:G\nCC:|", "K:G CC | CC |]"),
    "tie into the first ending": ("CD-|1DE:|2FF|]", "CD- | DE | CD | FF |]"),
    "tie into both endings": ("CD-|1DE:|2DF|]", "CD- | DE | CD- | DF |]"),
    "tie to another octave": ("CD-|1DE:|2dF|]", "CD- | DE | CD | dF |]"),
    "tie to another accidental": ("C^D-|1DE:|2=DF|]", "C^D- | DE | C^D | =DF |]"),
    "tie for the way back": ("CD|EC-:|FF|]", "CD | EC- | CD | EC | FF |]"),
    "ties in a chord": ("C[D-F-]|1[DF]2:|2D2|]", "C[D-F-] | [DF]2 | C[D-F] | D2 |]"),
    "slur out of a repeat": ("CC|(DE:|FG)|]", "CC | (DE) | CC | (DE | FG) |]"),
    "slur into a repeat": ("(CC|:DE)|FF:|", "(CC | DE) | FF | (DE) | FF |]"),
    "slur left with one note": ("C(C|:D)E|FF:|", "C(C | D)E | FF | DE | FF |]"),
    "slur into both endings": ("C(D|1E)E:|2F)F|]", "C(D | E)E | C(D | F)F |]"),
    "hairpin": ("CC|!<(!DE:|F!<)!G|]", "CC | !<(!D!<)!E | CC | !<(!DE | F!<)!G |]"),
    "halves of a bar": ("C|DD|E:|", "C | DD | E [|] C | DD | E |]"),
    "halves with an accidental": ("F|DD|^F:|", "F | DD | ^F | F | DD | ^F |]"),
    "accidental before an ending": ("^F[1F:|[2F|]", "^FF | ^F | F |]"),
    "other words stay": ('"Am"CC|"^Slow, D.C."DD|]', '"Am"CC | "^Slow"DD || "Am"CC | "^Slow"DD |]'),
    "a mark that justifies a line": ("CC:|*\nDD:|**", "CC | * CC | * DD | ** DD |] **"),
    "a comment becomes no directive": ("CD:|\nw: a b %%begintext", "CD | w: a b CD |] w: a b % %begintext"),
    "comments stand once": ("% one\nCC| % two\nDD:|\nW:three", "% one CC | % two DD | CC | DD |] W:three"),
    "a voice that stops early": (
        "V:1\nCC|DD|E:|\nV:2\nGG|",
        "V:1 CC | DD | E | CC | DD | E |] V:2 GG | x2 | x1 | GG | x2 | x1 |]",
    ),
    "each voice has its state": (
        "[V:1]CC|[V:2]EE|\n[V:1][K:G]FF:|[V:2]FF:|",
        "V:1 CC | [K:G]FF | [K:C]CC | [K:G]FF |] V:2 EE | FF | EE | FF |]",
    ),
}


@pytest.mark.parametrize(("body", "expected"), CUTS.values(), ids=list(CUTS))
def test_cut(body, expected):
    assert on_one_line(played(body)) == expected


def test_labels_of_parts_go_above_the_first_voice():
    result = played("P:A\nV:1\nCC|\nV:2\nEE|\nP:B\nV:1\nDD|\nV:2\nFF|", "P:BA\n")
    assert on_one_line(result) == "V:1 P:B DD | P:A CC |] V:2 FF | EE |]"


def test_a_stated_order_may_begin_and_end_anywhere():
    assert played("[K:D](CC|DD|EE-|E)F|]", order="2-3") == "[K:D](DD | EE) |]"


def test_lines_stay_as_written_and_a_repeat_begins_a_new_one():
    line = "CDEF GABc | cBAG FEDC | CEGc cGEC | C8"
    assert played(f"{line}|\n{line}:|").splitlines() == [f"{line} |"] * 3 + [f"{line} |]"]


SONG = "CD|EF:|\nw: one two three four\nw: un deux trois quatre"
LYRICS = {
    "a verse a hearing": (SONG, ["one two three four", "un deux trois quatre"]),
    "one verse for both": ("CD:|\nw: la-la", ["la-la"] * 2),
    "more verses than hearings": ("CD:|\nw: a b\nw: c d\nw: e f", ["a b", "c d", "e f"] * 2),
    "rests, graces, chords and ties": ("z{g}C|[CE]D-|DE:|\nw: a b c_ d", ["a b c _ d"] * 2),
    "bar marks and endings": ("|:CD|1EF:|2GA|]\nw: | a | b c |\nw: d e | | f g", ["a * b c d e f g"]),
    "postponed": ("CD|\nEF:|\nw: a b c d", ["a b", "c d"] * 2),
    "continued": ("CD|EF:|\nw: a b\n+: c d", ["a b c d"] * 2),
    "a line without words": ("CD|\nEF:|\nw: c d", ["", "c d"] * 2),
    "a held syllable at a cut": ("CD|:EF:|\nw: a b_ c", ["a b _ c", "* c"]),
}


@pytest.mark.parametrize(("body", "rows"), LYRICS.values(), ids=list(LYRICS))
def test_lyrics(body, rows):
    assert [line[2:].strip() for line in played(body).splitlines() if line.startswith("w:")] == rows


def test_all_verses_may_stay():
    words = "w: one two three four\nw: un deux trois quatre"
    assert played(SONG, verses="all") == f"CD | EF |\n{words}\nCD | EF |]\n{words}"


def test_in_version_2_1_lyrics_begin_at_the_first_free_note():
    score = Score("song.abc", f"%abc-2.1\n{HEADER}K:C\nCD|\nEF:|\nw: a b\n".encode())
    assert bytes(score.unfold()).decode().endswith("CD |\nw: a b\nEF |\nw:\nCD |\nw: a b\nEF |]\n")


def test_syllables_without_notes_are_reported():
    assert [each.code for each in tune("CD:|\nw: a b c").unfold().problems] == ["not-kept"]


LENGTHS = {
    "C/D//E3/4F3/": 3,
    "C>D E<<F": 4,
    "(3CDE (3:2:2C2D (5CDEFG": 6,
    "[C2E2]3/2 {gab}z +CE+": 5,
    "CD & E3": 3,
    "Z3": 6,
    '"Am"C!fermata!D[L:1/8]E y': Fraction(5, 2),
    "(3C/D/E": Fraction(4, 3),
}


@pytest.mark.parametrize(("bar", "quarters"), LENGTHS.items())
def test_length_of_a_bar(bar, quarters):
    assert tune(f"{bar}|")._book.document.timing(0)[0].length == quarters


@pytest.mark.parametrize(("field", "tempo"), [("3/8=40", 60), ('"Slow" 1/4 1/8=60', 90), ("100", 100), ("C2=50", 100)])
def test_tempo(field, tempo):
    first, second = tune("CC|C[Q:1/2=30]C|", f"Q:{field}\n")._book.document.timing(0)
    assert (first.tempos, second.tempos) == ([(0, tempo, (), "")], [(1, 60, (), "")])


@pytest.mark.parametrize(("head", "quarters"), [("X:1\nM:2/4", 1), ("X:1\nM:C", 2), ("L:1/2\n\nX:1\nM:2/4", 8)])
def test_the_unit_comes_from_the_file_header_or_the_metre(head, quarters):
    assert Score("a.abc", f"{head}\nK:C\nC4|\n".encode())._book.document.timing(0)[0].length == quarters


def test_a_zero_denominator_is_named():
    with pytest.raises(PlaythroughError, match=r"tune 1, line 1, bar 2: '/0' is no length"):
        tune("CC|D/0|").timeline()


GOOD = "X:1\nT:Café\nK:C\nC8:|\n"
BAD = 'X:2\nT:Bad\nK:C\n"Am C8:|\n'


def test_a_bad_tune_is_copied_and_reported_with_its_line(run, tmp_path):
    (tmp_path / "book.abc").write_text(f"% mine\n\n{GOOD}\nFree text\n\n{BAD}\n{GOOD}", encoding="utf-8")
    result = run("music", "unfold", tmp_path / "book.abc", "-o", tmp_path / "out.abc")
    good = GOOD.replace("C8:|", "C8 |\nC8 |]")
    assert (tmp_path / "out.abc").read_text(encoding="utf-8") == f"% mine\n\n{good}\nFree text\n\n{BAD}\n{good}"
    assert result.exit_code == 1
    assert "tune 2, line 10: a quotation mark in line 13 is never closed" in result.stderr


def test_a_header_without_music_is_no_fault_in_a_book(run, tmp_path):
    (tmp_path / "book.abc").write_text(f"X:1\nT:Index\nK:C\n\n{GOOD}", encoding="utf-8")
    result = run("music", "order", "--json", tmp_path / "book.abc")
    assert [json.loads(line)["order"] for line in result.stdout.splitlines()] == [[], [1, 1]]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "latin-1", "utf-16"])
def test_the_result_is_saved_as_its_source_was(codec, newline):
    def saved(text):
        return text.replace("\n", newline).encode(codec)

    assert bytes(Score("a.abc", saved(GOOD)).unfold()) == saved(GOOD.replace("C8:|", "C8 |\nC8 |]"))


@pytest.mark.parametrize("text", ["T:No number\nK:C\nC8:|", "X:1\n\nT:Spaced\n\nK:C\nC8:|", " X: 1\n K: C\n C8:|"])
def test_a_header_as_people_type_it(text):
    assert Score("a.abc", text.encode()).route().order == (1, 1)


@pytest.mark.parametrize("text", ["Dear Ana,", "X:1\nT:Title\nK:C\n"])
def test_a_file_without_music_is_refused(text):
    with pytest.raises(PlaythroughError, match=r"no tune|no bars"):
        Score("a.abc", text.encode())


@pytest.mark.parametrize(
    ("body", "code", "cause"),
    [
        ("CC|DD:|\n\nEE|FF:|", "never-played", "music in line 8 is read as free text"),
        ("CC|DD:|\n\nEE:|", "never-played", "music in line 8"),
        ("CC| 1 DD:|", "unclear-words", "for an ending, write [1"),
        ("CC|\\\n1 DD:|", "unclear-words", "for an ending, write [1"),
        ("CC|(1 DD:|(2 EE|]", "unclear-words", "(1 begins no ending"),
        ('CC|"^1st time"DD:|"^2nd time"EE|]', "unclear-words", "begins no ending"),
        ("CC|DD: |EE|]", "unclear-words", "no repeat sign"),
        ("CC:|\n:DD:|", "unclear-words", "no repeat sign"),
        ('CC:|["last time" DD|]', "unclear-words", '"last time" has no number'),
        ("CC|DD:| x3\nEE|]", "unclear-words", "'x3' is read as a rest"),
        ("CC|DD|] D.C.", "unclear-words", "'D.C.' is read as notes"),
        ("CC|| Fine |DD|]", "unclear-words", "'Fine' is read as notes"),
        ("CC|DD|]\nP:D.C.", "unclear-words", "'P:D.C.' belongs to no note"),
        ("CC|DD|]\n%%text Da Capo", "unclear-words", "belongs to no note"),
        ("P:ABA\nP:A\nCC|\nP:B\nDD|", "plan-ignored", "put it before K:"),
        ("CC|1DD:|2EE:|", "programs-differ", "one more pass"),
        ("CC|1DD:|2EE|FF|GG:|", "programs-differ", "never closed"),
        ("\nEE|FF:|", "unreadable", "remove the empty line"),
        ("V:1\nC|DD|E:|\nV:2\nDD|E:|", "unreadable", "voice 2 has 2 bars and voice 1 has 3"),
        ("CC|DD && EE|FF:|", "unreadable", "overlay"),
        ("CC|[K:D DD:|", "unreadable", "'[K:' in line 6"),
        ("CC|\n%%begintext\nDD:|", "unreadable", "'%%begintext' in line 7"),
        ("".join(f"V:{number}\nC2|\n" for number in range(101)), "unreadable", "more voices"),
        ("V:1\nZ999999999|", "unreadable", "limit"),
    ],
)
def test_what_cannot_be_played_is_reported(body, code, cause):
    [problem] = tune(body).check()
    assert problem.code == code
    assert cause in problem.message


def test_a_line_of_prose_is_copied_once_and_holds_no_signs():
    remark = 'Source: Old notes, "as played'
    score = tune(f"CC|\n{remark}\nDD:|\nLearnt in Sligo!")
    assert score.route().order == (1, 2, 1, 2)
    assert [each.code for each in score.check()] == ["unclear-words"] * 2
    assert on_one_line(bytes(score.unfold()).decode()).endswith(f"CC | {remark} DD | CC | DD |] Learnt in Sligo!")


def test_without_a_key_the_music_begins_at_the_first_barline():
    assert Score("a.abc", b"X:1\nT:A|B\nCC|\nDD|EE:|\n").route().order == (1, 2, 3) * 2


def test_a_large_book_is_unfolded_like_a_small_one():
    filler = "% " + "x" * 2_000_000 + "\n\n"
    assert bytes(Score("a.abc", (filler + GOOD).encode()).unfold()).endswith(b"C8 |\nC8 |]\n")


def test_damaged_books_raise_nothing_else(examples):
    source = (examples / "music" / "tunes.abc").read_text()
    bits = [*'|:[]()"!{}-&\n\\%/0', "[1", ":|2", "\nV:2\n", "\nP:A\n", "\nw:a|_\n", "[L:1/0]", "Z3", "S", "!D.S.!"]
    rng = random.Random(1)
    for _ in range(300):
        text = source
        for _ in range(rng.randint(1, 6)):
            at = rng.randrange(len(text))
            text = text[:at] + rng.choice(bits) + text[at + rng.choice([0, 0, 1, 9]) :]
        try:
            score = Score("a.abc", text.encode())
            assert len(Score("b.abc", bytes(score.unfold())).pieces) == len(score.pieces)
            score._book.document.timing(0)
        except PlaythroughError:
            continue


@pytest.mark.skipif(not shutil.which("abc2midi"), reason="needs abc2midi")
@pytest.mark.parametrize("name", ["key", "metre and unit", "each voice has its state", "accidental before an ending"])
def test_abc2midi_plays_the_same_notes(name, tmp_path):
    score = tune(CUTS[name][0])
    source = agreement.notes(score._book.document.source.decode(), tmp_path)
    assert source
    assert agreement.notes(bytes(score.unfold()).decode(), tmp_path) == source


def test_the_example_book(examples):
    score = music.load(examples / "music" / "tunes.abc")
    assert [piece.title for piece in score.pieces] == ["The Short Cut", "There and Back", "The Ferry"]
    assert not score.check()
