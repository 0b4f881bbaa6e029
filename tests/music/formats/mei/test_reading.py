import random
from contextlib import suppress
from fractions import Fraction

import pytest
from lxml import etree

from playthrough import PlaythroughError
from tests.music.formats.mei.scores import (
    END,
    START,
    bar,
    document,
    ending,
    load,
    movement,
    music_of,
    note,
    score,
    section,
    unfolded,
    values,
)


def mark(function, text="", beat=1):
    return f'<repeatMark func="{function}" tstamp="{beat}">{text}</repeatMark>'


def words(text, attributes=""):
    return f'<dir tstamp="2" {attributes}>{text}</dir>'


def marked(*events):
    return [bar(f"m{n}-", events=each) for n, each in enumerate(events)]


def expansion(plist, attributes=""):
    return f'<expansion plist="{" ".join(f"#{name}" for name in plist.split())}" {attributes}/>'


A, B = section("A", bar("a")), section("B", bar("b"))
ROUTES = {
    "start on a right barline": ([bar("a", 'right="rptstart"'), bar("b", END)], "1-2, 2"),
    "end on a left barline": ([bar("a"), bar("b", 'left="rptend"')], "1, 1-2"),
    "both ways, written twice": ([bar("a", 'right="rptboth"'), bar("b", f'left="rptboth" {END}')], "1, 1-2, 2"),
    "a section is no start": ([A, section("B", bar("b", END))], "1-2, 1-2"),
    "ending ranges": ([bar("a"), ending("1.-2.", bar("b", END)), ending("3.", bar("c"))], "1-2, 1-2, 1, 3"),
    "MuseScore's endings": (
        [bar("a"), f'<ending label="x" type="mscore-repeat-1 mscore-repeat-2">{bar("b", END)}</ending>',
         f'<ending label="3.">{bar("c")}</ending>'],
        "1-2, 1-2, 1, 3",
    ),
    "marks without text": (marked("", mark("segno"), mark("fine"), mark("dalSegno")), "1-4, 2-3"),
    "func coda for both ends": (
        marked(mark("coda", "To Coda"), mark("daCapo", "D.C. al Coda"), mark("coda")), "1-2, 1, 3"),
    "two bare coda signs": (marked(mark("coda", beat=3), mark("daCapo", "D.C. al Coda"), mark("coda")), "1-2, 1, 3"),
    "symbols in dir": (
        marked("", words('<symbol glyph.num="U+E047"/>'), words("<rend>Fine</rend>"), words("D.S.<lb/>al Fine")),
        "1-4, 2-3",
    ),
    "Verovio's types": (marked(words("", 'type="fine"'), words("", 'type="dacapo"')), "1-2, 1"),
    "a count in words": ([bar("a", END, words("3x"))], "1, 1, 1"),
    "a variant's words": (marked("", f"<app><lem/><rdg>{words('D.C.')}</rdg></app>"), "1-2"),
    "a variant's bars": ([f"<app><rdg>{A}{B}</rdg><lem>{bar('c')}</lem></app>", bar("d", END)], "1-2, 1-2"),
    "expansion over signs": ([expansion("B A B"), section("A", bar("a", END)), B], "2, 1-2"),
    "nested expansions": ([expansion("X C X"), section("X", expansion("A A B"), A, B), section("C", bar("c"))],
                          "1, 1-3, 1, 1-2"),
    "an upbeat outside the sections": ([expansion("A A B"), bar("u"), A, B], "1-2, 2-3"),
    "an expansion of readings": (
        [expansion("A L A R"), A, f'<app><lem xml:id="L">{bar("l")}</lem><rdg xml:id="R">{bar("r")}</rdg></app>'],
        "1-2, 1, 3",
    ),
    "a barline in a layer": ([bar("a", notes=note("x", dur=2) + '<barLine form="rptend"/>'), bar("b")], "1, 1-2"),
}  # fmt: skip


@pytest.mark.parametrize(("content", "played"), ROUTES.values(), ids=list(ROUTES))
def test_playing_order(content, played):
    source = score(*content)
    assert str(source.route()) == played
    assert source.check() == []
    result = load(etree.tostring(unfolded(source)))
    assert result.route().order == tuple(range(1, len(source.route().order) + 1))


def test_expansions_are_chosen_by_any_of_their_names():
    source = score(expansion("A A B B"), expansion("A A B", 'xml:id="half"'), expansion("A B", 'type="norep"'), A, B)
    assert source.route().order == (1, 1, 2, 2)
    assert source.route(expansion="half").order == (1, 1, 2)
    assert source.route(expansion="norep").order == source.route(repeats="none").order == (1, 2)


def test_a_movement_without_an_expansion_goes_by_its_signs():
    second = movement(bar("c"), ending(1, bar("d", END)), ending(2, bar("e")))
    source = load(document(movement(expansion("A A B"), expansion("A B", 'xml:id="minimal"'), A, B), second))
    assert source.route().order == (1, 1, 2, 3, 4, 3, 5)
    assert source.route(repeats="none").order == (1, 2, 3, 5)


def test_repeats_and_da_capo_stay_in_their_movement():
    source = load(document(movement(bar("a")), movement(bar("b", END)), movement(bar("c", events=words("D.C.")))))
    assert source.route().order == (1, 2, 2, 3, 3)


def test_a_named_da_capo_reaches_into_another_movement():
    minuet = movement(bar("a"), bar("b", events=words("Fine")), attributes='label="Menuetto"')
    trio = movement(bar("c", events=words("Menuetto D.C.")), attributes='label="Trio"')
    source = load(document(minuet, trio))
    assert source.route().order == (1, 2, 3, 1, 2)
    assert values(unfolded(source), "measure") == ["a", "b", "c", "a-h2", "b-h2"]


