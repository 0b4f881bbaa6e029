import json
import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from playthrough import PlaythroughError, music
from playthrough.music.matching import follower, search
from playthrough.music.matching.chords import make_chords
from playthrough.music.matching.finding import find_match
from playthrough.music.matching.midi.aligner import NoteAligner
from playthrough.music.matching.midi.reading import read_performance
from playthrough.music.routes.graph import Graph
from playthrough.music.routes.routes import Routes
from playthrough.music.sound.onsets import onsets
from tests.music.matching.making import SCALE, perform, piece, save

CODA = ". Segno . . To_Coda . . D.S._al_Coda Coda . ."
MINUET = "|: . . :| |: . . :| Fine |: . . :| D.C._al_Fine"
SONATA = "|: . . . . . . :| . . . . . . . ."
ROUTES = {
    "a coda": (CODA, "1-5, 2-3, 6-7"),
    "a skipped D.S.": (CODA, "1-7"),
    "a third pass": (". |: . . :|3 .", "1-3, 2-3, 2-4"),
    "two of three passes": (". |: . . :|3 .", "1-3, 2-4"),
    "a third ending": ("|: . . [1 . :| [2 . :| [3 . ] .", "1-3, 1-2, 4, 1-2, 5-6"),
    "a D.C.": (MINUET, "1-2, 1-4, 3-6, 5-6, 1-4"),
    "a skipped D.C.": (MINUET, "1-2, 1-6, 5-6"),
    "a repeat after the D.C.": (MINUET, "1-6, 1-2, 1-4"),
    "only the inner repeat": ("|: . |: . :| . :| .", "1-2, 2-4"),
    "no signs": (". . .", "1-3"),
}
MANNERS = {
    "clean": {},
    "a tenth of the notes wrong": {"wrong": 0.1},
    "notes missing, and trills": {"missing": 0.1, "trills": 0.05, "rubato": 0.6},
    "transposed, with slips": {"shift": -3, "wrong": 0.1},
}


@pytest.fixture
def match(tmp_path):
    return lambda playing, notes: find_match(playing, save(tmp_path / "take.mid", notes))


def later(notes, seconds):
    return [(at + seconds, pitch) for at, pitch in notes]


def noodling(count, start):
    dice = random.Random(count)
    return [(start + 0.08 * index, dice.choice(SCALE)) for index in range(count)]


@pytest.mark.parametrize("manner", MANNERS.values(), ids=list(MANNERS))
@pytest.mark.parametrize(("written", "played"), ROUTES.values(), ids=list(ROUTES))
def test_route_and_barlines(match, written, played, manner):
    playing = piece(written)
    notes, barlines = perform(playing, played, **manner)
    found = match(playing, notes)
    assert (str(found.route), found.complete, found.transposition) == (played, True, manner.get("shift", 0))
    assert found.seconds == pytest.approx(barlines[:-1], abs=0.3 if manner else 0.04)
    assert found.end == pytest.approx(barlines[-1], abs=0.4)


@settings(max_examples=25)
@given(written=st.sampled_from([written for written, _ in ROUTES.values()]), seed=st.integers(0, 10**6))
def test_any_route_is_found(tmp_path_factory, written, seed):
    playing = piece(written, seed=seed)
    played = str(random.Random(seed).choice(list(Routes(playing))).route)
    notes, _ = perform(playing, played, seed=seed, wrong=0.1)
    assert str(find_match(playing, save(tmp_path_factory.mktemp("any") / "take.mid", notes)).route) == played


def test_choices(match):
    playing = piece(MINUET)
    found = match(playing, perform(playing, "1-2, 1-6, 1-4, 3-4")[0])
    made = [(each.sign, each.bar, each.times) for each in found.choices]
    before, after = [("repeat", 2, 2), ("repeat", 4, 1), ("repeat", 6, 1)], [("repeat", 2, 1), ("repeat", 4, 2)]
    assert made == [*before, ("D.C. al Fine", 6, 1), *after]
    assert min(each.confidence for each in found.choices) > 0.95
    assert found.notes == ()


def test_choices_that_the_notes_cannot_tell_are_a_toss_up(match):
    tune, other = [60, 64, 67, 65], [72, 69, 71, 62]
    playing = piece("|: . :| |: . :| |: . :| .", bars=[tune, tune, other, [59, 57, 55, 48]])
    found = match(playing, perform(playing, "1, 1-3, 3-4")[0])
    assert [each.confidence for each in found.choices] == [0.5, 0.5, 1.0]


def test_repeated_notes_are_counted(match):
    playing = piece(". |: . :|4 .", bars=[[60, 62, 64, 65], [67] * 4, [65, 64, 62, 60]])
    for played in ("1-3", "1-2, 2-3", "1-2, 2, 2, 2-3"):
        assert str(match(playing, perform(playing, played)[0]).route) == played


@pytest.mark.parametrize(("shift", "words"), [(1, "1 semitone higher"), (-12, "12 semitones lower")])
def test_a_transposition_is_reported(match, shift, words):
    playing = piece(CODA)
    found = match(playing, perform(playing, "1-7", shift=shift)[0])
    assert found.notes == (f"the performance is {words} than the score",)


@pytest.mark.parametrize(("played", "choices"), [("1-3", 0), ("1-6, 1-2", 1), ("1-9", 1), ("1-6, 1-12", 1)])
def test_breaking_off(match, played, choices):
    playing = piece(SONATA)
    notes, barlines = perform(playing, played, shift=2)
    found = match(playing, notes[:-4])
    assert (str(found.route), found.complete, len(found.choices)) == (played, False, choices)
    assert found.notes[1] == f"the performance breaks off in bar {found.route.order[-1]}"
    assert found.seconds == pytest.approx(barlines[:-1], abs=0.04)


