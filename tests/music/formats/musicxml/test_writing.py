import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from playthrough import music
from tests.music.formats.musicxml.scores import END, FINAL, START, direction, each, ending, note, score, unfolded, words

C = note()


@pytest.mark.parametrize(
    ("change", "path", "restated"),
    [
        ("<key><fifths>2</fifths></key>", "attributes/key/fifths/text()", ["0", "", "2", "0", "2"]),
        ("<clef><sign>F</sign></clef>", "attributes/clef/sign/text()", ["G", "", "F", "G", "F"]),
        ("<divisions>2</divisions>", "attributes/divisions/text()", ["1", "", "2", "1", "2"]),
        ("<time><beats>3</beats><beat-type>4</beat-type></time>", ".//beats/text()", ["2", "", "3", "2", "3"]),
        ("<transpose><chromatic>-2</chromatic></transpose>", ".//chromatic/text()", ["", "", "-2", "0", "-2"]),
        (
            "<staff-details><staff-lines>1</staff-lines></staff-details>",
            ".//staff-lines/text()",
            ["", "", "1", "5", "1"],
        ),
    ],
)
def test_what_changed_inside_a_repeat_is_restated(change, path, restated):
    assert each(unfolded([C, START + C, f"<attributes>{change}</attributes>" + C + END]), path) == restated


def test_what_has_not_changed_is_not_drawn_again():
    assert each(unfolded([C + END]), "attributes/*/beats/text() | attributes/clef/sign/text()") == ["2 G", ""]


def test_a_clef_for_the_next_written_bar_waits_for_that_bar():
    bars = unfolded([C, START + C + "<attributes><clef><sign>F</sign></clef></attributes>" + END, C])
    assert each(bars, ".//sign/text()") == ["G", "", "F", ""]


def test_tempo_and_loudness_return():
    soft, loud, accent = (direction(f"<dynamics><{level}/></dynamics>") for level in ("p", "f", "sf"))
    bars = unfolded(
        [words("Lento", 'tempo="50"') + soft + C, START + C, words("Vivo", 'tempo="150"') + loud + accent + C + END]
    )
    assert each(bars, ".//words/text() | .//@tempo") == ["Lento 50", "", "Vivo 150", "Lento 50", "Vivo 150"]
    assert [sign.tag for sign in bars[3].find(".//dynamics")] == ["p"]


def level(name, staff=1):
    return direction(f"<dynamics><{name}/></dynamics>").replace("</direction>", f"<staff>{staff}</staff></direction>")


def test_each_hand_gets_its_own_level_back():
    bars = unfolded([level("f", 1) + level("p", 2) + C, START + C, level("pp") + C + END])
    assert {(each.findtext("staff"), each.find(".//dynamics")[0].tag) for each in bars[3].iter("direction")} == {
        ("1", "f"),
        ("2", "p"),
    }


def test_the_level_returns_after_a_hairpin():
    swell = direction('<wedge type="crescendo"/>') + C + direction('<wedge type="stop"/>')
    bars = unfolded([level("p") + C, START + C, swell + END])
    assert [len(bar.findall(".//p")) for bar in bars] == [1, 0, 0, 1, 0]


@pytest.mark.parametrize(
    ("first", "second", "third", "restated"),
    [
        ("Allegro", "", "Adagio", "Allegro"),
        ("Allegro", "", "Meno mosso", "Allegro"),
        ("Allegro", "", "dolce", ""),
        ("Allegro", "Sehr breit", "Presto", "Sehr breit"),
        ("", "", "pizz.", "arco"),
        ("pizz.", "", "arco", "pizz."),
        ("", "pizz.", "arco", "pizz."),
        ("", "", "con sord.", "senza sord."),
    ],
)
def test_standing_instructions_in_words_return(first, second, third, restated):
    bars = unfolded([words(first) + C, START + words(second) + C, words(third) + C + END])
    assert each(bars, ".//words/text()")[3] == restated


def test_the_tempo_of_an_earlier_movement_does_not_return():
    bars = unfolded([C, words("Adagio") + C + FINAL, C, words("Presto") + C + END], numbers=[1, 2, 1, 2])
    assert each(bars, ".//words/text()") == ["", "Adagio", "", "Presto", "", "Presto"]


def test_a_key_for_the_next_written_bar_waits_for_that_bar():
    bars = unfolded([C, START + C + "<attributes><key><fifths>3</fifths></key></attributes>" + END, C])
    assert each(bars, ".//fifths/text()") == ["0", "", "3", ""]


