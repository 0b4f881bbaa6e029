"""The app in a real browser: how soon a quartet movement is on the screen, and what a change of route costs."""

import shutil
import signal
import statistics
import subprocess
import sys
import time
import zipfile
from contextlib import contextmanager
from importlib.util import find_spec

from lxml import etree

from benchmarks.corpus import NO_MUSIC21, music21_corpus
from benchmarks.measure import Row

MOVEMENT = "beethoven/opus18no1/movement1.mxl"
ROUNDS = 5

# Each gives the seconds from a user's action until its result has been painted.
PAINTED = "await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));"
WATCH_OPENING = f"""() => {{
  window.opened = new Promise((resolve) => addEventListener("change", async () => {{
    const start = performance.now();
    while (!document.querySelector("#score img")) await new Promise(requestAnimationFrame);
    await Promise.all([...document.querySelectorAll("#score img")].map((image) => image.decode()));
    {PAINTED}
    resolve((performance.now() - start) / 1000);
  }}, {{ capture: true, once: true }}));
}}"""
CHANGE_ROUTE = f"""async () => {{
  const [start, before] = [performance.now(), summary.textContent];
  document.querySelector("[aria-label^='Repeat'][aria-label$='more times']").click();
  while (summary.textContent === before) await new Promise(requestAnimationFrame);
  {PAINTED}
  return (performance.now() - start) / 1000;
}}"""


def run():
    corpus = music21_corpus()
    browser = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    if corpus is None:
        yield NO_MUSIC21
    elif browser is None or not all(map(find_spec, ("playwright", "starlette", "uvicorn", "verovio"))):
        yield "skipped: needs Chromium, Playwright and the app extra"
    else:
        yield from measured(corpus / MOVEMENT, browser)


def measured(score, program):
    from playwright.sync_api import sync_playwright

    with running_app() as link, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program)
        rounds = [(*use_app(browser, link, score), engrave_whole(score)) for _ in range(ROUNDS)]
        browser.close()
    opening, change, engravings, whole = zip(*rounds, strict=True)
    opening, change, whole = map(statistics.median, (opening, change, whole))
    detail = f"{opening:.2f} s from choosing the file, against {whole:.2f} s"
    yield Row("app: first page on the screen over Verovio engraving the whole", opening / whole, detail, at_most=1)
    yield Row("app: engravings for a change of route", sum(engravings), f"it shows in {change:.2f} s", at_most=0)


@contextmanager
def running_app():
    command = [sys.executable, "-m", "playthrough", "music", "app", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            yield server.stdout.readline().strip()
        finally:
            server.send_signal(signal.SIGINT)


def use_app(browser, link, score):
    """The seconds to the first page and to another route, and the engravings that the latter asked for."""
    page = browser.new_page(viewport={"width": 1366, "height": 768})
    page.goto(link, wait_until="networkidle")
    page.evaluate(WATCH_OPENING)
    page.set_input_files("#score-input", score)
    opening = page.evaluate("opened")
    page.wait_for_selector("#score .bar >> nth=300")
    jobs = []
    page.on("request", lambda request: jobs.append(request.url.rpartition("/")[2]))
    change = page.evaluate(CHANGE_ROUTE)
    page.wait_for_timeout(1000)  # for whatever follows it, and so that Verovio has the machine to itself
    page.close()
    return opening, change, jobs.count("engrave") + jobs.count("write_out")


def engrave_whole(score):
    """Verovio as it comes, started already and with the file unzipped."""
    import verovio

    verovio.enableLog(verovio.LOG_OFF)
    with zipfile.ZipFile(score) as archive:
        content = archive.read(next(name for name in archive.namelist() if not name.startswith("META-INF")))
    text, toolkit = etree.tostring(etree.fromstring(content), encoding="unicode"), verovio.toolkit()
    toolkit.setOptions({"expandNever": True})
    start = time.perf_counter()
    toolkit.loadData(text)
    for page in range(toolkit.getPageCount()):
        toolkit.renderToSVG(page + 1)
    return time.perf_counter() - start
