import io
import json
import os
import re
import shutil
import subprocess
import zipfile

import mido
import pytest
from lxml import etree

from playthrough import music
from tests.music.formats.musescore.scores import (
    END,
    SECTION,
    START,
    bar,
    clef,
    dynamic,
    each_bar,
    file,
    jump,
    key,
    line,
    lines,
    load,
    lyric,
    marker,
    metre,
    note,
    sheet,
    tempo,
    unfold,
    volta,
    with_eids,
    words,
)

C, D, E = note(60), note(62), note(64)
Q = note(67, "quarter")
FINAL = "<BarLine><subtype>end</subtype></BarLine>"
ONE, TWO = volta("1"), volta("2")


def state_score():
    changes = key(2), metre(3), tempo(60), dynamic("f", 96)
    return file([bar(tempo(90), C), bar(D, clef("F"), signs=START), bar(*changes, E, Q, signs=END), bar(E, Q)])


def test_state_is_restated():
    root = unfold(state_score())
    assert each_bar(root, ".//accidental/text()") == ["", "", "2", "0", "2", ""]
    assert each_bar(root, ".//sigN/text()") == ["2", "", "3", "2", "3", ""]
    assert each_bar(root, ".//tempo/text()") == ["1.5", "", "1.0", "1.5", "1.0", ""]
    assert each_bar(root, ".//Dynamic/subtype/text()") == ["", "", "f", "", "f", ""]
    assert each_bar(root, ".//concertClefType/text()") == ["", "F", "G", "F", "", ""]


def test_signatures_that_hold_are_not_printed_again():
    root = unfold(file([bar(key(1), C), bar(D, signs=END)]))
    assert each_bar(root, ".//accidental/text() | .//sigN/text()") == ["1 2", "", "", ""]


def test_a_clef_before_a_barline_goes_with_the_next_bar():
    data = file([bar(C), bar(D, clef("F"), signs=END), bar(E)])
    assert each_bar(unfold(data), ".//concertClefType/text()") == ["", "", "", "F", ""]
    assert each_bar(unfold(data, order="1, 3"), ".//concertClefType/text()") == ["F", ""]
    assert each_bar(unfold(data, order="3, 1"), ".//concertClefType/text()") == ["F G", ""]


def test_the_staves_of_a_part_share_their_loudness_and_an_accent_is_no_level():
    top = [
        bar(Q, dynamic("p", 49), Q),
        bar(C, signs=START),
        bar(dynamic("ff", 112), Q, dynamic("sfz", 112), Q, signs=END),
    ]
    root = unfold(file(top, [bar(dynamic("f", 96), C), bar(C), bar(C)]))
    assert each_bar(root, ".//Dynamic/subtype/text()")[3] == "p"
    assert each_bar(root, ".//Dynamic/subtype/text()", staff=2)[3] == ""


def test_an_instrument_and_a_technique_are_changed_back():
    horn = "<InstrumentChange><Instrument><trackName>Horn</trackName></Instrument><text>Horn</text></InstrumentChange>"
    pluck = '<StaffText><text>pizz.</text><channelSwitch voice="0" name="pizzicato"/></StaffText>'
    root = unfold(file([bar(C), bar(horn, pluck, C, signs=END)]))
    assert each_bar(root, ".//InstrumentChange/text/text()") == ["", "Horn", "Piano", "Horn"]
    assert each_bar(root, ".//channelSwitch[1]/@name") == ["", "pizzicato", "normal", "pizzicato"]


def test_the_result_has_the_timeline_of_its_source():
    source = load(state_score())
    seconds = [[row.start_seconds for row in each.timeline().rows] for each in (source, load(bytes(source.unfold())))]
    assert seconds[0] == seconds[1] == pytest.approx([0, 4 / 3, 8 / 3, 17 / 3, 7, 10])


