"""Playing that the signs do not allow, as MIDI and as sound."""

import re

import pytest

from playthrough.music.matching.finding import find_match
from tests.music.matching.making import perform, piece, save
from tests.music.matching.recording import encoded, sound

BINARY = "|: . . . . . . :| |: . . . . . . :|"
AGAIN = "they play the whole piece another time"
# What is played, the route, the visit at which the route begins, and words of the one warning.
TAKES = {
    "twice through": ("1-12, 1-12", "1-12", 0, AGAIN),
    "twice through with repeats": ("1-6, 1-12, 7-12, 1-6, 1-12, 7-12", "1-6, 1-12, 7-12", 0, AGAIN),
    "twice through with one repeat": ("1-12, 7-12, 1-12, 7-12", "1-12, 7-12", 0, AGAIN),
    "three times through": ("1-12, 1-12, 1-12", "1-12", 0, AGAIN),
    "a false start of one bar": ("1, 1-12", "1-12", 1, "they play bar 1, as a false start"),
    "a short false start": ("1-2, 1-6, 1-12", "1-6, 1-12", 2, "they play bars 1-2, as a false start"),
    "a false start of most of a strain": ("1-5, 1-12", "1-12", 5, "they play bars 1-5, as a false start"),
    "a false start past the repeat": ("1-9, 1-12", "1-12", 9, "they play bars 1-9, as a false start"),
    "an extra pass at the start": ("1-6, 1-6, 1-12", "1-6, 1-12", None, "they play bars 1-6, as a false start or"),
    "an extra pass at the end": ("1-12, 7-12, 7-12", "1-12, 7-12", 0, "they play bars 7-12, as a false start or"),
}


@pytest.fixture(params=["MIDI", "sound"])
def match(request, tmp_path):
    if request.param == "MIDI":
        return lambda routed, notes: find_match(routed, save(tmp_path / "take.mid", notes))
    return lambda routed, notes: find_match(routed, encoded(sound(notes)))


@pytest.mark.parametrize(("played", "route", "first", "words"), TAKES.values(), ids=list(TAKES))
def test_what_is_played_again_is_no_repeat(match, played, route, first, words):
    routed = piece(BINARY)
    notes, barlines = perform(routed, played, wrong=0.03)
    found = match(routed, notes)
    assert (str(found.route), found.complete) == (route, True)
    assert [words in note for note in found.notes] == [True], found.notes
    if first is not None:
        assert found.seconds == pytest.approx(barlines[first : first + len(found.seconds)], abs=0.3)


def test_an_extra_pass_in_the_middle_puts_its_repeat_in_doubt(match):
    routed = piece("|: . . . :| |: . . . :| . . .")
    found = match(routed, perform(routed, "1-3, 1-6, 4-6, 4-9")[0])
    assert str(found.route) == "1-3, 1-6, 4-9"
    assert [each.confidence > 0.9 for each in found.choices] == [True, False]
    assert re.fullmatch(r"the notes from 0:\d\d to 0:\d\d are left out of the route: they play bars .*", *found.notes)


def test_a_pass_that_is_given_up_is_not_called_sure(match):
    routed = piece(". . . |: . . . . . . :| . . .")
    found = match(routed, perform(routed, "1-8, 4-12")[0])
    assert found.notes
    assert found.choices[0].confidence < 0.7


def test_other_music_between_two_passes_leaves_the_repeat(match):
    routed = piece(BINARY)
    interlude = perform(piece(BINARY, seed=5), "1-4", start=16)[0]
    found = match(routed, perform(routed, "1-6")[0] + interlude + perform(routed, "1-12", start=27)[0])
    assert str(found.route) == "1-6, 1-12"
    assert [note.endswith("fit no bar of the route") for note in found.notes] == [True]
