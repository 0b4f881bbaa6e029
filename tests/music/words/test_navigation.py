import pytest
from hypothesis import given
from hypothesis import strategies as st

from playthrough.music.signs import Coda, Fine, Heading, Jump, Segno, ToCoda
from playthrough.music.words.navigation import read_words, without
from playthrough.music.words.vocabulary import EVERYDAY, HEADINGS, NUMBERS, ORDINALS, VOCABULARY

ROWS = [row for table in (VOCABULARY, EVERYDAY, HEADINGS, NUMBERS, ORDINALS) for row in table.values()]
SIGNS = {
    Jump("start"): ["D.C.", "d. c.", "DC", "Da Capo", "\U0001d10a", "von Anfang", "Desde el principio"],
    Jump("start", until="fine"): [
        "D.C.\nal Fine.",
        "DA CAPO SIN' AL FINE",
        "Reprendre au début jusqu'au mot Fin",
        "Vom Anfang bis zum Schluß",
        "From the beginning to the end",
        "Desde el principio hasta el fin",
        "D.C.alFine",
        "D.C. a Fin",
        "<b>Da Capo al Fine.</b>",
        'D.C. <font face="ScoreText"></font>al Fine',
    ],
    Jump("segno", until="fine"): [
        "Dal Segno\nsino al fine",
        "Vom Zeichen bis Ende",
        "D.𝄋 al Fine",
        "Dal 𝄋 al Fine",
        "Au 𝄋 jusqu'à la Fin",
        "Del § al Fin",
    ],
    Jump("segno", until="coda"): [
        "D.S. al Coda",
        "D.S. al \ue048",
        "Desde la señal a la coda",
        "D.S. al 𝄌 e poi la Coda",
        "D.S. al ⊕",
        "Al 𝄋 y Coda",
        "De 𝄋 a 𝄌 y Coda",
        "Von 𝄋 bis 𝄌, dann Coda",
    ],
    Jump("segno"): [
        "D.S.",
        "Dal Segno",
        "D.S. (2nd verse)",
        "al segno",
        "Da capo dal segno",
        "\ue045",
        "D.S. 𝄋",
        "au signe",
        "Reprendre au 𝄋",
    ],
    Jump("start", until="coda"): ["D.C. sin al segno 𝄌 e poi la Coda"],
    Jump("start", repeats=False): ["D.C. (no rpt.)", "D.C. o. Wdh.", "Allegro da capo senza ritorn.", "D.C. sin rep."],
    Jump("segno", "2", "coda", "2"): ["D.S.S. al Coda II", "D.S. 2 al Coda 2", "D.𝄋𝄋 al 𝄌𝄌"],
    Jump("start", until="segno"): ["D.C. al Segno", "Da capo al 𝄋 e poi la coda"],
    Jump("start", repeats=True): [
        "D.C. con rep.",
        "D.C. (with repeats)",
        "D.C. mit Wiederholung",
        "D.C. avec reprises",
        "D.C. con tutte le ripetizioni",
        "D.C. w/rpt",
    ],
    Jump("start", "minuet"): [
        "Menuetto D.C.",
        "M.D.C.",
        "Men. D.C.",
        "Da capo il Minuetto",
        "On reprend le 1er Menuet",
        "Menuett wiederholen",
    ],
    Jump("start", "minuet", repeats=False): ["Menuetto da capo senza Ritornello.", "Minuet D.C. senza replica"],
    Fine(): ["Fine", "FINE.", "[Fine]", "Ende", "Fin", "Fine on D.C.", "Fine del Menuetto"],
    ToCoda(): [
        "To Coda",
        "to 𝄌",
        "al Coda",
        "zur Coda",
        "Allez à la coda",
        'To <font size="20"/><sym>coda</sym>',
        "To Coda (on D.S.)",
    ],
    Fine(time="last"): ["Fine (last time)", "Fine l'ultima volta"],
    Fine(time=2): ["Fine 2nd time", "2. Mal Ende", "Fine (second time only)"],
    ToCoda(time="last"): ["Last time to Coda"],
    ToCoda(time=2): ["2x to Coda", "To Coda (2nd x)", "seconda volta al Coda", "au 2e Couplet aller au signe 𝄌"],
    ToCoda(time=4): ["4th time to ⊕"],
    Jump("segno", time=2): ["2nd time D.S.", "D.S. 2nd time only"],
    Jump("start", "aria", "fine"): ["Aria da capo al fine"],
    Jump("start", "gavotte"): ["Gavotte I da capo", "Gavotta I. D.C."],
    Jump("start", "minuet 2"): ["Menuetto II D.C.", "Da capo Menuet II"],
    Coda(): ["Coda", "CODA", "𝄌", "\ue049", "𝄌 Coda", "Coda I"],
    Segno(): ["Segno", "\ue047", "\ue04a"],
    Segno("2"): ["𝄋𝄋", "Segno II"],
}


