import pytest

from playthrough.music.words.expression import are_chord_symbols, is_chord_symbol, level_of, techniques_in, tempo_kind

LEVELS = {"mf": "mf", "fp": "p", "sfzpp": "pp", "p dolce": "p", "\ue52b": "pp", "sfz": None, "più f": None}
TEMPOS = {
    "Sehr mäßig": "absolute",
    "Un poco più lento": "relative",
    "♩ = ♩.": "relative",
    "dim. e rall.": "gradual",
    "poco string.": "gradual",
    "(a Tempo)": "resumed",
    "Allegro (Tempo I)": "first",
    "1º Tempo": "first",
    "non rit.": None,
    "G string": None,
}
TECHNIQUES = {
    "[pizz.]": {"bow": "pizz."},
    "arco senza sord.": {"bow": "arco", "wood": "ord.", "mute": "senza sord."},
    "mit Dämpfer": {"mute": "con sord."},
    "straight mute": {"mute": "straight mute"},
    "sopra una corda": {},
}


@pytest.mark.parametrize(("mark", "level"), LEVELS.items())
def test_level(mark, level):
    assert level_of(mark) == level


@pytest.mark.parametrize(("text", "kind"), TEMPOS.items())
def test_kind_of_tempo(text, kind):
    assert tempo_kind(text) == kind


@pytest.mark.parametrize(("text", "states"), TECHNIQUES.items())
def test_techniques(text, states):
    assert {each.aspect: each.state for each in techniques_in(text)} == states


def test_words_are_no_chord_symbols():
    assert all(map(is_chord_symbol, ["F#m7/A", "Bbmaj7", "(G)", "N.C.", "C6/9"]))
    assert not any(map(is_chord_symbol, ["Fine", "Allegro", "D.C.", "Coda", "V7", "H"]))


def test_several_chord_symbols_may_share_a_text():
    assert all(map(are_chord_symbols, ["D/C", "D C", "G (D7); C", "H7, Em"]))
    assert not any(map(are_chord_symbols, ["", "D.C.", "DC", "G Fine", "Da Capo"]))
