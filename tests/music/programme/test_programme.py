import io
import random
from itertools import pairwise, product

import mido
import pypdf
import pytest

from playthrough import PlaythroughError, music
from playthrough.music.formats.abc import document as abc
from tests.music.cuts.table import score as spelled
from tests.music.programme.test_cases import CASES


def tune(body, header=""):
    """A note C lasts one second."""
    return music.load(f"X:1\nM:none\nL:1/4\nQ:1/4=60\n{header}K:C\n{body}\n".encode())


def random_tune(rng):
    def bar():
        return f"C{rng.randint(1, 9)}"

    def strain():
        return rng.choice([f"|:{bar()}|{bar()}:|", f"|:{bar()}|1 {bar()}:|2 {bar()}||", f"|::{bar()}::|", f"{bar()}||"])

    strains = "\n".join(strain() for _ in range(rng.randint(1, 3)))
    return tune(strains + rng.choice(["", f'\n{bar()}"^Fine"||\n|:{bar()}"^D.C. al Fine":|']))


def lengths_a_musician_allows(score, options):
    """Of all routes, those that take the jumps and shorten a repeat only when all later ones are left out."""
    written = [each.times for each in score.route(**options).decisions]
    for timed in score.routes():
        taken = timed.route.decisions
        if any(each.kind == "jump" and not each.times for each in taken):
            continue
        repeats = [(each.times, most) for each, most in zip(taken, written, strict=True) if each.kind == "repeat"]
        open_to_choice = [(times, most) for times, most in repeats if most > 1]
        in_order = all(times == most or later == 1 for (times, most), (later, _) in pairwise(open_to_choice))
        if in_order and all(times <= most for times, most in repeats):
            yield timed


@pytest.mark.parametrize("seed", range(60))
def test_within_gives_the_longest_of_all_routes_that_keep_to_the_rule(seed):
    rng = random.Random(seed)
    scores, options = [random_tune(rng) for _ in range(rng.randint(1, 3))], rng.choice([{}, {"after_jump": "take"}])
    allowed = [list(lengths_a_musician_allows(score, options)) for score in scores]
    totals = [sum(each.seconds for each in routes) + 2 * (len(scores) - 1) for routes in product(*allowed)]
    for limit in {rng.randint(int(min(totals)), int(max(totals)) + 3) for _ in range(4)}:
        programme = music.Programme(scores, gap=2, within=limit, **options)
        assert programme.seconds == max(total for total in totals if total <= limit)
        for piece, routes in zip(programme.pieces, allowed, strict=True):
            assert piece.route.order in {each.route.order for each in routes}
    with pytest.raises(PlaythroughError, match="even with no repeat"):
        music.Programme(scores, gap=2, within=min(totals) - 0.5, **options)


@pytest.mark.parametrize(
    ("body", "options", "limit", "played", "said"),
    [
        ("|:C:|:D:|", {}, 3, "1, 1-2", ["repeat in bar 2 left out"]),
        ("|::C::|", {}, 2, "1, 1", ["repeat in bar 1 taken"]),
        ("|:E|:C:|D:|", {}, 7, "1-2, 2-3, 1-3", ["repeat in bar 2 left out"]),
        ("|:E|:C:|D:|", {}, 6, "1-2, 2-3", ["repeat in bar 3 left out"]),
        ('|:C"^Fine":|:D"^D.C. al Fine":|', {"after_jump": "take"}, 5, "1, 1-2, 2, 1", None),
        ('|:C|!segno!D"^Fine":|E"^D.S. al Fine"|]', {"after_jump": "take"}, 6, "1-2, 1-3, 2", None),
    ],
)
def test_which_repeat_goes(body, options, limit, played, said):
    [piece] = music.Programme(tune(body), within=limit, **options).pieces
    assert str(piece.route) == played
    assert said is None or set(said) <= set(map(str, piece.decisions))


def test_the_repeats_of_an_order_that_the_file_states_go_too():
    assert music.Programme(CASES / "skip-grows.krn", within=6).pieces[0].route.order == (1, 1, 2, 2, 3, 4)


def test_two_thousand_repeats_are_fitted_without_trying_routes():
    programme = music.Programme([tune("|:C:|" * 1000), tune("|:C3:|" * 1000)], within=6001)
    assert programme.seconds == 6001


