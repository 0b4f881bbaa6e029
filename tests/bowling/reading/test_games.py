import csv
import datetime
import json
import zipfile

import pytest
import xlsxwriter

from playthrough.bowling import BowlingError, parse, read_games
from playthrough.bowling.reading.dates import iso_dates

GAME = "X X X 72 8/ F9 X 7/ 9- XX8"
BOXES = "10,,10,,10,,7,2,8,2,F,9,10,,7,3,9,0,10,10,8"
CLEAN = f"Bowler,Notation,Score\nZoë,{GAME},180\nBen,,95\n"


def numbered(heading, count):
    return ",".join(heading.format(number) for number in range(1, count + 1))


def summary(path):
    scores = read_games(path)
    return [(record.bowler, record.total) for record in scores.records], [p.place for p in scores.problems]


BOX_HEADINGS = ",".join(f"F{frame} B{ball}" for frame in range(1, 11) for ball in (1, 2)) + ",F10 B3"
LAYOUTS = {
    "notation": ("Frames", GAME),
    "notation under Game": ("Game", GAME),
    "notation with commas": ("Notation", '"' + GAME.replace(" ", ", ") + '"'),
    "frames": (numbered("Frame {}", 10), GAME.replace(" ", ",")),
    "frames by number": (numbered("{}", 10), "X0,x,10 0,7-2,8 2,F9,X,7-3,9-0,10-10-8"),
    "boxes": (BOX_HEADINGS, BOXES),
    "boxes after a practice frame": (f"F0 B1,{BOX_HEADINGS}", f"0,{BOXES}"),
    "boxes with 0 after a strike": (BOX_HEADINGS, BOXES.replace(",,", ",0,")),
    "boxes as on a sheet": (BOX_HEADINGS, ",X,,X,X,-,7,2,8,/,F,9,X,,7,/,9,-,X,X,8"),
    "boxes under merged headings": (numbered("Frame {},", 10) + ",", BOXES),
    "numbered boxes": (numbered("Ball {}", 21), BOXES),
    "numbered boxes with zeros": (numbered("Ball {}", 21), BOXES.replace(",,", ",0,")),
    "balls as rolled": (numbered("roll_{}", 21), BOXES.replace(",,", ",") + ",,,,"),
    "balls padded with zeros": (numbered("R{}", 21), BOXES.replace(",,", ",") + ",0,0,0,0"),
    "balls as decimals": (numbered("R{}", 21), BOXES.replace(",,", ".0,") + ",,,,"),
}


@pytest.mark.parametrize(("headings", "cells"), LAYOUTS.values(), ids=list(LAYOUTS))
def test_layouts(write, headings, cells):
    scores = read_games(write(f"{headings},Name\n{cells},Ana\n"))
    assert scores.problems == []
    assert [(record.bowler, record.game.balls) for record in scores.records] == [("Ana", parse(GAME).balls)]


SAVED_AS = {
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "a title": f"Friday scores\nScore\n\n{CLEAN}",
    "blank rows": CLEAN.replace("\n", "\n\n,,\n"),
    "other case": CLEAN.replace("Bowler,Notation,Score", "BOWLER , notation , sCoRe").replace("X", "x"),
    "Windows": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "a second header and a sum": CLEAN + "Bowler,Notation,Score\nTotal,,275\n",
}


@pytest.mark.parametrize("text", SAVED_AS.values(), ids=list(SAVED_AS))
def test_a_file_as_people_save_it(write, text):
    assert summary(write(text)) == ([("Zoë", 180), ("Ben", 95)], [])


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_encodings(write, encoding):
    assert summary(write(CLEAN, encoding=encoding)) == summary(write(CLEAN))


def test_one_game_a_line(write):
    assert summary(write(f"Ana: {GAME}\n\n{GAME}\nBen: 88\n")) == (
        [("Ana", 180), ("", 180)],
        ["line 4, frame 1, ball 2"],
    )
    assert summary(write(f"Notation\n{GAME.replace(' ', ', ')}\n")) == ([("", 180)], [])


BAD_ROWS = {
    f"Ana,{GAME},170": "line 2: the balls score 180, but the recorded total is 170",
    "Ana,X 7/,150": "line 2: the balls stop in frame 3, but a total of 150 is recorded",
    "Ana,X 78,": "line 2, frame 2, ball 2: Pin count exceeds",
    "Ana,,301": "from 0 to 300, not '301'",
    "Ana,,-5": "from 0 to 300, not '-5'",
    "Ana,,99.5": "from 0 to 300, not '99.5'",
    ",,150": "the bowler's name is missing",
    "Ana,X,7/,9-,48": "more cells than headings",
    '"Ana,,150': "a quote is opened and not closed",
}


