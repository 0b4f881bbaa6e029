"""Printed pages."""

from io import BytesIO

import pytest
from lxml import etree
from pypdf import PdfReader

from playthrough import music
from playthrough.errors import PlaythroughError
from playthrough.music.engraver.inputs import INPUTS
from playthrough.music.formats.musescore.program import SETTING
from playthrough.music.printing import pages
from playthrough.music.printing.lines import even_lines
from playthrough.music.printing.part import keep_part
from playthrough.music.printing.rests import gather_rests
from tests.music.cuts.table import SPELLINGS, score

DUET = b"""X:1
T:#panic("x") <b>$5</b>
C:A. Nobody
M:2/4
L:1/4
Q:"Andante"
V:1 name="Flute"
V:2 name="Cello" clef=bass
K:C
V:1
P:A
|: c d | e "^rit."f :| g2 | !p!a2 | b2 | c'2 |]
w: <high> *
V:2
|: C, D, | E, F, :| Z | Z | Z | C,2 |]
w: &lt;low&gt; *
"""


def text_of(printed):
    return " ".join(word for page in PdfReader(BytesIO(bytes(printed))).pages for word in page.extract_text().split())


def size_of(printed):
    box = PdfReader(BytesIO(bytes(printed))).pages[0].mediabox
    return pytest.approx((box.width, box.height), abs=1.5)


def test_musescore_prints_its_own_files(examples):
    printed = music.load(examples / "music" / "round.mscx").print(paper="letter", part=1)
    assert "1 / 1" in text_of(printed)
    assert size_of(printed) == (612, 792)


@pytest.mark.parametrize("form", sorted(SPELLINGS.keys() - {"musescore"}))
def test_each_format_is_printed_as_it_is_played(form):
    printed = score("|: c=one/two :| d=end", form).print(paper="letter")
    text = text_of(printed)
    assert text.index("one") < text.index("two") < text.index("end")
    assert "1 / 1" in text
    assert size_of(printed) == (612, 792)


def test_one_part_has_its_name_the_tempo_and_the_credits_as_text():
    printed = music.load(DUET, name="duet.abc").print(part="cel")
    text = text_of(printed)
    for words in ('#panic("x") <b>$5</b>', "A. Nobody", "Cello", "Andante", "rit.", "A2", "<low>"):
        assert words in text
    assert "high" not in text
    assert size_of(printed) == (595, 842)


def test_a_part_takes_the_marks_for_all_to_their_beat_and_gathers_its_rests():
    mei = etree.fromstring(INPUTS["abc"].text(music.load(DUET, name="duet.abc")._book.document, 0, None))
    assert keep_part(mei, ["Flute", "Cello"], 2) == "Cello"
    gather_rests(mei)
    assert [(each.text, each.get("staff"), each.get("tstamp")) for each in mei.iter("{*}dir", "{*}dynam")] == [
        ("rit.", "2", "2")
    ]
    assert [each.get("num") for each in mei.iter("{*}multiRest")] == ["3"]
    assert [each.get("n") for each in mei.iter("{*}measure")] == ["1", "2", "3", "6"]


def test_a_book_prints_the_tunes_that_it_can():
    book = music.load(b"X:1\nT:Good\nK:C\nCDEF|\n\nX:2\nT:Odd\nK:C\nC2/3 D|\n", name="book.abc")
    printed = book.print()
    assert "Good" in text_of(printed)
    assert [(each.piece, each.severity) for each in printed.problems] == [(2, "error")]
    with pytest.raises(PlaythroughError, match="tune 2, line 6, bar 1: no note value is 1/12"):
        book.print(piece=2)


@pytest.mark.parametrize("form", SPELLINGS)
def test_a_part_that_is_not_there_is_refused_with_those_that_are(form):
    with pytest.raises(PlaythroughError, match=r"there is no part 'Tuba'; the parts are \w"):
        score("c", form).print(part="Tuba")


def test_lines_are_evenly_filled_and_no_bar_is_parted():
    assert even_lines([10] * 9, 80, [False] * 9) in ([0, 4], [0, 5])
    assert even_lines([10] * 8, 50, [False] * 4 + [True] + [False] * 3) in ([0, 3], [0, 5])
    assert even_lines([90, 10], 50, [False] * 2) == [0, 1]


def test_without_musescore_the_message_gives_the_command(run, examples, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv(SETTING, raising=False)
    done = run("music", "unfold", examples / "music" / "round.mscx", "-o", tmp_path / "a.pdf")
    assert done.exit_code == 1
    assert "mscore -o part.pdf part.mscz" in " ".join(done.stderr.split())
    assert not (tmp_path / "a.pdf").exists()


@pytest.mark.parametrize(("script", "cause"), [(None, "which is no program"), ("exit 3", "could not convert")])
def test_a_musescore_that_does_not_work_is_named(tmp_path, monkeypatch, script, cause):
    program = tmp_path / "mscore"
    if script:
        program.write_text(f"#!/bin/sh\n{script}\n")
        program.chmod(0o755)
    monkeypatch.setenv(SETTING, str(program))
    with pytest.raises(PlaythroughError, match=cause):
        score("c", "musescore").print()


def test_without_the_extra_the_message_names_it(monkeypatch):
    monkeypatch.setattr(pages, "find_spec", lambda name: None)
    with pytest.raises(PlaythroughError, match=r"\[engrave\]"):
        score("c", "abc").print()


@pytest.mark.parametrize(
    ("source", "flags", "cause"),
    [
        ("song.musicxml", ["-o", "a.musicxml", "--paper", "a4"], "--paper is for a PDF"),
        ("song.musicxml", ["-o", "a.mid", "--stand"], "--stand is for a score or a PDF"),
        ("song.pdf", ["-o", "a.pdf", "--part", "1"], "--part is for a score that is no PDF"),
    ],
)
def test_a_flag_for_another_output_is_refused(run, examples, tmp_path, monkeypatch, source, flags, cause):
    monkeypatch.chdir(tmp_path)
    done = run("music", "unfold", examples / "music" / source, *flags)
    assert done.exit_code == 2
    assert cause in " ".join(done.stderr.split())
