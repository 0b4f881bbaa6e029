import json
import random
from contextlib import suppress
from io import BytesIO

import pytest
from pypdf import PdfReader, PdfWriter, Transformation
from pypdf.generic import RectangleObject

from playthrough import music
from playthrough.errors import PlaythroughError
from tests.music.formats.pdf.drawing import changed, glyph, pdf, picture, saved, system, words

ROUTES = {
    "chart": "1-18, 10-13, 19-25, 5-13, 19-20, 26-28",
    "motet": "1-6, 2-4, 7-8",
    "reel": "1-5, 2-4, 6-10, 2-4, 11-12",
}
REPEATED = system(700, 4, start=[2], end=[3])


def played(source, **options):
    return str(music.load(source).route(**options))


def problems(source, **options):
    return [(each.code, each.bar) for each in music.load(source).check(**options)]


@pytest.mark.parametrize("name", ROUTES)
def test_each_engraver(name, data):
    assert (played(data(name)), problems(data(name))) == (ROUTES[name], [])


def test_movements_after_a_title_page_have_their_printed_numbers(data):
    """The first has an upbeat and a bar split by a repeat sign, and the second a rest of four bars."""
    score = music.load(data("suite"))
    assert " ".join(score.pieces[0].labels) == "0 1 2 3 4 5 5b 6 7 8 9 10 1 2 3 7 8 9 10 11 12 13"
    runs = [(1, 6), (1, 11), (7, 11), (7, 9), (12, 22), (13, 16)]
    assert list(score.route().order) == [bar for first, last in runs for bar in range(first, last + 1)]
    assert score.check() == []


def turned(angle):
    def turn(page):
        page.rotate(angle)
        page.transfer_rotation_to_content()

    return turn


def cropped(page):
    page.add_transformation(Transformation().translate(200, 300))
    left, bottom, right, top = page.mediabox
    page.mediabox = RectangleObject((0, 0, 2000, 2000))
    page.cropbox = RectangleObject((left + 210, bottom + 500, right + 190, top + 290))


CHANGES = {
    **{f"shown at {angle}": lambda page, angle=angle: page.rotate(angle) for angle in (90, 180, 270)},
    **{f"drawn at {angle}": turned(angle) for angle in (90, 180, 270)},
    "cropped": cropped,
    "enlarged": lambda page: page.scale_by(1.7),
    "reduced": lambda page: page.scale_by(0.55),
}


@pytest.mark.parametrize("change", CHANGES.values(), ids=list(CHANGES))
def test_however_the_page_lies(change, data):
    source = changed(data("reel"), change)
    assert played(source) == ROUTES["reel"]
    assert played(bytes(music.load(source).unfold())) == "1-18"


def test_what_is_cropped_away_is_not_read():
    source = pdf(REPEATED + system(200, 4, end=[4]))
    assert (
        played(changed(source, lambda page: setattr(page, "cropbox", RectangleObject((0, 400, 600, 800)))))
        == "1-3, 2-4"
    )


def test_two_pages_on_one_sheet_are_warned_of():
    page = system(700, 2) + system(600, 2)
    (problem,) = music.load(pdf(f"{page} q 1 0 0 1 300 0 cm {page} Q")).check()
    assert "two columns" in problem.message


def test_a_type_3_font_gives_dots_noteheads_and_a_coda_by_shape():
    signs = glyph("c", 142, 706) + words("D.C. al Coda", 290, 708) + glyph("c", 356, 706)
    assert played(pdf(system(700, 4) + signs)) == "1-3, 1, 4"
    assert played(pdf(REPEATED)) == "1-3, 2-4"


def test_a_last_ending_may_have_no_line():
    first = " 152 712 m 152 722 l 246 722 l 246 712 l S " + words("1. 2.", 155, 712)
    assert played(pdf(system(700, 4, end=[2]) + first + words("3.", 257, 712))) == "1-2, 1-2, 1, 3-4"


def test_a_sign_that_is_covered_in_white_is_gone():
    jump = words("D.C.", 425, 708)
    assert played(pdf(system(700, 4) + jump)) == "1-4, 1-4"
    assert played(pdf(f"{system(700, 4)} {jump} 1 g 420 704 35 14 re f")) == "1-4"


def test_lyrics_and_titles_are_no_directions():
    sung = "".join(words(word, 90 + 85 * at, 660) for at, word in enumerate(["all", "is", "fine", "from the top"]))
    assert problems(pdf(system(700, 4) + sung + words("Da capo aria", 275, 760))) == []
    assert played(pdf(system(700, 4) + sung + words("Da capo aria", 275, 760))) == "1-4"


