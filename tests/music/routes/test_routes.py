from itertools import islice, product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from playthrough import PlaythroughError
from playthrough.music.roadmap import Passage, Plan
from playthrough.music.routes import fitting
from playthrough.music.routes.routes import Routes
from playthrough.text import as_clock, read_duration
from tests.music.matching.making import piece

LISTS = {
    ". .": ["1-2"],
    "|: . :| |: . :|": ["1, 1-2, 2", "1, 1-2", "1-2, 2", "1-2"],
    "|: . :|3 .": ["1, 1, 1-2", "1, 1-2", "1-2"],
    "|: . [1 . :| [2 . ]": ["1-2, 1, 3", "1, 3"],
    ". Fine . D.C._al_Fine": ["1-2, 1", "1-2"],
    "|: . :| Fine . D.C._al_Fine": ["1, 1-2, 1", "1, 1-2, 1, 1", "1, 1-2", "1-2, 1", "1-2, 1, 1", "1-2"],
}
STRAINS = [". ", "|: . :| ", "|: . :|3 ", "|: . [1 . :| [2 . ] ", "|: . |: . :| . :| "]
A, B = Passage("A", range(1)), Passage("B", range(1, 2))


@pytest.mark.parametrize(("written", "listed"), LISTS.items())
def test_listing(written, listed):
    routes = Routes(piece(written))
    assert [str(each.route) for each in routes] == listed
    assert routes.count == len(listed)
    assert [each.seconds for each in routes] == [2 * len(each.route.order) for each in routes]


@given(st.lists(st.sampled_from(STRAINS), min_size=1, max_size=3), st.booleans(), st.data())
def test_count_and_fit_agree_with_the_list(strains, da_capo, data):
    written = "".join(strains) + ". D.C." * (da_capo and len(strains) < 3)
    bars = written.split().count(".")
    quarters = data.draw(st.lists(st.integers(1, 9), min_size=bars, max_size=bars))
    routes = Routes(piece(written, quarters=quarters), tempo=60)
    lengths = [each.seconds for each in routes]
    assert (routes.count, routes.shortest, routes.longest) == (len(lengths), min(lengths), max(lengths))
    wanted = data.draw(st.integers(0, int(routes.longest) * 4 + 8)) / 4
    nearest = min(routes, key=lambda each: (abs(each.seconds - wanted), each.seconds))
    assert routes.fit(wanted).route.order == nearest.route.order


def test_a_hundred_repeats_are_counted_listed_and_fitted():
    routes = Routes(piece("|: . :| " * 100, quarters=range(1, 101)), tempo=60)
    assert (routes.count, routes.shortest, routes.longest) == (2**100, 5050, 10_100)
    assert [each.seconds for each in islice(routes, 3)] == [10_100, 10_000, 10_001]
    assert routes.fit(7777.4).seconds == 7777
    assert (routes.fit(0).seconds, routes.fit(10**400).seconds) == (5050, 10_100)


def test_coarser_ticks_stay_near(monkeypatch):
    monkeypatch.setattr(fitting, "_MOST_BITS", 2**16)
    quarters = [3, 7, 19, 41, 83, 170]
    routes = Routes(piece("|: . :| " * 6, quarters=quarters), tempo=60)
    for taken in product((1, 2), repeat=6):
        length = sum(times * each for times, each in zip(taken, quarters, strict=True))
        assert routes.fit(length).seconds == length


@pytest.mark.parametrize("seconds", [-1, float("nan"), float("inf"), "4:30", True])
def test_a_time_must_be_a_number(seconds):
    with pytest.raises(PlaythroughError, match="number of seconds"):
        Routes(piece(".")).fit(seconds)


@pytest.mark.parametrize(
    ("written", "plans", "listed"),
    [
        ("|: . :| .", [Plan("", [A, A, B])], ["1, 1-2", "1-2"]),
        ("|: . :| .", [Plan("", [A, B, A]), Plan("short", [B], default=False), Plan("x", [A, B, A])], ["1-2, 1", "2"]),
        (". .", [Plan("", [A, B]), Plan("long", [A, A, B], default=False)], ["1-2", "1, 1-2"]),
        ("|: . :| .", [Plan("", [B, A], takes_repeats=True)], ["2, 1, 1", "2, 1"]),
    ],
)
def test_plans(written, plans, listed):
    playing = piece(written, plans=plans)
    routes = Routes(playing)
    assert ([str(each.route) for each in routes], routes.count) == (listed, len(listed))
    assert routes.fit(0).seconds == routes.shortest


def test_jumps_that_combine_without_end_are_refused():
    with pytest.raises(PlaythroughError, match="limit of 100,000 steps"):
        Routes(piece(". D.C. " * 30))


@pytest.mark.parametrize(
    ("text", "seconds"),
    [("4:30", 270), (" 04:30.5", 270.5), ("1:02:30", 3750), ("270", 270), ("4m30s", 270), ("4 min", 240)]
    + [("4'30\"", 270), ("1h30", 5400), ("90:00", 5400), ("4,5 min", 270), ("30 S", 30)]
    + [(text, None) for text in ("", "4:3", "4:75", "1:75:00", "-3", "soon", "4 30", "nan", "m", "9" * 400)],
)
def test_typed_times(text, seconds):
    assert read_duration(text) == seconds


def test_clock():
    assert [as_clock(22.5), as_clock(59.96, 1), as_clock(3750)] == ["0:23", "1:00.0", "1:02:30"]
