import contextlib
import random
from fractions import Fraction

import pytest
from lxml import etree

from playthrough import PlaythroughError
from playthrough.music.sound.onsets import onsets
from tests.music.formats.musescore.scores import (
    END,
    SECTION,
    START,
    bar,
    file,
    jump,
    line,
    load,
    marker,
    metre,
    note,
    tempo,
    volta,
    words,
)

C = note(60)


def signed(*signs):
    return file([bar(C, signs=each) for each in signs])


ORDERS = {
    "a count of plays": (signed(START, "<endRepeat>3</endRepeat>", ""), "1-2, 1-2, 1-3"),
    "usual labels": (
        signed("", marker("segno"), marker("coda"), jump("segno", "coda", "codab"), marker("codab")),
        "1-4, 2-3, 5",
    ),
    "any labels": (signed("", marker("a"), marker("b"), jump("a", "b", "c"), marker("c")), "1-4, 2-3, 5"),
    "a jump decides a role": (signed("", marker("coda"), marker("segno"), jump("coda", "segno")), "1-4, 2-3"),
    "a plain D.C. obeys a Fine": (signed(marker("fine"), jump("start")), "1-2, 1"),
    "words alone": (file([bar(words("Fine"), C), bar(words("<b>D.C.</b> al Fine"), C)]), "1-2, 1"),
    "a symbol in words": (file([bar(C), bar(words("<sym>segno</sym>"), C), bar(words("D.S."), C)]), "1-3, 2-3"),
    "a section": (signed(SECTION, "", jump("start")), "1-2, 1b-2"),
}


@pytest.mark.parametrize(("data", "order"), ORDERS.values(), ids=list(ORDERS))
def test_order(data, order):
    assert str(load(data).route()) == order


@pytest.mark.parametrize(("hook", "order"), [("0", "1-3, 1, 4"), ("1", "1-3, 1, 3-4")])
def test_an_open_ending_reaches_to_the_end_repeat(hook, order):
    start, stop = line("Volta", 1, look=f"<endHookType>{hook}</endHookType><endings>1</endings>")
    assert str(load(file([bar(C), bar(start, C), bar(stop, C, signs=END), bar(C)])).route()) == order


def test_the_last_ending_closes_inside_its_bar():
    (one, shut), (two, end) = volta("1"), line("Volta", 1, "1/2", look="<endings>2</endings>")
    score = load(file([bar(C), bar(one, C, signs=END), bar(shut, two, C), bar(C, end)]))
    assert [each.sign.length for each in score._book.document.roadmaps[0].marks if hasattr(each.sign, "length")] == [
        1,
        2,
    ]


def test_a_multi_bar_rest_is_no_bar():
    rest = "<Rest><durationType>measure</durationType><duration>2/4</duration></Rest>"
    cover = bar(rest, signs=f"<multiMeasureRest>2</multiMeasureRest>{END}", length="4/4")
    top, bottom = [bar(rest), cover, bar(rest, signs=END)], [bar(rest), bar(rest, length="4/4"), bar(rest)]
    score = load(file(top, bottom))
    assert score.route().order == (1, 2, 1, 2)
    assert bytes(score.unfold()).count(b"<Measure>") == 8
    assert b"len=" not in bytes(score.unfold())


def test_labels_are_the_numbers_that_musescore_prints():
    skip = "<irregular>1</irregular>"
    data = signed(skip, "", skip, "<noOffset>5</noOffset>" + SECTION, "")
    assert load(data).pieces[0].labels == ("0", "1", "X1", "7", "1")


def test_timing():
    quarter = note(60, "quarter")
    data = file([bar(tempo(90), quarter, length="1/4"), bar(quarter, tempo(60), quarter), bar(metre(6, 8), C, quarter)])
    assert [(each.length, each.metre, each.tempos) for each in load(data)._book.document.timing(0)] == [
        (1, (2, 4), [(0, 90, (), "")]),
        (2, (2, 4), [(1, 60, (), "")]),
        (3, (6, 8), []),
    ]


