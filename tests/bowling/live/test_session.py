import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from playthrough.bowling import BowlingError, read_games
from playthrough.bowling.live.session import LiveSheet

VERSION_1 = Path(__file__).parents[1] / "saved/version-1.txt"  # users hold files like this: never change it


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def saved():
    return [line for line in Path("bowling.txt").read_text("utf-8").splitlines() if ":" in line]


def test_version_1_opens_whole():
    scores = read_games(VERSION_1)
    assert scores.problems == []
    assert [(r.bowler, r.number, r.date, r.total, r.game.variant, r.game.notation) for r in scores.records] == [
        ("Zoë", 1, "2025-03-14", 190, "no-tap", "9 9 7/ 81 X 9 -9 6/ 9 98/"),
        ("=Ben: the 2nd", 1, "2025-03-14", 100, "no-tap", "(8)/ F9 X -- 1- 72 (7)1 5F -/ XX8"),
        ("Zoë", 2, "2025-03-15", 0, "no-tap", "7"),
    ]


def test_version_1_resumes_and_is_written_back_as_it_was(run):
    shutil.copy(VERSION_1, "bowling.txt")
    assert run("bowling", "play", input="/\nundo\n").exit_code == 0
    assert Path("bowling.txt").read_bytes() == VERSION_1.read_bytes()


def test_every_ball_is_saved_in_turn():
    sheet = LiveSheet("bowling.txt", ["Ana", "Ben"], None)
    assert not Path("bowling.txt").exists()
    for ball, lines in [("10", ["Ana: X", "Ben:"]), ("s7", ["Ana: X", "Ben: (7)"]), ("3", ["Ana: X", "Ben: (7)/"])]:
        sheet.enter(ball)
        assert saved() == lines


def test_resume_undo_and_the_next_game(run):
    run("bowling", "play", "Ana", "Ben", input="X 7/\n9\n")
    assert "Ana is up" in run("bowling", "play", "ana", "ben", input="u\nu\n2\n").stdout
    assert saved() == ["Ana: X", "Ben: 72"]
    assert "Ana wins with 300" in run("bowling", "play", input="X 9- " * 8 + "XXX 9-\n").stdout
    run("bowling", "play", input="u\n/ 5\nn\n8\n")
    assert saved()[1:] == ["Ben: 72 9- 9- 9- 9- 9- 9- 9- 9- 9/5", "Ana: 8", "Ben:"]
    assert "300" in run("bowling", "stats", "bowling.txt").stdout


def test_a_refused_line_changes_nothing(run):
    result = run("bowling", "play", "Ana", "Ben", input="X\n72 85\nX\n")
    assert (result.exit_code, saved()) == (1, ["Ana: X", "Ben:"])
    assert "Ana, frame 2: Pin count exceeds pins on the lane" in result.stderr


@pytest.mark.parametrize(
    ("content", "arguments", "cause"),
    [
        ("shopping list\n", ["Ana"], "not saved by `bowling play`"),
        ("playthrough bowling 3, ten-pin\n", [], "upgrade playthrough"),
        ("playthrough bowling 1, ten-pin\nAna: 88\n", [], "line 2, frame 1, ball 2"),
        ("playthrough bowling 1, ten-pin\nAna: 8\nana: 7\n", [], "a name of its own"),
        ("playthrough bowling 1, ten-pin\nAna: 8\n", ["Ben"], "unfinished game of Ana"),
        ("playthrough bowling 1, ten-pin\nAna: 8\n", ["--variant", "no-tap"], "its games are ten-pin"),
        ("", [], "name the bowlers"),
        ("", ["Ana", "ANA"], "two bowlers are called"),
        ("", ["\x1b[2J"], "printable"),
    ],
)
def test_a_file_that_cannot_be_resumed_is_left_alone(run, content, arguments, cause):
    Path("bowling.txt").write_text(content)
    result = run("bowling", "play", *arguments, input="1\n")
    assert (result.exit_code, Path("bowling.txt").read_text()) == (1, content)
    assert cause in result.stderr


