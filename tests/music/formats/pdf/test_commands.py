import shutil
import subprocess
import sys

import pytest
from pypdf import PdfReader

from playthrough import music


@pytest.fixture
def song(examples):
    return examples / "music/song.pdf"


def test_a_print_has_the_route_of_its_score(run, song):
    assert run("music", "order", song).stdout == run("music", "order", song.with_suffix(".musicxml")).stdout
    assert run("music", "check", song).stdout == "no problems\n"


def test_the_content_decides_the_format(song):
    assert music.load(song.read_bytes(), name="song.xml").format == "pdf"


def test_unfold_links_and_proof(run, song, tmp_path):
    for name, *arguments in (("played", "unfold"), ("linked", "unfold", "--links"), ("proof", "map")):
        assert run("music", *arguments, song, "-o", tmp_path / f"{name}.pdf").exit_code == 0
    assert len(PdfReader(tmp_path / "played.pdf").outline) == 5
    assert len(PdfReader(tmp_path / "linked.pdf").pages[0].annotations) == 4
    assert "back to the segno" in PdfReader(tmp_path / "proof.pdf").pages[-1].extract_text()


@pytest.mark.parametrize("command", ["timeline", "measure-map", "routes", "unfold -o x.mid", "match song.mid"])
def test_commands_that_need_notes_or_times_say_so(command, run, song, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(song.with_suffix(".mid"), tmp_path)
    name, *rest = command.split()
    result = run("music", name, song, *rest)
    assert result.exit_code == 1
    assert "song.pdf: a PDF has no " in result.stderr


def test_links_and_proofs_are_for_pdfs_alone(run, song, tmp_path):
    score = song.with_suffix(".musicxml")
    assert "only a PDF can be given links" in run("music", "unfold", score, "--links", "-o", tmp_path / "a.xml").stderr
    assert "only the map of a PDF" in run("music", "map", score, "-o", tmp_path / "a.pdf").stderr


def test_a_folder_gives_its_pdfs_only_when_asked(run, song, tmp_path):
    folder = tmp_path / "scores"
    folder.mkdir()
    shutil.copy(song, folder)
    assert "only with --pdf" in run("music", "order", folder).stderr
    shutil.copy(song.with_suffix(".musicxml"), folder)
    assert [len(run("music", "check", folder, *flag).stdout.splitlines()) for flag in ([], ["--pdf"])] == [1, 2]
    assert len(music.unfold_files(folder, tmp_path / "a", jobs=1)) == 1
    outcomes = music.unfold_files(folder, tmp_path / "b", pdf=True, links=True, jobs=1)
    assert [each.status for each in outcomes] == ["written", "written"]


def test_other_formats_import_no_pdf_library(song):
    code = (
        f"import sys; from playthrough import music; bytes(music.load({str(song.with_suffix('.musicxml'))!r}).unfold())"
    )
    code += "; print([name for name in sys.modules if 'pdf' in name])"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "[]\n"
