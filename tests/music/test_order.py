import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from playthrough import PlaythroughError
from playthrough.music.engine.chart import make_chart
from playthrough.music.engine.loops import fewest_bars
from playthrough.music.engine.step import START, choices
from playthrough.music.order import follow
from playthrough.music.roadmap import Passage, Plan
from playthrough.music.route import Route
from tests.music.formats.musicxml.scores import END, note, score
from tests.music.notation import path, played, problems, roadmap
from tests.music.pieces import playing

ROUTES = {
    "nothing to unfold": (". . .", "1-3"),
    "repeat": (". |: . . :| .", "1-3, 2-4"),
    "implied start": (". . :| .", "1-2, 1-3"),
    "end repeats in sequence": (". :| . :|", "1, 1-2, 2"),
    "count": (". |: . :|3 .", "1-2, 2, 2-3"),
    "count of one": ("|: . :|1 .", "1-2"),
    "count in words": ("|: . play_3_times . :|", "1-2, 1-2, 1-2"),
    "nested": ("|: . |: . :| . :|", "1-2, 2-3, 1-2, 2-3"),
    "nested in endings": (". [1 . |: . :| . :| ] [2 |: . :| . ] .", "1-3, 3-4, 1, 5, 5-7"),
    "two endings": ("|: . [1 . :| [2 . ]", "1-2, 1, 3"),
    "ending for two passes": ("|: . [1,2 . :| [3 . ]", "1-2, 1-2, 1, 3"),
    "endings in turn": (". [1,3 . :| [2,4 . :|", "1-2, 1, 3, 1-2, 1, 3"),
    "endings out of order": ("|: . [1,3 . :| [2 . :| [4 .", "1-2, 1, 3, 1-2, 1, 4"),
    "repeat in the last ending": ("|: . [1 . :| [2 . :| .", "1-2, 1, 3, 1, 4"),
    "first ending alone": ("|: . [1 . :| .", "1-2, 1, 3"),
    "ending drawn in pieces": (". [1 . ] [1 . ] [1 . :| [2 . ] [2 . ]", "1-4, 1, 5-6"),
    "blank endings": ("|: . [ . :| [ . ]", "1-2, 1, 3"),
    "ending holds the next start": (". [1 . :| [2 |: . ] . :|", "1-2, 1, 3-4, 3-4"),
    "end repeat after the endings": ("|: . [1 . ] [2 . ] . :|", "1-2, 4, 1, 3-4"),
    "implied start after endings": (". [1 . :| [2 . ] . :|", "1-2, 1, 3-4, 4"),
    "two sets of endings": (". [1 . :| [2 . ] . [1 . :| [2 . ]", "1-2, 1, 3-5, 4, 6"),
    "da capo al fine": (". Fine . D.C._al_Fine", "1-2, 1"),
    "dal segno al coda": (". Segno . To_Coda . D.S._al_Coda Coda .", "1-3, 2, 4"),
    "two bare coda signs": (". 𝄌 . D.C._al_Coda 𝄌 .", "1-2, 1, 3"),
    "bare jump plays on": (". Segno . . D.S. .", "1-3, 2-4"),
    "bare jump finds its stop": (". To_Coda . D.C. Coda .", "1-2, 1, 3"),
    "al fine passes To Coda": (". To_Coda . Fine . D.C._al_Fine", "1-3, 1-2"),
    "da capo al segno": (". Segno . D.C._al_Segno", "1-2, 1"),
    "repeat before jump": (". Fine |: . :| D.C.", "1-2, 2, 1"),
    "jump waits for the last pass": (". Segno . |: . . D.S. . :| .", "1-5, 3-4, 2-6"),
    "jump in an ending's last pass": (". |: . [1,2 . . :|3 D.C. ] [3 . ]", "1-4, 2-4, 1-2, 5"),
    "no repeats after a jump": ("|: . :| . Fine . D.C.", "1, 1-3, 1-2"),
    "repeats after a jump": ("|: . :| . Fine . D.C._con_rep.", "1, 1-3, 1, 1-2"),
    "last ending after a jump": ("|: . [1 . :| [2 . ] . D.C.", "1-2, 1, 3-4, 1, 3-4"),
    "Fine in the first ending": ("|: . [1 . Fine :| [2 . ] . D.C.", "1-2, 1, 3-4, 1-2"),
    "new repeat in the coda": (". To_Coda . D.C. Coda |: . :|", "1-2, 1, 3, 3"),
    "implied start in the coda": (". To_Coda . D.C. Coda . . :|", "1-2, 1, 3-4, 3-4"),
    "jump into an ending": (". [1 . Segno . :| [2 . To_Coda ] . D.S. Coda .", "1-3, 1, 4-5, 3, 1, 4, 6"),
    "stop waits while repeats are on": ("Segno . . To_Coda . :| . D.S._con_rep. Coda .", "1-3, 1-4, 1-3, 1-2, 5"),
    "endings served by jumps": ("Segno . [1 . D.S. ] [2 . D.S. ] [3 . ]", "1-2, 1, 3, 1, 4"),
    "the latest jump decides": (". Fine Segno . To_Coda . D.S._al_Coda Coda . D.C._al_Fine", "1-3, 2, 4, 1"),
    "second segno and coda": (
        "𝄋 . To_Coda . D.S._al_Coda Coda 𝄋𝄋 . To_Coda_II . D.S.S._al_Coda_II Coda_II .",
        "1-2, 1, 3-4, 3, 5",
    ),
    "movements bound repeats and jumps": (". || . :| . D.C. || .", "1-2, 2-3, 2-4"),
    "Fine goes on to the next movement": (". Fine . D.C. || .", "1-2, 1, 3"),
    "named jump crosses to the minuet": (". |. Menuetto . . Fine |. . Menuetto_D.C. |. .", "1-4, 2-3, 5"),
    "second minuet as a trio": ("Menuetto_I . . Menuetto_II . Men._I._D.C.", "1-3, 1-2"),
    "two trios": ("Menuetto . Fine Trio_I . Menuetto_D.C. Trio_II . Menuetto_D.C.", "1-2, 1, 3, 1"),
    "from segno to segno": (". Segno . D.C._al_Segno Segno .", "1-2, 1, 3"),
    "al Coda apart from its jump": (". Fine . To_Coda . D.C. al_Coda Coda .", "1-3, 1-2, 4"),
    "1x is no count": ("|: . 1x . :|", "1-2, 1-2"),
    "minuet ends before its trio": ("Menuetto . . Trio . Menuetto_D.C. Coda .", "1-3, 1-2, 4"),
    "dance across two breaks": ("Menuetto . || Trio . Menuetto_D.C. || . Menuetto_D.C. || .", "1-2, 1, 3, 1, 4"),
    "unheaded dance before its trio": (". . || Trio . Menuetto_D.C.", "1-3, 1-2"),
    "a later minuet needs no heading": ("Menuetto . || . || . Fine . Menuetto_D.C.", "1-4, 3"),
    "plain D.C. stays in its section": (". Fine || . . D.C._al_Fine", "1-3, 2-3"),
    "plain D.C. leaves a trio": (". Fine || Trio . D.C.", "1-2, 1"),
    "dance ends at another": (". Gavotte . Musette . Gavotte_D.C. Gigue .", "1-3, 2, 4"),
    "another name for the dance": ("Scherzo . Fine Trio . M.D.C.", "1-2, 1"),
    "music after an inferred Fine": (". Trio . D.C. = . .", "1-2, 1, 3-4"),
    "2nd time to Coda": ("|: . 2nd_time_to_Coda . :| Coda .", "1-2, 1, 3"),
    "a stop may ask for more passes": ("|: . 3rd_time_to_Coda . :| Coda .", "1-2, 1-2, 1, 3"),
    "a stop may come before the last pass": ("|: . 2nd_time_to_Coda . :|4 Coda .", "1-2, 1, 3"),
    "last time Fine": ("|: . Fine_last_time . :|3 || .", "1-2, 1-2, 1, 3"),
    "a stop counts through a jump": ("|: . 3rd_time_to_Coda . :| . D.C._con_rep. Coda .", "1-2, 1-3, 1, 4"),
    "a stop waits for the jump that asks": ("|: . 2nd_time_to_Coda . :| . D.C._al_Coda Coda .", "1-2, 1-3, 1, 4"),
    "a stop passes an earlier jump": (". 3rd_time_to_Coda . D.C. . D.C. Coda .", "1-2, 1-3, 1, 4"),
    "a jump names its time": (". Segno . 2nd_time_D.S. . D.C.", "1-3, 1-2, 2-3"),
    "a first ending with a jump needs no second": ("Segno . [1 . D.S. ] .", "1-2, 1, 3"),
    "two passes served by one jump": ("Segno . [1,2 . D.S. ] .", "1-2, 1-2, 1, 3"),
    "a repeat, then a jump on two passes": ("|: . [1 . :| [2,3 . D.C. ] [4 . ]", "1-2, 1, 3, 1, 3, 1, 4"),
    "a repeat inside a short bridge": ("|: . [1 . :| [2 . ] |: . :| . :| [3 . ]", "1-2, 1, 3-4, 4-5, 1, 6"),
    "bar for the second time only": ("|: . [2 . ] . [1 . :| [2 . ]", "1, 3-4, 1-3, 5"),
}


