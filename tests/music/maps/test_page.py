"""The rehearsal page, in a real browser."""

import re
from html import escape

import pytest

from playthrough import music
from playthrough.music.maps import engraving
from playthrough.music.maps.route_map import RouteMap
from tests.music.browsing import click_bar, holds, scheduled, spy_on_sound
from tests.music.pieces import SONG, playing

MARKUP = "</script><img src=x onerror=alert(1)> <b>Tom & Ana</b>"
VARIATIONS = f"|: {'. ' * 8} :| " * 40
PHONE, LAPTOP = {"width": 390, "height": 844}, {"width": 1366, "height": 768}


@pytest.fixture
def page_of(open_page, tmp_path):
    def opened(route_map, size=LAPTOP):
        route_map.save(tmp_path / "map.html", overwrite=True)
        page = open_page(tmp_path / "map.html")
        page.set_viewport_size(size)
        page.emulate_media(reduced_motion="reduce")
        spy_on_sound(page)
        page.reload()
        page.wait_for_selector("#score .system")
        return page

    return opened


@pytest.fixture(scope="module")
def song_map(song):
    pytest.importorskip("verovio", reason="needs the engrave extra")
    return music.load(song).map()


def sketched(written, **options):
    """A piece that nothing engraves, so that the page draws its bars as boxes."""
    return RouteMap(playing(written, **options), "sketch")


def after(page, *keys):
    for key in keys:
        page.keyboard.press(key)
    return page.inner_text("#status")


def test_markup_in_a_title_or_label_stays_text(page_of):
    page = page_of(sketched(". . :|", details={"title": MARKUP, "labels": ["<b>1", "</script>"]}))
    assert page.title() == page.inner_text("h1") == MARKUP
    assert page.locator("b, img").count() == 0
    assert after(page) == "Leg 1 of 2: bar <b>1 (@1), 1st time"


def test_the_keyboard_steps_through_the_route(page_of):
    page = page_of(sketched(SONG))
    assert after(page, "ArrowLeft") == "Leg 1 of 5: bar 1, 1st time"
    assert after(page, *["ArrowRight"] * 9) == "Leg 2 of 5: bar 3, 2nd time"
    assert after(page, "ArrowDown", "ArrowDown", "ArrowRight") == "Leg 4 of 5: bar 4, 3rd time"
    assert holds(page.locator("#score .light"), page.locator("#score .chart").get_by_text("4", exact=True))
    assert "Back to the segno" in page.text_content(".step[aria-current]")
    assert after(page, "ArrowUp") == "Leg 4 of 5: bar 3, 3rd time"
    assert after(page, "ArrowUp") == "Leg 3 of 5: bar 10, 1st time"
    assert after(page, "End", "ArrowRight") == "Leg 5 of 5: bar 20, 1st time"
    assert after(page, "Home") == "Leg 1 of 5: bar 1, 1st time"


def test_so_does_the_mouse(page_of):
    page = page_of(sketched(SONG))
    for hearing in "1st", "2nd", "3rd", "1st":
        click_bar(page, 5)
        assert after(page).endswith(f"bar 5, {hearing} time")
    page.locator(".panel").get_by_text("Bars 17-20").click()
    page.get_by_label("Next bar").click()
    assert after(page) == "Leg 5 of 5: bar 18, 1st time"


def test_a_long_map_keeps_the_step_in_view_and_prints_on_one_sheet(page_of):
    page = page_of(sketched(VARIATIONS))
    assert after(page, "End") == "Leg 41 of 41: bar 320, 2nd time"
    assert holds(page.locator(".desk"), page.locator("#score .light"))
    for paper in {"format": "A4"}, {"format": "Letter", "landscape": True}:
        assert len(re.findall(rb"/Type\s*/Page\b", page.pdf(**paper))) == 1
    page.emulate_media(media="print")
    assert holds(page.locator("#picture"), page.locator("#picture .step").last)  # shrunk to fit, and not cut off


def test_a_long_movement_has_landmarks(page_of):
    page = page_of(sketched(f"|: {'. ' * 120} :| {'. ' * 180}", details={"sections": [(199, "Reprise")]}))
    assert {"1", "40", "80", "121", "160", "200", "240"} <= set(page.locator(".overview .box").all_inner_texts())
    assert page.locator(".overview").get_by_text("Reprise").is_visible()


def test_on_a_phone_every_sign_is_on_the_screen_and_the_notes_can_be_read(page_of, song_map):
    page = page_of(song_map, PHONE)
    signs = page.locator(".overview .tag, .overview .bracket")
    assert {"1.", "2.", "D.S. al Coda"} <= set(signs.all_inner_texts())
    for box in (each.bounding_box() for each in (*signs.all(), page.locator("#score .music").first)):
        assert 0 <= box["x"] < box["x"] + box["width"] <= PHONE["width"]
    staff_and_headroom = page.locator("#score .light").bounding_box()["height"]
    assert staff_and_headroom / 7 > 5.5  # pixels between two lines


def test_the_top_staff_opens_whole(page_of, song_map):
    page = page_of(song_map)
    desk, system = page.locator(".desk").bounding_box(), page.locator("#score .system").first.bounding_box()
    assert desk["y"] <= system["y"] < system["y"] + system["height"] <= desk["y"] + desk["height"]


def test_the_page_plays_the_route(page_of, song_map, song):
    page = page_of(song_map)
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Space")
    start = music.load(song).timeline().rows[3].start_seconds
    expected = [note.pitch for note in music.load(song).sound().notes if note.start >= start]
    assert [pitch for _, pitch in scheduled(page, 2)] == expected[:2]


def test_the_engraved_bar_lights_up(page_of, song, tmp_path):
    pytest.importorskip("verovio", reason="needs the engrave extra")
    source = tmp_path / "song.musicxml"
    source.write_text(re.sub("Mill Song|Voice", escape(MARKUP), song.read_text("utf-8")), "utf-8")
    page = page_of(music.load(source).map())
    assert page.inner_text("h1") == MARKUP
    assert page.locator("#score img").first.evaluate("image => image.decode().then(() => image.naturalWidth)") > 0
    light = page.locator("#score .light")
    first = light.bounding_box()
    after(page, "ArrowRight")
    assert light.bounding_box()["x"] == pytest.approx(first["x"] + first["width"], abs=1)
    click_bar(page, 3)
    assert after(page, "ArrowRight") == "Leg 2 of 5: bar 1, 2nd time"
    assert light.bounding_box() == first


def test_a_score_that_verovio_cannot_read_still_has_its_map(cases):
    pytest.importorskip("verovio", reason="needs the engrave extra")
    page = music.load(cases / "timewise.musicxml").map().as_html()
    assert "Verovio could not engrave this score" in page
    assert 'class="lane"' in page


def test_a_missing_extra_is_named(run, song, tmp_path, monkeypatch):
    monkeypatch.setattr(engraving, "find_spec", lambda name: None)
    result = run("music", "map", song, "-o", tmp_path / "map.html")
    assert result.exit_code == 0
    assert 'pip install ".[engrave]"' in result.stderr
