"""The app's life: its socket, its link, its folder and its end."""

import ipaddress
import os
import secrets
import signal
import socket
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import uvicorn

from playthrough.errors import PlaythroughError
from playthrough.files import StrPath, name_of, read_bytes, write_atomically
from playthrough.music.app.endpoints import Endpoints
from playthrough.music.app.guard import Guard, is_wildcard
from playthrough.music.app.shelf import UPLOAD_LIMITS, Shelf
from playthrough.music.app.workers import Workers


def serve(file: StrPath | None, *, host: str, port: int, announce: Callable[[str], None]) -> None:
    """Run the app until a signal stops it. `announce` gets the link once it works; port 0 is any that is free."""
    with TemporaryDirectory(prefix="playthrough-", ignore_cleanup_errors=True) as folder:
        shelf, workers, secret = Shelf(Path(folder)), Workers(Path(folder)), secrets.token_urlsafe(16)
        endpoints = Endpoints(shelf, workers, None if file is None else _shelved(file, shelf))
        config = uvicorn.Config(
            Guard(endpoints.application(f"/{secret}"), secret=secret, host=host),
            http="h11",
            ws="none",
            lifespan="off",
            log_level="critical",
            proxy_headers=False,
            server_header=False,
            limit_concurrency=200,
            timeout_graceful_shutdown=1,
        )
        with _listen(host, port) as listener:
            link = f"http://{link_host(host)}:{listener.getsockname()[1]}/{secret}/"
            _Server(config, workers, lambda: announce(link)).run([listener])


def link_host(host: str) -> str:
    """What a browser calls a server on this host. One on every address is meant for another device."""
    if not is_wildcard(host):
        return f"[{host}]" if ":" in host else host
    machine = socket.gethostname()
    with suppress(OSError):
        for address in socket.gethostbyname_ex(machine)[2]:
            if not ipaddress.ip_address(address).is_loopback:
                return address
    return f"{machine.removesuffix('.local')}.local"


def _shelved(file: StrPath, shelf: Shelf) -> dict[str, str]:
    content = read_bytes(file, UPLOAD_LIMITS["score"])
    key, path = shelf.reserve(len(content))
    write_atomically(path, content)
    return {"key": key, "name": os.path.basename(name_of(file))}


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, TypeError) as error:  # the latter for a name that cannot be encoded
        code = getattr(error, "errno", None) or 0
        reason = os.strerror(code) if code > 0 else "no such host"
        cause = f"cannot listen on {host}, port {port}: {reason.lower()}"
        raise PlaythroughError(f"{cause}; choose another with the `host` option or the `port` option") from None


class _Server(uvicorn.Server):
    """The server, which starts and ends its workers with itself."""

    def __init__(self, config: uvicorn.Config, workers: Workers, on_ready: Callable[[], None]) -> None:
        super().__init__(config)
        self._workers, self._on_ready = workers, on_ready

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
            signal.signal(signal.SIGHUP, self._window_closed)
        await super().startup(sockets)
        await self._workers.warm_up()
        self._on_ready()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        await self._workers.close()  # first, so that no answer is still waited for
        await super().shutdown(sockets)

    def _window_closed(self, number: int, frame: object) -> None:
        self.should_exit = True
