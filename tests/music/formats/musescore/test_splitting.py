"""A repeat barline inside a bar."""

import pytest
from lxml import etree

from playthrough.archive import pack
from playthrough.music.formats.archive import Archive
from tests.music.formats.musescore.scores import (
    END,
    START,
    bar,
    each_bar,
    file,
    jump,
    line,
    lines,
    load,
    marker,
    note,
    sheet,
    unfold,
)

BOTH, CLOSE, OPEN = (f"<BarLine><subtype>{kind}-repeat</subtype></BarLine>" for kind in ("end-start", "end", "start"))
REST = "<Rest><durationType>measure</durationType><duration>2/4</duration></Rest>"
PITCHES, VALUES = ".//pitch/text()", ".//durationType/text()"


def quarter(pitch, **more):
    return note(pitch, "quarter", **more)


def melody(*, flat=False):
    return [
        bar(note(60), flat=flat),
        bar(quarter(62), BOTH, quarter(64), flat=flat),
        bar(note(65), signs=END, flat=flat),
    ]


def bass(*, flat=False):
    return [bar(note(pitch), flat=flat) for pitch in (48, 50, 52)]


@pytest.mark.parametrize("version", ["2.06", "3.01", "4.20"])
def test_each_stretch_is_repeated_with_its_own_strain(version):
    flat = version == "2.06"
    data = file(melody(flat=flat), bass(flat=flat), version=version)
    assert load(data).route().order == (1, 2, 1, 2, 2, 3, 2, 3)
    assert load(data).pieces[0].labels == ("1", "2", "3")
    assert load(data).check() == []
    result = unfold(data)
    assert each_bar(result, PITCHES) == ["60", "62", "60", "62", "64", "65", "64", "65"]
    assert each_bar(result, VALUES, staff=2) == ["half", "quarter"] * 2 + ["quarter", "half"] * 2
    assert not result.xpath("//BarLine[contains(subtype, 'repeat')]")
    assert load(etree.tostring(result)).route().order == tuple(range(1, 9))


def test_a_held_note_is_tied_and_its_own_tie_leaves_the_last_piece():
    start, stop = line("Tie", 1)
    voices = [f"{note(48, on_note=start)}</voice><voice>{quarter(62)}{OPEN}{quarter(64)}"]
    result = unfold(file([bar(*voices), bar(note(48, on_note=stop)), bar(note(50), signs=END)]))
    assert lines(result, "Tie") == ["1:0-2:0", "2:0-3:0", "5:0-6:0"]


def test_a_line_across_the_split_still_points_at_its_ends():
    start, stop = line("HairPin", 2, "1/4")
    bars = [
        bar(start, note(60), signs=START),
        bar(quarter(62), OPEN, quarter(64)),
        bar(quarter(65), stop, quarter(67), signs=END),
    ]
    assert lines(unfold(file(bars), repeats="none"), "HairPin") == ["1:0-4:1/4"]


def test_a_whole_bar_rest_is_shared_out():
    result = unfold(file(melody(), [bar(note(48)), bar(REST), bar(note(52))]), repeats="none")
    assert each_bar(result, VALUES, staff=2) == ["half", "quarter", "quarter", "half"]


def test_a_fine_stands_over_the_end_repeat_in_its_bar():
    bars = [
        bar(note(60)),
        bar(quarter(62), CLOSE, quarter(64), signs=marker("fine")),
        bar(note(65), signs=jump("start", "fine")),
    ]
    assert each_bar(unfold(file(bars)), PITCHES) == ["60", "62", "60", "62", "64", "65", "60", "62"]


def test_a_barline_inside_a_tuplet_is_only_drawn():
    triplet = "<Tuplet><normalNotes>2</normalNotes><actualNotes>3</actualNotes></Tuplet>"
    lower = [bar(note(48)), bar(triplet, quarter(50) * 3, "<endTuplet/>"), bar(note(52))]
    assert [each.code for each in load(file(melody(), lower)).check()] == ["programs-differ"]


def test_a_repeat_barline_counts_without_its_flag():
    assert str(load(file([bar(note(60)), bar(OPEN, note(62), CLOSE)])).route()) == "1-2, 2"


def test_linked_parts_are_split_with_the_score():
    nested = unfold(file(melody(), more=sheet(bass())))
    assert len(nested.findall("Score/Score/Staff/Measure")) == 8
    members = [("s.mscx", [file(melody(), version="4.20")]), ("Excerpts/b/b.mscx", [file(bass(), version="4.20")])]
    result = load(pack(members), "s.mscz").unfold()
    assert result.problems == ()
    assert Archive(bytes(result)).read("Excerpts/b/b.mscx").count(b"<Measure") == 8