def test_separate_parts_are_pieces():
    parts = "".join(f"<part>{music_of(bar(name, END))}</part>" for name in "ab")
    source = load(document(f"<mdiv><parts>{parts}</parts></mdiv>"))
    assert source.route(piece=2).order == (1, 1)
    assert values(unfolded(source), "measure") == ["a", "a-h2", "b", "b-h2"]


def test_an_incipit_holds_no_positions_and_the_title_is_read():
    head = "<fileDesc><titleStmt><title>Air\n <titlePart>in G</titlePart></title></titleStmt></fileDesc>"
    head += f"<incip><score>{music_of(bar('x', END))}</score></incip>"
    (piece,) = load(document(movement(bar("a", 'n="7"')), head=head)).pieces
    assert (piece.title, piece.labels) == ("Air", ("7",))


@pytest.mark.parametrize("plist", ["A missing", "A X", "A a"])
def test_a_faulty_expansion_is_an_error(plist):
    assert "bad-plan" in [each.code for each in score(section("X", expansion(plist), A)).check()]


def test_expansions_that_multiply_are_refused():
    content = A
    for level in range(25):
        inner = f"s{level - 1}" if level else "A"
        content = section(f"s{level}", expansion(f"{inner} {inner} {inner}"), content)
    with pytest.raises(PlaythroughError, match="longer than the limit"):
        score(content)


BAD = {
    "": "broken or cut short",
    document(movement(bar("a")))[:-20]: "broken or cut short",
    "<html/>": "root element is <html>",
    document(movement()): "no bars",
    document(
        movement(bar("a", notes=f"<beam>{note('x')}<barLine form='rptend'/>{note('y')}</beam>"))
    ): "inside a <beam>",
}


@pytest.mark.parametrize(("text", "cause"), BAD.items(), ids=range(len(BAD)))
def test_bad_input(text, cause):
    with pytest.raises(PlaythroughError, match=cause):
        load(text)


EIGHTH = '<note dur="8"/>'
LENGTHS = {
    '<note dur="4" dots="2"/>': Fraction(7, 4),
    f'<tuplet num="3" numbase="2"><beam>{EIGHTH * 2}</beam></tuplet>': Fraction(2, 3),
    f'<note dur="8" grace="acc"/><graceGrp>{EIGHTH}</graceGrp><chord dur="2">{EIGHTH}</chord>': 2,
    f"<chord>{EIGHTH * 2}</chord><space dur='8'/>": 1,
    '<fTrem><note dur="1"/><note dur="1"/></fTrem>': 4,
    f"<choice><sic>{EIGHTH}</sic><corr><rest dur='4'/></corr></choice>": 1,
    f"<beam xml:id='x'>{EIGHTH * 3}</beam><beam copyof='#x'/>": 3,
    f"<!-- x -->{EIGHTH}<?y?>": Fraction(1, 2),
    "<mRest/>": 2,
    "<multiRest num='3'/>": 6,
}


@pytest.mark.parametrize(("notes", "length"), LENGTHS.items())
def test_bar_lengths(notes, length):
    assert score(bar("a", notes=notes))._book.document.timing(0)[0].length == length


def test_metres_tuplet_spans_and_tempos():
    span = '<tupletSpan num="3" numbase="2" startid="#x" endid="#z"/><tempo startid="#w" midi.bpm="70"/>'
    times = score(
        bar("a", events=span, notes="".join(note(name) for name in "xyzw")),
        '<scoreDef midi.mspb="1000000"><meterSig count="3+3" unit="8"/></scoreDef>',
        bar("b", events='<tempo tstamp="4" mm="60" mm.unit="4" mm.dots="1"/>', notes="<mRest/>"),
    )._book.document.timing(0)
    assert [each[:3] for each in times] == [
        (3, (2, 4), [(2, 70, (), "")]),
        (3, (6, 8), [(0, 60, (), ""), (Fraction(3, 2), 90, (), "")]),
    ]


ODD_VALUES = ["", "0", "-1", "9" * 400, "1e999", "nan", "#a1", "#A", "#b #b", "99999m+1", "²", "rptboth", "i t", ".5"]
ATTRIBUTES = "n dur dots num numbase tstamp tstamp2 startid endid plist copyof left right tie slur form meter.unit mm"


def test_damaged_scores_are_refused_or_unfolded(examples):
    lines = (
        "<slur startid='#a1' endid='#b2'/><tie startid='#a2' endid='#b1'/><pedal dir='down'/><octave tstamp2='1m+1'/>"
    )
    inner = f"<tuplet num='3'>{note('b1')}</tuplet><barLine form='rptend'/><clef shape='F'/>{note('b2')}"
    rich = movement(
        section("A", bar("a", START, lines)), ending(1, bar("b", END, notes=inner)), bar("c", notes="<mRpt/>")
    )
    texts = [
        (examples / "music/hill-song.mei").read_bytes(),
        document(rich),
        document(movement(expansion("A A B"), A, B)),
    ]
    chance, unfolded_count = random.Random(1), 0
    for _ in range(400):
        root = etree.fromstring(chance.choice(texts))
        for _ in range(chance.randint(1, 6)):
            element, other = chance.choices(list(root.iter("*"))[5:] or [root[0]], k=2)
            if chance.random() < 0.75:
                element.set(chance.choice([*element.keys(), *ATTRIBUTES.split()]), chance.choice(ODD_VALUES))
            elif element is not other and element not in other.iterancestors():
                other.append(element)
        with suppress(PlaythroughError):
            source = load(etree.tostring(root))
            source._book.document.timing(0)
            result = bytes(source.unfold(order=chance.choice([None, "@2, @1, @1"])))
            etree.fromstring(result, etree.XMLParser(collect_ids=False))
            unfolded_count += 1
    assert unfolded_count > 200
