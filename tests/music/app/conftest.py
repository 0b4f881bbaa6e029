import pytest

from tests.music.app.running import SONG, Running
from tests.music.browsing import spy_on_sound

for _needed in ("starlette", "uvicorn", "verovio"):
    pytest.importorskip(_needed, reason="needs the app extra")


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with Running(tmp_path_factory.mktemp("app")) as running:
        yield running


@pytest.fixture
def hanging_app(tmp_path):
    """An app that opens with the song, and whose MuseScore never ends."""
    program, folder = tmp_path / "musescore", tmp_path / "temporary"
    program.write_text("#!/bin/sh\nexec sleep 300\n")
    program.chmod(0o755)
    folder.mkdir()
    with Running(folder, SONG, PLAYTHROUGH_MUSESCORE=str(program)) as running:
        yield running


@pytest.fixture
def new_tab(browser, server):
    """Open the app. A script error, a dialog or a request to anywhere else fails the test."""
    context = browser.new_context(viewport={"width": 1366, "height": 768}, reduced_motion="reduce")
    faults = []

    def opened(link=server.link):
        page = context.new_page()
        spy_on_sound(page)
        page.on("pageerror", faults.append)
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda request: request.url.startswith(link) or faults.append(request.url))
        page.goto(link)
        page.wait_for_selector("main:visible")
        return page

    yield opened
    context.close()
    assert not faults


@pytest.fixture
def page(new_tab):
    return new_tab()
