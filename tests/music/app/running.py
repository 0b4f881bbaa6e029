"""The real command in a process of its own, and requests to it."""

import http.client
import json
import os
import signal
import subprocess
import sys
from importlib.resources import files
from urllib.parse import urlsplit

EXAMPLES = files("playthrough.music.app") / "examples"
SONG, BOOK, PDF = (EXAMPLES / name for name in ("harbour-light.musicxml", "kitchen-tunes.abc", "harbour-light.pdf"))


class Running:
    """`folder` is where its temporary files go."""

    def __init__(self, folder, *arguments, **settings):
        self.folder = folder
        self.process = subprocess.Popen(
            [sys.executable, "-m", "playthrough", "music", "app", "--no-browser", *map(str, arguments)],
            env=os.environ | {"TMPDIR": str(folder)} | settings,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )
        self.link = self.process.stdout.readline().strip()
        self.address = urlsplit(self.link)

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.stop()

    def stop(self, number=signal.SIGINT):
        """Send a signal, and give what it has said on standard error."""
        if self.process.returncode is not None:
            return ""
        self.process.send_signal(number)
        return self.process.communicate(timeout=20)[1]

    def send(self, path, body=None, headers=None, *, prefix=None):
        """A request whose answer has not been read. With a body it is a POST."""
        connection = http.client.HTTPConnection("127.0.0.1", self.address.port, timeout=60)
        target = (self.address.path if prefix is None else prefix) + path
        connection.request("GET" if body is None else "POST", target, body, headers or {})
        return connection

    def ask(self, *arguments, **options):
        """The status and the text."""
        connection = self.send(*arguments, **options)
        response = connection.getresponse()
        answer = response.status, response.read().decode()
        connection.close()
        return answer

    def upload(self, path):
        """The fields that name this file in a job."""
        key = json.loads(self.ask("files?kind=score", path.read_bytes())[1])["key"]
        return {"file": key, "name": path.name, "choices": {}}

    def job(self, name, fields):
        """The last line of the answer."""
        return json.loads(self.ask(f"jobs/{name}", json.dumps(fields))[1].splitlines()[-1])
