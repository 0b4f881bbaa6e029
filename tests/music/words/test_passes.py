import pytest

from playthrough.music.words.passes import read_passes
from tests.music.cuts.table import read_back, score

# What each says on three passes.
WORDS = {
    "8va 2nd time": ("", "8va", ""),
    "8va (2nd time only)": ("", "8va", ""),
    "second time through 8vb": ("", "8vb", ""),
    "2nd x 8va": ("", "8va", ""),
    "8va on repeat": ("", "8va", ""),
    "last time rit.": ("", "", "rit."),
    "rit. (last time)": ("", "", "rit."),
    "from 2nd time 8va": ("", "8va", "8va"),
    "cresc. except last time": ("cresc.", "cresc.", ""),
    "1.-2. Mal leise": ("leise", "leise", ""),
    "beim letzten Mal langsamer": ("", "", "langsamer"),
    "bei der Wiederholung leise": ("", "leise", ""),
    "la 2e fois plus lent": ("", "plus lent", ""),
    "la dernière fois rall.": ("", "", "rall."),
    "2da volta rit.": ("", "rit.", ""),
    "l'ultima volta allarg.": ("", "", "allarg."),
    "2ª vez suave": ("", "suave", ""),
    "última vez rit.": ("", "", "rit."),
    "2nd verse, più animato": ("", "più animato", ""),
    "vv. 2, 3 softly": ("", "softly", "softly"),
    "men 1st time, women 2nd time": ("men", "women", ""),
    "dolce (3rd time 8va)": ("dolce", "dolce", "dolce, 8va"),
    "rit. (last time) molto": ("", "", "rit. molto"),
    "1x tacet": ("tacet", "play", "play"),
    "Flute tacet 2nd time": ("Flute play", "Flute tacet", "Flute play"),
    "tacet until last time": ("tacet", "tacet", "play"),
    "2x only": ("tacet", "play", "tacet"),
    "play 2nd time": ("tacet", "play", "tacet"),
    "nur 2. Mal": ("tacet", "play", "tacet"),
    "la 1re fois seulement": ("play", "tacet", "tacet"),
    "solo la 2a volta": ("tacet", "play", "tacet"),
    "solo 2nd time": ("", "solo", ""),
}


@pytest.mark.parametrize(("words", "said"), WORDS.items(), ids=list(WORDS))
def test_what_words_say_on_each_pass(words, said):
    unfolded = score(f'|: "{words}" c :|', "musicxml").unfold(times={1: 3})
    assert read_back(unfolded, "musicxml") == " | ".join(f'"{each}" c' if each else "c" for each in said)


@pytest.mark.parametrize("words", ["f (p 2nd time)", "f (2nd time p)", "f 1st time, p 2nd time", "f/p", "(f - p)"])
def test_two_levels(words):
    assert read_back(score(f'|: "{words}" c :|', "musicxml").unfold(), "musicxml") == "!f c | !p c"


@pytest.mark.parametrize(
    "words",
    [
        "in time",
        "Double time",
        "strict time",
        "cresc. each time",
        "play 3x",
        "2x",
        "Sax solo",
        "2nd time to Coda",
        "fp",
    ],
)
def test_words_that_name_no_pass(words):
    assert read_passes(words) is None


@pytest.mark.parametrize(
    "words", ["wie Vers 1", "slower than 1st time", "1st time f, p 2nd time", "Zur letzten Strophe"]
)
def test_words_that_are_unclear(words):
    assert read_passes(words).kind == "unclear"


def test_few_real_directions_name_a_pass(shared):
    rows = (shared / "music" / "directions.tsv").read_text("utf-8").splitlines()[1:]
    texts = [row.partition("\t")[2] for row in rows]
    naming = [text for text in texts if read_passes(text)]
    assert "2da volta rit." in naming
    units = ("time", "vers", "couplet", "strophe", "volta", "fois")
    assert [text for text in naming if not any(unit in text.lower() for unit in units)] == []
