"""The rules at a cut, for what only one format can spell, or the table's single voice cannot show."""

import re

import pytest

from playthrough import music
from tests.music.formats.mei import scores as mei
from tests.music.formats.musicxml import scores as musicxml


def abc_as_played(tune):
    score = music.Score("tune.abc", f"X:1\nM:2/4\nL:1/4\nK:C\n{tune}\n".encode())
    return " ".join(bytes(score.unfold()).decode().partition("K:C")[2].split())


@pytest.mark.parametrize(
    ("holder", "tag"),
    [("technical", "hammer-on"), ("technical", "pull-off"), (None, "slide"), (None, "other-notation")],
)
def test_any_musicxml_spanner_from_note_to_note_keeps_both_ends_or_none(holder, tag):
    def note(kind):
        end = f'<{tag} type="{kind}"/>'
        return musicxml.note(notations=f"<{holder}>{end}</{holder}>" if holder else end)

    bars = musicxml.unfolded([note("start"), musicxml.ending(1, note("stop")), musicxml.ending(2, musicxml.note())])
    assert musicxml.each(bars, f".//{tag}/@type") == ["start", "stop", "", ""]
    assert [len(bar.findall("note/notations")) for bar in bars] == [1, 1, 0, 0]


def test_a_musicxml_tie_joins_two_spellings_of_one_pitch():
    sharp = musicxml.note("F", tie="start").replace("</step>", "</step><alter>1</alter>")
    flat = musicxml.note("G", tie="stop").replace("</step>", "</step><alter>-1</alter>")
    bars = musicxml.unfolded([sharp, musicxml.START + flat + musicxml.END])
    assert musicxml.each(bars, "note/tie/@type") == ["start", "stop", ""]


def test_an_mei_note_takes_its_accidental_from_the_note_that_was_tied_to_it():
    sharp, held = mei.note("a1", "f", 'accid="s" tie="i"', dur=2), mei.note("b1", "f", 'tie="t"', dur=2)
    root = mei.unfolded(mei.score(mei.bar("a", notes=sharp), mei.bar("b", f"{mei.START} {mei.END}", notes=held)))
    assert mei.values(root, "note", "accid") == ["s", None, "s"]


ABC = {
    "a chord keeps the ties of the notes that go on": (
        "|: [CG]2 | [CE]2- :| z2 |]",
        "[CG]2 | [C-E]2 | [CG]2 | [CE]2 | z2 |]",
    ),
    "a tie does not join two accidentals": ("|: =F2 | ^F2- :| z2 |]", "=F2 | ^F2 | =F2 | ^F2 | z2 |]"),
    "the pedal's own marks": ("!ped!CD |: E!ped-up!F | GA :|", "!ped!CD | E!ped-up!F | GA | !ped!E!ped-up!F | GA |]"),
    "a double bar inside a bar stays": ("|: CD | E || F :|", "CD | E || F | CD | E || F |]"),
}


@pytest.mark.parametrize(("written", "played"), ABC.values(), ids=list(ABC))
def test_abc(written, played):
    assert abc_as_played(written) == played


def test_a_kern_tie_keeps_to_its_staff_across_a_cut():
    lines = ["**kern\t**kern", "*M2/4\t*M2/4", "=1\t=1", "2c\t2e", "=2\t=2", "2g\t[2c", "=:|!\t=:|!", "*-\t*-"]
    played = bytes(music.Score("duet.krn", "\n".join(lines).encode()).unfold()).decode()
    assert not re.search(r"[\[\]]", played)