@pytest.mark.parametrize("row", BAD_ROWS)
def test_a_bad_row_is_reported_and_the_others_are_scored(run, write, row):
    result = run("bowling", "score", write(CLEAN.replace("\n", f"\n{row}\n", 1)), "--json")
    assert [json.loads(line).get("total") for line in result.stdout.splitlines()] == [180, 95, None]
    assert (result.exit_code, len(result.stderr.splitlines())) == (1, 1)
    assert BAD_ROWS[row] in result.stderr


@pytest.mark.parametrize("date", ["7-Apr", "4/7/2024", "07.04.2024", "2024-04-07", "45389"])
def test_a_frame_that_became_a_date(write, date):
    (problem,) = read_games(write(f"{numbered('F{}', 10)}\nX,{date}\n")).problems
    assert problem.place == "line 2, column 'F2'"
    assert "into the date" in problem.cause


def test_a_total_settles_what_10_means_in_a_frame(write):
    path = write(f"{numbered('F{}', 10)},Total\n" + "".join(f"10{',72' * 9},{total}\n" for total in (100, 82, "")))
    assert summary(path) == ([("", 100), ("", 82)], ["line 4, frame 1, ball 1"])


def test_a_column_a_game(write):
    rows = "Ana,100,110,120,330,\nBen,100,absent,120,,\nCleo,100,110,120,333,\nDev,100,1x0,120,,\nEli,90,90,90,300,10\n"
    games, places = summary(write(f"Name,Game 1,Game 2,Game 3,Total,Hdcp\n{rows}"))
    assert [bowler[0] for bowler, _ in games] == list("AAABBDDEEE")
    assert places == ["line 4", "line 5, game 2"]


def test_a_workbook(write_workbook):
    headings = ["Date", "Bowler", *(f"Frame {number}" for number in range(1, 11))]
    good = [datetime.date(2025, 3, 7), "Ana", "X", "X", "X", 72, "8/", "F9", "X", "7/", "9-", "XX8"]
    dated = [None, "Ben", datetime.date(2025, 4, 7)]
    scores = read_games(write_workbook({"Notes": [["Bring shoes"]], "Week 2": [["Spring"], [], headings, good, dated]}))
    assert [(record.total, record.date, record.week) for record in scores.records] == [(180, "2025-03-07", 2)]
    assert [problem.place for problem in scores.problems] == ["sheet 'Week 2', row 5, column 'Frame 1'"]