@pytest.mark.parametrize(("fifths", "alter", "shown"), [(0, 1, "sharp"), (2, 1, ""), (2, 0, "natural"), (-6, -1, "")])
def test_a_note_no_longer_tied_in_shows_its_accidental(fifths, alter, shown):
    key = f"<attributes><key><fifths>{fifths}</fifths></key></attributes>"
    first, held = (note(tie=kind).replace("</step>", f"</step><alter>{alter}</alter>") for kind in ("start", "stop"))
    assert each(unfolded([key + first, START + held + END]), ".//accidental/text()") == ["", "", shown]


def test_a_pedal_that_is_closed_is_heard_to_lift():
    down, up = (
        direction('<pedal type="start"/>', 'damper-pedal="yes"'),
        direction('<pedal type="stop"/>', 'damper-pedal="no"'),
    )
    assert each(unfolded([down + C + END, C + up]), ".//@damper-pedal") == ["yes no", "yes", "no"]


def test_the_instrument_returns():
    def program(number):
        return f'<sound><midi-instrument id="I"><midi-program>{number}</midi-program></midi-instrument></sound>'

    bars = unfolded([program(41) + C, START + C, program(46) + C + END])
    assert each(bars, ".//midi-program/text()") == ["41", "", "46", "41", "46"]


@pytest.mark.parametrize(
    ("second", "ties"),
    [(note(tie="stop"), ["start", "stop", "start", "stop"]), (note("D"), ["start", "stop", "", ""])],
    ids=["joined", "dropped"],
)
def test_a_tie_into_the_endings(second, ties):
    bars = unfolded([note(tie="start"), ending(1, note(tie="stop")), ending(2, second)])
    assert each(bars, "note/tie/@type") == each(bars, "note/notations/tied/@type") == ties


def test_a_half_tie_at_the_repeat_sign_finds_its_note():
    half = note(notations='<tied type="start"/><tied type="stop"/>')
    bars = unfolded(
        [note("G", 1) + note("D", 1), note("E", 1) + half.replace(">C<", ">G<").replace(">2<", ">1<") + END]
    )
    assert each(bars, ".//tied/@type")[1:3] == ["start", "stop"]


@pytest.mark.parametrize(
    ("tag", "start", "stop"),
    [
        ("wedge", 'type="crescendo"', 'type="stop"'),
        ("octave-shift", 'type="down" size="15"', 'type="stop" size="15"'),
        ("pedal", 'type="start" line="yes"', 'type="stop" line="yes"'),
        ("bracket", 'type="start" line-end="none"', 'type="stop" line-end="down"'),
        ("dashes", 'type="start"', 'type="stop"'),
    ],
)
def test_a_line_is_closed_and_reopened(tag, start, stop):
    opens, closes = direction(f"<{tag} {start}/>"), direction(f"<{tag} {stop}/>")
    bars = unfolded([opens + C, START + C + closes, opens + C + END, C + closes])
    kind = start.split('"')[1]
    assert each(bars, f".//{tag}/@type") == [kind, "stop", f"{kind} stop", f"{kind} stop", kind, "stop"]
    assert bars[3].find(f".//{tag}").attrib == etree.XML(f"<a {start}/>").attrib


@pytest.mark.parametrize("line", ['<slur type="{}"/>', '<ornaments><wavy-line type="{}"/></ornaments>'])
def test_a_line_on_notes_is_closed_and_reopened(line):
    opens, closes = (note("E", 1, notations=line.format(kind)) for kind in ("start", "stop"))
    plain = note("D", 1)
    bars = unfolded([opens + plain, START + plain + closes, opens + plain + END, plain + closes])
    assert each(bars, "note[1]//@type") == ["start", "", "start", "start", "start", ""]
    assert each(bars, "note[2]//@type") == ["", "stop", "stop", "stop", "", "stop"]


def test_a_line_over_the_whole_repeat_runs_on():
    opens, closes = direction('<pedal type="start"/>'), direction('<pedal type="stop"/>')
    assert each(unfolded([opens + C, START + C + END, C + closes]), ".//pedal/@type") == ["start", "", "", "stop"]


def test_a_hairpin_that_ends_at_the_barline_is_not_reopened():
    bars = unfolded([direction('<wedge type="crescendo"/>') + C, START + direction('<wedge type="stop"/>') + C + END])
    assert each(bars, ".//wedge/@type") == ["crescendo", "stop", ""]