def test_words_between_two_systems_go_to_the_one_that_ends_there():
    source = pdf(system(700, 4, end=[2]) + system(630, 4) + words("Fine", 232, 648) + words("D.C.", 430, 636))
    assert played(source) == "1-2, 1-8, 1-2"


def test_a_miscount_is_told_with_its_page_and_system():
    first = system(700, 4) + system(600, 4, number=5)
    (problem,) = music.load(pdf(first, system(700, 4, number=9) + system(600, 4, number=14))).check()
    assert (problem.code, problem.label) == ("bar-count", "9")
    assert "page 2, system 1: counting on from here gives 13 for the bar that is numbered 14" in problem.message


def test_a_start_repeat_without_dots_is_doubted_until_it_is_corrected():
    source = pdf(system(700, 4, end=[4]) + " 245.5 680 2.5 20 re f")
    (problem,) = music.load(source).check()
    assert (problem.code, problem.message[:17]) == ("doubtful-sign", "page 1, system 1:")
    assert (played(source, sign="3: |:"), problems(source, sign="3: |:")) == ("1-4, 3-4", [])


def test_text_as_outlines_is_warned_of_and_can_be_typed_in(data):
    source = data("reel-outlined")
    assert problems(source)[0] == ("unreadable-text", 1)
    assert played(source, sign="10: D.S. al Coda") == ROUTES["reel"]


def test_a_scanned_page_among_drawn_ones_is_warned_of():
    assert problems(pdf(REPEATED, picture(), REPEATED)) == [("page-not-read", 4)]


def encrypted(password):
    writer = PdfWriter(clone_from=PdfReader(BytesIO(pdf(REPEATED))))
    writer.encrypt(password, "owner", algorithm="RC4-128")
    return saved(writer)


REFUSALS = {
    "scan": (lambda: pdf(picture()), "this PDF is a scan"),
    "text": (lambda: pdf(words("Dear all", 50, 700)), "no staves are drawn"),
    "blank staves": (lambda: pdf(system(700, 4).split("BT")[0]), "no staves are drawn"),
    "locked": (lambda: encrypted("secret"), "is encrypted"),
    "restricted": (lambda: encrypted(""), "is encrypted"),
    "cut short": (lambda: pdf(REPEATED)[:900], "is damaged"),
    "no PDF": (lambda: b"hello", "this is no PDF"),
    "pages": (lambda: pdf(*[""] * 501), "501 pages, more than the limit of 500"),
    "objects": (lambda: pdf("0 0 1 1 re f " * 200_001), "page 1: the page draws more than the limit of 200,000"),
    "bytes": (lambda: pdf("0 0 m " * 3_000_000), "larger than the limit of 16 MB"),
}


@pytest.mark.parametrize(("make", "cause"), REFUSALS.values(), ids=list(REFUSALS))
def test_refusal_is_one_line(make, cause, run, tmp_path):
    (tmp_path / "a.pdf").write_bytes(make())
    result = run("music", "unfold", tmp_path / "a.pdf", "-o", tmp_path / "b.pdf")
    (line,) = result.stderr.splitlines()
    assert (result.exit_code, "a.pdf: " in line, cause in line) == (1, True, True)
    assert not (tmp_path / "b.pdf").exists()


def test_damage_gives_a_result_or_a_refusal(data):
    dice, outcomes = random.Random(1), set()
    for _ in range(40):
        source = bytearray(data("reel"))
        for _ in range(4):
            source[dice.randrange(len(source))] = dice.randrange(256)
        with suppress(PlaythroughError):
            score = music.load(bytes(source))
            outcomes |= {bytes(score.unfold(links=links))[:5] for links in (False, True)}
    assert outcomes == {b"%PDF-"}


def test_real_files_are_right_or_warned_of(shared):
    folder = shared / "music/pdf"
    rows = [json.loads(line) for line in (folder / "manifest.jsonl").read_text().splitlines()]
    missed = []
    for row in rows:
        if row["format"] == "scan":
            with pytest.raises(PlaythroughError, match="is a scan"):
                music.load(folder / row["file"])
        elif list((route := music.load(folder / row["file"]).route()).order) != row["order"]:
            missed.append({each.code for each in route.problems})
    assert len(missed) <= 6
    assert all("unreadable-text" in codes for codes in missed)
