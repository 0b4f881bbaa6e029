"""Sheets, pages and workbooks. Users' text stays text in all of them."""

import subprocess
import sys
import zipfile

import pytest
from python_calamine import CalamineWorkbook

GAME = "X X X 72 (8)/ F9 X 7/ 9- XX8"
NAMES = ["=1+1", "<script>alert(1)</script>", "<r><t>x</t></r>", "[red]&amp;", "https://example.org", "{=A1}"]


@pytest.fixture
def games(write):
    return write("Week,Bowler,Notation\n" + "".join(f"1,{name},{GAME}\n" for name in NAMES))


@pytest.fixture
def rules(write):
    teams = "".join(f"teams.'{name}' = {{ '{name}' = 150 }}\n" for name in NAMES)
    return write(f"name = '<r>&</r>'\ngames = 1\n{teams}", "league.toml")


def test_the_sheet_in_a_terminal(run):
    assert run("bowling", "score", GAME).stdout.splitlines()[3:] == [
        "│   X │   X │   X │ 7 2 │ (8)/ │ F 9 │   X │ 7 / │ 9 - │ X X 8 │",
        "│  30 │  57 │  76 │  85 │   95 │ 104 │ 124 │ 143 │ 152 │   180 │",
        "└─────┴─────┴─────┴─────┴──────┴─────┴─────┴─────┴─────┴───────┘",
        "Final score 180.",
    ]


def test_names_in_a_terminal(run, write):
    printed = run("bowling", "score", write(f"Bowler,Notation\n[red]\x1b[2J,{GAME}\n")).stdout
    assert "[red]\\x1b[2J" in printed
    assert len({len(line) for line in printed.splitlines()}) == 1


@pytest.mark.parametrize("name", ["sheet.html", "sheet.svg"])
def test_the_sheet_in_a_browser(run, games, tmp_path, open_page, name):
    assert run("bowling", "score", games, "-o", tmp_path / name).exit_code == 0
    page = open_page(tmp_path / name)
    assert page.locator(".name").all_text_contents() == NAMES
    first = page.locator(".game").first
    assert "".join(first.locator(".mark").all_text_contents()) == "XXX728/F9X7/9–XX8"
    assert " ".join(first.locator(".running").all_text_contents()) == "30 57 76 85 95 104 124 143 152 180"
    assert first.locator("circle").count() == 1
    assert page.evaluate("[...document.querySelectorAll('.name')].every(n => n.getBBox().width <= 150)")


@pytest.mark.parametrize("name", ["stats.html", "stats.svg"])
def test_the_trend_in_a_browser(run, write, tmp_path, open_page, name):
    run("bowling", "stats", write(f"Bowler,Score\n{NAMES[1]},100\n{NAMES[1]},200\n"), "-o", tmp_path / name)
    page = open_page(tmp_path / name)
    low, high = (dot.bounding_box() for dot in page.locator(".games circle").all())
    assert high["x"] > low["x"]
    assert high["y"] < low["y"]
    assert page.locator("text").first.text_content() == f"{NAMES[1]}: average 150 in 2 games"


def test_the_standings_in_a_browser(run, rules, games, tmp_path, open_page):
    run("bowling", "league", rules, games, "-o", tmp_path / "league.html")
    page = open_page(tmp_path / "league.html")
    assert page.locator("h1").text_content() == "<r>&</r>, after week 1"
    assert page.locator("table").first.locator("td:nth-child(2)").all_text_contents() == NAMES
    page.set_viewport_size({"width": 360, "height": 640})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


@pytest.mark.parametrize("command", ["score", "stats", "league"])
def test_a_workbook_holds_names_as_text(run, rules, games, tmp_path, command):
    path = tmp_path / "out.xlsx"
    assert run("bowling", command, *([rules] if command == "league" else []), games, "-o", path).exit_code == 0
    cells = {cell for row in CalamineWorkbook.from_path(path).get_sheet_by_index(0).to_python() for cell in row}
    assert cells >= {*NAMES, 180}
    with zipfile.ZipFile(path) as book:
        sheets = b"".join(book.read(name) for name in book.namelist() if "worksheets/" in name)
    assert b"<f" not in sheets
    assert b"hyperlink" not in sheets


def test_a_page_says_which_rows_it_leaves_out(run, write, tmp_path):
    result = run("bowling", "stats", write("Score\n100\n400\n"), "-o", tmp_path / "stats.html")
    assert result.exit_code == 1
    assert "line 3" in (tmp_path / "stats.html").read_text()


def test_nothing_is_replaced_unasked(run, write, write_workbook):
    old, source = write("old", "sheet.svg"), write_workbook({"Games": [["Score"], [100]]})
    assert (run("bowling", "score", "X", "-o", old).exit_code, old.read_text()) == (1, "old")
    assert run("bowling", "score", "X", "-o", old, "--force").exit_code == 0
    assert "is an input" in run("bowling", "score", source, "-o", source, "--force").stderr


def test_one_game_loads_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "playthrough", "bowling", "score", "X", "--json"]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr.split()
    assert "click" in imports
    assert not {"numpy", "rich", "jinja2", "xlsxwriter", "python_calamine"} & set(imports)


@pytest.mark.parametrize("words", [["score", "X 7/"], ["stats", "games.csv"], ["league", "league.toml", "scores.csv"]])
def test_a_dash_prints_the_page_alone_and_a_file_in_the_way_stops_all_output(run, examples, tmp_path, words):
    words = [str(examples / "bowling" / word) if "." in word else word for word in words]
    page = run("bowling", *words, "--json", "-o", "-").stdout.strip().lower()
    assert page.startswith("<!doctype html>")
    assert page.endswith("</html>")
    (tmp_path / "old.html").write_text("old")
    refused = run("bowling", *words, "--json", "-o", str(tmp_path / "old.html"))
    assert (refused.exit_code, refused.stdout, (tmp_path / "old.html").read_text()) == (1, "", "old")
