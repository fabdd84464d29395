"""The review page's server."""

from __future__ import annotations

import json
import socket
import tempfile
from collections.abc import Callable, Sized
from importlib.resources import files
from pathlib import Path
from typing import Any

import uvicorn
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp

from collex.errors import CollexError
from collex.labels.store import Conflict
from collex.web.guard import LOOPBACK, Guard
from collex.web.workbench import Workbench, for_page

Export = Callable[..., Sized]  # from a path and the page's choices to the terms written

# The browser keeps unsent judgements by port, so a restart should find the same one.
USUAL_PORT = 8437
_CALLS = (
    "progress",
    "queue",
    "lines",
    "judge",
    "draw",
    "withdraw",
    "rows",
    "history",
    "annotators",
    "glossary",
)
_EXPORTS = ("xlsx", "csv", "tbx", "txt")
_MEDIA_TYPES = {"js": "text/javascript", "css": "text/css", "svg": "image/svg+xml"}
_PAGE = files("collex.web") / "page"


def _refusal(error: Exception) -> Response:
    return JSONResponse({"error": f"collex cannot use this request: {error}."}, 400)


def application(workbench: Workbench, export: Export, token: str) -> ASGIApp:
    """The page, its files and the calls that it makes, all under the token."""

    def page(request: Request) -> Response:
        return HTMLResponse((_PAGE / "index.html").read_text("utf-8").replace("{token}", token))

    def asset(request: Request) -> Response:
        name = request.path_params["name"]
        media_type = _MEDIA_TYPES.get(name.rpartition(".")[2])
        if not media_type or name not in {file.name for file in _PAGE.iterdir()}:
            return Response(status_code=404)
        return Response((_PAGE / name).read_bytes(), media_type=media_type)

    def written(kind: str, choices: dict[str, Any]) -> Response:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, f"terms.{kind}")
            count = {"Collex-Terms": str(len(export(path, **choices)))}
            return Response(path.read_bytes(), headers=count, media_type="application/octet-stream")

    async def download(request: Request) -> Response:
        kind = request.path_params["kind"]
        if kind not in _EXPORTS:
            return Response(status_code=404)
        try:
            return await run_in_threadpool(written, kind, json.loads(await request.body() or "{}"))
        except (TypeError, ValueError) as error:
            return _refusal(error)

    async def call(request: Request) -> Response:
        name = request.path_params["name"]
        if name == "about":
            return JSONResponse(workbench.about)
        if name not in _CALLS:
            return Response(status_code=404)
        try:
            arguments = json.loads(await request.body())
            return JSONResponse(await run_in_threadpool(workbench.call, name, arguments))
        except Conflict as conflict:
            return JSONResponse({"current": conflict.current and for_page(conflict.current)}, 409)
        except (TypeError, ValueError, OverflowError) as error:
            return _refusal(error)

    def failure(request: Request, error: Exception) -> Response:
        return JSONResponse({"error": str(error)}, 503)

    routes = [
        Route("/", page),
        Route("/{token}/api/export/{kind}", download, methods=["POST"]),
        Route("/{token}/api/{name}", call, methods=["POST"]),
        Route("/{token}/{name}", asset),
    ]
    return Starlette(routes=routes, exception_handlers={CollexError: failure})


def listen(port: int | None) -> socket.socket:
    """Without a port, the usual one or else any that is free."""
    try:
        return socket.create_server((LOOPBACK, USUAL_PORT if port is None else port))
    except (OSError, OverflowError) as error:
        if port is None:
            return listen(0)
        raise CollexError(
            f"Port {port} cannot be used ({error}). Choose another, or leave out --port."
        ) from None


def serve(
    workbench: Workbench, export: Export, listener: socket.socket, ready: Callable[[str, str], None]
) -> None:
    """Until interrupted. `ready` gets the start URL, and one that leads there only once."""
    guard = Guard(listener.getsockname()[1])
    config = uvicorn.Config(
        guard.around(application(workbench, export, guard.token)),
        interface="asgi3",
        lifespan="off",
        ws="none",
        log_level="warning",
        access_log=False,
        proxy_headers=False,
        timeout_graceful_shutdown=3,
    )
    ready(guard.address(guard.token), guard.address(guard.ticket))
    uvicorn.Server(config).run([listener])
