import pytest
from lxml import etree

from playthrough import music
from tests.music.formats.musescore.scores import END, START, bar, file, note, tempo

C = note(60, "half")
TEMPO_PRIMO = "<Tempo><tempo>2</tempo><followText>1</followText><type>tempoPrimo</type><text>Tempo I</text></Tempo>"


def load(data):
    return music.Score("score.mscx", data)


@pytest.mark.parametrize(("order", "seconds"), [("1-4", 9), ("2-3", 3), ("1-4, 3", 11)])
def test_tempo_primo_is_the_first_tempo_of_the_source(order, seconds):
    source = load(file([bar(tempo(60), C), bar(tempo(120), C), bar(TEMPO_PRIMO, C), bar(tempo(30), C)], version="4.60"))
    assert source.timeline(order=order).seconds == seconds
    assert load(bytes(source.unfold(order=order))).timeline().seconds == seconds


@pytest.mark.parametrize(
    ("change", "path", "undone"),
    [
        ("<Capo><active>1</active><fretPosition>2</fretPosition></Capo>", ".//Capo/active/text()", ["0"]),
        ('<StaffText><text>Capo 2</text><capo fretId="3"/></StaffText>', ".//capo/@fretId", ["1"]),
        (
            "<PlayTechAnnotation><playTechType>pizzicato</playTechType><text>pizz.</text></PlayTechAnnotation>",
            ".//playTechType/text() | .//text/text()",
            ["natural", "arco"],
        ),
    ],
)
def test_a_change_inside_a_repeat_is_undone_once(change, path, undone):
    result = bytes(load(file([bar(C, signs=START), bar(change, C, signs=END)])).unfold())
    assert etree.fromstring(result).findall("Score/Staff/Measure")[2].xpath(path) == undone