def test_onsets_are_the_struck_notes_as_they_sound():
    (tie, tied), (raised, lowered) = line("Tie", 1, "-1/4"), line("Ottava", 0, "1/4", "<subtype>8va</subtype>")
    triplet = "<Tuplet><normalNotes>2</normalNotes><actualNotes>3</actualNotes></Tuplet>"
    eighths = [note(pitch, "eighth") for pitch in (60, 62, 64)]
    bars = [
        bar(
            note(59, "eighth", on_chord="<acciaccatura/>"), triplet, *eighths, "<endTuplet/>", note(65, "quarter", tie)
        ),
        bar(note(65, "quarter", tied), raised, note(67, "quarter"), lowered),
        bar(note(50, "quarter", "<play>0</play>"), note(52, "quarter")),
        bar("<RepeatMeasure/>"),
    ]
    found = [
        [(Fraction(at).limit_denominator(9), pitch) for at, pitch in each]
        for each in onsets(load(file(bars))._book.play({}))
    ]
    third = Fraction(1, 3)
    assert found == [[(0, 59), (0, 60), (third, 62), (2 * third, 64), (1, 65)], [(1, 79)], [(1, 52)], [(1, 52)]]


def test_version_2_voices_and_tuplets():
    triplet = '<Tuplet id="1"><normalNotes>2</normalNotes><actualNotes>3</actualNotes></Tuplet>'
    three = [note(pitch, "quarter", on_chord="<Tuplet>1</Tuplet>") for pitch in (60, 62, 64)]
    low = note(48, "quarter", on_chord="<track>1</track>")
    data = file([bar(C, flat=True), bar(triplet, *three, "<tick>1440</tick>", low, flat=True)], version="2.06")
    assert [(round(at, 2), pitch) for at, pitch in onsets(load(data)._book.play({}))[1]] == [
        (0, 60),
        (0.67, 62),
        (1, 48),
        (1.33, 64),
    ]


REFUSED = {
    "broken or cut short": signed(END)[:-30],
    "no MuseScore file": b"<html/>",
    "version is '1.14'": file([bar(C)], version="1.14"),
    "no <Score>": b'<museScore version="3.01"/>',
    "no bars": b'<museScore version="3.01"><Score><Staff/></Score></museScore>',
    "staff 2 has 1 bars": file([bar(C), bar(C)], [bar(C)]),
    "line 1: <endRepeat> holds 'often'": signed("<endRepeat>often</endRepeat>"),
    "limit": signed("<endRepeat>999999999</endRepeat>"),
    "<sigD> holds '0'": file([bar(metre(4, 0), C, signs=END, length="1/2")]),
    "holds '1/0'": file([bar(C, signs=END, length="1/0")]),
    "500 MB": file([bar(words("la" * 40_000), C, signs="<endRepeat>9000</endRepeat>")]),
}


@pytest.mark.parametrize(("cause", "data"), REFUSED.items(), ids=list(REFUSED))
def test_refused(cause, data):
    with pytest.raises(PlaythroughError, match=cause):
        load(data).unfold()


def damage(root, dice):
    element = dice.choice(list(root.iter())[1:])
    match dice.randrange(4):
        case 0:
            element.getparent().remove(element)
        case 1:
            element.text = dice.choice(["", "0", "-1", "3", "x", "1/0", "-7/8", "9" * 11, "nan"])
        case 2:
            element.set(dice.choice(["id", "len", "type"]), dice.choice(["", "0", "2", "x", "1/8", "stop", "Tie"]))
        case _:
            home = dice.choice(list(root.iter()))
            if home is not element and element not in home.iterancestors():
                home.append(element)


def test_damaged_files_are_unfolded_or_refused(examples):
    cases = examples.parent / "tests" / "music" / "data" / "cases"
    sources = [each.read_bytes() for each in (examples / "music" / "round.mscx", *sorted(cases.glob("*.mscx")))]
    dice, results = random.Random(5), 0
    for _ in range(300):
        root = etree.fromstring(dice.choice(sources))
        for _ in range(3):
            damage(root, dice)
        with contextlib.suppress(PlaythroughError):
            score = load(etree.tostring(root))
            results += etree.fromstring(bytes(score.unfold())).tag == "museScore"
            score._book.document.timing(0)
            bytes(score.sound())
    assert results > 150