def test_a_lyric_extender_is_closed():
    held = note("C", 1, '<lyric><text>Ah</text><extend type="start"/></lyric>') + note("D", 1)
    bars = unfolded([held + END, note("E", 2, '<lyric><extend type="stop"/></lyric>')])
    assert each(bars, ".//extend/@type") == ["start stop", "start", "stop"]


def style(sign):
    return f"<attributes><measure-style>{sign}</measure-style></attributes>"


def test_a_multi_bar_rest_does_not_reach_across_a_cut():
    rest = "<note><rest/><duration>2</duration></note>"
    bars = unfolded([C, style("<multiple-rest>4</multiple-rest>") + rest, rest, rest, rest], order="1-3, 3-5")
    assert each(bars, ".//multiple-rest/text()") == ["", "2", "", "3", "", ""]


def test_a_bar_repeat_sign_never_follows_a_cut():
    start, stop = style('<measure-repeat type="start">1</measure-repeat>'), style('<measure-repeat type="stop"/>')
    bars = unfolded([C, start + C, START + C, C + END, stop + note("D")])
    assert each(bars, ".//measure-repeat/@type") == ["", "start", "", "", "stop", "start", "stop"]


def sung(*lines):
    return note(
        extra="".join(f'<lyric number="{n}"><text>{text}</text></lyric>' for n, text in enumerate(lines, 1) if text)
    )


@pytest.mark.parametrize(
    ("bars", "options", "lyrics"),
    [
        ([sung("one", "two"), sung("all") + END], {}, ["one", "all", "two", "all"]),
        ([sung("one", "two") + END], {"verses": "all"}, ["one two", "one two"]),
        ([sung("a", "b", "c"), sung("d", "e") + END], {}, ["a b c", "d e", "a b c", "d e"]),
        ([sung("a", "b", "c"), sung("d", "", "f") + END], {"times": {2: 3}}, ["a", "d", "b", "", "c", "f"]),
        ([sung("one", "two") + END], {"times": {1: 3}}, ["one", "two", "one"]),
    ],
    ids=["own verse", "all verses", "more verses than hearings", "a verse holds its note", "fewer verses"],
)
def test_verses(bars, options, lyrics):
    assert each(unfolded(bars, **options), ".//text/text()") == lyrics


def test_a_verse_stays_on_its_line_into_the_second_ending():
    bars = unfolded([sung("a", "b"), ending(1, sung("c")), ending(2, sung("", "d"))])
    assert each(bars, ".//lyric/@number | .//text/text()") == ["1 a", "1 c", "1 b", "1 d"]


def test_verses_may_have_names_in_place_of_numbers():
    assert each(unfolded([sung("a", "b").replace("number=", "name=") + END]), ".//text/text()") == ["a", "b"]


def test_two_voices_on_one_staff_each_keep_their_words():
    upper, lower = (
        sung(*lines).replace("</duration>", f"</duration><voice>{voice}</voice>")
        for voice, lines in ((1, ("high",)), (2, ("", "low", "deep")))
    )
    bars = unfolded([upper + "<backup><duration>2</duration></backup>" + lower + END])
    assert each(bars, ".//lyric/@number | .//text/text()") == ["1 high 2 low", "1 high 2 deep"]


def test_time_only():
    lyrics = '<lyric time-only="2"><text>late</text></lyric><lyric number="2" time-only="1"><text>soon</text></lyric>'
    bars = unfolded([note("C", 1, lyrics) + note("D", 1, attributes='time-only="2"') + END])
    assert each(bars, ".//step/text() | .//text/text() | .//@time-only") == ["C soon", "C late D"]
    assert each(bars, "note[rest]/duration/text()") == ["1", ""]


def test_ids_stay_unique_and_lead_back():
    result = score([note(length=1, attributes='id="n"') + note(length=1, attributes='id="n-h2"') + END]).unfold()
    assert result.ids == {"n": "n", "n-h2": "n-h2", "n-h2_": "n", "n-h2-h2": "n-h2"}
    assert etree.fromstring(bytes(result)).xpath("//note/@id") == ["n", "n-h2", "n-h2_", "n-h2-h2"]


def test_navigation_goes_and_other_words_stay():
    bars = unfolded(
        [
            direction("<segno/>") + C + words("rit. (Fine)"),
            C + words("poco rall.\nD.S. al Fine", 'dalsegno="s" tempo="60"'),
        ]
    )
    assert each(bars, ".//words/text() | .//sound/@*") == ["rit.", "poco rall. 60", "rit."]
    assert [bar.find(".//segno") for bar in bars] == [None] * 3


