import os
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

from playthrough.cli import main

ROOT = Path(__file__).resolve().parent.parent
NEEDS_SHARED = "needs the third-party data in ../shared"

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")


def _refuse_skip(report):
    """CI installs every program that a test needs, so a skip there would hide a test that no longer runs."""
    is_skip = report.skipped and not hasattr(report, "wasxfail")
    if os.environ.get("NO_SKIPS") and is_skip and NEEDS_SHARED not in str(report.longrepr):
        report.outcome, report.longrepr = "failed", f"skipped, though NO_SKIPS is set: {report.longrepr}"
    return report


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _refuse_skip((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _refuse_skip((yield))


@pytest.fixture(scope="session")
def examples():
    return ROOT / "examples"


@pytest.fixture(scope="session")
def shared():
    """The folder of third-party test data, which is no part of the project."""
    folder = ROOT.parent / "shared"
    if not folder.is_dir():
        pytest.skip(NEEDS_SHARED)
    return folder


@pytest.fixture
def run():
    """Run the command; the result has `exit_code`, `stdout` and `stderr`. A traceback fails the test."""

    def invoke(*arguments, input=None):
        words = [str(argument) for argument in arguments]
        return CliRunner().invoke(main, words, input=input, catch_exceptions=False, prog_name="playthrough")

    return invoke


@pytest.fixture(scope="session")
def browser():
    sync_api = pytest.importorskip("playwright.sync_api", reason="needs Playwright")
    program = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    if program is None:
        pytest.skip("needs Chromium on the PATH")
    with sync_api.sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=program)
        yield chromium
        chromium.close()


@pytest.fixture
def open_page(browser):
    """Open a file in Chromium. A script error, a dialog or a request for anything else fails the test."""
    page = browser.new_page()
    faults, opened = [], set()
    page.on("pageerror", faults.append)
    page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    page.on("request", lambda request: request.url in opened or faults.append(request.url))

    def visit(path):
        opened.add(path.as_uri())
        page.goto(path.as_uri())
        return page

    yield visit
    page.close()
    assert not faults
