import csv
import json
from dataclasses import astuple
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from playthrough import PlaythroughError, music
from playthrough.music.formats.document import TempoChange
from playthrough.music.timeline.tempo import bar_seconds
from playthrough.music.timeline.timeline import make_timeline
from tests.music.pieces import SONG, bar, playing


def timeline(written, times=None, *, tempo=None, seconds=None, **options):
    return make_timeline(playing(written, times, **options), tempo=tempo, seconds=seconds)


def lengths(found):
    return pytest.approx([row.length_seconds for row in found.rows])


SECONDS = {
    "no mark": (". .", [bar(), bar()], None, [2, 2]),
    "upbeat": (". .", [bar(1, {0: 60}), bar()], None, [1, 4]),
    "change inside a bar": (". .", [bar(4, {0: 60, 3: 30}), bar()], None, [5, 8]),
    "mark on the barline after": (". .", [bar(4, {0: 60, 4: 120}), bar()], None, [4, 2]),
    "two marks at once": (".", [bar()._replace(tempos=[TempoChange(0, 240), TempoChange(0, 60)])], None, [4]),
    "a tempo of 0": (". .", [bar(4, {0: 60}), bar(4, {0: 0})], None, [4, 4]),
    "an empty bar": (". .", [bar(0, {0: 60}), bar()], None, [0, 4]),
    "repeat restores": (". |: . . :|", [bar(4, {0: 60}), bar(), bar(4, {0: 240})], None, [4, 4, 1, 4, 1]),
    "nothing to restore": (". . :|", [bar(), bar(4, {0: 60})], None, [2, 4, 4, 4]),
    "written order": (". [1 . :| [2 . ]", [bar(4, {0: 60}), bar(4, {0: 240}), bar()], None, [4, 1, 4, 1]),
    "pause between movements": (". :| || .", [bar()._replace(pause=3), bar()._replace(pause=3)], None, [2, 5, 2]),
    "pause after a Fine": (". Fine . D.C. || .", [bar(), bar()._replace(pause=3), bar()], 60, [4, 4, 7, 4]),
    "tempo without marks": (". .", [bar(), bar()], 80, [3, 3]),
    "tempo scales marks": (". .", [bar(4, {0: 120}), bar(4, {0: 60})], 60, [4, 8]),
    "tempo and an upbeat": (". .", [bar(1), bar(4, {0: 120})], 60, [1, 4]),
    "tempo before a late mark": (". . .", [bar(), bar(), bar(4, {0: 240})], 60, [4, 4, 1]),
}


@pytest.mark.parametrize(("written", "times", "tempo", "seconds"), SECONDS.values(), ids=list(SECONDS))
def test_seconds_of_each_visit(written, times, tempo, seconds):
    assert lengths(timeline(written, times, tempo=tempo)) == seconds


def test_written_bars_have_the_same_clock():
    assert bar_seconds([bar(1), bar(4, {0: 60, 2: 120}), bar()], 30) == [2, 6, 4]


def test_rows():
    found = timeline(". |: . [1 . :| [2 . ]", [bar(1), bar(), bar(3), bar()], details={"labels": "0123"})
    assert list(map(astuple, found.rows)) == [
        (1, 1, "0", 1, 1, 0, 0, 1, 0, 0.5),
        (2, 2, "1", 1, 1, 0, 1, 4, 0.5, 2),
        (3, 3, "2", 1, 1, 0, 5, 3, 2.5, 1.5),
        (4, 2, "1", 2, 2, 0, 8, 4, 4, 2),
        (5, 4, "3", 2, 1, 0, 12, 4, 6, 2),
    ]
    assert (found.quarters, found.seconds) == (16, 8)


def test_an_assumed_tempo_is_told():
    assert timeline(".").assumed_tempo == 120
    assert "no tempo is marked, so 120" in timeline(".").notes[0]
    assert "before bar 2" in timeline(". .", [bar(), bar(4, {0: 60})]).notes[0]
    for found in timeline(".", tempo=90), timeline(".", [bar(4, {0: 60})]), timeline(".", seconds=[0, 1]):
        assert (found.assumed_tempo, found.notes) == (None, ())


@pytest.mark.parametrize("tempo", [0, -60, 10_001, float("nan"), "fast"])
def test_an_absurd_tempo_is_refused(tempo):
    with pytest.raises(PlaythroughError, match="tempo must be from 1 to 10,000"):
        timeline(".", tempo=tempo)


def test_lookups_follow_a_change_inside_a_bar():
    found = timeline("|: . :|", [bar(4, {0: 60, 2: 120})])
    moment = found.place_at(seconds=5.5)
    assert (moment.row.hearing, moment.offset, moment.quarters) == (2, 3, 7)
    assert found.place_at(quarters=7) == moment
    assert [each.seconds for each in found.times_of("1", offset=3)] == [2.5, 5.5]
    assert found.place_at(seconds=3).row.played == 2
    assert found.place_at(seconds=6).offset == 4


