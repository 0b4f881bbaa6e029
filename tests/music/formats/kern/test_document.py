"""Scores are written on one line: `/` ends a record, a space parts the spines, and `~` is a space in a token."""

import codecs
import random
import re
from collections import Counter
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from playthrough import PlaythroughError, music
from playthrough.music.formats.kern import document as kern
from playthrough.music.formats.kern.syntax import read_records
from playthrough.music.reordering import order_through
from playthrough.music.timeline.tempo import pace, written_pace


def text(short):
    return short.replace(" / ", "\n").replace(" ", "\t").replace("~", " ") + "\n"


def load(short):
    return music.Score("test.krn", text(short).encode())


def solo(short):
    return f"**kern / {short} / *-"


def played(short, **options):
    """The result's records between `*thru` and the end of the spines, after checking that it is done with."""
    result = bytes(load(short).unfold(**options))
    again = music.Score("played.krn", result)
    assert again.route().order == tuple(range(1, len(load(short).route(order=options.get("order")).order) + 1))
    assert bytes(again.unfold()) == result
    lines = result.decode().replace(" ", "~").replace("\t", " ").splitlines()
    assert set(lines[1].split()) == {"*thru"}
    return " / ".join(lines[2:-1])


def say(words):
    return f"!LO:TX:a:t={words.replace(' ', '~')}"


ORDERS = {
    "upbeat": ("4c / =1 / 1d / =:|!", [1, 2, 1, 2]),
    "both ways": ("1c / =2:|!|: / 1d / =:||: / 1e / ==:|!", [1, 1, 2, 2, 3, 3]),
    "two barlines in a row": ("1c / =:|! / =2!|: / 1d / =:|!", [1, 1, 2, 2]),
    "list over signs": ("*>[A,B,A] / *>A / 1c / =2:|! / *>B / 1d / ==", [1, 2, 1]),
    "label before its barline": ("*>[B,A] / *>A / 1c / *>B / =2 / 1d / ==", [2, 1]),
    "named list alone": ("*>long[A,A,A] / *>A / 1c / =:|!", [1, 1]),
    "bars before the first label": ("*>[A,A] / 1c / =2 / *>A / 1d / ==", [1, 2, 2]),
    "spaces in labels": ("*>[1st~part,~1st~part] / *>1st~part / 1c / ==", [1, 1]),
    "typed labels": ("*>[A,A] / *>A / 1c / =2 / *>Form>Theme / 1d / ==", [1, 2, 1, 2]),
    "label inside a bar": ("*>[A,B,B] / *>A / 2c / *>B / 2d / =2 / 1e / ==", [1, 1, 2, 1, 2]),
    "label inside a bar, no list": ("*>A / 2c / *>B / 2d / =2 / 1e / ==", [1, 2]),
    "endings": ("*>A / 1c / =2 / *>A1 / 1d / =3:|! / *>A2 / 1e / ==", [1, 2, 1, 3]),
    "endings in words": ("*>A / 1c / =2 / *>1st~ending / 1d / =3:|! / *>Second~time / 1e / ==", [1, 2, 1, 3]),
    "already expanded": ("*thru / *>A / 1c / =2:|! / *>A / 1c / =2:|! / *>B / 1d / ==", [1, 2, 3]),
    "variations": ("*>V1 / 1c / =2:|!|: / *>V2 / 1d / =:|!", [1, 1, 2, 2]),
    "da capo": (f"1c / {say('Fine')} / =2 / 1d / !{say('D.C. al Fine')} / ==", [1, 2, 1]),
    "segno on a barline": (f"1c / {say('[segno]')} / =2 / 1d / {say('D.S.')} / ==", [1, 2, 2]),
    "coda": (
        f"1c / {say('To [coda]')} / =2 / 1d / {say('D.C. al Coda')} / =3 / {say('[coda]')} / 1e / ==",
        [1, 2, 1, 3],
    ),
    "new movement": ("=1 / 1c / =2 / 1d / == / =1 / 1e / =:|!", [1, 2, 3, 3]),
    "jump words a bar early": (f"1c / {say('Fine')} / = / {say('D.C.')} / 1d / = / 1e / =|| / 1f", [1, 2, 3, 1]),
    "barline where no notes are left": ("1c / **text / la / =:|!", [1, 1]),
    "bar of null tokens": ("1c / =2 / . / =3 / 1d / ==", [1, 2]),
}


