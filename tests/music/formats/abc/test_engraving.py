"""A tune as MEI. What the MEI adapter reads of it must be what the ABC adapter reads of the tune."""

import pytest
from lxml import etree

from playthrough import music
from playthrough.music.formats.abc.engraving.mei import as_mei
from playthrough.music.formats.abc.engraving.text import unescaped


def tune(body, key="G"):
    return music.load(f"X:1\nM:4/4\nL:1/8\nK:{key}\n{body}\n".encode(), name="a.abc")


def mei_of(source):
    return as_mei(source._book.document.reading(0))


def heard(score):
    return sorted((round(each.start, 3), round(each.end, 3), each.pitch) for each in score.sound(tempo=60).notes)


@pytest.mark.parametrize(
    "body",
    [
        "A>B c<d e>>f g2|",
        "(3ABc (3:2:2d2e (5ABcde f2|",
        "[CEG]2 [C2E2]3/2 [^FA]- [FA]2|",
        "A5 B3|z3 x2 c3|",
        "^c2 C2 =f2 F2|c2 f2 __B2 ^^G2|",
        "^c8-|c4 c4|",
        "|:A8|1 B8:|2 c8|]",
        "F8|[K:Bb]F4 B4|\nM:3/4\nL:1/4\nB [K:E] G c|",
        "c8 & E4 F4|",
        "V:1\nc8|d8|\nV:2 clef=bass\nC,8|[K:F]B,,8|",
        "[K:D exp _b ^g]B2 G2 F2 c2|",
        "[K:C treble-8]c8|[K:octave=1]C8|",
        "Z3|A8|",
    ],
)
def test_the_notes_are_those_of_the_tune(body):
    source = tune(body)
    assert heard(music.load(etree.tostring(mei_of(source)), name="a.mei")) == heard(source)


def test_an_accidental_is_shown_in_each_octave_that_it_reaches():
    assert [each.get("accid") for each in mei_of(tune("^c c C C|c4|")).iter("note")] == ["s", None, "s", None, None]


def test_notes_without_a_space_between_them_share_a_beam():
    assert [len(each) for each in mei_of(tune("ABc d{g}e f2 g|")).iter("beam")] == [3, 3]


def test_marks_and_words_stand_at_their_notes():
    mei = mei_of(tune('"Bbm"!p!A2 (TB2 .c2) "^up"!odd!d2|\nw: hal-le_ lu'))
    pitch = {f"#{each.get('{http://www.w3.org/XML/1998/namespace}id')}": each.get("pname") for each in mei.iter("note")}
    marks = [(each.tag, each.text, pitch[each.get("startid")]) for each in mei.iterfind(".//*[@startid]")]
    assert marks == [
        ("harm", "B♭m", "a"),
        ("dynam", "p", "a"),
        ("trill", None, "b"),
        ("slur", None, "b"),
        ("dir", "up", "d"),
        ("dir", "odd", "d"),
    ]
    assert [(each.text, each.get("con")) for each in mei.iter("syl")] == [("hal", "d"), ("le", "u"), ("lu", None)]


def test_escapes_become_characters():
    assert unescaped(r"Caf\'e \"Uber &eacute; \u00df 100\% \&amp;") == "Café Über é ß 100% &amp;"
