import json

import numpy as np
import pytest

from playthrough import PlaythroughError, music
from playthrough.music.matching.finding import find_match
from tests.music.matching.making import perform, piece
from tests.music.matching.recording import RATE, applause, encoded, in_a_hall, sound
from tests.music.matching.test_match import MINUET, ROUTES, SONATA


def match(routed, samples):
    return find_match(routed, encoded(samples))


@pytest.mark.parametrize(("written", "played"), ROUTES.values(), ids=list(ROUTES))
def test_route_and_barlines(written, played):
    routed = piece(written)
    notes, barlines = perform(routed, played)
    found = match(routed, sound(notes))
    assert (str(found.route), found.complete, found.notes) == (played, True, ())
    assert found.seconds == pytest.approx(barlines[:-1], abs=0.06)
    assert found.end == pytest.approx(barlines[-1], abs=0.4)
    assert all(choice.confidence > 0.9 for choice in found.choices)


@pytest.mark.parametrize("cents", [-48, -30, 30, 52])
def test_a_concert_in_another_tuning(cents):
    routed, played = piece(MINUET), "1-2, 1-6, 1-4"
    notes, barlines = perform(routed, played, wrong=0.05)
    concert = np.concatenate([applause(6), np.zeros(2 * RATE), sound(notes, cents=cents), applause(15)])
    found = match(routed, in_a_hall(concert))
    assert (str(found.route), found.transposition, found.notes) == (played, 0, ())
    assert np.subtract(found.seconds, 8) == pytest.approx(barlines[:-1], abs=0.25)


@pytest.mark.parametrize("shift", [-12, -7, -1, 2, 5, 12])
def test_a_transposition_is_reported(shift):
    routed = piece(SONATA)
    found = match(routed, sound(perform(routed, "1-14", shift=shift)[0]))
    assert (str(found.route), found.transposition, len(found.notes)) == ("1-14", shift, 1)


@pytest.mark.parametrize(
    ("played", "words"),
    [("1-6, 1-3", ["breaks off in bar 3"]), ("9-14", ["begins in bar 9"]), ("8-11", ["bar 8", "bar 11"])],
)
def test_an_excerpt(played, words):
    routed = piece(SONATA)
    found = match(routed, sound(perform(routed, played)[0]))
    assert (str(found.route), found.complete) == (played, False)
    assert all(note.endswith(each) for note, each in zip(found.notes, words, strict=True))


def test_a_long_silence_before_and_within():
    routed = piece(SONATA)
    found = match(routed, sound(perform(routed, "1-6", start=50)[0] + perform(routed, "1-14", start=120)[0]))
    assert (str(found.route), found.notes) == ("1-6, 1-14", ())
    assert (found.seconds[0], found.seconds[6]) == pytest.approx((50, 120), abs=0.06)


def test_a_cut_is_reported():
    routed = piece(SONATA)
    found = match(routed, sound(perform(routed, "1-6, 1-7, 12-14")[0]))
    assert str(found.route) == "1-6, 1-14"
    assert found.notes == ("bars 8-11 are on the route, but few of their notes were played",)


@pytest.mark.parametrize("seed", range(1, 5))
def test_another_piece_is_refused(seed):
    with pytest.raises(PlaythroughError, match="this seems to be another piece"):
        match(piece(SONATA), sound(perform(piece(SONATA, seed=seed), "1-6, 1-14")[0]))


def test_a_loose_likeness_is_not_called_sure():
    routed = piece(SONATA)
    found = match(routed, sound(perform(routed, "1-6, 1-14", wrong=0.55)[0]))
    assert "it may be another piece" in found.notes[0]
    assert found.choices[0].confidence < 0.7


@pytest.mark.parametrize("samples", [applause(10), np.sin(np.arange(10 * RATE) / 3)], ids=["applause", "a hum"])
def test_sound_that_is_no_music_is_refused(samples):
    with pytest.raises(PlaythroughError, match="another piece"):
        match(piece(SONATA), samples)


def test_progress_rises_to_the_whole():
    routed, shares = piece(SONATA), []
    find_match(routed, encoded(sound(perform(routed, "1-14")[0])), shares.append)
    assert shares == sorted(shares)
    assert (len(set(shares)) > 4, shares[0] >= 0, shares[-1]) == (True, True, 1)


def test_real_recordings(shared):
    """Four short ones, in four formats; the benchmark runs them all."""
    folder = shared / "music" / "recordings"
    for case in map(json.loads, (folder / "manifest.jsonl").read_text("utf-8").splitlines()[1:5]):
        found = music.load(folder / case["score"]).match(folder / case["performance"])
        assert (list(found.route.order), found.complete) == (case["order"], case.get("complete", True))
        assert np.mean(np.abs(np.subtract(found.seconds, case["seconds"])) <= 0.1) >= 0.9