@pytest.mark.parametrize(("short", "order"), ORDERS.values(), ids=list(ORDERS))
def test_playing_order(short, order):
    assert list(load(solo(short)).route().order) == order
    result = music.Score("played.krn", bytes(load(solo(short)).unfold()))
    assert list(result.route().order) == list(range(1, len(order) + 1))


@pytest.mark.parametrize(
    ("options", "order"),
    [
        ({}, "1-3, 1-2, 4-6, 5-6"),
        ({"expansion": "norep"}, "1-2, 4-6"),
        ({"repeats": "none"}, "1-2, 4-6"),
        ({"skip_repeat": ["3"]}, "1-2, 4-6, 5-6"),
        ({"times": {"6": 3}}, "1-3, 1-2, 4-6, 5-6, 5-6"),
    ],
)
def test_options(examples, options, order):
    assert str(music.load(examples / "music/dance.krn").route(**options)) == order


def test_labels_and_title():
    (piece,) = load("!!!OTL:~Air / " + solo("4c / =1 / 2.d / =:|! / 4e / =2 / 1f / = / 1g / =4b / 1a / ==")).pieces
    assert (piece.title, piece.labels) == ("Air", ("0", "1", "1", "2", "3", "4b"))


CUTS = {
    "halves of a bar": (
        "*M2/4 / 4c / =1 / 4d / =:|! / 4e / =2 / 2f / ==",
        "*M2/4 / 4c / =1 / 4d / =- / 4c / =2 / 4d / =- / 4e / =3 / 2f / ==",
    ),
    "state": (
        "*clefG2 / *met(c) / *M4/4 / *MM60 / 1c / =2 / *clefF4 / *k[b-] / *M3/4 / *MM90 / 2.d / =:|!",
        "*clefG2 / *met(c) / *M4/4 / *MM60 / =1- / 1c / =2 / *clefF4 / *k[b-] / *M3/4 / *MM90 / 2.d / "
        "=3 / *clefG2 / *k[] / *M4/4 / *met(c) / *MM60 / 1c / =4 / *clefF4 / *k[b-] / *M3/4 / *MM90 / 2.d / ==",
    ),
    "clef for the bar not played": (
        "*clefG2 / 1c / *clefF4 / =2:|! / 1D / ==",
        "*clefG2 / =1- / 1c / =2 / 1c / *clefF4 / =3 / 1D / ==",
    ),
    "octave line": (
        "*8va / 1c / =2:|! / 1d / *X8va / ==",
        "*8va / =1- / 1c / *X8va / =2 / *8va / 1c / =3 / 1d / *X8va / ==",
    ),
    "tie out of a repeat": ("[>1c / =2:|! / 1c] / ==", "=1- / 1c / =2 / [>1c / =3 / 1c] / =="),
    "tie into a repeat": (
        "[1c / =2!|: / 1c_ / =3 / 1c] / =:|!",
        "=1- / [1c / =2 / 1c_ / =3 / 1c] / =4 / [1c / =5 / 1c] / ==",
    ),
    "tie for the way back": ("2c] / [2c / =:|!", "=1- / 2c / [2c / =2 / 2c] / 2c / =="),
    "one tie of a chord": (
        "[1c / =2!|: / 2c]~2e / [2c~[2e / =3:|! / 1c]~1e] / ==",
        "=1- / [1c / =2 / 2c]~2e / [2c~2e / =3 / 2c]~2e / [2c~[2e / =4 / 1c]~1e] / ==",
    ),
    "tie left ringing": ("!LO:T:lv / [1c / =:|!", "=1- / !LO:T:lv / [1c / =2 / !LO:T:lv / [1c / =="),
    "slur out": ("(4c / 4d / 2r / =2:|! / 1e) / ==", "=1- / (4c / 4d) / 2r / =2 / (4c / 4d / 2r / =3 / 1e) / =="),
    "slur from the last note": ("(<1c / =2:|! / 1e) / ==", "=1- / 1c / =2 / (<1c / =3 / 1e) / =="),
    "phrase in": ("&{1c / =2!|: / 2d / 2e&} / =:|!", "=1- / &{1c / =2 / 2d / 2e&} / =3 / &{2d / 2e&} / =="),
    "slur into both endings": (
        "*>A / (1c / =2 / *>A1 / 1d) / =3:|! / *>A2 / 1e) / ==",
        "*>A / =1- / (1c / =2 / 1d) / =3 / *>A-2nd / (1c / =4 / 1e) / ==",
    ),
    "slur for the way back": ("2c) / (2d / =:|!", "=1- / 2c / (2d / =2 / 2c) / 2d / =="),
    "words and breaks": (
        f"1c / {say('Fine')} / ==; / 1d / {say('rit.&colon; D.C. al Fine')}:i / !!LO:LB:g=z / ==",
        f"=1- / 1c / =2||; / 1d / {say('rit.&colon;')}:i / =3|| / 1c / ==;",
    ),
}


