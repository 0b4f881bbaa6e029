"""The map's page, in a real browser."""

import re
from html import escape

import pytest

from playthrough import music
from playthrough.music.maps import engraving
from playthrough.music.maps.route_map import RouteMap
from tests.music.pieces import SONG, playing

MARKUP = "</script><img src=x onerror=alert(1)> <b>Tom & Ana</b>"
VARIATIONS = f"|: {'. ' * 8} :| " * 40


@pytest.fixture
def page_of(open_page, tmp_path):
    def opened(route_map):
        route_map.save(tmp_path / "map.html", overwrite=True)
        return open_page(tmp_path / "map.html")

    return opened


def sketched(written, **options):
    return RouteMap(playing(written, **options), "musescore")


def after(page, *keys):
    for key in keys:
        page.keyboard.press(key)
    return page.inner_text("#status")


def holds(outer, inner):
    outer, inner = outer.bounding_box(), inner.bounding_box()
    middles = {axis: inner[axis] + inner[size] / 2 - outer[axis] for axis, size in (("x", "width"), ("y", "height"))}
    return 0 < middles["x"] < outer["width"] and 0 < middles["y"] < outer["height"]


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
    assert holds(page.locator("#cursor rect"), page.locator(".staff").get_by_text("4", exact=True))
    assert "back to the segno" in page.text_content(".step.now")
    assert after(page, "ArrowUp") == "Leg 4 of 5: bar 3, 3rd time"
    assert after(page, "ArrowUp") == "Leg 3 of 5: bar 10, 1st time"
    assert after(page, "End", "ArrowRight") == "Leg 5 of 5: bar 20, 1st time"
    assert after(page, "Home") == "Leg 1 of 5: bar 1, 1st time"


def test_so_does_the_mouse(page_of):
    page = page_of(sketched(SONG))
    for hearing in "1st", "2nd", "3rd", "1st":
        page.locator(".staff").get_by_text("5", exact=True).click()
        assert after(page).endswith(f"bar 5, {hearing} time")
    page.get_by_text("bars 17-20").click()
    page.get_by_label("Next bar").click()
    assert after(page) == "Leg 5 of 5: bar 18, 1st time"


def test_a_long_map_keeps_the_step_in_view_and_prints_on_one_sheet(page_of):
    page = page_of(sketched(VARIATIONS))
    assert after(page, "End") == "Leg 41 of 41: bar 320, 2nd time"
    assert 0 < page.locator("#cursor circle").bounding_box()["y"] < page.locator("#dock").bounding_box()["y"]
    for paper in {"format": "A4"}, {"format": "Letter", "landscape": True}:
        assert len(re.findall(rb"/Type\s*/Page\b", page.pdf(**paper))) == 1
    page.emulate_media(media="print")
    assert holds(page.locator("body"), page.locator(".step").last)  # shrunk to fit, and not cut off


def test_the_engraved_bar_lights_up(page_of, song, tmp_path):
    pytest.importorskip("verovio", reason="needs the engrave extra")
    source = tmp_path / "song.musicxml"
    source.write_text(re.sub("Mill Song|Voice", escape(MARKUP), song.read_text("utf-8")), "utf-8")
    page = page_of(music.load(source).map())
    assert page.inner_text("h1") == MARKUP
    assert page.evaluate("document.querySelector('.page img').naturalWidth") > 0
    light = page.locator("#light")
    first = light.bounding_box()
    after(page, "ArrowRight")
    second = light.bounding_box()
    assert second["x"] == pytest.approx(first["x"] + first["width"], abs=1)
    after(page, "ArrowRight", "ArrowRight")
    assert light.bounding_box() == first
    page.mouse.click(second["x"] + 9, second["y"] + 9)
    assert after(page) == "Leg 2 of 5: bar 2, 2nd time"


ENGRAVED = [
    "mei-repeat-marks.mei",
    "kern-minuet-da-capo-list.krn",
    "abc-upbeat-key-length-verses.abc",
    "abc-segno-fine-two-voices.abc",
]


@pytest.mark.parametrize("name", ENGRAVED)
def test_each_bar_has_its_place_in_the_engraving(name, cases):
    pytest.importorskip("verovio", reason="needs the engrave extra")
    score = music.load(cases / name)
    boxes = score.map()._engraving.boxes
    assert len(set(boxes)) == len(score.pieces[0].labels)
    assert all(0 < left < left + width < 100 and 0 < top + height / 2 < 100 for _, left, top, width, height in boxes)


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
