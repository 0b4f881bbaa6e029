"""Words that name a pass: their playback data, their warnings, and what each format can attach to them."""

import pytest
from lxml import etree

from playthrough import music
from tests.music.cuts import notation
from tests.music.cuts.table import SPELLINGS, read_back, score

EACH_FORMAT = pytest.mark.parametrize("form", SPELLINGS)
# How each format puts words into the mark that is spelled `q=60`.
TEMPO_WITH_WORDS = {
    "musicxml": (
        "<direction-type><metronome><beat-unit>quarter</beat-unit><per-minute>60<",
        "<direction-type><words>{}</words></direction-type>"
        "<direction-type><metronome><beat-unit>quarter</beat-unit><per-minute>60<",
    ),
    "musescore": ("<tempo>1.0</tempo>", "<tempo>1.0</tempo><text>{}</text>"),
    "mei": ('mm="60" mm.unit="4"/>', 'mm="60" mm.unit="4">{}</tempo>'),
    "kern": ("*MM60", "!!LO:TX:a:t={}\n*MM60"),
    "abc": ("Q:1/4=60", 'Q:"{}" 1/4=60'),
}


def changed(written, form, old, new):
    text = SPELLINGS[form].spell(notation.parse(written))
    assert old in text
    return music.load(text.replace(old, new).encode(), name=f"score{SPELLINGS[form].SUFFIX}")


def seconds(piece):
    return [row.length_seconds for row in piece.timeline().rows]


@EACH_FORMAT
@pytest.mark.parametrize(
    ("words", "lengths"), [("rit. last time", [1, 1, 1, 1, 2, 2]), ("rit. 1st time", [1, 1, 2, 1, 1, 1])]
)
def test_a_tempo_goes_with_its_words(form, words, lengths):
    old, new = TEMPO_WITH_WORDS[form]
    piece = changed("q=120 c |: d | q=60 e :| f", form, old, new.format(words))
    result = music.load(bytes(piece.unfold()), name=piece.file)
    assert seconds(piece) == seconds(result) == lengths


@EACH_FORMAT
@pytest.mark.parametrize("mark", ["!f-p", '"1st time f, 2nd time p"'])
def test_the_sound_has_the_level_of_each_pass(form, mark):
    assert [note.loudness for note in score(f"|: {mark} c :|", form).sound().notes] == [96, 49]


@EACH_FORMAT
def test_a_player_who_is_told_to_rest_keeps_the_notes(form):
    assert len(score('|: "tacet 1st time" c :|', form).sound().notes) == 2


@EACH_FORMAT
@pytest.mark.parametrize(
    ("words", "warned"), [("as 1st time", [2]), ("(2nd time)", [2]), ("8va 2nd time", []), ("in time", [])]
)
def test_words_that_are_not_understood_get_a_warning(form, words, warned):
    problems = score(f'c |: "{words}" d :|', form).unfold().problems
    assert [(each.code, each.bar) for each in problems] == [("unclear-words", bar) for bar in warned]


def test_a_stated_order_knows_the_jump_that_it_takes():
    piece = score('"solo on D.C." c "Fine" || d "D.C. al Fine" |]', "musicxml")
    assert read_back(piece.unfold(order="1-2, 1"), "musicxml") == 'c | d | "solo" c'


def musicxml_bars(piece):
    return etree.fromstring(bytes(piece.unfold())).findall("part/measure")


def test_musicxml_dynamics_go_with_the_words_of_their_direction():
    dynamics = "</words></direction-type><direction-type><dynamics><pp/></dynamics>"
    piece = changed('|: "2nd time" c :|', "musicxml", "</words>", dynamics)
    assert [[each.tag for each in bar.xpath(".//direction-type//*")] for bar in musicxml_bars(piece)] == [
        [],
        ["dynamics", "pp"],
    ]


def test_musicxml_dashes_go_with_their_words():
    start = 'last time</words></direction-type><direction-type><dashes type="start"/>'
    text = SPELLINGS["musicxml"].spell(notation.parse('|: "cresc. last time" c | "end" d :|'))
    text = text.replace("last time</words>", start).replace("<words>end</words>", '<dashes type="stop"/>')
    bars = musicxml_bars(music.load(text.encode(), name="score.musicxml"))
    assert [bar.xpath(".//dashes/@type") for bar in bars] == [[], [], ["start"], ["stop"]]


@pytest.mark.parametrize(
    ("written", "second"),
    [
        ("2nd time <sym>dynamicPiano</sym><sym>dynamicPiano</sym>", b"<Dynamic><subtype>pp</subtype></Dynamic>"),
        ("2nd time <i>dolce</i>", b"<text><i>dolce</i></text>"),
    ],
)
def test_musescore_keeps_symbols_and_fonts(written, second):
    result = bytes(changed('|: "words" c :|', "musescore", "words", written).unfold())
    assert result.count(second) == 1
    assert b"time" not in result
