import re

import pytest
from lxml import etree

from playthrough import music
from tests.music.formats.mei.scores import (
    END,
    ID,
    STAFF,
    START,
    bar,
    document,
    ending,
    found,
    load,
    movement,
    note,
    score,
    section,
    texts,
    unfolded,
    values,
)


def with_endings(events="", first="", second="", notes=(None, None, None)):
    """Plays a, b, a-h2, c."""
    return score(
        bar("a", START, events, notes[0]),
        ending(1, bar("b", END, first, notes[1])),
        ending(2, bar("c", "", second, notes[2])),
    )


def restated(root):
    """The id of each bar that follows a definition, and that definition without its namespace."""
    return {
        each.getnext().get(ID): re.sub(r' xmlns="[^"]*"', "", etree.tostring(each, encoding="unicode"))
        for each in root.iterfind(".//{*}section/{*}scoreDef")
    }


def test_ids_are_unique_and_pointers_follow_their_copy():
    events = '<slur xml:id="s" startid="#a1" endid="#b2"/><annot plist="#a1 #b1 #editor"/>'
    source = load(document(movement(bar("a", events=events), bar("b", END)), head='<name xml:id="editor"/>'))
    root = unfolded(source)
    assert found(root, "slur", ID, "startid", "endid") == [
        ("a", "s", "#a1", "#b2"),
        ("a-h2", "s-h2", "#a1-h2", "#b2-h2"),
    ]
    assert values(root, "annot", "plist") == ["#a1 #b1 #editor", "#a1-h2 #b1-h2 #editor"]
    assert source.unfold().ids["b2-h2"] == source.unfold().ids["b2"] == "b2"


def test_a_copy_never_takes_an_id_of_the_source():
    root = unfolded(score(bar("a", END, '<fermata startid="#a1"/>'), bar("b", notes=note("a1-h2"))))
    assert values(root, "fermata", "startid") == ["#a1", "#a1-h2_"]


def test_pointers_without_a_hash_follow_too():
    assert values(unfolded(score(bar("a", END, '<trill startid="a1"/>'))), "trill", "startid") == ["#a1", "#a1-h2"]


def test_text_and_comments_that_look_like_markup_stay_as_they_are():
    text, comment = 'see xml:id="a1" and startid="#a1"', '<!-- <note xml:id="a1" next="#a2"/> -->'
    source = score(bar("a", END, f"<annot>{text}</annot>{comment}"))
    assert texts(unfolded(source), "annot") == [text, text]
    assert bytes(source.unfold()).count(comment.encode()) == 2


def test_a_namespace_prefix_and_the_prolog_are_kept():
    text = re.sub(r"<(/?)(?=\w)", r"<\1m:", document(movement(bar("a", END, "<slur/>")))).replace("xmlns", "xmlns:m")
    data = bytes(load(f'<?xml-model href="mei.rng"?><!--x-->{text}'.encode("utf-16")).unfold())
    assert data.startswith(b'<?xml version="1.0" encoding="UTF-8"?>\n<?xml-model href="mei.rng"?>\n<!--x-->\n<m:mei ')
    assert (data.count(b"xmlns"), data.count(b"<m:measure ")) == (1, 2)


def test_content_that_an_omitted_bar_held_is_written_out_or_reported():
    source = score(bar("a"), bar("b", events='<annot plist="#a1 #b"/>', notes='<note copyof="#a2" pname="g"/>'))
    root = unfolded(source, order="2")
    assert found(root, "note", "pname", "dur", "copyof") == [("b", "g", "4", None)]
    assert values(root, "annot", "plist") == ["#b"]
    assert [(each.code, "#a1" in each.message) for each in source.unfold(order="2").problems] == [("not-kept", True)]


def test_navigation_goes_and_other_words_stay():
    jump = '<repeatMark func="daCapo" tstamp="3"><rend>rit.</rend><lb/>D.C. al Fine</repeatMark>'
    root = unfolded(score(bar("a", 'right="end"', "<dir>Fine</dir><dir>dolce</dir>"), "<sb/>", bar("b", END, jump)))
    assert set(texts(root, "dir")) == {"dolce", "rit."}
    assert not list(root.iter("{*}repeatMark", "{*}sb"))
    assert values(root, "measure", "right") == ["dbl", None, "dbl", None, "end"]