def test_an_error_cell_is_no_absence(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "games.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["Bowler", "Score"])
        sheet.write(1, 0, "Ana")
        sheet.write_formula(1, 1, "=1/0", None, "#DIV/0!")
    assert "#DIV/0!" in read_games(tmp_path / "games.xlsx").problems[0].cause


def test_a_far_cell_is_refused_before_it_is_loaded(write_workbook):
    path = write_workbook({"Games": [["Score"], *[[]] * 9000, [*[None] * 9000, 1]]})
    with pytest.raises(BowlingError, match="limit of 5,000,000 cells"):
        read_games(path)


REFUSED = {
    "": "the file is empty",
    "Bowler,Score\n": "holds no games",
    "a,b\n1,2\n": "no header row found",
    "132\n139\n": "no header row found",
    "Bowler,Score,Score\nAna,1,2\n": "two columns are headed 'Score'",
    "PK\x03\x04 cut short": "the workbook is damaged",
    "Score\n" + "1\n" * 100_001: "limit of 100,000 rows",
}


@pytest.mark.parametrize("text", REFUSED, ids=lambda text: repr(text[:12]))
def test_a_refused_file_does_not_stop_the_next(run, write, text):
    result = run("bowling", "score", write(text, "bad.csv"), write(CLEAN))
    assert result.exit_code == 1
    assert "bad.csv: " in result.stderr
    assert REFUSED[text] in result.stderr
    assert "180" in result.stdout


def test_a_missing_file_and_a_foreign_zip(run, tmp_path):
    with zipfile.ZipFile(tmp_path / "song.xlsx", "w") as archive:
        archive.writestr("song.xml", "<score/>")
    result = run("bowling", "stats", "nowhere.csv", tmp_path / "song.xlsx")
    assert "nowhere.csv: no such file" in result.stderr
    assert "song.xlsx: this is no XLSX workbook" in result.stderr


@pytest.mark.parametrize(
    ("column", "first"),
    [
        (["2-6-2024", "1-24-2024"], "2024-02-06"),
        (["2/6/24", "24/1/24"], "2024-06-02"),
        (["2.6.2024"], "2024-06-02"),
        (["June 2, 2024"], "2024-06-02"),
        (["2024-06-02 19:30:00"], "2024-06-02"),
        (["2/6/2024", "3/6/2024"], "2/6/2024"),
    ],
)
def test_the_column_settles_the_order_of_day_and_month(column, first):
    assert iso_dates(column)[column[0]] == first


def test_real_games_give_their_recorded_scores(shared):
    path = shared / "bowling/games.csv"
    recorded = [int(row["total"]) for row in csv.DictReader(path.read_text().splitlines())]
    assert len(recorded) == 266
    assert [record.game.score() for record in read_games(path).records] == recorded


def test_real_layouts(shared):
    scores = read_games(shared / "bowling/layouts/ball-columns.csv")
    assert [problem.place.split(",")[0] for problem in scores.problems] == [f"line {n}" for n in (71, 81, 82, 91, 136)]
    assert (len(scores.records), sum(record.game is None for record in scores.records)) == (146, 10)
    games, places = summary(shared / "bowling/layouts/totals-only.csv")
    assert (len(games), games[0], places) == (18, ("Bowler A", 132), [])


ANA = [("Ana", 50), ("Ana", 60), ("Ana", 70)]
SHEETS = {
    "games by bare number": ("Bowler,1,2,3,Total\nAna,50,60,70,180", ANA),
    "games from 4": ("Bowler,Game 4,Game 5,Game 6\nAna,50,60,70", ANA),
    "a game's column missing": ("Bowler,Game 1,Game 2,Game 4,Total\nAna,50,60,70,180", ANA),
    "scratch games": ("Member,Game 1 Scratch,Game 2 Scratch,Game 3 Scratch\nAna,50,60,70", ANA),
    "names with no heading": (",G1,G2,G3,,\nAna,50,60,70,,", ANA),
    "row numbers with no heading": (",Score\n0,50", [("", 50)]),
    "a merged name": ("Bowler,Game,Pinfall\nAna,1,50\n,2,60\n,3,70", ANA),
    "sums": ("Bowler,Score\nAna,50\nHigh game,50\nTeam Hdcp,40\nTotal w/ Hdcp,90\nPoints won,1", ANA[:1]),
    "totals filled down": ("Bowler,Notation,Score\nAna,,50\nBen,,0\n,,0", ANA[:1]),
}


@pytest.mark.parametrize(("text", "games"), SHEETS.values(), ids=list(SHEETS))
def test_sheets_as_secretaries_keep_them(write, text, games):
    assert summary(write(text)) == (games, [])


def test_a_missing_name_is_not_taken_from_another_series(write):
    assert summary(write("Bowler,Game,Score\nAna,1,50\n,1,60\n,2,70")) == (ANA[:1], ["line 3", "line 4"])


def test_games_without_a_name_are_not_pooled_in_silence(write, run):
    assert "no bowler is named" in run("bowling", "stats", str(write("Kegler,Score\nAna,50\nBen,60"))).stderr


@pytest.mark.parametrize("value", [0, ""], ids=["as XlsxWriter saves it", "as openpyxl saves it"])
def test_a_formula_that_was_never_worked_out_is_no_absence(tmp_path, value):
    with xlsxwriter.Workbook(tmp_path / "games.xlsx") as book:
        sheet = book.add_worksheet("A")
        for number, row in enumerate([["Bowler", "G1", "G2", "Total"], ["Ana", 50], ["Ben", 150]]):
            sheet.write_row(number, 0, row)
        sheet.write_formula("C2", "=20+40", None, 60)
        for cell in ("D2", "C3", "D4"):
            sheet.write_formula(cell, "=B2+C2", None, value)
    assert summary(tmp_path / "games.xlsx") == (ANA[:2], ["sheet 'A', row 3, column 'G2'"])
    assert "no saved value" in read_games(tmp_path / "games.xlsx").problems[0].cause


def test_a_formula_that_a_spreadsheet_saved_may_be_zero_or_empty(write_workbook, tmp_path):
    stale = write_workbook({"A": [["Bowler", "G1", "G2"], ["Ana", "=0", '=""']]})
    with zipfile.ZipFile(stale) as old, zipfile.ZipFile(tmp_path / "saved.xlsx", "w") as new:
        for name in old.namelist():
            content = old.read(name).replace(b' fullCalcOnLoad="1"', b"")
            new.writestr(name, content.replace(b'><f>""</f><v>0</v>', b' t="str"><f>""</f><v></v>'))
    assert summary(tmp_path / "saved.xlsx") == ([("Ana", 0)], [])