def test_the_pause_after_a_section_is_in_the_timeline():
    source = load(section_score())
    for score in (source, load(bytes(source.unfold()))):
        assert [row.start_seconds for row in score.timeline().rows] == [0, 1, 2, 6, 7]


def test_what_stands_between_bars_belongs_to_none():
    root = unfold(file([bar(C, signs=END), marker("segno"), bar(D)]))
    assert [each.tag for each in root.find("Score/Staff")] == ["Measure", "Measure", "Marker", "Measure"]


def tie_score(pitch):
    (a, b), (c, d) = line("Tie", 1, "-1/4"), line("Tie", 1, "-1/4")
    return file(
        [
            bar(Q, note(60, "quarter", a)),
            bar(note(60, "half", b), signs=START),
            bar(Q, note(pitch, "quarter", c), signs=END),
            bar(note(pitch, "half", d)),
        ]
    )


def test_a_tie_is_joined_across_a_cut_only_at_the_same_pitch():
    assert lines(unfold(tie_score(60)), "Tie") == ["1:1/4-2:0", "3:1/4-4:0", "5:1/4-6:0"]
    assert lines(unfold(tie_score(62)), "Tie") == ["1:1/4-2:0", "5:1/4-6:0"]


def test_half_ties_become_whole():
    half = "<PartialTie><partialSpannerDirection>{}</partialSpannerDirection></PartialTie>".format
    data = file(
        [bar(note(60, "half", half("incoming"))), bar(Q, note(60, "quarter", half("outgoing")), signs=END)],
        version="4.50",
    )
    root = unfold(data)
    assert lines(root, "Tie") == ["2:1/4-3:0"]
    assert root.find(".//PartialTie") is None


def line_score(kind, look=""):
    start, stop = line(kind, 2, "1/4", look)
    if kind == "Slur":
        first, last = (note(67, "quarter", on_chord=each) for each in (start, stop))
    else:
        first, last = start + Q, stop + Q
    return file([bar(first, Q), bar(Q, Q, signs=END), bar(Q, last)])


def test_lines_are_closed_and_reopened():
    assert lines(unfold(line_score("HairPin")), "HairPin") == ["1:0-2:1/2", "3:0-5:1/4"]
    assert lines(unfold(line_score("Pedal"), order="3, 2"), "Pedal") == ["1:0-1:1/4", "2:0-2:1/2"]
    assert lines(unfold(line_score("Slur")), "Slur") == ["1:0-2:1/4", "3:0-5:1/4"]
    assert lines(unfold(line_score("Slur"), order="3, 1"), "Slur") == ["1:0-1:1/4", "2:0-2:1/4"]


def losses(data, **options):
    return [(each.bar, each.message[:6]) for each in load(data).unfold(**options).problems if each.code == "not-kept"]


def test_a_slur_or_glissando_that_loses_its_other_note_is_reported():
    start, stop = line("Slur", 1)
    data = file([bar(note(60, on_chord=start)), bar(note(62, on_chord=stop), signs=START + END)])
    assert lines(unfold(data), "Slur") == ["1:0-2:0"]
    assert losses(data) == [(2, "a slur")]
    assert losses(data, order="1, 1, 1-2") == [(1, "a slur")]
    assert losses(line_score("Slur")) == losses(line_score("HairPin"), order="3, 1") == []
    start, stop = line("Glissando", 1)
    assert losses(file([bar(note(60, on_note=start), signs=END), bar(note(62, on_note=stop))])) == [(1, "a line")]


def test_the_tempo_returns_after_a_ritardando():
    start, stop = line("GradualTempoChange", 1)
    data = file([bar(tempo(90), C), bar(D, signs=START), bar(start, E, signs=END), bar(stop, C)], version="4.20")
    assert each_bar(unfold(data), ".//tempo/text()") == ["1.5", "", "", "1.5", "", ""]
    assert each_bar(unfold(data, order="1, 4"), ".//tempo/text()") == ["1.5", ""]
    assert each_bar(unfold(data, order="4"), ".//tempo/text()") == ["1.5"]


