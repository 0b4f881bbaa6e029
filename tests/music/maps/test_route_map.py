from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from playthrough import PlaythroughError, music
from playthrough.music.maps.content import make_strip
from playthrough.music.maps.placement import Measures, lay_out
from playthrough.music.maps.route_map import RouteMap
from playthrough.music.roadmap import Passage, Plan
from tests.music.pieces import SONG, bar, playing


@pytest.fixture(autouse=True)
def eighty_columns(monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")


def route_map(written, **options):
    return RouteMap(playing(written, **options), "musescore")


def texts(svg):
    return [each.text for each in etree.fromstring(svg).iter("{*}text")]


def captions(written, **options):
    return [arrow.onward for arrow in make_strip(playing(written, **options).order, ()).arrows]


def test_the_terminal_drawing():
    assert str(route_map(". . Fine |: . [1 . :| [2 . ] D.C._al_Fine")).splitlines()[:9] == [
        "piece.xml",
        "",
        "           Fine                  D.C. al Fine",
        "                          [1.______ [2.______",
        "|     1-2      |:   3    |   4    :|   5    ||",
        " (1)------------------------------> repeat",
        "                (2)-----> skip ending",
        "                                    (3)-----> D.C. al Fine",
        " (4)----------> end",
    ]


def test_arrows_say_what_happens_at_their_tips():
    assert captions(SONG) == ["repeat", "skip ending", "D.S. al Coda", "to coda", "end"]
    assert captions(". Fine . D.C._al_Fine || .") == ["D.C. al Fine", "Fine", "end"]
    assert captions(". . . .", order="2, 1, 4") == ["go back", "skip ahead", "end"]


def test_a_stated_order_is_named_by_the_signs_that_agree_with_it():
    a, first, second = Passage("A", range(1)), Passage("A1", range(1, 2)), Passage("A2", range(2, 3))
    details = {"plans": [Plan("", [a, first, a, second])]}
    assert captions(". [1 . :| [2 . ]", details=details) == ["repeat", "skip ending", "end"]
    assert {"A", "A1", "A2"} <= set(texts(route_map(". [1 . :| [2 . ]", details=details)._repr_svg_()))


def test_an_open_ending_is_drawn_as_far_as_it_is_played():
    strip = make_strip(playing(". [1,2,3 . . . :| [4 . .").order, ())
    assert strip.brackets == [(range(1, 4), "1-3."), (range(4, 5), "4.")]


def test_a_problem_is_marked_over_its_bar_even_if_it_is_an_error():
    drawn = route_map(". . . . D.S. . .")
    lines = str(drawn).splitlines()
    flag = next(line for line in lines if "!A" in line).index("!")
    staff = next(line for line in lines if line.startswith("|"))
    assert staff[flag:].split()[0] == "4"
    assert "!A error: bar 4: the D.S. has no segno before it" in str(drawn)
    assert any(text.startswith("Error: bar 4") for text in texts(drawn._repr_svg_()))


def test_a_long_movement_shows_the_bars_that_matter():
    shown = texts(route_map(f"|: {'. ' * 120} :| {'. ' * 280}")._repr_svg_())
    assert {"1", "50", "120", "121", "200", "300", "400"} <= set(shown)
    assert "201" not in shown


def test_a_very_long_route_says_that_it_is_cut():
    drawn = route_map("|: . :|5000")
    assert "Only the first 100 of 5,000 legs are drawn." in texts(drawn._repr_svg_())
    assert len(str(drawn).splitlines()) < 210


def test_users_text_stays_text():
    drawn = route_map(". . :|", details={"title": "<b>A & \x1b[2J</b>", "labels": ["<i>\x07", "1"]})
    assert {"<b>A & \ufffd[2J</b>", "<i>\ufffd", "@1"} <= set(texts(drawn._repr_svg_()))
    assert str(drawn).startswith(r"<b>A & \x1b[2J</b>")


def test_a_route_draws_itself_in_a_notebook(song):
    assert "bars 9-10" in texts(music.load(song).route()._repr_svg_())


def test_saving(tmp_path):
    drawn = route_map(SONG)
    drawn.save(tmp_path / "map.SVG")
    assert "To Coda" in texts((tmp_path / "map.SVG").read_bytes())
    with pytest.raises(FileExistsError):
        drawn.save(tmp_path / "map.SVG")
    with pytest.raises(PlaythroughError, match=r"must end in \.html or \.svg"):
        drawn.save(tmp_path / "map.png")


SIGNS = ["", "", ". . . .", "|:", ":|", ":|3", "[1", "[2", "Segno", "Coda", "To_Coda", "Fine", "D.C.", "D.S.", "||"]


@settings(max_examples=60)
@given(st.lists(st.sampled_from(SIGNS), max_size=40))
def test_any_roadmap_is_laid_out_whole_and_without_overlap(signs):
    piece = playing(" . ".join(["", *signs, ""]))
    strip = make_strip(piece.order, piece.problems)
    lines = lay_out(strip, Measures(50, lambda block: 6, lambda block: 20, lambda tag: len(tag.text)))
    assert [bar for line in lines for bar in line.bars] == list(range(len(piece.roadmap)))
    assert all(line.blocks[-1].right <= 50 for line in lines)
    tiers = [tier for line in lines for tier in line.tags]
    assert sum(map(len, tiers)) == len(strip.tags)
    assert all(left + len(tag.text) <= after for tier in tiers for (tag, left), (_, after) in pairwise(tier))
    covered = [
        bar
        for arrow in strip.arrows
        for line in lines
        for span in (span for drawn, span in line.lanes if drawn is arrow)
        for placed in line.blocks
        if span.left <= placed.left < span.right
        for bar in placed.block.bars
    ]
    assert covered == piece.order.bars
    drawn = RouteMap(piece, "musescore")
    assert texts(drawn._repr_svg_()).count("end") == str(drawn).count("> end") == 1


PLAYS = {
    "as written": (SONG, {}, {"end repeat": 2, "D.S. al Coda": 1}),
    "a count": (". . :|4", {}, {"end repeat": 4}),
    "left out": (SONG, {"skip_repeat": [9], "skip_jump": [16]}, {"end repeat": 1, "D.S. al Coda": 0}),
    "in rounds": (". . :|", {"rounds": 3, "skip_repeat": [2]}, {"end repeat": 1}),
    "taken again after the jump": (". :| . D.C.", {"after_jump": "take"}, {"end repeat": 2, "D.C.": 1}),
    "stated, with both in one bar": (". |: . :| D.C.", {"order": "1-2, 2, 2, 1"}, {"end repeat": 3, "D.C.": 1}),
    "a jump that leads nowhere": (". . D.S.", {}, {}),
}


@pytest.mark.parametrize(("written", "options", "times"), PLAYS.values(), ids=list(PLAYS))
def test_the_outline_says_how_often_each_sign_is_obeyed(written, options, times):
    signs = route_map(written, **options).as_json()["signs"]
    assert {sign["text"]: sign["times"] for sign in signs if sign["times"] is not None} == times


def test_the_outline_tells_corrections_from_written_signs():
    signs = route_map(". Fine . . D.C.", sign=["2: Fine"], no_sign=["1"]).as_json()["signs"]
    assert [(sign["text"], sign["bar"], sign["state"]) for sign in signs] == [
        ("Fine", 1, "added"),
        ("D.C.", 2, "written"),
        ("Fine", 0, "struck"),
    ]


def test_the_outline_counts_compound_time_in_dotted_beats():
    times = [bar(0.5, metre=(6, 8)), bar(3, metre=(6, 8)), bar(3, metre=(3, 4))]
    beats = RouteMap(playing(". . .", times), "sketch").as_json()["beats"]
    assert beats == [(2, pytest.approx(1 / 3)), (2, 2), (3, 3)]


@pytest.mark.parametrize(("header", "times"), [("", 1), ("P:ABA\n", None)])
def test_a_jump_is_offered_only_if_it_can_be_left_out(header, times):
    tune = music.load(f'X:1\nL:1/4\n{header}K:C\nP:A\nC4|"^Fine"D4|]\nP:B\nE4|"^D.C."F4|]\n'.encode())
    assert [sign["times"] for sign in tune.map().as_json()["signs"] if sign["kind"] == "jump"] == [times]
