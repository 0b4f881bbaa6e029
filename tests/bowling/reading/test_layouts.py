"""Named columns, headers of two rows, a frame a row, and what must never be misread in silence."""

import pytest

from playthrough.bowling import BowlingError, parse, read_games

FRAMES = ["8 1", "10", "7 3", "9 0", "6 2", "10", "10", "8 2", "7 1", "9 1 8"]  # 156
SERIES = [("Ana", 1, 150), ("Ana", 2, 160)]


def games(text, **options):
    scores = read_games(text.encode(), **options)
    assert scores.problems == []
    return [(record.bowler, record.number, record.total) for record in scores.records]


TWO_ROWS = {
    "scratch and handicap under each game": "Bowler,Game 1,,Game 2,\n,Hdcp,Scratch,Hdcp,Scratch\nAna,190,150,200,160",
    "numbers under Game": "Bowler,Game,,Total\n,1,2,\nAna,150,160,310",
    "games under Scores": "Bowler,Scores,\n,Game 1,Game 2\nAna,150,160",
    "another language": ",1. Spiel,,2. Spiel,,Gesamt\nName,Pins,Pkt,Pins,Pkt,Pins\nAna,150,1,160,0,310",
    "a title is no header": "Week 3,League 2\nBowler,G1,G2\nAna,150,160",
    "a game is no header": "Bowler,Game,Score\nAna,1,150\nAna,2,160",
}


@pytest.mark.parametrize("text", TWO_ROWS.values(), ids=list(TWO_ROWS))
def test_a_header_of_two_rows(text):
    assert games(text) == SERIES


def test_a_season_in_a_row():
    records = read_games(b",Week 1,,Week 2,\nBowler,G1,G2,G1,G2\nAna,150,160,absent,170").records
    assert [(record.week, record.number, record.total) for record in records] == [(1, 1, 150), (1, 2, 160), (2, 2, 170)]


def test_balls_under_their_frames():
    upper = "Bowler," + ",".join(f"Frame {number}," for number in range(1, 11)) + ","
    assert games(f"{upper}\n{',1,2' * 10},3\nAna{',7,2' * 10},") == [("Ana", None, 90)]


def frame_rows(names, frames=FRAMES):
    return "".join(f"{name},{n},{balls.replace(' ', ',')}\n" for n, balls in enumerate(frames, 1) for name in names)


def test_a_frame_a_row_with_bowlers_in_turn_and_games_in_a_row():
    text = "Player,Frame,Roll 1,Roll 2,Roll 3\n" + frame_rows(["Ana", "Ben"]) + frame_rows(["Ana"])
    assert games(text) == [("Ana", None, 156), ("Ben", None, 156), ("Ana", None, 156)]


@pytest.mark.parametrize(
    "end", [["10 0", "7 0", "2 0"], ["10", "7 2", "0 0"], ["10 7", "2 0", "0 0"], ["10", "7", "2"]]
)
def test_rows_of_fill_balls(end):
    assert games("Player,Frame,Ball 1,Ball 2\n" + frame_rows(["Ana"], ["0 0"] * 9 + end)) == [("Ana", None, 19)]


def test_a_ball_a_row():
    balls = [f"Ana,{n},{b},{pins}" for n, frame in enumerate(FRAMES, 1) for b, pins in enumerate(frame.split(), 1)]
    assert games("\n".join(["Bowler,Frame,Ball,Pins", *balls])) == [("Ana", None, 156)]


@pytest.mark.parametrize("gap", [", ", " "])
def test_a_slash_between_two_counts_in_notation(gap):
    assert games(f'Notation,Score\n"{gap.join(frame.replace(" ", " / ") for frame in FRAMES)}",156')[0][2] == 156


@pytest.mark.parametrize(("typed", "read"), [("8S/ 7s2", "(8)/ (7)2"), ("81S72", "81 (7)2"), ("8S-X", "(8)- X")])
def test_a_split_belongs_to_a_first_ball(typed, read):
    assert parse(typed).notation == read


NAMED = {
    "a column a game": ("Wer,A,B\nAna,150,160", {"bowler": "wer", "game1": "A", "Game 2": "B"}),
    "over a usual heading": (
        "Name,Wer,Nr,Score,Netto\nx,Ana,1,9,150\nx,Ana,2,9,160",
        {"bowler": "Wer", "game": "Nr", "total": "Netto"},
    ),
    "by position": ("Name,Game,Pins,Pins\nAna,1,9,150\nAna,2,9,160", {"total": "#4"}),
    "none": ("Name,G1,G2,Total\nAna,150,160,999", {"total": ""}),
}


@pytest.mark.parametrize(("text", "columns"), NAMED.values(), ids=list(NAMED))
def test_columns_can_be_named(text, columns):
    assert games(text, columns=columns) == SERIES


REFUSED = [
    ("Wer,Holz\nAna,150", {}, "the `columns` option"),
    ("Wer,Holz\nAna,150", {"total": "Holtz"}, "no column is headed 'Holtz'; did you mean 'Holz'"),
    ("Wer,Holz\nAna,150", {"totl": "Holz"}, "did you mean 'total'"),
    ("Name,Games,Pins\nAna,2,290\nBen,2,250", {}, "totals of several games"),
    ("Name,Pins\nAna,2900\nBen,2500\nCy,280", {}, "totals of several games"),
    ("Name,Frame,Score\nAna,1,9\nAna,2,18", {}, "no column holds its balls"),
]


@pytest.mark.parametrize(("text", "columns", "cause"), REFUSED)
def test_a_refusal_says_what_to_do(text, columns, cause):
    with pytest.raises(BowlingError, match=cause):
        read_games(text.encode(), columns=columns)


def test_the_command_names_its_flags(run, write):
    assert "--column says" in run("bowling", "stats", write("Wer,Holz\nAna,150")).stderr


def test_a_sheet_can_be_chosen_and_one_of_totals_is_passed_over(write_workbook):
    sheets = {name: [["Name", "Score"], ["Ana", pins]] for name, pins in (("Spring", 150), ("Autumn", 160))}
    path = write_workbook(sheets | {"Sums": [["Name", "Games", "Pins"], ["Ana", 2, 310]]})
    assert (len(read_games(path).records), len(read_games(path).warnings)) == (2, 1)
    assert [record.total for record in read_games(path, sheet="autumn").records] == [160]
    with pytest.raises(BowlingError, match="did you mean 'Autumn'"):
        read_games(path, sheet="Autum")


def test_a_note_of_several_lines_is_no_stray_quote():
    assert games('Name,Game,Score,Note\nAna,1,150,"new ball,\nslow lanes, dry"\nAna,2,160,') == SERIES


@pytest.mark.parametrize("mark", ["\u200b", "\u00ad", "\u200d", "\u200e", "\u2060", "\ufe0f"])
def test_an_invisible_character_tells_no_names_apart(mark):
    assert len(read_games(f"Name,Score\nAna,150\nA{mark}na,160".encode()).summary().bowlers) == 1