@pytest.mark.parametrize(("text", "sign"), [(text, sign) for sign, texts in SIGNS.items() for text in texts])
def test_spellings(text, sign):
    reading = read_words(text)
    assert (reading.signs, reading.unclear, without(text, reading.spans)) == ((sign,), False, "")


@pytest.mark.parametrize(
    "text", ["3x", "x3", "(3 ×)", "play 3 times", "Repeat three times", "3 mal", "tre volte", "3 fois"]
)
def test_counts(text):
    assert read_words(text).times == 3


@pytest.mark.parametrize(
    "text",
    [
        "cresc. al fine",
        "dim. sin' al fine",
        "Capo 2",
        "voice tacet on D.S.",
        "D.S. only",
        "dolce",
        "2x only",
        "end of solo",
        "sign",
        "1x",
        "2. Mal",
        "solo (end)",
        "no D.C.",
        "back to flute",
        "con moto",
        "effacé, comme au début",
        "Mouvement du début",
        "Allegro du début",
        "Come al principio",
        "Reprenez comme au commencement",
        "Reprenez le mouvement",
        "Tempo wie vom Anfang",
        "softly from the top",
        "à mi-voix, très fin",
        "très fin",
        "léger, fin",
        "(e d+ d c+)",
        "(d c)",
        "G D C",
        "g dc b",
        "very fine",
        "Reprendre le mouvement du début",
        "D/C",
        "repeat 8va",
        "Repeat is optional",
        "(The repeat ad lib.)",
        "Repeat \ue520\ue520",
        "* These four bars of coda added by the editor, can be omitted.",
        "8va 2nd time",
        "tacet 1st time",
        "Vamp till cue",
        "3rd Verse",
        "men. mosso",
        "theme in the bass",
    ],
)
def test_expression_and_remarks_are_no_signs(text):
    reading = read_words(text)
    assert (reading.signs, reading.times, reading.spans, reading.unclear) == ((), None, (), False)


@pytest.mark.parametrize(
    "text",
    [
        "repeat until cue",
        "skip the coda if short of time",
        "D.C. and afterwards the other coda",
        "D.C. al 3rd ending",
        "D.S. al Code",
        "D.C. al 𝄐",
        "D.C. twice",
        "D.C. senza intro",
        "Go back to bar 5",
        "Back to A",
        "repeat from bar 9",
        "Repeat from the beginning, softly",
    ],
)
def test_what_looks_like_navigation_is_flagged(text):
    assert read_words(text).unclear


@pytest.mark.parametrize(
    ("text", "signs", "rest"),
    [
        ("rit. D.C. al Fine", (Jump("start", until="fine"),), "rit."),
        ("Coda. Presto", (Coda(),), "Presto"),
        ("CODA Più mosso", (Coda(),), "Più mosso"),
        ("Allegro. D.C.", (Jump("start"),), "Allegro."),
        ("D.S. 2x", (Jump("segno"),), "2x"),
        ("morendo (Fine)", (Fine(),), "morendo"),
        ("𝄋 a tempo", (Segno(),), "a tempo"),
        ("D.C. al Fine, poco più mosso", (Jump("start", until="fine"),), "poco più mosso"),
        ("D.C. (2nd time slower)", (Jump("start"),), "(2nd time slower)"),
        ("III. Menuetto", (Heading("minuet"),), "III. Menuetto"),
        ("2e Menuet", (Heading("minuet 2"),), "2e Menuet"),
        ("1re VAR.", (Heading("variation"),), "1re VAR."),
        ("Trio. Vivace.", (Heading("trio"),), "Trio. Vivace."),
    ],
)
def test_other_words_stay(text, signs, rest):
    reading = read_words(text)
    assert (reading.signs, without(text, reading.spans)) == (signs, rest)


def test_no_spelling_has_two_meanings():
    spellings = [spelling.strip() for row in ROWS for spelling in row.split("|")]
    assert [each for each in set(spellings) if spellings.count(each) > 1] == []


PHRASES = [row.split("|")[0].strip() for row in ROWS] + ["3", "2nd", "2.", "dolce", "(", ".", "\n"]


@given(st.lists(st.sampled_from(PHRASES), max_size=6).map(" ".join))
def test_the_navigation_of_any_text_lies_within_it(text):
    reading = read_words(text)
    assert all(0 <= start < stop <= len(text) for start, stop in reading.spans)
    assert reading.spans or all(isinstance(sign, Heading) for sign in reading.signs)