def test_each_staff_of_a_part_gets_its_own_dynamics_back():
    def staff(level):
        return [bar(dynamic(level, 49), C), bar(C, signs=START), bar(Q, dynamic("f", 96), Q, signs=END)]

    root = unfold(file(staff("mp"), staff("p")))
    assert each_bar(root, ".//Dynamic/subtype/text()", 1) == ["mp", "", "f", "mp", "f"]
    assert each_bar(root, ".//Dynamic/subtype/text()", 2) == ["p", "", "f", "p", "f"]


def test_the_printed_play_count_goes_with_its_repeat():
    count = "<PlayCountText><text>3x</text></PlayCountText>"
    root = unfold(file([bar(C, count, signs="<endRepeat>3</endRepeat>")], version="4.60"))
    assert each_bar(root, ".//text/text()") == ["", "", ""]


def two_voices(upper, lower):
    first, second = (note(67, on_chord="".join(lyric(*each) for each in voice)) for voice in (upper, lower))
    root = unfold(file([bar(first, "</voice><voice>", second, signs=END)]))
    return each_bar(root, ".//Lyrics/*/text()")


def test_two_voices_on_a_staff_keep_their_own_words():
    assert two_voices([("high", 0)], [("low", 1)]) == ["high 1 low", "high 1 low"]
    assert two_voices([("s1", 0), ("s2", 1)], [("a1", 2), ("a2", 3)]) == ["s1 2 a1", "s2 2 a2"]


def test_a_syllable_in_a_comment_is_no_verse():
    data = file([bar(note(60, on_chord=f"<!-- {lyric('old')} -->{lyric('one')}{lyric('two', 1)}"), signs=END)])
    assert each_bar(unfold(data), ".//Lyrics/text/text()") == ["one", "two"]


def test_verses_that_cannot_be_told_apart_stay_with_a_warning():
    data = file([bar(note(60, on_chord=lyric("one", more=lyric("two", 1))), signs=END)])
    assert each_bar(unfold(data), ".//Lyrics/text/text()") == ["two one", "two one"]
    assert losses(data) == [(1, "the ve")]


def test_an_empty_syllable_makes_no_verse():
    assert two_voices([("one", 0), ("two", 1), ("", 2)], []) == ["one 2", "two 2"]


def test_a_second_voice_may_hold_the_extra_notes_of_a_verse():
    assert two_voices([("one", 0), ("two", 1)], [("extra", 1)]) == ["one", "two extra"]


def stem_score():
    chord = note(60, on_chord=f"<StemDirection>up</StemDirection>\n{lyric('one')}\n{lyric('two', 1)}\n")
    return file([bar(words("<b>molto</b> <i>dolce</i>"), chord, signs=END)])


def test_blank_space_stays_where_it_counts():
    result = bytes(load(stem_score()).unfold())
    assert result.count(b"</b> <i>") == 2
    assert result.count(b"</StemDirection>\n") == 2  # MuseScore skips the next token, be it a note


def test_a_line_open_on_both_sides_of_a_cut_runs_on():
    assert lines(unfold(line_score("Ottava"), order="1-2, 2-3"), "Ottava") == ["1:0-4:1/4"]


def test_a_line_that_ends_on_the_barline_of_a_cut_leaves_nothing_behind():
    start, stop = line("HairPin", 1)
    data = file([bar(start, C, signs=END), bar(stop, D)])
    assert lines(unfold(data, order="2, 1, 1-2"), "HairPin") == ["2:0-2:1/2", "3:0-4:0"]


def test_a_line_closes_at_the_barline_after_a_short_voice():
    start, stop = line("Pedal", 1)
    assert lines(unfold(file([bar(start, Q, signs=END), bar(stop, D)])), "Pedal") == ["1:0-1:1/2", "2:0-3:0"]


