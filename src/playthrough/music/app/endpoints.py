"""What the server answers: the page's own files, uploads, downloads and jobs."""

import asyncio
import json
import mimetypes
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import Receive, Scope, Send

from playthrough.files import MEGABYTE
from playthrough.music.app.jobs import JOBS
from playthrough.music.app.shelf import UPLOAD_LIMITS, Shelf
from playthrough.music.app.workers import WorkerLostError, Workers

_HERE = Path(__file__).parent
_REQUEST_LIMIT = 2 * MEGABYTE
_FIELDS = {"file": str, "name": str, "choices": dict, "recording": str, "width": int, "kind": str, "within": str}
_NEEDED = {"file", "name", "choices"}


class Endpoints:
    """`first_file` is the key and the name of a score that the page opens with."""

    def __init__(self, shelf: Shelf, workers: Workers, first_file: Mapping[str, str] | None) -> None:
        self._shelf, self._workers, self._first_file = shelf, workers, first_file

    def application(self, prefix: str) -> Starlette:
        mimetypes.add_type("text/javascript", ".js")  # some systems say otherwise, and browsers then run no module
        routes = [
            Route("/", lambda request: FileResponse(_HERE / "static" / "index.html")),
            Route("/start", self.start),
            Route("/files", self.upload, methods=["POST"]),
            Route("/files/{key}", self.download),
            Route("/jobs/{job}", self.job, methods=["POST"]),
            Mount("/static", StaticFiles(directory=_HERE / "static")),
            Mount("/player", StaticFiles(directory=_HERE.parent / "templates" / "player")),
            Mount("/examples", StaticFiles(directory=_HERE / "examples")),
        ]
        handlers = {ClientDisconnect: lambda request, error: Response(status_code=400)}
        return Starlette(routes=[Mount(prefix, routes=routes)], exception_handlers=handlers)

    async def start(self, request: Request) -> Response:
        return Response(json.dumps({"file": self._first_file, "limits": UPLOAD_LIMITS}), media_type="application/json")

    async def upload(self, request: Request) -> Response:
        limit = UPLOAD_LIMITS.get(request.query_params.get("kind", ""))
        if limit is None:
            raise HTTPException(400, "say whether this is a score or a recording")
        key, path = self._shelf.reserve(_stated_size(request, limit))
        try:
            with path.open("wb") as file:
                async for chunk in request.stream():
                    file.write(chunk)
        except OSError as error:
            self._shelf.discard(key)
            raise HTTPException(507, f"the file could not be kept: {error.strerror}") from None
        except BaseException:
            self._shelf.discard(key)
            raise
        return JSONResponse({"key": key})

    async def download(self, request: Request) -> Response:
        path = self._path_of(request.path_params["key"])
        return FileResponse(path, media_type="application/octet-stream", headers={"Content-Disposition": "attachment"})

    async def job(self, request: Request) -> Response:
        job = request.path_params["job"]
        if job not in JOBS:
            raise HTTPException(404)
        _stated_size(request, _REQUEST_LIMIT)
        fields = _fields(await request.body())
        fields |= {"job": job, "score": str(self._path_of(fields["file"]))}
        if job == "match":
            fields["recording"] = str(self._path_of(fields.get("recording", "")))
        if job == "download":
            key, path = self._shelf.reserve()
            fields |= {"key": key, "output": str(path)}
        return _JobResponse(self._workers, self._shelf, fields)

    def _path_of(self, key: str) -> Path:
        path = self._shelf.find(key)
        if path is None:
            raise HTTPException(410, "the app no longer holds this file; open it again")
        return path


def _stated_size(request: Request, limit: int) -> int:
    """The length of a body, judged before it is read. The server reads no more than is stated."""
    length = request.headers.get("content-length", "")
    if not length.isdecimal() or "transfer-encoding" in request.headers:
        raise HTTPException(411, "the request does not say how long it is", {"Connection": "close"})
    if int(length) > limit:
        cause = f"the file is larger than the limit of {limit // MEGABYTE:,} MB"
        raise HTTPException(413, cause, {"Connection": "close"})
    return int(length)


def _fields(body: bytes) -> dict[str, Any]:
    try:
        fields = json.loads(body)
    except (ValueError, RecursionError):
        fields = None
    is_whole = isinstance(fields, dict) and fields.keys() >= _NEEDED
    if not is_whole or any(type(value) is not _FIELDS.get(name) for name, value in fields.items()):
        raise HTTPException(400, "the request is not understood; reload the page")
    return dict(fields)


class _JobResponse(Response):
    """A job's answer, as lines of JSON. The job is stopped if the page hangs up."""

    def __init__(self, workers: Workers, shelf: Shelf, request: Mapping[str, Any]) -> None:
        self._workers, self._shelf, self._request = workers, shelf, request

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await send({"type": "http.response.start", "status": 200, "headers": [(b"content-type", b"application/jsonl")]})
        async with asyncio.TaskGroup() as group:
            work, hang_up = group.create_task(self._work(send)), group.create_task(_hang_up(receive))
            await asyncio.wait([work, hang_up], return_when=asyncio.FIRST_COMPLETED)
            work.cancel()
            hang_up.cancel()
        if "key" in self._request:
            self._shelf.settle(self._request["key"])
        await send({"type": "http.response.body", "body": b""})
        await self._workers.warm_up()

    async def _work(self, send: Send) -> None:
        async def deliver(chunk: bytes) -> None:
            await send({"type": "http.response.body", "body": chunk, "more_body": True})

        try:
            await self._workers.run(self._request, deliver)
        except WorkerLostError as error:
            await deliver(f"\n{json.dumps({'error': str(error)})}\n".encode())


async def _hang_up(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