def test_two_sheets_do_not_overwrite_each_other():
    first, second = (LiveSheet("bowling.txt", [name], None) for name in ("Ana", "Ben"))
    first.enter("X")
    with pytest.raises(BowlingError, match="has changed this file"):
        second.enter("7")
    assert saved() == ["Ana: X"]


def test_at_a_terminal_a_slip_is_asked_again():
    keyboard, terminal = pytest.importorskip("pty", reason="needs a Unix terminal").openpty()
    os.write(keyboard, b"8\n5\n?290\n/\nq\n")
    command = [sys.executable, "-m", "playthrough", "bowling", "play", "Ana"]
    screen = subprocess.run(command, stdin=terminal, capture_output=True, text=True, timeout=60, check=True).stdout
    os.close(keyboard)
    os.close(terminal)
    assert "Pin count exceeds" in screen
    assert "To reach 290, for example: / X X" in screen
    assert saved() == ["Ana: 8/"]


def test_version_2_opens_whole_and_is_written_back_as_it_was():
    pinned = VERSION_1.with_name("version-2.txt")  # users hold files like this too
    shutil.copy(pinned, "bowling.txt")
    sheet = LiveSheet("bowling.txt")
    assert [game.notation for game in sheet.games.values()] == ["X 7/ 9-", "(8)1 7", "", "9- X"]
    assert (sheet.away, sheet.up) == ({"Ben: the 2nd": "left", "Cleo": "skipped"}, "Dev [left]")
    sheet.enter("7")
    sheet.undo()
    assert Path("bowling.txt").read_bytes() == pinned.read_bytes()
    assert [record.total for record in read_games(pinned).records] == [48, 9, 9]


CHANGES = {
    "a latecomer catches up": ("X 72 X 8\nadd Cy Lo\n1 9- 9- 5", ["Ana: X X 5", "Ben: 72 81", "Cy Lo: 9- 9-"]),
    "skip": ("X\nskip\nX X", ["Ana: X X X", "Ben: [skipped]"]),
    "skip and return": ("X\nskip b\nX\nback\n72 81 9", ["Ana: X X 9", "Ben: 72 81"]),
    "the skipped bowl last": ("skip Ben\n" + "X " * 12 + "\n72", ["Ana: X X X X X X X X X XXX", "Ben: 72 [skipped]"]),
    "drop before a ball": ("drop ben\nX X", ["Ana: X X"]),
    "drop keeps the balls": (
        "X 7\ndrop\n" + "X " * 11 + "\nn\n1",
        ["Ana: X X X X X X X X X XXX", "Ben: 7 [left]", "Ana: 1"],
    ),
    "fix": ("X 72 (8)/ F9\nfix ana 1 9/\nfix Ben 1 X", ["Ana: 9/ (8)/", "Ben: X F9"]),
    "undo takes the ball that was last": ("X 72 X 81\nadd Cy\n9-\nu", ["Ana: X X", "Ben: 72 81", "Cy: 9"]),
    "undo takes back a change": ("X 72\nfix Ana 1 --\ndrop Ben\nu\nu", ["Ana: X", "Ben: 72"]),
}


@pytest.mark.parametrize(("typed", "lines"), CHANGES.values(), ids=list(CHANGES))
def test_changes_to_a_sheet(run, typed, lines):
    assert run("bowling", "play", "Ana", "Ben", input=f"{typed}\n").exit_code == 0
    assert saved() == lines
    version = 2 if "[" in "".join(lines) else 1
    assert Path("bowling.txt").read_text().startswith(f"playthrough bowling {version},")


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("fix Ana 1 7", "a ball is missing"),
        ("fix Ana 1 X 7", "a ball too many"),
        ("fix Ana 1 78", "Ana, frame 1: Pin count exceeds"),
        ("fix Ana 5 X", "has not been bowled"),
        ("fix 1 X", "name the bowler"),
        ("drop Cy", "no bowler is called 'Cy'"),
        ("add ben", "two bowlers are called"),
        ("back Ana", "is not skipped"),
    ],
)
def test_a_refused_change_changes_nothing(run, typed, cause):
    result = run("bowling", "play", "Ana", "Ben", input=f"X 72 X\n{typed}\n")
    assert (result.exit_code, saved()) == (1, ["Ana: X X", "Ben: 72"])
    assert cause in result.stderr
