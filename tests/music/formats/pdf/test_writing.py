from io import BytesIO

import pypdfium2 as pdfium
import pytest
from pypdf import PdfReader, PdfWriter

from playthrough import music
from playthrough.music.formats.pdf.structure import read_layout
from playthrough.music.formats.pdf.writing.binding import pdf_value
from tests.music.formats.pdf.drawing import add_stream, changed, pdf, saved, system, words

NAMES = ["chart", "motet", "reel", "suite"]


def unfolded(source, **options):
    return bytes(music.load(source).unfold(**options))


def reader(data):
    return PdfReader(BytesIO(data), strict=True)


def shown(data):
    """The words that are neither clipped away nor pale, cues apart."""
    return [phrase.text for page in read_layout(data).pages for phrase in page.phrases]


def cues(data):
    """The text that the result's own pages hold."""
    operations = (each for page in reader(data).pages for each in page.get_contents().operations)
    return [str(operands[0]) for operands, operator in operations if operator == b"Tj" and not operands[0].isdigit()]


@pytest.mark.parametrize("name", NAMES)
def test_the_result_reads_straight_through_and_is_no_larger(name, data):
    result, route = unfolded(data(name)), music.load(data(name)).route()
    again = music.load(result)
    assert again.route().order == tuple(range(1, len(route.order) + 1))
    assert again.check() == []
    assert len(result) < 1.1 * len(data(name))
    assert not any(page.images for page in reader(result).pages)


@pytest.mark.parametrize(
    ("name", "options", "played"),
    [
        ("chart", {"keep_repeats": True}, "1-18, 10-13, 19-39"),
        ("suite", {"keep_repeat": ["@11"]}, "1-17, 13-17, 13-15, 18-32"),  # the two repeats share a thick line
    ],
)
def test_a_repeat_that_is_kept_stays_black(name, options, played, data):
    assert str(music.load(unfolded(data(name), **options)).route()) == played


def test_each_leg_has_a_bookmark_and_each_cut_a_cue(data):
    result = unfolded(data("motet"))
    titles = ["Bars 1-6, verse 1", "Bars 2-4, 2nd time, verse 2 (D.S. al Coda)", "Bars 7-8 (Coda)"]
    assert [each.title for each in reader(result).outline] == titles
    assert cues(result) == ["Verse 1", "D.S. al Coda: from bar 2, 2nd time, verse 2", "Coda: from bar 7"]


def test_chosen_verses_are_named(data):
    assert [cue[-7:] for cue in cues(unfolded(data("motet"), sing="2,1"))][:2] == ["Verse 2", "verse 1"]


def test_headings_stay_and_footers_do_not_travel():
    def page(number, *music):
        return " ".join([*music, words("Free to copy", 270, 30), words(f"Song, page {number}", 60, 775)])

    title, verses = words("Song", 280, 745, size=18), words("More verses", 100, 500)
    second = words("II. Slow", 280, 740, size=14)
    source = pdf(page(1, title, system(700, 4)), page(2, second, system(700, 4, end=[4]), verses))
    texts = shown(unfolded(source))
    counts = [texts.count(each) for each in ("Song", "II. Slow", "More verses", "Free to copy", "Song, page 2")]
    assert counts == [1, 1, 1, 1, 0]


def test_a_title_page_is_kept(data):
    assert "Little Suite" in reader(unfolded(data("suite"))).pages[0].extract_text()


def test_only_the_navigation_in_a_direction_is_pale():
    texts = shown(unfolded(pdf(system(700, 4) + words("rit. D.C.", 410, 708))))
    assert texts == ["rit.", "rit."]


def test_a_sign_that_is_struck_out_is_pale():
    assert shown(unfolded(pdf(system(700, 4) + words("D.C.", 425, 708)), no_sign=4)) == []


def test_interlocking_systems_keep_their_own_words():
    """Each word reaches past the other's height, so no straight cut parts them."""
    source = pdf(
        system(700, 4, end=[4]) + words("dying", 100, 664, 16) + system(640, 4) + words("lively", 300, 652, 16)
    )
    assert sorted(shown(unfolded(source))) == ["dying", "dying", "lively"]


def darkest(data, page, box):
    """Of a box from the top left, the darkest grey."""
    bitmap = pdfium.PdfDocument(data)[page].render(scale=3, grayscale=True).to_numpy()
    left, top, right, bottom = (round(3 * side) for side in box)
    return bitmap[top:bottom, left:right].min()


def test_a_key_that_changes_in_pale_bars_stays_black(data):
    """Bar 10 of the second movement needs the treble clef that ends bar 9."""
    result = unfolded(data("suite"), order="@19-@20")
    (found,) = [each for page in read_layout(result).pages for each in page.systems]
    start = next(cell for cell in found.cells if cell.is_music).left
    above_staff = (found.box.top - 0.8 * found.space, found.box.top - 0.3 * found.space)
    clef, notes = (
        (start - 3 * found.space, start - 0.5 * found.space),
        (found.music_starts + 9, start - 4 * found.space),
    )
    assert darkest(result, 1, (clef[0], above_staff[0], clef[1], above_staff[1])) < 60
    assert darkest(result, 1, (notes[0], found.box.top, notes[1], found.box.bottom)) > 150


def test_a_cue_shows_the_time_signature_when_it_differs(data):
    def showings(order):
        return reader(unfolded(data("suite"), order=order)).pages[1].get_contents().get_data().count(b" Do")

    assert showings("@13, @21") == showings("@17, @21") + 1


def test_pencil_marks_travel_with_their_bars():
    writer = PdfWriter(clone_from=reader(pdf(system(700, 4, end=[4]))))
    look = add_stream(writer, b"0 0 10 10 re f")
    look.get_object().update(pdf_value({"Subtype": "/Form", "BBox": [0, 0, 10, 10]}))
    mark = {"Type": "/Annot", "Subtype": "/Ink", "Rect": [60, 684, 80, 696], "AP": {"N": look}}
    writer.add_annotation(0, pdf_value(mark))
    shapes = read_layout(unfolded(saved(writer))).pages[0].ink.shapes
    assert [round(box.width) for box in shapes].count(20) == 2


@pytest.mark.parametrize("angle", [0, 90])
def test_links_lie_on_the_signs_and_leave_the_pages_alone(angle, data):
    source = changed(data("reel"), lambda page: page.rotate(angle))
    (before,), (after,) = reader(source).pages, reader(unfolded(source, links=True)).pages
    assert after.get_contents().get_data() == before.get_contents().get_data()
    links = [each.get_object() for each in after.annotations]
    assert [link["/Contents"] for link in links] == ["To bar 2", "To bar 6", "To bar 2", "To bar 11"]
    text = pdfium.PdfDocument(source)[0].get_textpage()
    assert "D.S. al Coda" in text.get_text_bounded(*map(float, links[2]["/Rect"]))
    assert links[0]["/Dest"][3] > links[3]["/Dest"][3]


def test_a_proof_names_every_bar_and_sign(data):
    proof = music.load(data("reel")).map(sign="12: Fine").as_pdf()
    assert {"segno", "ending 1", "D.S. al Coda", "Fine", "leg 2, 4", "to the end"} <= set(cues(proof))
    assert reader(proof).pages[0].get_contents().get_data().count(b" Tj") > 12


def test_a_title_stays_text():
    title = r"A (song) \ >> endobj"
    result = unfolded(pdf(words(title, 200, 760, size=18) + system(700, 4, end=[4])))
    assert reader(result).metadata.title == title