def test_sections_stay_if_they_say_something_or_are_pointed_at():
    plan = '<expansion plist="#A #one #A #two #B"/>'
    named = f'<section xml:id="A" label="Verse">{bar("a", START)}</section>'
    endings = f'<ending xml:id="one" n="1">{bar("b", END)}</ending><ending xml:id="two" n="2">{bar("c")}</ending>'
    source = score(plan, named, endings, section("B", bar("d", events='<annot plist="#two"/>')))
    (outer,) = unfolded(source).iterfind(".//{*}score/{*}section")
    assert [f"{etree.QName(each).localname} {each.get(ID)}" for each in outer] == [
        "section A", "measure b", "section A-h2", "section two", "measure d"
    ]  # fmt: skip


def test_endings_beside_a_section_join_it():
    endings = ending(1, bar("b", END)) + ending(2, bar("c"))
    root = unfolded(load(document(movement(bar("a"))).replace("</section>", f"</section>{endings}")))
    assert [[each.get(ID) for each in held] for held in root.iter("{*}section")] == [["a", "b", "a-h2", "c"]]


def test_numbers_and_the_halves_of_a_bar():
    source = score(bar("u", 'n="0"', notes=note("u1")), bar("a", 'n="1"'), bar("b", f'n="2" {END}', notes=note("b1")))
    root = unfolded(source)
    assert values(root, "measure", "n") == ["0", "1", "2", "2", "3", "4"]
    assert values(root, "measure", "right") == [None, None, "invis", None, None, "end"]
    assert values(unfolded(source, numbers="written"), "measure", "n") == ["0", "1", "2"] * 2


def test_numbers_count_a_long_rest_and_begin_again_in_each_movement():
    first = movement(bar("a", notes='<multiRest num="4"/>'), bar("b", END))
    root = unfolded(load(document(first, "<mdiv xml:id='empty'/>", movement(bar("c", END)))))
    assert values(root, "measure", "n") == ["1", "5", "6", "10", "1", "2"]
    assert [len(values(each, "measure")) for each in root.iter("{*}mdiv")] == [4, 0, 2]


def test_a_repeat_sign_inside_a_bar_splits_it():
    notes = note("x") + '<barLine form="rptend"/>' + note("y")
    first = bar("a", events='<hairpin tstamp="1" tstamp2="2m+2"/>')
    source = score(first, bar("b", events='<dir tstamp="2">dolce</dir>', notes=notes), bar("c"))
    root = unfolded(source)
    assert source.route().order == (1, 2, 1, 2, 2, 3)
    assert values(root, "note") == ["a1", "a2", "x", "a1-h2", "a2-h2", "x-h2", "y", "c1", "c2"]
    assert values(root, "measure", "n")[3:] == ["4", "4", "5"]
    assert values(root, "dir", "tstamp") == ["1"]
    assert values(root, "hairpin", "tstamp2") == ["1m+2", "3m+2"]


def test_key_metre_and_clef_are_restated():
    change = '<scoreDef keysig="2f" meter.count="3" meter.unit="4"/>'
    root = unfolded(score(bar("a"), change, bar("b", END, notes=note("x") + '<clef shape="F" line="4"/>' + note("y"))))
    assert restated(root) == {
        "b": change,
        "a-h2": '<scoreDef><keySig sig="0"/><meterSig count="2" unit="4"/>'
        '<staffGrp><staffDef n="1"><clef line="2" shape="G"/></staffDef></staffGrp></scoreDef>',
        "b-h2": change,
    }


def test_only_the_staff_that_changed_is_restated():
    change = '<staffDef n="2" key.sig="2s" trans.semi="-2"/>'
    root = unfolded(score(bar("a"), change, bar("b", END), staves=STAFF + STAFF.replace('n="1"', 'n="2"')))
    assert restated(root)["a-h2"] == (
        '<scoreDef><staffGrp><staffDef n="1"/><staffDef n="2" trans.semi="0"><keySig sig="0"/></staffDef></staffGrp>'
        "</scoreDef>"
    )


def test_a_definition_that_closes_a_section_belongs_to_the_next_bar():
    change = '<scoreDef keysig="1s"/>'
    assert restated(unfolded(score(section("A", bar("a", END), change), bar("b")))) == {"b": change}


def test_a_definition_that_would_change_nothing_is_not_repeated():
    assert list(restated(unfolded(score(bar("a"), '<scoreDef keysig="1s"/>', bar("b", f"{START} {END}"))))) == ["b"]