def test_beginning_late_in_the_last_pass_of_a_long_repeat(match):
    playing = piece(f"|: {'. ' * 40} [1 . :| [2 . ]")
    found = match(playing, perform(playing, "5-40, 42")[0])
    assert (str(found.route), found.notes) == ("5-40, 42", ("the performance begins in bar 5",))
    assert "from the beginning" not in found.route.explain()[0]


def test_a_badly_played_close_is_no_break_off(match):
    playing = piece(SONATA)
    notes, barlines = perform(playing, "1-14")
    found = match(playing, [(at, pitch + 18 * (at > barlines[-3] - 0.1)) for at, pitch in notes])
    assert (str(found.route), found.complete) == ("1-14", True)


@pytest.mark.parametrize("count", [150, 700])
def test_a_cadenza_is_no_repeat(match, count):
    playing = piece(". . . . |: . . . . :| . . . .")
    notes = perform(playing, "1-4")[0] + noodling(count, 12) + later(perform(playing, "5-12")[0], 80)
    found = match(playing, notes)
    assert str(found.route) == "1-12"
    assert found.seconds[4] == pytest.approx(81, abs=0.05)
    assert len(found.notes) == 1
    assert found.notes[0].startswith("the notes from 0:1")


def test_a_cut_is_reported(match):
    playing = piece(SONATA)
    found = match(playing, perform(playing, "1-6, 1-7, 12-14")[0])
    assert str(found.route) == "1-6, 1-14"
    assert found.notes == ("bars 8-11 are on the route, but few of their notes were played",)


def test_other_playing_before_and_after(match):
    playing = piece(SONATA)
    found = match(playing, noodling(300, 0) + later(perform(playing, "1-14")[0], 40) + noodling(200, 90))
    assert (str(found.route), found.complete) == ("1-14", True)
    assert found.seconds[0] == pytest.approx(41, abs=0.05)


def test_a_tune_with_chords_added(match):
    dice = random.Random(1)
    playing = piece(SONATA, bars=[dice.sample(SCALE[7:], 4) for _ in range(14)])
    tune = perform(playing, "1-6, 1-14")[0]
    chords = [(at + 0.005, pitch) for at, _ in tune[::2] for pitch in (41, 45, 48)]
    assert str(match(playing, tune + chords).route) == "1-6, 1-14"


def test_bars_of_rests_take_their_time_from_their_neighbours(match):
    playing = piece(". . . . .", bars=[[], [60, 62, 64, 65], [], [67, 69, 71, 72], []])
    notes, barlines = perform(playing, "1-5", rubato=0)
    found = match(playing, notes)
    assert [*found.seconds, found.end] == pytest.approx(barlines, abs=0.05)
    assert match(playing, later(notes, -3)).seconds[0] == 0


@pytest.mark.parametrize("seed", range(1, 7))
@pytest.mark.parametrize("played", ["1", "1-4", "1-6, 1-14"])
def test_another_piece_is_refused(match, played, seed):
    with pytest.raises(PlaythroughError, match=r"take\.mid: this seems to be another piece"):
        match(piece(SONATA), perform(piece(SONATA, seed=seed), played)[0])


def test_a_piece_that_only_quotes_the_theme_is_refused(match):
    playing = piece(SONATA)
    notes = perform(playing, "1-4")[0] + later(perform(piece(SONATA, seed=1), "1-6, 1-14")[0], 10)
    with pytest.raises(PlaythroughError, match="another piece"):
        match(playing, notes)


def test_a_score_without_notes_is_refused(match):
    with pytest.raises(PlaythroughError, match="no pitched notes"):
        match(piece(". .", bars=[[], []]), [(0, 60)])


def test_forty_repeats_take_work_in_step_with_their_length(tmp_path):
    def cells(count):
        playing, dice = piece("|: . . . . :| " * count), random.Random(count)
        bars = [4 * strain + bar for strain in range(count) for _ in range(dice.randint(1, 2)) for bar in range(4)]
        take = save(tmp_path / "take.mid", perform(playing, bars, wrong=0.1)[0])
        assert find_match(playing, take).route.order == tuple(bar + 1 for bar in bars)
        aligner = NoteAligner(make_chords(onsets(playing)), read_performance(take.read_bytes()), 0)
        return search.Search(Graph(playing.chart), aligner, 200)._cells

    assert cells(80) < 2.5 * cells(40)


@pytest.mark.parametrize(("module", "limit"), [(follower, "MAX_CHORDS"), (search, "MAX_CELLS")])
def test_limits(match, monkeypatch, module, limit):
    monkeypatch.setattr(module, limit, 100)
    playing = piece(SONATA)
    with pytest.raises(PlaythroughError, match="limit of 100 "):
        match(playing, perform(playing, "1-14")[0])


def test_real_performances(shared):
    """Every sixth, to stay quick; the benchmark runs them all."""
    folder = shared / "music" / "performances"
    for case in map(json.loads, (folder / "manifest.jsonl").read_text("utf-8").splitlines()[5::6]):
        found = music.load(folder / case["score"]).match(folder / case["performance"])
        assert list(found.route.order) == case["order"], case["performance"]
        assert np.all(np.diff([*found.seconds, found.end]) > 0)


def test_a_doubtful_last_repeat_is_not_called_sure(match):
    """Its rival ends on another note, so the two never meet at one place."""
    strain = [60, 62, 64, 65, 67, 69, 71, 72]
    playing = piece("|: . :| .", bars=[strain, strain[:3]])
    pitches = [*strain, 60, 62, 64, 80, 81, 80, 81, 80, 60, 80, 80]
    assert match(playing, [(0.3 * index, pitch) for index, pitch in enumerate(pitches)]).choices[0].confidence < 0.8