@pytest.mark.parametrize(("written", "order"), ROUTES.values(), ids=list(ROUTES))
def test_playing_order(written, order):
    assert played(written) == order


FAULTS = {
    "no segno": (". D.S.", "1", [("no-segno", 1)]),
    "no coda": (". To_Coda . D.C._al_Coda", "1-2, 1-2", [("no-coda", 2)]),
    "no To Coda": (". . D.C._al_Coda Coda .", "1-2, 1-3", [("no-to-coda", 2)]),
    "no Fine": (". . D.C._al_Fine", "1-2, 1-2", [("no-fine", 2)]),
    "unused signs": (". Fine Segno . .", "1-3", [("unused-sign", 1), ("unused-sign", 2)]),
    "a syllable is no Fine": (". fin .", "1-2", []),
    "unless a jump asks for one": (". fin . D.C.", "1-2, 1", []),
    "never played": (". To_Coda . D.C. . Coda .", "1-2, 1, 4", [("never-played", 3)]),
    "coda never reached": (". Fine . D.C._al_Fine Coda .", "1-2, 1", [("never-played", 3)]),
    "never closed": (". |: . .", "1-3", [("repeat-not-closed", 2)]),
    "no start": ("|: . :| . :|", "1, 1-2, 2", [("repeat-without-start", 2)]),
    "no first ending": ("|: . :| [2 . ]", "1, 1-2", [("missing-pass", 2)]),
    "gap in the endings": ("|: . [1 . :| [3 . ]", "1-2, 1, 3", [("missing-pass", 3)]),
    "doubled pass": ("|: . [1 . :| [1 . ]", "1-2, 1, 3", [("doubled-pass", 3)]),
    "endings without dots": ("|: . [1 . ] [2 . ]", "1-2, 1, 3", [("ending-without-repeat", 2)]),
    "lone ending": (". [2 . ] .", "1-3", [("ending-without-repeat", 2)]),
    "short bracket": ("|: . [1 . ] . :| [2 . ]", "1-3, 1, 4", [("ending-too-short", 2)]),
    "count below the endings": ("|: . [1,2 . :|2 [3 . ]", "1-2, 1-2, 1, 3", [("programs-differ", 2)]),
    "segno in the jump's bar": (". Segno . D.S. .", "1-2, 2-3", [("doubtful-segno", 2)]),
    "count above the endings": ("|: . 3x [1 . :| [2 . ]", "1-2, 1, 3", [("unclear-words", 2)]),
    "bracket short of its jump": ("|: . [1 . :| [2 . ] . D.C. [3 . ]", "1-2, 1, 3-4, 1, 5", [("ending-too-short", 3)]),
    "words set apart": (". Fine . D.C. al Fine", "1-2, 1", []),
    "count outside a repeat": (". 3x .", "1-2", [("unclear-words", 1)]),
    "a dance that is not here": ("Trio . . Menuetto_D.C.", "1-2", [("unclear-words", 2)]),
    "a named dance needs no Fine": ("Menuetto . Trio . Menuetto_D.C.", "1-2, 1", []),
    "a heading is no Fine": (". Schluss . .", "1-3", []),
    "a plain Fine outranks a word": (". Fin . Fine . D.C._al_Fine", "1-3, 1-2", []),
    "words about a written repeat": ("|: . repeat_and_fade . :|", "1-2, 1-2", []),
    "the same words with no repeat": (". repeat_and_fade .", "1-2", [("unclear-words", 1)]),
    "Fine where play ends": ("|: . [1 . ] [2 . Fine ] [1 . :|", "1-2, 4, 1, 3", []),
    "a time that never comes": (". 2nd_time_to_Coda . Coda .", "1-3", [("unused-sign", 1)]),
    "lone last ending of another count": ("|: . :|3 [4 . ]", "1, 1, 1, 1-2", [("missing-pass", 2)]),
    "lost music comes first": (
        "|: . Fine . D.C._al_Fine . . .",
        "1-2, 1",
        [("never-played", 3), ("repeat-not-closed", 1)],
    ),
    "sound": ("|: . [1 . :| [2 . ] Segno . To_Coda . D.S._al_Coda Coda . Fine", "1-2, 1, 3-5, 4, 6", []),
}