def test_a_route_may_start_after_a_change_in_a_later_movement():
    second = movement(bar("b"), '<scoreDef keysig="1s"/>', bar("c"), bar("d"))
    root = unfolded(load(document(movement(bar("a")), second)), order="4, 1")
    assert restated(root) == {"d": '<scoreDef><keySig sig="1s"/></scoreDef>'}
    assert len(root.findall(".//{*}score/{*}scoreDef")) == 2


def test_tempo_and_dynamics_are_restated():
    opening = '<tempo tstamp="1" mm="60">Largo</tempo><dynam staff="1" tstamp="1">p</dynam>'
    change = '<tempo tstamp="2" mm="90">Vivo</tempo><dynam staff="1" tstamp="2">f</dynam><dynam staff="1">sf</dynam>'
    root = unfolded(score(bar("a", events=opening), bar("b", START), bar("c", END, change)))
    again = next(each for each in root.iter("{*}measure") if each.get(ID) == "b-h2")
    assert (texts(again, "tempo"), values(again, "tempo", "midi.bpm"), texts(again, "dynam")) == (
        ["Largo"],
        ["60"],
        ["p"],
    )


def test_a_keyboards_staves_share_their_dynamics():
    staves = f"<staffGrp symbol='brace'>{STAFF}<staffDef n='2'/></staffGrp>"
    bars = bar("a", events='<dynam staff="2">p</dynam>'), bar("b", events='<dynam staff="1">f</dynam>'), bar("c")
    assert texts(unfolded(score(*bars, staves=staves), order="3"), "dynam") == ["f"]


TIE = '<tie startid="#a2" endid="#b1"/>'
TIES = {
    "into the first ending only": ((TIE, "", ""), [("a", "#a2", "#b1")]),
    "into the second ending only": ((TIE.replace("b1", "c1"), "", ""), [("a-h2", "#a2-h2", "#c1")]),
    "half a tie in the second ending": (
        (TIE, "", '<tie tstamp="0" endid="#c1"/>'),
        [("a", "#a2", "#b1"), ("a-h2", "#a2-h2", "#c1")],
    ),
    "written in the bar where it ends": (("", TIE, ""), [("a", "#a2", "#b1")]),
    "back to the start": (("", '<tie startid="#b2" endid="#a1"/>', ""), [("b", "#b2", "#a1-h2")]),
    "half a tie to the repeat sign": (("", '<tie startid="#b2" tstamp2="0m+3"/>', ""), [("b", "#b2", "#a1-h2")]),
}


@pytest.mark.parametrize(("events", "ties"), TIES.values(), ids=list(TIES))
def test_ties(events, ties):
    assert found(unfolded(with_endings(*events)), "tie", "startid", "endid") == ties


def test_a_tie_back_into_its_own_bar():
    root = unfolded(score(bar("a", END, '<tie startid="#a2" endid="#a1"/>')))
    assert found(root, "tie", "startid", "endid") == [("a", "#a2", "#a1-h2")]


def test_tie_attributes_hold_only_for_notes_that_go_on():
    def chord(name, tie, pitches):
        return f'<chord dur="2" tie="{tie}">{"".join(note(name + each, each) for each in pitches)}</chord>'

    root = unfolded(with_endings(notes=(chord("a", "i", "ce"), chord("b", "t", "ce"), chord("c", "t", "cg"))))
    assert values(root, "chord", "tie") == ["i", "t", None, None]
    assert [each.get(ID) for each in root.iterfind(".//{*}note[@tie]")] == ["ac-h2", "cc"]


def test_a_slur_is_closed_on_the_last_note_or_else_at_the_barline():
    slurs = '<slur startid="#a1" endid="#b1"/><slur startid="#a2" endid="#b1"/>'
    assert found(unfolded(with_endings(slurs)), "slur", "startid", "endid", "tstamp2")[2:] == [
        ("a-h2", "#a1-h2", "#a2-h2", None),
        ("a-h2", "#a2-h2", None, "0m+3"),
    ]


def test_a_slur_is_opened_again_on_the_first_note_or_else_at_the_barline():
    slurs = '<slur startid="#a2" endid="#b2"/><slur startid="#a2" endid="#b1"/>'
    root = unfolded(score(bar("a", events=slurs), bar("b", f"{START} {END}")))
    assert found(root, "slur", "tstamp", "startid", "endid")[2:] == [
        ("b-h2", None, "#b1-h2", "#b2-h2"),
        ("b-h2", "0", None, "#b1-h2"),
    ]