def test_a_final_barline_stands_only_where_a_movement_ends():
    bars = unfolded([C + words("Fine") + FINAL, C + words("D.C.") + FINAL, C + END], numbers=[1, 2, 1])
    assert each(bars, ".//bar-style/text()") == ["light-light", "light-light", "light-heavy", "", "light-heavy"]
    assert each(bars, "@number") == ["1", "2", "3", "1", "2"]


def test_two_halves_look_like_one_bar():
    short = note(length=1)
    bars = unfolded([short, C, short + END], numbers=[0, 1, 2])
    assert each(bars, "@number | @implicit") == ["0 yes", "1", "2", "2 yes", "3", "4"]
    assert each(bars, ".//bar-style/text()") == ["", "", "none", "", "", "light-heavy"]
    kept = etree.fromstring(bytes(score([short, C, short + END], numbers=[0, 1, 2]).unfold(numbers="written")))
    assert kept.xpath("//measure/@number") == ["0", "1", "2", "0", "1", "2"]


def test_a_barline_inside_a_bar_splits_it_in_every_part():
    inner = '<barline location="middle"><repeat direction="backward"/></barline>'
    piece = score([C, note("D", 1) + inner + note("E", 1), C], [C, note("G"), C])
    assert piece.route().order == (1, 2, 1, 2, 2, 3)
    assert piece.route(order=piece.route().order).visits[3].position == 2
    assert str(piece.route(order=str(piece.route()))) == "1-2a, 1-3"
    upper, lower = etree.fromstring(bytes(piece.unfold())).findall("part")
    assert each(upper, ".//step/text()") == ["C", "D", "C", "D", "E", "C"]
    assert each(lower, ".//duration/text() | .//tie/@type") == ["2", "1", "2", "1 start", "1 stop", "2"]


def test_three_stretches_look_like_one_bar():
    opens, closes = (
        f'<barline location="middle"><repeat direction="{way}"/></barline>' for way in ("forward", "backward")
    )
    bars = unfolded([C, note(length=0.5) + opens + note(length=1) + closes + note(length=0.5), C], repeats="none")
    assert each(bars, "@number | .//bar-style/text()") == ["1", "2 none", "2 none", "2", "3"]


@pytest.mark.parametrize(("look", "last"), [("light-heavy", "D"), ("dashed", "D E")])
def test_a_fine_stops_at_a_double_barline_inside_its_bar(look, last):
    inner = f'<barline location="middle"><bar-style>{look}</bar-style></barline>'
    bars = unfolded([C, note("D", 1) + words("Fine") + inner + note("E", 1), C + words("D.C. al Fine")])
    assert each(bars, ".//step/text()")[-1] == last


def test_tags_never_touch_since_musescore_then_loses_notes():
    played = bytes(
        score([direction('<wedge type="crescendo"/>') + C + END, direction('<wedge type="stop"/>')]).unfold()
    )
    assert b"><" not in played


def test_fixed_breaks_are_dropped():
    assert each(unfolded([C, '<print new-system="yes"/>' + C + END]), "print/@*") == [""] * 4


def test_a_score_with_nothing_to_unfold_is_its_source():
    piece = score([words("Coda") + C, '<print new-system="yes"/>' + C + words("Fine") + FINAL])
    assert bytes(piece.unfold()) == piece._book.document.source


OPENERS = ["", "", START, direction("<segno/>"), "<attributes><key><fifths>3</fifths></key></attributes>"]
NOTES = [C, note(tie="start"), note(tie="stop"), sung("a", "b"), note(length=1), note(notations='<slur type="start"/>')]
CLOSERS = ["", "", END, words("Fine"), words("D.C."), FINAL]
bar_lists = st.lists(st.tuples(*map(st.sampled_from, (OPENERS, NOTES, CLOSERS))).map("".join), min_size=1, max_size=8)


@given(bar_lists)
def test_unfolding_twice_equals_unfolding_once(bars):
    source = score(bars)
    once = bytes(source.unfold())
    again = music.Score("again.musicxml", once)
    assert bytes(again.unfold()) == bytes(source.unfold()) == once
    assert again.route().order == tuple(range(1, len(source.route().order) + 1))
    assert again.timeline().seconds == pytest.approx(source.timeline().seconds)