@pytest.mark.parametrize(("written", "order", "found"), FAULTS.values(), ids=list(FAULTS))
def test_faults_are_found_and_played_as_a_musician_would(written, order, found):
    assert (played(written), problems(written)) == (order, found)


SONG = "|: . [1 . :| [2 . ] |: . :| Fine . D.C."


@pytest.mark.parametrize(
    ("options", "order"),
    [
        ({}, "1-2, 1, 3-4, 4-5, 1, 3-4"),
        ({"repeats": "none"}, "1, 3-5, 1, 3-4"),
        ({"after_jump": "take"}, "1-2, 1, 3-4, 4-5, 1-2, 1, 3-4, 4"),
        ({"skip_repeat": [2]}, "1, 3-4, 4-5, 1, 3-4"),
        ({"times": {"2": 3}}, "1-2, 1-2, 1, 3-4, 4-5, 1, 3-4"),
        ({"repeats": "none", "times": {4: 3}}, "1, 3-4, 4, 4-5, 1, 3-4"),
    ],
)
def test_options(options, order):
    assert played(SONG, **options) == order


@pytest.mark.parametrize(
    ("written", "options", "order"),
    [
        ("|: . 3rd_time_to_Coda . :|3 Coda .", {"repeats": "none"}, "1, 3"),
        ("|: . 2nd_time_to_Coda . :| Coda .", {"times": {2: 3}}, "1-2, 1-2, 1, 3"),
        ("|: . [1,3 . :| [2,4 . Fine ] . D.C.", {"repeats": "none"}, "1, 3-4, 1, 3"),
        ("|: . [1,3 . :| [2,4 . Fine ] . D.C.", {"after_jump": "skip"}, "1-2, 1, 3-4, 1, 3"),
    ],
)
def test_options_win_over_signs_that_count_hearings(written, options, order):
    assert played(written, **options) == order