def test_a_slur_attribute_with_one_note_left_becomes_an_element():
    first, last = note("x", "c", 'slur="i1"', dur=2), note("y", "c", 'slur="t1"', dur=2)
    root = unfolded(score(bar("a", notes=first), bar("b", notes=last)), order="2, 1")
    assert values(root, "note", "slur") == [None, None]
    assert found(root, "slur", "tstamp", "startid", "endid", "tstamp2") == [
        ("b", "0", None, "#y", None),
        ("a", None, "#x", None, "0m+3"),
    ]


def test_both_hands_get_their_own_level_back():
    def level(staff, text):
        return f'<dynam staff="{staff}" tstamp="1">{text}</dynam>'

    piano = f"""<staffGrp symbol="brace">{STAFF}{STAFF.replace('"1"', '"2"')}</staffGrp>"""
    bars = bar("a", events=level(1, "p") + level(2, "pp")), bar("b", START), bar("c", END, level(1, "f"))
    root = unfolded(score(*bars, staves=piano))
    assert texts(root, "dynam") == ["p", "pp", "f", "p", "pp", "f"]
    assert found(root, "dynam", "staff")[3:5] == [("b-h2", "1"), ("b-h2", "2")]


@pytest.mark.parametrize(("order", "codes"), [("1-3, 1-3", []), ("2-3", ["not-kept"]), ("1, 1, 3", ["not-kept"])])
def test_a_two_bar_repeat_sign_needs_both_its_bars(order, codes):
    source = score(bar("a"), bar("b"), bar("c", notes="<mRpt2/>"))
    assert [each.code for each in source.unfold(order=order).problems] == codes


def test_an_ending_may_be_written_in_two_pieces():
    source = score(bar("a"), ending(1, bar("b")), "<sb/>", ending(1, bar("c", END)), ending(2, bar("d")))
    assert source.check() == []
    assert values(unfolded(source), "measure") == ["a", "b", "c", "a-h2", "d"]


def test_a_glissando_that_loses_a_note_is_reported():
    (problem,) = with_endings('<gliss startid="#a2" endid="#b1"/>').unfold().problems
    assert (problem.code, problem.bar, problem.message[:9]) == ("not-kept", 1, "a <gliss>")


def test_a_mark_without_a_staff_is_restated_on_the_staff_of_its_note():
    first = '<dynam startid="#a1">p</dynam><pedal dir="down" startid="#a1"/>'
    second = '<dynam startid="#b2">f</dynam><pedal dir="up" startid="#b2"/>'
    root = unfolded(score(bar("a", events=first), bar("b", f"{START} {END}", second)))
    assert (
        found(root, "dynam", "staff", "tstamp")[-1] == found(root, "pedal", "staff", "tstamp")[-1] == ("b-h2", "1", "1")
    )


def test_a_slur_written_in_another_bar_goes_with_its_notes():
    root = unfolded(score(bar("a", END), bar("b", events='<slur startid="#a1" endid="#a2"/>')))
    assert found(root, "slur", "startid", "endid") == [("a", "#a1", "#a2"), ("a-h2", "#a1-h2", "#a2-h2")]


def test_slur_attributes():
    root = unfolded(with_endings(notes=(note("x", "c", 'slur="i1"') + note("y"), note("z", "c", 'slur="t1"'), None)))
    assert values(root, "note", "slur") == ["i1", None, "t1", "i1", "t1", None, None]


def test_tstamp2_counts_the_bars_as_played():
    hairpins = '<hairpin form="cres" tstamp="1" tstamp2="1m+2"/><hairpin form="dim" tstamp="2" tstamp2="2m+2"/>'
    assert found(unfolded(with_endings(hairpins)), "hairpin", "form", "tstamp2") == [
        ("a", "cres", "1m+2"),
        ("a", "dim", "1m+3"),
        ("a-h2", "cres", "0m+3"),
        ("a-h2", "dim", "1m+2"),
    ]


def test_an_octave_line_covers_the_same_notes_on_each_hearing():
    line = '<octave dis="8" startid="#a2" endid="#b1"/>'
    root = unfolded(score(bar("a", events=line), bar("b", f"{START} {END}")))
    assert found(root, "octave", "startid", "endid") == [("a", "#a2", "#b1"), ("b-h2", "#b1-h2", "#b1-h2")]