def test_a_split_bar_is_one_written_place():
    details = {"positions": [1, 2, 2, 3], "labels": "1223"}
    found = timeline(". . :| . .", [bar(), bar(3), bar(1), bar()], details=details)
    assert [(row.position, row.offset) for row in found.rows] == [(1, 0), (2, 0), (1, 0), (2, 0), (2, 3), (3, 0)]
    assert [each.quarters for each in found.times_of(2)] == [4, 11]
    assert [each.quarters for each in found.times_of(2, offset=3)] == [14]
    assert found.place_at(quarters=14.5).offset == 3.5


def test_lookups_outside_the_piece():
    found = timeline(". [1 . :| [2 . ]", repeats="none")
    assert found.times_of(2) == found.times_of(1, offset=4) == []
    with pytest.raises(PlaythroughError, match=r"piece\.xml: there is no bar 9"):
        found.times_of(9)
    for seconds in -1, 4.1, float("nan"):
        with pytest.raises(PlaythroughError, match="runs from 0 to 4"):
            found.place_at(seconds=seconds)
    with pytest.raises(TypeError):
        found.place_at(seconds=1, quarters=1)


def test_a_performance_gives_its_own_seconds():
    found = timeline(". .", [bar(4, {0: 60, 2: 120}), bar()], seconds=[10, 16, 17])
    assert [(row.start_seconds, row.length_seconds) for row in found.rows] == [(10, 6), (16, 1)]
    assert found.times_of(1, offset=2)[0].seconds == 14
    assert found.place_at(seconds=15).offset == 3
    with pytest.raises(PlaythroughError, match="either tempo or like"):
        timeline(".", tempo=60, seconds=[0, 1])


BARS = st.builds(
    bar, st.sampled_from([Fraction(1, 3), 1, 3, 4]), st.dictionaries(st.integers(0, 4), st.integers(20, 300))
)


@given(st.lists(BARS, min_size=20, max_size=20), st.floats(0, 0.999))
def test_the_lookups_undo_each_other(times, share):
    found = timeline(SONG, times)
    moment = found.place_at(seconds=share * found.seconds)
    back = found.times_of(moment.row.position, offset=moment.offset)[moment.row.hearing - 1]
    assert back.seconds == pytest.approx(share * found.seconds, abs=1e-5)


def test_files(tmp_path):
    found = timeline(". . :|", [bar(Fraction(1, 3)), bar()], details={"labels": ["=1+1", "2\t\n"]})
    for name in "t.csv", "t.json", "t.TXT":
        found.save(tmp_path / name)
    rows = list(csv.DictReader((tmp_path / "t.csv").read_text().splitlines()))
    assert [row["label"] for row in rows] == ["'=1+1", r"2\t\n"] * 2
    assert [found.place_at(seconds=float(row["start_seconds"])).row.played for row in rows] == [1, 2, 3, 4]
    assert json.loads((tmp_path / "t.json").read_text())["rows"][2]["label"] == "=1+1"
    assert (tmp_path / "t.TXT").read_text().splitlines()[2] == "2.166667\t2.333333\t=1+1 (2nd time)"
    with pytest.raises(FileExistsError):
        found.save(tmp_path / "t.csv")
    with pytest.raises(PlaythroughError, match=r"must end in \.csv or"):
        found.save(tmp_path / "t.xlsx")


def test_ids_lead_from_the_played_score_to_the_written(cases):
    score = music.load(cases / "ids-on-bars-and-notes.musicxml")
    ids = score.timeline().ids
    assert ids == score.unfold().ids
    assert any(played == f"{written}-h2" for played, written in ids.items())


def unfolds_to_the_same_timeline(file, folder):
    score = music.load(file)
    if len(score.pieces) > 1 or any(problem.severity == "error" for problem in score.check()):
        return True
    score.unfold().save(folder / file.name, overwrite=True)
    source, result = (
        [value for row in each.timeline().rows for value in (row.start_quarters, row.length_seconds)]
        for each in (score, music.load(folder / file.name))
    )
    return source == pytest.approx(result)


@pytest.mark.parametrize("suffix", [".musicxml", ".mscx", ".mei", ".abc", ".krn"])
def test_a_source_and_its_result_have_one_timeline(suffix, cases, tmp_path):
    files = sorted(cases.glob(f"*{suffix}"))
    assert files
    assert [file.name for file in files if not unfolds_to_the_same_timeline(file, tmp_path)] == []


def test_so_do_real_scores(shared, tmp_path):
    files = [file for file in sorted((shared / "music/corpus").glob("*/*")) if file.stat().st_size < 15_000]
    assert files
    assert [file.name for file in files if not unfolds_to_the_same_timeline(file, tmp_path)] == []