@pytest.mark.parametrize(
    ("title", "order"),
    [
        ("Suite No. 3: Gavotte II", "1-2"),
        ("Trio", "1-2"),
        ("Piano Trio in G", "1-2, 1-2"),
        ("Gavotte and Trio", "1-2, 1-2"),
        ("", "1-2, 1-2"),
    ],
)
def test_the_title_may_name_another_dance(title, order):
    piece = roadmap(". . Gavotte_I_da_capo", title=title)
    assert piece.ranges(follow(make_chart(piece, {})).bars) == order


def test_lost_music_is_counted():
    piece = playing(". Fine . D.C._al_Fine = . . || . Fine . D.C._al_Fine = .")
    assert [each.message.partition(":")[0] for each in piece.problems] == [
        "3 of 7 written bars are never played (among them bars 3-4)",
        "3 of 7 written bars are never played (among them bar 7)",
    ]


def test_the_option_overrules_the_words():
    assert played("|: . :| . D.C._con_rep.", after_jump="skip") == "1, 1-2, 1-2"


def test_a_count_must_name_a_closing_bar():
    with pytest.raises(PlaythroughError, match="bar 1: no repeat closes in this bar; repeats close in 2, 4"):
        played(SONG, times={1: 3})


def test_an_ending_after_a_closed_repeat_is_doubted_in_every_format():
    chart = make_chart(roadmap("|: . :| [1 . :| [2 . ]", starts_optional=True), {})
    assert [each[:2] for each in chart.findings] == [("repeat-without-start", 1)]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"times": [3]}, "a count for each bar"),
        ({"times": {2: 3}, "skip_repeat": [2]}, "both skipped and given a count"),
        ({"skip_repeat": [None]}, "there is no bar None"),
        ({"order": 5}, "a list of positions"),
        ({"order": ["1", "2"]}, "a list of positions"),
        ({"expansion": 3}, "must be a name"),
    ],
)
def test_options_that_make_no_sense_are_refused_by_name(options, cause):
    with pytest.raises(PlaythroughError, match=cause):
        score([note(), note() + END]).route(**options)


def test_an_option_of_none_is_not_given_and_any_iterable_is_an_order():
    piece = score([note(), note() + END])
    assert piece.route(times=None, skip_repeat=None, repeats=None).order == (1, 2, 1, 2)
    assert piece.route(order=reversed(range(1, 3))).order == piece.route(order="2; 1").order == (2, 1)