@pytest.mark.parametrize(("short", "result"), CUTS.values(), ids=list(CUTS))
def test_cuts(short, result):
    assert played(solo(short)) == result


def test_written_numbers():
    short = solo("=7 / 1c / =8b / 1d / =:|!")
    assert played(short, numbers="written") == "=7- / 1c / =8b / 1d / =7 / 1c / =8b / 1d / =="


def test_an_excerpt_opens_with_its_state_and_keeps_the_closing_comments():
    short = solo("*clefG2 / *k[f#] / 1c / *clefF4 / =2 / *^ / 1D [1F / =3 =3 / 1E 1F] / *v *v / ==") + " / !!!ENC:~Ana"
    assert played(short, order="2") == "*^ / *clefF4 *clefF4 / *k[f#] *k[f#] / =1- =1- / 1D 1F / == == / *- *-"


def test_neighbouring_spines_are_joined_one_at_a_time():
    short = "**kern **kern / 1C 1c / =2 =2 / *^ *^ / 1C 1E 1c 1e / =:|! =:|! =:|! =:|! / *- *- *- *-"
    assert "1C 1E 1c 1e / *v *v * * / * *v *v / =3 =3 / 1C 1c" in played(short)


def test_a_spine_that_has_ended_is_added_again():
    short = "**kern **kern / * *clefG2 / 1C 1c / * *- / =2 / 1D / =:|! / *-"
    assert "1D / =3 / *+ / * **kern / * *clefG2 / 1C 1c" in played(short)


def test_dynamics():
    short = "**kern **dynam / 1c p / =2!|: =2!|: / 2d . / 4e f / 4f < / =3:|! =3:|! / 2g . / 2a [ / == == / *- *-"
    assert "4e f / 4f <~[[ / =3 =3 / 2d p / 4e f / 4f < / =4 =4 / 2g . / 2a [" in played(short)
    assert "2d . / 4e > / 4f ]] / =3" in played(short.replace("f / 4f <", "> / 4f .").replace("[", "]"))


def test_a_held_note_is_shortened_with_a_warning():
    short = "**kern **kern / *>[A,A,B,B] *>[A,A,B,B] / *>A *>A / 1C 4.c / *>B *>B / . 2d / . 8e / == == / *- *-"
    assert re.findall(r"\S+[Cr]\b", played(short)) == ["4.C", "1C", "8%5r"]
    assert [problem.code for problem in load(short).unfold().problems] == ["not-kept"]


VERSES = "**kern **text **text / 1c one two / =2 =2 =2 / 1d la . / =:|! =:|! =:|! / *- *- *-"


def test_each_hearing_sings_its_verse():
    assert re.findall(r"1[cd] (\S+ \S+)", played(VERSES)) == ["one .", "la .", "two .", "la ."]
    assert played(VERSES, verses="all").count("one two") == 2


def test_strophes_are_verses():
    short = "**kern **silbe / * *strophe / * *^ / * *S/1 *S/2 / 1c one two / =:|! =:|! =:|! / *- *- *-"
    assert played(short) == "* *^ / =1- =1- =1- / 1c one . / =2 =2 =2 / 1c two . / == == =="


def test_labels_map_back():
    assert load(solo("*>[A,A,A] / *>A / 1c / ==")).unfold().ids == {"A": "A", "A-2nd": "A", "A-3rd": "A"}


def test_joined_files_are_pieces():
    plain, repeated = solo("1c / =="), solo("1d / =:|!")
    score = load(f"{plain} / {repeated}")
    assert score.route(piece=2).order == (1, 1)
    assert bytes(score.unfold()) == text(plain).encode() + bytes(load(repeated).unfold())


