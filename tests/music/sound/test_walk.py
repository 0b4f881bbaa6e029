"""The same music sounds the same in every format."""

import pytest

from playthrough import music
from playthrough.music.routed import play
from playthrough.music.sound.onsets import onsets
from tests.music.cuts import table

NAMES = dict(zip((60, 62, 64, 65, 66, 67, 69, 70, 71), "c d e f f# g a bb b".split(), strict=True))  # noqa: SIM905
every_format = pytest.mark.parametrize("form", table.SPELLINGS)

# A bar of 2/4 lasts a second. A note is shown with its length in quarter notes, unless that is one.
PLAYED = {
    "repeat and endings": ("|: c d | [1 e f :| [2 g ]", "c d e f c d g2"),
    "tie over a barline": ("c d~ | ~d e", "c d2 e"),
    "tie inside a bar": ("c~ ~c | d e", "c2 d e"),
    "tie through a bar": ("c d~ | ~d~ | ~d e", "c d4 e"),
    "struck after a cut": ("c d~ |: ~d e :|", "c d2 e d e"),
    "tie into the first ending only": ("|: c d~ | [1 ~d e :| [2 f g ]", "c d2 e c d f g"),
    "tie that meets another at a cut": ("c d~ |: ~d e | f d~ :| ~d g", "c d2 e f d2 e f d2 g"),
    "sharp tied over a barline": ("c f#~ | ~f# g", "c f#2 g"),
    "key": ("K:-1 bb a | b c", "bb a b c"),
}


def heard(sound):
    lengths = [round(2 * (note.end - note.start), 3) for note in sound.notes]
    names = [NAMES[60 + note.pitch % 12] for note in sound.notes]
    return " ".join(name + (f"{length:g}" if length != 1 else "") for name, length in zip(names, lengths, strict=True))


@every_format
@pytest.mark.parametrize(("written", "played"), PLAYED.values(), ids=list(PLAYED))
def test_notes_as_played(form, written, played):
    assert heard(table.score(written, form).sound()) == played


@every_format
@pytest.mark.parametrize("written", [written for written, _ in PLAYED.values()], ids=list(PLAYED))
def test_the_unfolded_score_sounds_the_same(form, written):
    score = table.score(written, form)
    assert music.load(bytes(score.unfold()), name=score.file).sound().notes == score.sound().notes


@pytest.mark.parametrize("form", ["musicxml", "musescore", "mei"])
def test_a_bar_repeat_means_the_bar_written_before(form):
    assert heard(table.score("c d |: % | e f :|", form).sound()) == "c d c d e f c d e f"


@every_format
def test_onsets_hold_a_note_that_is_struck_after_a_cut(form):
    routed = play("song", table.score("c d~ |: ~d e~ | ~e f :|", form)._book.document, 0, {})
    found = [[(offset, NAMES[60 + pitch % 12]) for offset, pitch in bar] for bar in onsets(routed)]
    assert found == [[(0, "c"), (1, "d")], [(0, "d"), (1, "e")], [(1, "f")]]


@every_format
def test_a_performance_is_matched_in_any_format(form, tmp_path):
    score = table.score("|: c d e f | g a b g | e c d b :| |: a f e d | g e c a | b d f c :|", form)
    score.sound(skip_repeat=[3]).save(tmp_path / "take.mid")
    assert score.match(tmp_path / "take.mid").route.order == (1, 2, 3, 4, 5, 6, 4, 5, 6)


LOUDNESS = {
    "unmarked": ("c d", [80, 80]),
    "a repeat goes back to the level written before": ("!p c |: d | !f e :|", [49, 49, 96, 49, 96]),
    "with no level before, it carries on": ("|: c | !f d :|", [80, 96, 96, 96]),
    "an accent is for one note": ("!p c d | !sf e f", [49, 49, 96, 49]),
    "fp leaves p": ("!fp c d", [96, 49]),
    "a hairpin leads to the level at its end": ("!pp < c d / | !ff e", [33, pytest.approx(90, abs=23), 112]),
    "or else one level on": ("!f > c d / | e", [96, pytest.approx(84, abs=4), 80]),
}


@every_format
@pytest.mark.parametrize(("written", "velocities"), LOUDNESS.values(), ids=list(LOUDNESS))
def test_loudness(form, written, velocities):
    assert [note.loudness for note in table.score(written, form).sound().notes] == velocities


@every_format
@pytest.mark.parametrize(
    ("written", "words"),
    [
        ("|: c=one/two d=la/li :| e=end", "one la two li end"),
        ("c=one/two d=la/li", "one la"),
        ("|: c=a/b/c d=x/y/z :|", "a x b y"),
    ],
)
def test_the_verse_being_sung(form, written, words):
    assert " ".join(each.text for each in table.score(written, form).sound().lyrics) == words