def song():
    both = note(60, on_chord=lyric("one") + lyric("two", 1))
    first, second = note(62, on_chord=lyric("first")), note(64, on_chord=lyric("second", 1))
    return file([bar(both), bar(ONE[0], first, signs=END), bar(ONE[1], TWO[0], second), bar(TWO[1], C)])


def test_each_hearing_sings_its_verse_on_the_first_line():
    root = unfold(song())
    assert each_bar(root, ".//Lyrics/text/text()") == ["one", "first", "two", "second", ""]
    assert root.find(".//no") is None
    assert each_bar(unfold(song(), verses="all"), ".//Lyrics/text/text()")[2] == "one two"


def test_an_extender_stops_at_a_cut():
    held = note(60, "quarter", on_chord=lyric("ah", more="<ticks>960</ticks><ticks_f>1/2</ticks_f>"))
    root = unfold(file([bar(held, Q, signs=END), bar(D)]))
    assert each_bar(root, ".//ticks/text() | .//ticks_f/text()") == ["480 1/4", "960 1/2", ""]


def test_only_navigation_leaves_a_text():
    root = unfold(file([bar(words("Fine"), C), bar(words("<i>rit.</i>\nD.C. al Fine"), words("dolce"), D)]))
    assert each_bar(root, ".//StaffText//text()") == ["", "rit. dolce", ""]


def upbeat_score():
    return file([bar(Q, length="1/4", signs="<irregular>1</irregular>"), bar(C), bar(Q, length="1/4", signs=END)])


def test_two_halves_of_a_bar_look_like_one():
    result = bytes(load(upbeat_score()).unfold())
    assert load(result).pieces[0].labels == ("0", "1", "2", "X1", "3", "4")
    assert each_bar(etree.fromstring(result), ".//BarLine/visible/text()") == ["", "", "0", "", "", ""]


def test_written_numbers_are_kept_when_asked_for():
    data = file([bar(C, signs=SECTION), bar(C), bar(D, signs=END), bar(E)])
    assert load(bytes(load(data).unfold(numbers="written"))).pieces[0].labels == ("1", "1", "2", "1", "2", "3")


def section_score():
    line_break = "<LayoutBreak><subtype>line</subtype></LayoutBreak>"
    first = [bar(C, FINAL, signs=marker("fine") + line_break), bar(D, signs=jump("start", "fine") + SECTION)]
    return file([*first, "<VBox><Text><text>II</text></Text></VBox>", bar(E, signs=END), "<TBox/>"])


def test_a_section_ends_where_it_is_played_to_its_end():
    root = unfold(section_score())
    assert each_bar(root, "LayoutBreak/subtype/text()") == ["", "", "section", "", ""]
    assert each_bar(root, ".//BarLine/subtype/text()") == ["double", "", "end", "", ""]
    assert [each.tag for each in root.find("Score/Staff")] == [*["Measure"] * 3, "VBox", "Measure", "Measure", "TBox"]


def test_a_lost_frame_is_reported():
    assert [(each.code, each.bar) for each in load(section_score()).unfold(order="@1").problems] == [("not-kept", 3)]


def test_a_bar_repeat_sign_after_a_cut_is_written_out():
    root = unfold(file([bar(C), bar("<RepeatMeasure/>", signs=START), bar(D, signs=END)]))
    assert each_bar(root, ".//pitch/text()") == ["60", "", "62", "60", "62"]
    assert len(root.findall(".//RepeatMeasure")) == 1


def test_a_sign_for_two_bars_is_written_out_whole():
    place = "<measureRepeatCount>{}</measureRepeatCount>".format
    pair = bar("<MeasureRepeat><subtype>2</subtype></MeasureRepeat>", signs=place(1)), bar("<Rest/>", signs=place(2))
    root = unfold(file([bar(C), bar(D), *pair], version="4.20"), order="1-4, 3-4")
    assert each_bar(root, ".//pitch/text() | measureRepeatCount/text()") == ["60", "62", "1", "2", "60", "62"]


