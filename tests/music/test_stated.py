"""Bars, sections and pieces by the names that musicians use."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from playthrough import PlaythroughError, music
from playthrough.music.roadmap import Roadmap
from playthrough.music.stated import stated_order
from tests.music.cuts.table import SPELLINGS, score

SONG = b'X:1\nK:C\n"^Intro"C|\nP:Verse 1\n|:D|1 E:|2 F||\n"^[Chorus]"G|A||\nP:B\nB|]\n'
SPLIT = b"**kern\n*M2/4\n=1\n2c\n=2\n4d\n=:|!|:\n4e\n=3\n2f\n=4\n4g\n=:|!\n*-\n"


@pytest.mark.parametrize(
    ("typed", "order"),
    [
        ("Intro, Verse 1 x2, Chorus", (1, 2, 3, 2, 4, 5, 6)),
        ("verse 1; CHORUS (2x)", (2, 4, 5, 6, 5, 6)),
        ("Chorus-B", (5, 6, 7)),
        ("Intro - Verse 1", (1, 2, 4)),
        ("Intro B×2", (1, 7, 7)),
        ("1-2 x2 6-end", (1, 2, 1, 2, 6, 7)),
        ("Chorus-end, 1x2", (5, 6, 7, 1, 1)),
    ],
)
def test_an_order_by_sections(typed, order):
    assert music.load(SONG).route(order=typed).order == order


@pytest.mark.parametrize(
    ("typed", "cause"),
    [("Chorsu", "did you mean 'Chorus'"), ("B x0", "no times"), ("B x999999", "limit"), ("B-Intro", "backwards")],
)
def test_an_order_that_cannot_be_followed(typed, cause):
    with pytest.raises(PlaythroughError, match=cause):
        music.load(SONG).route(order=typed)


@pytest.mark.parametrize("form", SPELLINGS)
def test_rehearsal_marks_name_sections_in_every_format(form):
    assert score('@A c | d | @B e | "Chorus" f', form).route(order="B, A, Chorus").order == (3, 1, 2, 4)


def test_half_a_bar_goes_by_its_printed_number(run):
    assert str(music.load(SPLIT).route()) == "1-2a, 1-4, 2b-4"
    listed = json.loads(run("music", "routes", "-", "--json", input=SPLIT).stdout)["routes"][0]
    assert listed["ranges"] == "1-@2, 1-4, @3-4"


def test_a_number_that_two_bars_have_is_clear_if_one_repeat_closes_there():
    assert music.load(SPLIT).route(skip_repeat="2").order == (1, 2, 3, 4, 5, 3, 4, 5)


@given(
    st.lists(st.tuples(st.sampled_from(["1", "2", "2b", "3", "X1", "", "a b"]), st.booleans()), min_size=1), st.data()
)
def test_whatever_is_shown_can_be_given_back(written, data):
    labels, positions = [], []
    for position, (label, is_split) in enumerate(written, 1):
        labels += [label] * (1 + is_split)
        positions += [position] * (1 + is_split)
    roadmap, edges = Roadmap(labels, positions, ()), st.integers(0, len(labels) - 1)
    bars = [bar for a, b in data.draw(st.lists(st.tuples(edges, edges), min_size=1)) for bar in range(a, max(a, b) + 1)]
    assert stated_order(roadmap, roadmap.ranges(bars)) == bars
    assert stated_order(roadmap, roadmap.names.exact_ranges(bars)) == bars


BOOK = "X:7\nT:Kesh Jig, The\nT:Kerrigan's\nK:C\nC:|\n\nX:205\nT:Bourrée\nK:C\nD|\n\nX:9\nT:Kesh Reel\nK:C\n|:E|\n"


@pytest.mark.parametrize(
    ("typed", "number"), [("the kesh jig", 1), ("Kerrigans", 1), ("bourree", 2), ("x: 205", 2), ("3", 3), ("Reel", 3)]
)
def test_a_piece_by_its_title(typed, number):
    assert [each.number for each in music.load(BOOK.encode()).chosen_pieces(piece=typed)] == [number]


@pytest.mark.parametrize(
    ("typed", "cause"), [("Kesh", r"several .* 1 \(Kesh Jig.* 3 \(Kesh Reel"), ("Bouree", r"nearest are 2 \(Bourrée")]
)
def test_a_title_that_is_not_one_piece_is_refused_with_the_nearest(typed, cause):
    with pytest.raises(PlaythroughError, match=cause):
        music.load(BOOK.encode()).route(piece=typed)


def test_check_sums_up_the_sound_tunes_of_a_book(run):
    faulty, summary = run("music", "check", "-", input=BOOK).stdout.splitlines()
    assert faulty.startswith("warning: piece 3 (Kesh Reel): ")
    assert summary == "no problems in 2 of 3 pieces"


def kern(labels):
    sections = "".join(f"*>{name}\n=\n1c\n" for name in ("A", "A1", "A2", "B"))
    return music.load(f"**kern\n*>[{labels}]\n{sections}*-\n".encode())


@pytest.mark.parametrize(
    ("labels", "options", "order"),
    [
        ("A,A1,A,A2,B,B,A,A2", {"skip_repeat": 4}, (1, 2, 1, 3, 4, 1, 3)),
        ("A,A1,A,A2,B,B,A,A2", {"times": {4: 3}}, (1, 2, 1, 3, 4, 4, 4, 1, 3)),
        ("A,A1,A,A2,B,B,A,A2", {"skip_repeat": 2}, (1, 3, 4, 4, 1, 3)),
        ("A,A1,A,A2,B,B,A,A2", {"times": {2: 3}}, (1, 2, 1, 2, 1, 3, 4, 4, 1, 3)),
    ],
)
def test_changing_one_repeat_of_a_stated_order_changes_nothing_else(labels, options, order):
    route = kern(labels).route(**options)
    assert (route.order, route.problems) == (order, ())


@pytest.mark.parametrize("form", SPELLINGS)
def test_rounds_and_a_jump_left_out(form):
    piece = score('|: c :| d "Fine" | e "D.C. al Fine"', form)
    route = piece.route(skip_jump=3, rounds=2)
    assert (route.order, route.problems) == ((1, 1, 2, 3) * 2, ())
    assert list(map(str, route.decisions)) == ["repeat in bar 1 taken", "D.C. al Fine in bar 3 left out"]
    assert len(music.load(bytes(piece.unfold(rounds=2))).route().order) == 12