def test_timing():
    short = (
        "**kern **kern **dynam / *M3/4 *M3/4 * / *MM60 *MM60 * / . 8qd . / 4C 4c . / =1 =1 =1 / 2.C 6c~6e . / . . p / "
        ". 3d . / *MM72.5 * * / . 4e . / *M2/0 * * / *MM90 * * / =2 =2 =2 / 00C 2%3c . / . 2%5c . / *- *- *-"
    )
    assert [each[:3] for each in kern.read(text(short).encode()).timing(0)] == [
        (1, (3, 4), [(0, 60, (), "")]),
        (3, (3, 4), [(2, 72.5, (), "")]),
        (16, (4, 1), [(0, 90, (), "")]),
    ]


SAVED = {
    "CRLF": lambda score: score.replace("\n", "\r\n").encode(),
    "CR": lambda score: score.replace("\n", "\r").encode(),
    "BOM": lambda score: codecs.BOM_UTF8 + score.encode(),
    "Latin-1": lambda score: score.encode("latin-1"),
    "UTF-16": lambda score: score.encode("utf-16"),
}


@pytest.mark.parametrize("save", SAVED.values(), ids=list(SAVED))
def test_the_result_is_saved_as_the_source_was(save):
    source = text("!!!OTL:~Bourrée / " + VERSES.replace("two", "für"))
    clean = bytes(music.Score("a.krn", source.encode()).unfold()).decode()
    assert bytes(music.Score("a.krn", save(source)).unfold()) == save(clean)


def test_padding_and_blank_lines():
    padded = text(VERSES).replace("\t", " \t\t").replace("\n", "\t\n\n")
    assert bytes(music.Score("a.krn", padded.encode()).unfold()) == bytes(load(VERSES).unfold())


REFUSED = {
    "foreign": ("hello", "no line starts a spine"),
    "cut short": ("**kern / 1c / =:|!", "line 3: the spines never end"),
    "no notes": ("**text / la / *-", "line 1: the score has no notes"),
    "missing token": ("**kern **kern / 1c / *- *-", "line 2: the number of spines is 1 here, but 2"),
    "spaces": ("**kern~**kern / 1c~1d / *-~*-", "line 1: the spines are parted by spaces"),
    "mixed record": ("**kern **kern / *M4/4 1c / *- *-", "line 2: the line starts with *"),
    "lone join": ("**kern **kern / *v * / *- *-", "line 2: *v must stand"),
    "lone exchange": ("**kern **kern / *x * / *- *-", "line 2: *x must stand"),
    "nameless spine": ("**kern / *+ / 1c 1d / *- *-", "line 2: the spine added by *+ has no name"),
    "after the end": ("**kern / 1c / *- / 1d", "line 4: all spines have ended"),
    "too wide": (" ".join(["**kern"] * 501), "limit of 500"),
    "zero": (solo("*M4/4 / 4%0c / =:|!"), "line 3: '4%0c' has no possible duration"),
    "unknown label": (solo("*>[A,B] / *>A / 1c"), "line 2 names the section 'B', which has no label"),
    "doubled label": (solo("*>[A] / *>A / 1c / = / *>A / 1d"), "2 sections have that label"),
    "open list": (solo("*>[A,A / *>A / 1c"), "is not closed"),
    "empty list": (solo("*>[] / *>A / 1c"), "plays no bar"),
}


@pytest.mark.parametrize(("short", "message"), REFUSED.values(), ids=list(REFUSED))
def test_refusals(short, message):
    with pytest.raises(PlaythroughError, match=re.escape(message)):
        load(short).unfold()


def test_a_faulty_named_list_is_only_a_warning():
    assert [each.code for each in load(solo("*>[A] / *>x[B] / *>A / 1c")).check()] == ["plan-ignored"]


def test_damaged_files_are_refused_or_unfolded(examples):
    source, chance = (examples / "music/dance.krn").read_text(), random.Random(1)
    parts = re.split(r"([\t\n])", source)
    strays = [*parts, "*^", "*v", "*x", "*+", "*-", "**text", "*M0/0", "0%0c", "=", "!", "*>[", "9" * 5000]
    unfolded = 0
    for _ in range(400):
        damaged = list(parts)
        for _ in range(chance.randint(1, 3)):
            damaged[chance.randrange(len(damaged))] = chance.choice(strays)
        with suppress(PlaythroughError):
            score = music.Score("a.krn", "".join(damaged).encode())
            unfolded += bool(bytes(score.unfold()))
    assert unfolded


