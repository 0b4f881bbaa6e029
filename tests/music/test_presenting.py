"""Repeats that stay and lines for the stand, beyond the rows of the table."""

from io import BytesIO

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pypdf import PdfReader

from playthrough import music
from playthrough.errors import PlaythroughError
from playthrough.music.words.open_repeats import is_open_repeat
from tests.music.cuts.table import SPELLINGS, score

formats = pytest.mark.parametrize("form", SPELLINGS)


def reloaded(source, **options):
    return music.load(bytes(source.unfold(**options)), name=source.file)


def line_starts(result):
    """The positions that begin a line, after the first."""
    bars = len(result.pieces[0].labels)
    return sorted(bar + 1 for bar in result._book.document.landmarks(0).line_starts if 0 < bar < bars)


def codes(source, **options):
    return [(each.code, each.bar) for each in source.unfold(**options).problems]


@pytest.mark.parametrize(
    "words",
    [
        *("Vamp", "vamp till cue", "'til cue", "Open for solos", "(safety)", "Repeat until dialogue ends"),
        *("Repeat and fade", "repeat & fade", "Rpt. ad lib.", "out on cue", "beliebig oft", "répéter à volonté"),
    ],
)
def test_words_that_leave_a_count_open(words):
    assert is_open_repeat(words)


@pytest.mark.parametrize("words", ["open", "ad lib.", "revamped", "cue notes", "On cue", "senza rep.", "open string"])
def test_words_that_do_not(words):
    assert not is_open_repeat(words)


@formats
def test_an_open_repeat_that_is_written_out_gets_a_warning(form):
    vamp = score('c |: "Vamp" d | e :|: f :|', form)
    assert codes(vamp) == [("open-repeat", 3)]
    assert codes(vamp, keep_repeat=4) == [("open-repeat", 3)]
    for options in ({"stand": True}, {"keep_repeats": True}, {"keep_repeat": 3}, {"times": {3: 4}}):
        assert codes(vamp, **options) == []
    assert vamp.check() == []


@formats
def test_an_open_repeat_that_is_not_taken_after_a_jump_gets_a_warning(form):
    assert codes(score('|: "Vamp" c :| d "D.C."', form), stand=True) == [("open-repeat", 1)]


@formats
def test_a_repeat_that_is_not_there_is_refused_with_those_that_are(form):
    with pytest.raises(PlaythroughError, match="no repeat closes in bar 2; repeats close in bars 1, 3"):
        score("|: c :| d |: e :|", form).unfold(keep_repeat="2")
    with pytest.raises(PlaythroughError, match="no repeat closes in bar 9; there is no repeat"):
        score("c | d", form).unfold(keep_repeat=9)


@formats
def test_each_section_and_return_begins_a_line(form):
    assert line_starts(reloaded(score("c | d |: @A e | f :| g | @B a", form), stand=True)) == [3, 5, 8]


@formats
def test_a_chart_keeps_its_bars_to_a_line(form, monkeypatch):
    chart = score("|: {C} c | d | e | f | g | [1 a :| [2 b ] | c | d | e", form)
    written = chart._book.document.landmarks(0)
    assert written.is_chart
    monkeypatch.setattr(chart._book.document, "landmarks", lambda piece: written._replace(line_starts={3, 6}))
    assert line_starts(reloaded(chart, stand=True)) == [4, 7, 10, 13]


def test_an_upbeat_is_no_bar_of_a_line():
    tune = b'X:1\nM:2/4\nL:1/4\nK:C\n|:G|"C"c2|d2|\ne2|f:|\n'
    lines = bytes(music.load(tune, name="a.abc").unfold(stand=True)).decode().splitlines()[4:]
    assert [line.replace(" ", "") for line in lines] == ['G|"C"c2|d2|', "e2|f||", 'G|"C"c2|d2|', "e2|f|]"]


@formats
def test_ties_into_both_endings_stay(form):
    source = score("|: c~ | [1 ~c :| [2 ~c ] | d", form)
    assert reloaded(source, keep_repeats=True).sound().notes == source.sound().notes


STRAINS = st.sampled_from(["c |", "|: d | e :|", "|: f :|", "|: g | [1 a :| [2 b ] | c |", '|: "3x" e | g :|'])


@formats
@settings(max_examples=25, deadline=None, derandomize=True)
@given(strains=st.lists(STRAINS, min_size=1, max_size=3), jump=st.sampled_from(["d", 'd "D.C."']), data=st.data())
def test_a_result_is_played_as_its_source(form, strains, jump, data):
    source = score(" ".join([*strains, jump]), form)
    route = {"after_jump": data.draw(st.sampled_from(["take", "skip"]))}
    result = reloaded(source, keep_repeats=True, stand=data.draw(st.booleans()), **route)
    assert result.check() == []
    assert [each.pitch for each in result.sound().notes] == [each.pitch for each in source.sound(**route).notes]


def test_a_pdf_keeps_its_repeat(examples):
    song = music.load(examples / "music" / "song.pdf")
    assert len(PdfReader(BytesIO(bytes(song.unfold(keep_repeats=True)))).outline) < len(
        PdfReader(BytesIO(bytes(song.unfold()))).outline
    )