def old_score():
    def slurred(role, on_note=""):
        return note(60, "quarter", on_note, f'<Slur type="{role}" id="3"/>')

    low = note(48, on_chord="<track>1</track>")
    bars = [
        bar(Q, note(60, "quarter", '<Tie id="1"/>'), flat=True),
        bar(
            '<HairPin id="2"/>',
            note(60, "half", '<endSpanner id="1"/>'),
            "<tick>960</tick>",
            low,
            signs=START,
            flat=True,
        ),
        bar('<Slur id="3"/>', slurred("start"), note(60, "quarter", '<Tie id="4"/>'), signs=END, flat=True),
        bar(slurred("stop", '<endSpanner id="4"/>'), '<endSpanner id="2"/>', Q, flat=True),
    ]
    return file(bars, version="2.06")


def test_version_2_ids_and_ticks_follow_the_route():
    root = unfold(old_score())
    assert each_bar(root, "tick/text()")[1::2] == ["960", "2880", ""]
    assert each_bar(root, ".//Tie/@id") == ["1", "", "4", "", "9", ""]
    assert each_bar(root, ".//Note/endSpanner/@id") == ["", "1", "", "4", "", "9"]
    assert each_bar(root, "HairPin/@id | endSpanner/@id") == ["", "2", "2", "7", "", "7"]
    assert each_bar(root, "Chord/Slur/@id") == ["", "", "3 3", "", "8", "8"]


def test_copies_get_ids_that_musescore_4_can_read():
    data = with_eids(line_score("HairPin").replace(b'"3.01"', b'"4.60"'))
    result = load(data).unfold()
    eids = re.findall("<eid>(.*?)<", bytes(result).decode())
    assert len(eids) == len(set(eids))
    assert all(re.fullmatch(r"[A-Za-z0-9+/]{1,10}_[A-Za-z0-9+/]{1,10}", each) for each in eids)
    assert set(result.ids) == set(eids)
    bars = each_bar(etree.fromstring(bytes(result)), "eid/text()")
    assert [result.ids[each] for each in bars] == [*bars[:2], *bars[:2], bars[4]]


def part_score():
    """The part's links count past the score's segno, which the part lacks."""
    main, link = "<linkedMain/>", "<linked><indexDiff>1</indexDiff></linked>"
    segno = f"<Marker>{main}<label>segno</label></Marker>"
    part = sheet([bar(C), bar(note(62, on_chord=link), signs=jump("segno"))], linked_to=1)
    part = part.replace("</Score>", "<name>Piano</name></Score>")
    return file([bar(C), bar(note(62, on_chord=main), signs=segno + jump("segno"))], more=part)


def test_a_part_follows_the_score_and_its_links_are_counted_again():
    root = unfold(part_score())
    assert root.xpath("Score/Score//pitch/text()") == root.xpath("Score/Staff//pitch/text()") == ["60", "62", "62"]
    assert [etree.tostring(each) for each in root.iter("linked", "linkedMain")] == [b"<linkedMain/>"] * 2 + [
        b"<linked/>"
    ] * 2


def test_a_part_that_does_not_match_is_dropped_with_a_warning():
    result = load(file([bar(C), bar(D, signs=END)], more=sheet([bar(C)]))).unfold()
    assert [each.code for each in result.problems] == ["not-kept"]
    assert bytes(result).count(b"<Score>") == 1


def zipped(members):
    listed = "".join(f'<rootfile full-path="{name}"/>' for name in members)
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in members.items():
            archive.writestr(name, data)
        archive.writestr("META-INF/container.xml", f"<container><rootfiles>{listed}</rootfiles></container>")
    return buffer.getvalue()


