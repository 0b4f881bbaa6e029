import errno
import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from playthrough import PlaythroughError, music
from playthrough.music.batch.workers import run_all
from tests.music.formats.musicxml.scores import END, note, score_text

SCORE = score_text([note() + END])


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "in" / "deep").mkdir(parents=True)
    for name, text in {"a.xml": SCORE, "bad.xml": "<", "deep/a.xml": SCORE, "notes.txt": "no score"}.items():
        (tmp_path / "in" / name).write_text(text)
    return tmp_path / "in"


def tree(folder):
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())


def assert_unfolds(folder, **how):
    outcomes = music.unfold_files(folder, folder.parent / "out", times={1: 3}, **how)
    assert [outcome.status for outcome in outcomes] == ["written", "failed", "written"]
    assert "bad.xml: line 1" in outcomes[1].error
    assert tree(folder.parent / "out") == ["a.xml", "deep/a.xml"]
    assert music.load(outcomes[2].output).route().order == (1, 2, 3)


@pytest.mark.parametrize("jobs", [1, 2])
def test_the_tree_is_kept_and_a_bad_file_stops_nothing(folder, jobs):
    assert_unfolds(folder, jobs=jobs)


def test_on_threads(folder):
    with ThreadPoolExecutor(2) as executor:
        assert_unfolds(folder, executor=executor)


def test_on_a_dask_cluster(folder):
    distributed = pytest.importorskip("distributed", reason="needs the dask extra")
    local = {"host": "127.0.0.1", "dashboard_address": None, "n_workers": 2, "threads_per_worker": 1}
    with distributed.LocalCluster(**local) as cluster, distributed.Client(cluster) as client:
        assert_unfolds(folder, executor=client.get_executor(pure=False))


def test_summary_and_resuming(run, folder):
    command = ("music", "unfold", folder, "--out-dir", folder / "out")
    first = run(*command)
    assert (first.exit_code, first.stderr.splitlines()[-1].partition(";")[0]) == (
        1,
        f"{folder / 'out'}: 2 written, 0 skipped, 1 failed",
    )
    assert "0 written, 0 skipped, 3 failed" in run(*command).stderr
    assert "0 written, 2 skipped, 1 failed" in run(*command, "--skip-existing").stderr
    assert "2 written, 0 skipped, 1 failed" in run(*command, "--force").stderr


def test_two_sources_may_not_land_on_one_name_nor_on_a_source(folder):
    with pytest.raises(PlaythroughError, match=r"both .* would be written here"):
        music.unfold_files([folder / "a.xml", folder / "deep" / "a.xml"], folder / "out")
    with pytest.raises(PlaythroughError, match="is an input"):
        music.unfold_files(folder, folder, overwrite=True)
    assert not (folder / "out").exists()


def test_a_full_disk_leaves_no_half_file(folder, monkeypatch):
    def fill_up(self, zipped):
        yield b"<score"
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    (folder.parent / "out").mkdir()
    (folder.parent / "out" / "a.xml").write_text("finished earlier")
    monkeypatch.setattr(music.Unfolded, "_chunks", fill_up)
    outcomes = music.unfold_files(folder, folder.parent / "out", jobs=1, overwrite=True)
    assert outcomes[0].error.endswith("a.xml: no space left on device")
    assert tree(folder.parent / "out") == ["a.xml"]
    assert (folder.parent / "out" / "a.xml").read_text() == "finished earlier"


def test_what_a_killed_run_had_half_written_is_cleared(folder):
    (folder.parent / "out").mkdir()
    (folder.parent / "out" / ".a.xml.0123456789ab.part").write_text("<score")
    assert_unfolds(folder, jobs=1)


def test_a_dying_worker_costs_only_its_own_file():
    results = list(run_all(eval, ["1", "2", "__import__('os')._exit(1)", "4", "5"], max, jobs=2))
    assert results[:2] + results[3:] == [1, 2, 4, 5]
    assert "worker for this file stopped" in results[2]


def test_a_file_that_appears_during_the_batch_survives(folder, monkeypatch):
    unfold, late = music.Score.unfold, folder.parent / "out" / "a.xml"

    def unfold_while_another_program_writes(*arguments, **options):
        late.parent.mkdir()
        late.write_text("someone else's")
        return unfold(*arguments, **options)

    monkeypatch.setattr(music.Score, "unfold", unfold_while_another_program_writes)
    [outcome] = music.unfold_files(folder / "a.xml", late.parent)
    assert (outcome.status, late.read_text()) == ("failed", "someone else's")


def test_a_task_that_an_executor_runs_twice_does_not_trip_on_its_own_result(folder):
    class Twice(ThreadPoolExecutor):
        def submit(self, job, *arguments):
            job(*arguments)
            return super().submit(job, *arguments)

    with Twice(1) as executor:
        assert_unfolds(folder, executor=executor)


def test_a_detour_in_the_folder_name_replaces_nothing(run, folder):
    kept = folder.parent / "out" / "a.xml"
    kept.parent.mkdir()
    kept.write_text("kept")
    result = run("music", "unfold", folder / "a.xml", "--out-dir", f"{folder.parent}/no/../out")
    assert (result.exit_code, kept.read_text(), (folder.parent / "no").exists()) == (1, "kept", False)


@pytest.mark.skipif(os.name != "posix", reason="needs a named pipe")
def test_a_named_pipe_in_a_folder_is_passed_over(folder):
    os.mkfifo(folder / "pipe.xml")
    assert_unfolds(folder, jobs=1)