def test_visits_tell_pass_hearing_and_sign():
    visits = Route(path("|: . [1 . :| [2 . ] Fine . D.C.")).visits
    assert [(v.position, v.pass_number, v.hearing, v.sign) for v in visits] == [
        (1, 1, 1, None),
        (2, 1, 1, None),
        (1, 2, 2, "repeat"),
        (3, 2, 1, "ending"),
        (4, 1, 1, None),
        (1, 2, 3, "jump"),
        (3, 2, 2, "ending"),
    ]


def test_explanation():
    assert [
        " ".join(line.split()) for line in Route(path("|: . :| Segno . To_Coda . D.S._al_Coda Coda .")).explain()
    ] == [
        "bar 1 1st time from the beginning",
        "bars 1-3 2nd time, 1st from 2 back from the repeat sign in bar 1",
        "bar 2 2nd time back to the segno from the D.S. al Coda in bar 3",
        "bar 4 1st time to the coda from the To Coda in bar 2",
    ]


A, B = Passage("A", range(2)), Passage("B", range(2, 3))


@pytest.mark.parametrize(
    ("plans", "options", "bars"),
    [
        ([Plan("", [A, B, A])], {}, [0, 1, 2, 0, 1]),
        ([Plan("", [A, B, A], takes_repeats=True)], {}, [0, 1, 1, 2, 0, 1, 1]),
        ([Plan("", [A, B, A], takes_repeats=True)], {"skip_repeat": [2]}, [0, 1, 2, 0, 1]),
        ([Plan("", [A, A, B]), Plan("norep", [B, A], default=False)], {"repeats": "none"}, [2, 0, 1]),
        ([Plan("", [A, A, B])], {"repeats": "none"}, [0, 1, 2]),
        ([Plan("short", [B], default=False)], {}, [0, 1, 1, 2]),
        ([Plan("short", [B], default=False)], {"expansion": "short"}, [2]),
    ],
)
def test_plans(plans, options, bars):
    assert follow(make_chart(roadmap(". |: . :| .", plans=plans), options)).bars == bars


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        (". :|10001", "repeat count is above the limit"),
        ("|: . |: . :|1000 . :|1000", "route is longer than the limit"),
        ("|: . " * 40 + ". :| " * 40, "nest deeper than the limit"),
        (". [999 . :|", "more endings than the limit"),
        ("𝄋 . D.S. " * 201, "more jumps than the limit"),
    ],
    ids=["count", "length", "nesting", "endings", "jumps"],
)
def test_limits(written, cause):
    with pytest.raises(PlaythroughError, match=cause):
        played(written)


def count_routes(chart):
    """Every way through, and the number of states; a cycle would overflow the stack."""
    counts = {None: 1}

    def count(state):
        if state not in counts:
            counts[state] = sum(count(choice.state) for choice in choices(chart, state))
        return counts[state]

    return count(START), len(counts)


def test_states_grow_with_the_length_and_not_with_the_routes():
    routes, states = count_routes(make_chart(roadmap("|: . :| " * 40), {}))
    assert routes == 2**40
    assert states < 40 * 8


def test_states_grow_with_the_endings_and_not_with_their_square():
    def states(count):
        endings = "".join(f"[{number} . :| " for number in range(1, count))
        return count_routes(make_chart(roadmap(f"|: . {endings} [{count} . ]"), {}))[1]

    assert states(80) <= 10 * states(8) + 10


SIGNS = (
    "|: :| :|3 [1 [2 [1,3 [2,4 [ Segno Coda 𝄌 To_Coda Fine D.C. D.S. D.C._al_Coda D.S._al_Fine D.S._con_rep. || |. Trio"
    " 2nd_time_to_Coda 3rd_time_to_Coda Fine_last_time 2nd_time_D.S. Menuetto Menuetto_D.C. = [1,2 [3"
)
pieces = st.lists(st.sampled_from([".", ".", ". .", *SIGNS.split()]), max_size=24).map(lambda t: f". {' '.join(t)} .")


@settings(max_examples=500)
@given(pieces, st.sampled_from(["all", "none"]), st.sampled_from(["written", "take"]))
def test_every_route_ends_whatever_the_signs(written, repeats, after_jump):
    chart = make_chart(roadmap(written), {"repeats": repeats, "after_jump": after_jump})
    assert follow(chart).bars[0] == 0
    assert count_routes(chart)[0] >= 1
    assert chart.jumps or chart.timed_stops or chart.skipped or fewest_bars(chart.loops) <= len(follow(chart).bars)