def test_the_pedal_is_lifted_at_a_cut():
    root = unfolded(with_endings('<pedal dir="down" tstamp="1"/>', '<pedal dir="up" tstamp="2"/>'))
    assert found(root, "pedal", "dir", "tstamp")[2:] == [("a-h2", "down", "1"), ("a-h2", "up", "3")]


def test_a_bar_repeat_sign_after_a_cut_is_written_out():
    root = unfolded(
        score(
            bar("a", notes=note("x", "g", dur=2)),
            bar("z", notes="<mRpt/>"),
            bar("b", START, notes="<mRpt/>"),
            bar("c", END),
        )
    )
    assert found(root, "mRpt") == [("z",), ("b",)]
    assert ("b-h2", "g") in found(root, "note", "pname")


def verses(*syllables, tag="verse"):
    return "".join(f'<{tag} n="{n}"><syl>{each}</syl></{tag}>' for n, each in enumerate(syllables, 1))


@pytest.mark.parametrize(
    ("lyrics", "choice", "sung"),
    [
        (verses("one", "two"), "own", "one two"),
        (verses("one", "two"), "all", "one two one two"),
        (verses("one"), "own", "one one"),
        (f"<!-- {verses('old')} --><verse n='3'/>{verses('one', 'two')}", "own", "one two"),
        (verses("one", "two", "three"), "own", "one two three one two three"),
        (f"<verse>{verses('one', 'two', tag='volta')}</verse>", "own", "one two"),
    ],
)
def test_verses(lyrics, choice, sung):
    root = unfolded(score(bar("a", END, notes=note("x", inside=lyrics, dur=2))), verses=choice)
    assert texts(root, "syl") == sung.split()


def test_two_layers_keep_their_own_words():
    def sung(*lines):
        return "".join(f'<verse n="{n}"><syl>{text}</syl></verse>' for n, text in lines)

    upper, lower = note("x", inside=sung((1, "s1"), (2, "s2"))), note("y", inside=sung((3, "a1"), (4, "a2")))
    root = unfolded(score(bar("a", END, notes=f'{upper}</layer><layer n="2">{lower}')))
    assert texts(root, "syl") == ["s1", "a1", "s2", "a2"]
    assert values(root, "verse", "n") == ["1", "3", "1", "3"]


def test_a_translation_is_no_second_verse():
    both = '<verse n="1" xml:lang="de"><syl>Nacht</syl></verse><verse n="2" xml:lang="en"><syl>night</syl></verse>'
    assert texts(unfolded(score(bar("a", END, notes=note("x", inside=both)))), "syl") == ["Nacht", "night"] * 2


def test_the_verse_that_is_kept_moves_to_the_first_line():
    root = unfolded(score(bar("a", END, notes=note("x", inside=verses("one", "two"), dur=2))))
    assert values(root, "verse", "n") == ["1", "1"]


def test_an_extender_stops_at_a_cut_where_new_words_follow():
    held = note("x", inside='<verse><syl con="u">ah</syl></verse>', dur=2)
    root = unfolded(with_endings(notes=(held, None, note("y", inside=verses("men"), dur=2))))
    assert values(root, "syl", "con") == ["u", None, None]


def test_unfolding_leaves_the_score_as_it_was(examples):
    source = music.load(examples / "music/hill-song.mei")
    first = bytes(source.unfold())
    assert bytes(source.unfold(order="5, 2")) != first == bytes(source.unfold())


def test_the_result_keeps_the_time_of_its_source(examples):
    source = music.load(examples / "music/hill-song.mei")
    written = source._book.document.timing(0)
    assert load(bytes(source.unfold()))._book.document.timing(0) == [written[n - 1] for n in source.route().order]


def test_verovio_plays_the_example_as_its_route_says(examples, capfd):
    toolkit = pytest.importorskip("verovio", reason="needs Verovio").toolkit()
    assert toolkit.loadData(bytes(music.load(examples / "music/hill-song.mei").unfold()).decode())
    toolkit.renderToSVG()
    struck = [name for event in toolkit.renderToTimemap() for name in event.get("on", ())]
    opening = [60, 64, 67, 69, 67]
    expected = [*opening, 67, 64, *opening, 72, 74, 71, 67, *opening, 72]
    assert [toolkit.getMIDIValuesForElement(name)["pitch"] for name in struck] == expected
    assert capfd.readouterr().err == ""