def test_the_members_of_an_archive_stay_consistent():
    def version_4(on_chord, more=""):
        return file([bar(note(60, on_chord=on_chord), signs=END)], version="4.60", more=more)

    members = {
        "score_style.mss": b"<museScore/>",
        "a.mscx": version_4("<eid>B_B</eid>", "<SystemLocks/>"),
        "Excerpts/0_Flute/0_Flute.mscx": version_4("<eid>C_C</eid><linkedTo>B_B</linkedTo>"),
        "Excerpts/1_Oboe/1_Oboe.mscx": b"<museScore",
        "Excerpts/1_Oboe/1_Oboe.mss": b"<museScore/>",
        "Thumbnails/thumbnail.png": b"old",
    }
    result = load(zipped(members), "a.mscz").unfold()
    archive = zipfile.ZipFile(io.BytesIO(bytes(result)))
    score, part, listed = (etree.fromstring(archive.read(name)) for name in archive.namelist()[1:])
    assert archive.namelist()[:-1] == listed.xpath("//@full-path") == list(members)[:3]
    assert part.xpath("//linkedTo/text()") == score.xpath("//eid/text()")
    assert len(set(score.xpath("//eid/text()") + part.xpath("//eid/text()"))) == 4
    assert score.find("Score/SystemLocks") is None
    assert ["1_Oboe" in each.message for each in result.problems] == [True]


def test_plain_and_zipped_forms_hold_the_same_score(tmp_path):
    result = load(song()).unfold()
    result.save(tmp_path / "a.mscz")
    music.load(tmp_path / "a.mscz").unfold().save(tmp_path / "b.mscx")
    assert (tmp_path / "b.mscx").read_bytes() == bytes(result)


def test_unfolding_leaves_the_score_as_it_was():
    for score in map(load, (song(), old_score(), part_score(), state_score())):
        before = etree.tostring(score._book.document._file.root)
        assert bytes(score.unfold()) == bytes(score.unfold())
        assert etree.tostring(score._book.document._file.root) == before


def heard(path):
    now, notes = 0, []
    for message in mido.merge_tracks(mido.MidiFile(path).tracks):
        now += message.time
        if message.type == "note_on" and message.velocity:
            notes.append((now, message.note))
    return sorted(notes)


def test_musescore_plays_the_same_from_source_and_result(tmp_path, examples):
    program = shutil.which("musescore3") or pytest.skip("needs MuseScore 3 on the PATH")
    sources = [song(), tie_score(60), old_score(), upbeat_score(), part_score(), line_score("HairPin"), stem_score()]
    sources.append((examples / "music" / "round.mscx").read_bytes())
    jobs = []
    for number, data in enumerate(sources):
        for name, content in ((f"{number}-source", data), (f"{number}-result", bytes(load(data).unfold()))):
            (tmp_path / f"{name}.mscx").write_bytes(content)
            jobs.append({"in": f"{name}.mscx", "out": f"{name}.mid"})
    (tmp_path / "jobs.json").write_text(json.dumps(jobs))
    environment = os.environ | {"QT_QPA_PLATFORM": "offscreen", "HOME": str(tmp_path)}
    subprocess.run(
        [program, "-j", "jobs.json"], cwd=tmp_path, env=environment, check=True, capture_output=True, timeout=120
    )
    for number in range(len(sources)):
        assert heard(tmp_path / f"{number}-result.mid") == heard(tmp_path / f"{number}-source.mid") != [], number


@pytest.mark.parametrize(("label", "warned"), [("8va 2nd time", ["'8va 2nd time'"]), ("8va", [])])
def test_the_style_of_a_version_2_line_is_not_among_its_words(label, warned):
    look = f"<beginText><style>Volta</style><text>{label}</text></beginText>"
    first = bar(note(60), f'<TextLine id="1">{look}</TextLine>', note(62), '<endSpanner id="1"/>', signs=END, flat=True)
    problems = load(file([first], version="2.06")).unfold().problems
    assert [each.message.split(" names")[0] for each in problems] == warned