def test_each_movement_is_listed_and_shortened_by_itself():
    sonata = spelled('|: c | d :| e |] "II. Finale" |: f :| g |]', "musicxml")  # a bar lasts a second
    [piece] = music.Programme(sonata, within=6).pieces
    assert [each.seconds for each in piece.movements] == [3, 3]


def test_the_listing(run):
    result = run("music", "programme", f"{CASES}/set.abc#2", CASES / "march.musicxml", "--gap", "5", "--within", "0:22")
    assert result.stdout.splitlines() == [
        "0:04  Second Gate",
        "0:12  march",
        "        repeat in bar 2 left out",
        "0:21  in all, with 5 s between pieces, within 0:22; as written 0:29",
    ]


def test_a_name_may_hold_the_sign_that_parts_it_from_its_piece(tmp_path):
    book = tmp_path / "in F#.abc"
    book.write_text("X:1\nT:One\nK:C\nC|\n\nX:2\nT:Air in C#\nK:C\nD|\n")
    assert [each.piece for each in music.Programme([str(book), f"{book}#Air in C#", (book, 1)]).pieces] == [1, 2, 2, 1]


def test_one_midi_file_with_the_gaps():
    programme = music.Programme([tune("|:C:|", "T:One\n"), tune("D2|", "T:Two\n")], gap=3)
    now, struck, markers = 0, [], []
    for message in mido.MidiFile(file=io.BytesIO(programme.as_midi())):
        now += message.time
        struck += [(round(now, 2), message.note)] if message.type == "note_on" and message.velocity else []
        markers += [message.text] if message.type == "marker" else []
    assert struck == [(0, 60), (1, 60), (5, 62)]
    assert {"One", "Two"} <= set(markers)


def test_each_piece_into_a_folder_by_its_route(run, tmp_path):
    march = CASES / "march.musicxml"
    run("music", "programme", march, f"{CASES}/set.abc#X:205", march, "--within", "0:37", "--out-dir", tmp_path)
    scores = {path.name: music.load(path) for path in tmp_path.iterdir()}
    assert {name: len(score.route().order) for name, score in scores.items()} == {
        "march.musicxml": 5,
        "march (2).musicxml": 3,
        "set-2.abc": 5,
    }


@pytest.mark.parametrize("output", [["-o", "all.mid"], ["--out-dir", "all"]])
def test_a_faulty_piece_is_named_and_nothing_is_written(run, tmp_path, output):
    (tmp_path / "bad.abc").write_text('X:1\nK:C\nC|D"^D.S."|]\n')
    result = run("music", "programme", CASES / "march.musicxml", tmp_path / "bad.abc", output[0], tmp_path / output[1])
    assert (result.exit_code, "bad.abc: tune 1" in result.stderr) == (1, True)
    assert [path.name for path in tmp_path.iterdir()] == ["bad.abc"]


def test_no_item_is_replaced(run, tmp_path):
    (tmp_path / "a.abc").write_text("X:1\nK:C\nC:|\n")
    for output in (["-o", tmp_path / "a.abc"], ["--out-dir", tmp_path]):
        assert "is an input" in run("music", "programme", f"{tmp_path}/a.abc#1", *output, "--force").stderr


def test_one_pdf_with_a_bookmark_for_each_piece(run, examples, tmp_path):
    songs = examples / "music"
    result = run("music", "programme", f"{songs}/tunes.abc#2", songs / "song.pdf", "-o", tmp_path / "all.pdf")
    assert "a PDF has no times" in result.stderr
    reader = pypdf.PdfReader(tmp_path / "all.pdf")
    marks = [
        (each.title, reader.get_destination_page_number(each)) for each in reader.outline if not isinstance(each, list)
    ]
    assert marks == [("There and Back", 0), ("Mill Song", 1)]
    assert "There and Back" in reader.pages[0].extract_text()


def test_a_tune_is_written_without_reading_its_book_again(tmp_path, monkeypatch):
    tunes = [f"X:{number}\nK:C\n|:!glissando(!C|[1!glissando)!D:|[2E|]\n\n" for number in (1, 2, 3)]
    programme = music.Programme(music.load("".join(tunes).encode(), name="book.abc"))
    read, reading = [], abc.read
    monkeypatch.setattr(abc, "read", lambda data: read.append(data) or reading(data))
    warnings = programme.save_pieces(tmp_path)
    assert [data.count(b"X:") for data in read] == [1, 1, 1]
    assert warnings[2].startswith("book.abc: tune 3, line 9, bar 1: ")
    assert (tmp_path / "book-3.abc").read_text().startswith("X:3\n")
