"""The server's guards, limits and end. Every request goes to the test's own server on loopback."""

import ast
import json
import signal
import socket
import time
from pathlib import Path

import psutil
import pytest

from playthrough import music
from playthrough.music import app, limits
from playthrough.music.app import guard, serving
from playthrough.music.app.shelf import UPLOAD_LIMITS, Shelf
from playthrough.music.matching.performance import MAX_PIPED_BYTES
from tests.music.app.running import SONG


def until(condition):
    deadline = time.monotonic() + 20
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found


def are_gone(processes):
    def is_gone(process):
        try:
            return process.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    return all(map(is_gone, processes))


def test_it_listens_on_loopback_alone(server):
    listening = [each for each in psutil.Process(server.process.pid).net_connections() if each.status == "LISTEN"]
    assert [each.laddr for each in listening] == [("127.0.0.1", server.address.port)]


@pytest.mark.parametrize("path", ["", "start", "static/main.js", "examples/kitchen-tunes.abc"])
def test_a_request_needs_the_secret(server, path):
    assert server.ask(path)[0] == 200
    for prefix in "/", "/wrong/", f"{server.address.path[:-2]}/", "/%C3%A9/":
        assert server.ask(path, prefix=prefix)[0] == 403


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://example.com"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
        {"Host": "example.com"},
        {"Host": "example.com", "Origin": "http://example.com"},
        {"Host": "127.0.0.1.example.com"},
        {"Host": "example.com@127.0.0.1"},
        {"Host": "["},
    ],
    ids=str,
)
def test_another_origin_or_host_name_is_refused(server, headers):
    assert server.ask("start", headers=headers)[0] == 403
    assert server.ask("files?kind=score", b"X:1", headers)[0] == 403


def test_its_own_page_is_answered(server):
    own = f"localhost:{server.address.port}"
    assert server.ask("files?kind=score", b"X:1", {"Host": own, "Origin": f"http://{own}"})[0] == 200


def test_for_a_tablet_it_takes_the_names_of_the_machine(monkeypatch):
    monkeypatch.setattr(socket, "gethostname", lambda: "Studio")
    monkeypatch.setattr(socket, "gethostbyname_ex", lambda name: (name, [], ["127.0.1.1"]))
    assert guard.host_names("0.0.0.0") == {"localhost", "studio", "studio.local"}
    assert serving.link_host("0.0.0.0") == "Studio.local"
    monkeypatch.setattr(socket, "gethostbyname_ex", lambda name: (name, [], ["127.0.1.1", "192.0.2.7"]))
    assert serving.link_host("0.0.0.0") == "192.0.2.7"


def test_no_request_names_a_path(server, tmp_path):
    song, target = server.upload(SONG), tmp_path / "written"
    for path in "static/../guard.py", "static/%2e%2e/guard.py", "files/..%2f..", "player/../map.html":
        assert server.ask(path)[0] == 404
    assert server.ask("jobs/route", json.dumps(song | {"file": str(SONG)}))[0] == 410
    assert server.ask("jobs/match", json.dumps(song | {"recording": str(SONG)}))[0] == 410
    assert server.ask("jobs/download", json.dumps(song | {"kind": "midi", "output": str(target)}))[0] == 400
    assert "not understood" in server.job("sound", song | {"choices": {"like": str(SONG)}})["error"]
    assert "result" in server.job("download", song | {"kind": "midi", "name": str(target)})
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("body", ["", "[]", '{"file": 1, "name": "", "choices": {}}', "[" * 100_000], ids=len)
def test_a_malformed_job_is_refused(server, body):
    assert server.ask("jobs/route", body)[0] == 400


def test_uploads_have_the_commands_limits_and_are_judged_unread(server):
    assert UPLOAD_LIMITS == {"score": limits.MAX_FILE_BYTES, "recording": MAX_PIPED_BYTES}
    for path, limit in [(f"files?kind={kind}", limit) for kind, limit in UPLOAD_LIMITS.items()]:
        status, text = server.ask(path, b"", {"Content-Length": str(limit + 1)})
        assert (status, text) == (413, f"the file is larger than the limit of {limit // 10**6:,} MB")
    assert server.ask("jobs/route", b"", {"Content-Length": "3000000"})[0] == 413
    assert server.ask("files?kind=score", b"", {"Transfer-Encoding": "chunked"})[0] == 411


def test_a_full_shelf_drops_the_file_that_was_used_least_lately(tmp_path):
    shelf, keys = Shelf(tmp_path, capacity=25), []
    for _ in range(3):
        key, path = shelf.reserve(10)
        path.write_bytes(bytes(10))
        keys.append(key)
        shelf.find(keys[0])
    assert [bool(shelf.find(key)) for key in keys] == [True, False, True]
    assert len(list(tmp_path.iterdir())) == 2


@pytest.fixture
def stuck(hanging_app, examples):
    """An app whose engraver hangs, and a way to set it to work, which gives the request and that process."""

    def engrave():
        score = hanging_app.upload(examples / "music" / "round.mscx")
        request, family = hanging_app.send("jobs/engrave", json.dumps(score)), psutil.Process(hanging_app.process.pid)
        return request, until(lambda: [each for each in family.children(recursive=True) if each.name() == "sleep"])[0]

    return hanging_app, engrave


def test_work_that_hangs_or_crashes_stops_nothing_else(stuck):
    running, engrave = stuck
    request, engraver = engrave()
    first = json.loads(running.ask("start")[1])["file"]
    song = {"file": first["key"], "name": first["name"], "choices": {}}
    assert running.job("route", song)["result"]["route"]["title"] == "Harbour Light"
    request.close()
    until(lambda: are_gone([engraver]))

    request, engraver = engrave()
    engraver.parent().kill()
    assert "broke off" in request.getresponse().read().decode()
    until(lambda: are_gone([engraver]))
    assert "result" in running.job("route", song)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGHUP, signal.SIGKILL], ids=lambda number: number.name)
def test_its_end_leaves_no_process_and_no_file(stuck, number):
    running, engrave = stuck
    request, _ = engrave()
    family = psutil.Process(running.process.pid).children(recursive=True)
    assert running.stop(number) == "The app is running at this link. Ctrl-C stops it.\n"
    request.close()
    until(lambda: are_gone(family))
    if number != signal.SIGKILL:
        assert (running.process.returncode, list(running.folder.iterdir())) == (0, [])


def test_a_port_in_use_or_a_missing_file_is_one_line(run, server, tmp_path):
    result = run("music", "app", "--no-browser", "--port", server.address.port)
    assert result.exit_code == 1
    assert "address already in use; choose another with --host or --port" in result.stderr
    assert "no such file" in run("music", "app", tmp_path / "absent.abc").stderr


def test_the_app_touches_nothing_private():
    """The import contract keeps it out of the package's modules; this keeps it to the names that are published."""
    nodes = [node for file in Path(app.__file__).parent.glob("*.py") for node in ast.walk(ast.parse(file.read_text()))]
    reached = {(ast.unparse(node.value), node.attr) for node in nodes if isinstance(node, ast.Attribute)}
    assert {"load", "Programme"} <= {name for owner, name in reached if owner == "music"} <= set(music.__all__)
    private = {(owner, name) for owner, name in reached if name.startswith("_") and not name.endswith("__")}
    assert {owner for owner, _ in private} <= {"self", "os"}