@st.composite
def wandering_spines(draw):
    """A score whose spines split, join, swap, start and end. Each spine keeps to a pitch of its own."""
    pitches, unused, lines = ["c", "d"], list("efgab"), ["**kern **kern"]
    count = draw(st.integers(1, 5))
    for _ in range(count):
        step = draw(st.sampled_from(["*^", "*v", "*x", "*+", "*-"]))
        at, row = draw(st.integers(0, len(pitches) - 1)), ["*"] * len(pitches)
        pair = pitches[at : at + 2]
        if step == "*^":
            row[at], pitches[at : at + 1] = step, [pitches[at]] * 2
        elif step == "*-" and len(pitches) > 1:
            row[at], pitches[at : at + 1] = step, []
        elif step == "*x" and len(pair) == 2:
            row[at : at + 2], pitches[at : at + 2] = [step] * 2, pair[::-1]
        elif step == "*v" and pair == [pitches[at]] * 2:
            row[at : at + 2], pitches[at : at + 2] = [step] * 2, pair[:1]
        elif step == "*+":
            lines.append(" ".join([*row[:at], step, *row[at + 1 :]]))
            row.insert(at + 1, "**kern")
            pitches.insert(at + 1, unused.pop())
        lines += [" ".join(row), " ".join(f"1{pitch}" for pitch in pitches), " ".join("=" * len(pitches))]
    order = draw(st.lists(st.integers(1, count), min_size=1, max_size=6))
    return " / ".join([*lines, " ".join(["*-"] * len(pitches))]), order


@settings(max_examples=150)
@given(wandering_spines())
def test_every_note_stays_in_its_spine(case):
    short, order = case
    (result,) = read_records(bytes(load(short).unfold(order=order)).decode())
    written = [line for line in text(short).splitlines() if line.startswith("1")]
    assert [result.lines[line] for line in result.of_kind("n")] == [written[position - 1] for position in order]
    cells = {cell for line in result.of_kind("n") for _, cell in result.cells(line)}
    assert set(Counter(spine for spine, _ in cells).values()) == {1}


def test_the_result_has_the_timeline_of_its_source(examples, shared):
    for source in [examples / "music/dance.krn", *sorted(shared.glob("music/corpus/*/*.krn"))]:
        score = music.load(source)
        before, after = (kern.read(data).timing(0) for data in (source.read_bytes(), bytes(score.unfold())))
        order = [position - 1 for position in score.route().order]
        assert [each[:2] for each in after] == [before[bar][:2] for bar in order], source
        assert written_pace(after, None) == pace(
            before, order_through(score._book.document.roadmaps[0], order), None
        ), source


def test_verovio_reads_the_same_notes_with_nothing_left_hanging(examples, capfd):
    verovio = pytest.importorskip("verovio", reason="needs Verovio")

    def engraved(data):
        toolkit = verovio.toolkit()
        toolkit.setOptions({"breaks": "none", "expandNever": True})
        assert toolkit.loadData(data.decode())
        return toolkit.getMEI()

    def notes(mei):
        return [re.findall(r'oct="\d" pname="\w"', bar) for bar in mei.split("<measure ")[1:]]

    source = examples / "music/dance.krn"
    written, score = notes(engraved(source.read_bytes())), music.load(source)
    for options in ({}, {"order": "6, 4, 2, 5, 3, 2"}):
        mei = engraved(bytes(score.unfold(**options)))
        assert notes(mei) == [written[position - 1] for position in score.route(**options).order] != []
        assert not re.search("<ending|rptend|rptstart|hanging", mei)
    assert "Error" not in capfd.readouterr().err


@pytest.mark.parametrize(
    ("short", "cause"),
    [
        ("1c / =2 / 1d / !!~D.C.~al~Fine / ==", "'D.C. al Fine' is only a comment"),
        ("1c / =2 / !Da~Capo / 1d / ==", "'Da Capo' is only a comment"),
        ("*thru / 1c / =2:|! / 1c / =:|!", "already written out"),
    ],
)
def test_signs_that_are_passed_are_reported(short, cause):
    [problem] = load(solo(short)).check()
    assert cause in problem.message


def test_an_expanded_file_loses_only_its_signs():
    assert played(solo("*thru / 1c / =2:|! / 1c / =2:|! / 1d / ==")) == "=1- / 1c / =2 / 1c / =3 / 1d / =="
