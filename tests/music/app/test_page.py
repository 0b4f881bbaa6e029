"""The five jobs, in a real browser against the real server."""

import io
import shlex
import shutil
from html import escape

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

from playthrough import music
from tests.music.app.running import BOOK, PDF, SONG
from tests.music.browsing import click_bar, holds, scheduled
from tests.music.matching.recording import encoded, sound

expect.set_options(timeout=30_000)

MARKUP = "<img src=x onerror=alert(1)> & <b>co"
AS_WRITTEN = "1-10, 3-9, 11-19, 3-9, 11-17, 20-23"
DROP = """async ([name, bytes]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([Uint8Array.from(bytes)], name));
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""
SPY_ON_AUDIO = """window.playedFrom = [];
const play = Audio.prototype.play;
Audio.prototype.play = function () {
  playedFrom.push(this.currentTime);
  return play.call(this);
};"""


def choose(page, path):
    page.set_input_files("#score-input", path)
    page.wait_for_selector("#score img")


def drop(page, name, content):
    page.evaluate(DROP, [name, list(content)])


def expect_route(page, ranges):
    legs = [f"Bar{'s' * ('-' in leg)} {leg}" for leg in ranges.split(", ")]
    expect(page.locator(".step strong")).to_have_text(legs)


def button(page, name, exact=True):
    return page.get_by_role("button", name=name, exact=exact)


def tab(page, name):
    page.locator(".tabs").get_by_text(name).click()


def download(page, title):
    with page.expect_download() as started:
        page.locator(".download").filter(has=page.get_by_text(title, exact=True)).click()
    return started.value.suggested_filename, started.value.path().read_bytes()


def undated(content):
    """A PDF holds the moment when it was made, so only its pages can be compared."""
    if not content.startswith(b"%PDF"):
        return content
    return [page.extract_text() for page in PdfReader(io.BytesIO(content)).pages]


def test_open_an_example_a_book_and_a_pdf(page):
    page.get_by_text("Harbour Light").click()
    expect_route(page, AS_WRITTEN)
    expect(page.locator("#summary")).to_have_text("1:1323 bars written, 44 played")
    expect(page.locator("#score .bar")).to_have_count(23)
    expect(page.locator(".step").nth(3)).to_contain_text("Back to the segno")

    drop(page, BOOK.name, BOOK.read_bytes())
    expect(page.locator(".tune strong")).to_have_text([each.title for each in music.load(BOOK).pieces])
    button(page, "Last One Up", exact=False).click()
    expect(page.locator(".paper h1")).to_have_text("Last One Up")
    expect_route(page, str(music.load(BOOK).route(piece=3)))

    drop(page, PDF.name, PDF.read_bytes())
    expect(page.locator("#score .found")).to_have_count(23)
    expect_route(page, AS_WRITTEN)
    expect(button(page, "Play")).to_be_disabled()


def test_a_bad_file_gets_a_message_and_the_app_goes_on(page):
    choose(page, SONG)
    drop(page, f"{MARKUP}.musicxml", b"<score-partwise><part")
    expect(page.get_by_role("alert")).to_contain_text(f"{MARKUP}.musicxml could not be opened")
    expect_route(page, AS_WRITTEN)

    marked_up = SONG.read_text("utf-8").replace("Harbour Light", escape(MARKUP)).replace("Alto", escape(MARKUP))
    drop(page, "marked-up.xml", marked_up.replace("<text>Light<", f"<text>{escape(MARKUP)}<").encode())
    expect(page.locator(".paper h1")).to_have_text(MARKUP)
    expect(page.locator(".lyrics")).to_contain_text(MARKUP)
    expect(page.get_by_role("alert")).to_have_count(0)
    assert page.locator("b, img[src=x]").count() == 0


def test_an_engraver_that_hangs_can_be_cancelled(new_tab, hanging_app, examples):
    page, score = new_tab(hanging_app.link), examples / "music" / "round.mscx"
    expect_route(page, AS_WRITTEN)
    page.set_input_files("#score-input", score)
    expect_route(page, str(music.load(score).route()))
    page.locator(".working").filter(has_text="Engraving").get_by_text("Cancel").click()
    expect(page.locator("#remark")).to_have_text("The engraving was cancelled.")
    expect(page.locator("#score .bar")).to_have_count(len(music.load(score).pieces[0].labels))

    hanging_app.stop()
    page.get_by_label("The whole piece: more times").click()
    expect(page.get_by_role("alert")).to_contain_text("The app has been stopped")


def test_choose_undo_and_reload(page, new_tab):
    choose(page, SONG)
    engravings = []
    page.on("request", lambda request: request.url.endswith("/engrave") and engravings.append(request))
    page.locator("#score").get_by_text("Play twice").click()
    page.get_by_role("dialog").get_by_label("more times").click()
    expect_route(page, str(music.load(SONG).route(times={10: 3})))
    page.get_by_label("Take the repeat", exact=True).click()
    expect_route(page, "1-9, 11-19, 3-9, 11-17, 20-23")
    page.keyboard.press("Escape")
    page.get_by_role("switch", name="D.S. al Coda in bar 19").click()
    without_both = str(music.load(SONG).route(skip_repeat=[10], skip_jump=[19]))
    expect_route(page, without_both)

    page.get_by_label("Time limit").fill("0:20")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("over 0:20")
    page.get_by_label("Time limit").fill("1:05")
    page.keyboard.press("Enter")
    expect(page.locator("#summary")).to_contain_text("1:00")
    button(page, "Back to as written").click()
    expect_route(page, AS_WRITTEN)
    page.get_by_label("Nets on the").click()
    two_verses = str(music.load(SONG).route(sing=[1, 3]))
    expect_route(page, two_verses)
    assert not engravings

    other = new_tab()
    choose(other, BOOK)
    click_bar(page, 5)
    page.reload()
    expect_route(page, two_verses)
    expect(page.locator("#status")).to_contain_text("bar 5, 1st time")
    for ranges in AS_WRITTEN, "1-9, 11-19, 3-9, 11-17, 20-23", without_both:
        page.keyboard.press("Control+z")
        expect_route(page, ranges)
    expect(other.locator(".paper h1")).to_have_text("The Kettle's On")


def test_put_a_pdf_right_by_keyboard(page):
    choose(page, PDF)
    page.locator("#score").focus()
    for key in "ArrowRight", "ArrowRight", "Enter", "Enter":
        page.keyboard.press(key)
    button(page, "Remove Segno").press("Enter")
    expect(page.locator("#problems")).to_contain_text("has no segno")
    expect(page.locator("#score .troubled.error")).to_have_count(1)
    expect(page.locator("#score")).to_be_focused()
    for key in "ArrowRight", "ArrowRight", "Enter", "Enter":
        page.keyboard.press(key)
    button(page, "Segno").press("Enter")
    expect_route(page, "1-10, 3-9, 11-19, 5-9, 11-17, 20-23")
    tab(page, "Save")
    assert download(page, "PDF")[1] == bytes(music.load(PDF).unfold(sign={5: "segno"}, no_sign={3: "segno"}))


def test_listen_to_a_loop_across_a_cut_at_another_tempo(page):
    choose(page, SONG)
    click_bar(page, 10)
    button(page, "Loop from here").click()
    click_bar(page, 3)
    for _ in range(20):
        page.get_by_label("Faster").dispatch_event("click")
    button(page, "Play").click()

    score = music.load(SONG)
    start, _, end = (row.start_seconds for row in score.timeline().rows[9:12])
    lap = [
        ((note.start - start) / 2, note.pitch)
        for note in score.sound().notes
        if -1e-4 < note.start - start < end - start - 1e-4
    ]
    heard = scheduled(page, len(lap) + 1)
    expected = [*lap, ((end - start) / 2, lap[0][1])]
    assert [pitch for _, pitch in heard] == [pitch for _, pitch in expected]
    assert [when for when, _ in heard] == pytest.approx([when for when, _ in expected], abs=0.05)
    expect(page.locator("#status")).to_have_text("Leg 2 of 6: bar 3, 2nd time")
    assert holds(page.locator(".desk"), page.locator("#score .light"))
    expect(page.locator(".lyrics")).to_contain_text("Nets on the shingle")


def test_parts_are_muted_brought_forward_and_counted_in(page):
    page.add_init_script(
        """window.faders = [];
        const connect = GainNode.prototype.connect;
        GainNode.prototype.connect = function (to) {
          if (to instanceof StereoPannerNode) faders.push(this.gain.value);
          return connect.call(this, to);
        };"""
    )
    page.reload()
    choose(page, SONG)
    tab(page, "Sound")
    button(page, "Bring Alto forward").click()
    button(page, "Mute Soprano").click()
    page.get_by_label("Count a bar in").click()
    button(page, "Play").click()
    *clicks, first_note = scheduled(page, 4)
    assert [when for when, _ in (*clicks, first_note)] == pytest.approx(
        [beat * 60 / 108 for beat in range(4)], abs=0.05
    )
    assert first_note[1] == music.load(SONG).sound().notes[0].pitch
    soprano, alto, piano = page.evaluate("faders")
    assert 0 == soprano < piano < alto / 3


def test_follow_a_recording(page, tmp_path):
    played = music.load(SONG).sound(skip_repeat=[10], tempo=160)
    choose(page, SONG)
    page.add_init_script(SPY_ON_AUDIO)
    (tmp_path / "choir.wav").write_bytes(encoded(sound([(note.start, note.pitch) for note in played.notes])))
    page.set_input_files("#recording-input", tmp_path / "choir.wav")
    expect_route(page, "1-9, 11-19, 3-9, 11-17, 20-23")
    page.reload()
    page.wait_for_selector("#score img")
    click_bar(page, 12)
    page.locator(".bar-tools").get_by_text("Play").click()
    expect(page.locator("#status")).to_contain_text("bar 13")
    assert page.evaluate("playedFrom") == [pytest.approx(10 * 3 * 60 / 160, abs=0.3)]
    assert page.evaluate("scheduled") == []


def test_play_from_it_only_forward(page):
    choose(page, SONG)
    button(page, "Play from it").click()
    count = page.locator("#stand-count")
    expect(count).to_contain_text("1 of")
    screens, words = int(count.inner_text().split()[-1]), []
    turns = [
        lambda: page.keyboard.press("PageDown"),
        lambda: page.mouse.click(900, 300),
        lambda: page.keyboard.press("ArrowDown"),
    ]
    for screen in range(screens):
        expect(count).to_contain_text(f"{screen + 1} of")
        pictures = page.locator(".stand img").evaluate_all(
            "images => images.map((image) => decodeURIComponent(image.src))"
        )
        words += [word for picture in pictures for word in ("Light", "Nets", "Car", "Stars") if f">{word}<" in picture]
        assert holds(page.locator(".stand-page"), page.locator(".stand img").last)
        turns[screen % 3]()
    assert words == ["Light", "Nets", "Car", "Stars", "Car"]
    page.keyboard.press("Escape")
    expect(page.locator(".stand")).to_have_count(0)


def test_each_download_is_what_its_command_writes(page, run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    choose(page, shutil.copy(SONG, tmp_path / "-Ann's song.musicxml"))
    page.get_by_label("Time limit").fill("1:05")
    page.keyboard.press("Enter")
    expect(page.locator("#summary")).to_contain_text("1:00")
    tab(page, "Save")
    page.locator("select[data-key=part]").select_option(label="Alto")
    expect(page.locator("code[data-kind=midi]")).to_contain_text("--part 2")
    for kind, title in {"pdf": "PDF", "score": "Score", "midi": "MIDI file", "page": "Rehearsal page"}.items():
        name, content = download(page, title)
        words = shlex.split(page.text_content(f"code[data-kind={kind}]"))
        assert run(*words[1:]).exit_code == 0
        assert undated((tmp_path / name).read_bytes()) == undated(content)
    assert len(music.load(tmp_path / "-Ann's song-played.musicxml").route().order) == 36

    button(page, "Undo").click()
    button(page, "Undo").click()
    page.locator("#score").get_by_text("Play twice").click()
    page.get_by_label("Keep the repeat sign").click()
    expect(page.locator("#score .choice").first).to_have_text("Play twice, sign kept")
    page.keyboard.press("Escape")
    assert download(page, "Score")[1] == bytes(music.load(SONG).unfold(keep_repeat=[10]))
