"""Who may ask: only the page that the link opens."""

import ipaddress
import socket
from collections.abc import Collection
from hmac import compare_digest
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; font-src data:; base-uri 'none'; "
    "form-action 'none'; frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",  # the address holds the secret
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def is_wildcard(host: str) -> bool:
    """Whether this stands for every address of the machine."""
    return host in ("0.0.0.0", "::")


def host_names(host: str) -> set[str]:
    """The names by which a server on this host may be called. Any other name may be a stranger's, aimed here."""
    if is_wildcard(host):
        machine = socket.gethostname().lower()
        return {"localhost", machine, f"{machine.removesuffix('.local')}.local"}
    return {"localhost", host.lower()}


class Guard:
    """Refuses a request that lacks the secret, comes from another site's page, or calls the server by a strange name.

    The secret is the first part of every path, so that the page needs no cookie, which other ports would be sent too.
    """

    def __init__(self, app: ASGIApp, *, secret: str, host: str) -> None:
        self._app, self._secret = app, secret.encode()
        self._names: Collection[str] = host_names(host)
        self._takes_addresses = is_wildcard(host) or not _is_address(host)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        refusal = self._refusal(scope["path"], Headers(scope=scope))
        answer = PlainTextResponse(refusal, 403, {"Connection": "close"}) if refusal else self._app
        await answer(scope, receive, send_with_headers)

    def _refusal(self, path: str, headers: Headers) -> str:
        host = headers.get("host", "")
        if not self._is_own(host):
            return "This app does not answer to that host name. Use the link that it printed."
        if headers.get("origin", f"http://{host}") != f"http://{host}":
            return "This app answers only its own page."
        given = path.removeprefix("/").partition("/")[0]
        if not compare_digest(given.encode(errors="replace"), self._secret):
            return "This link is incomplete, or from an earlier run. Use the whole link that the app printed."
        return ""

    def _is_own(self, host: str) -> bool:
        try:
            name = urlsplit(f"//{host}").hostname or ""
        except ValueError:
            return False
        return "@" not in host and (name in self._names or (self._takes_addresses and _is_address(name)))


def _is_address(name: str) -> bool:
    try:
        ipaddress.ip_address(name)
    except ValueError:
        return False
    return True
