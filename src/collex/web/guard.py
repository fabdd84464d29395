"""Keeps the review page private: from other machines, other sites and other users of this machine."""

from __future__ import annotations

import secrets

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from collex.limits import MAX_REVIEW_REQUEST_BYTES

LOOPBACK = "127.0.0.1"
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def _same(offered: str, secret: str) -> bool:
    return secrets.compare_digest(offered.encode(errors="replace"), secret.encode())


class Guard:
    """Every URL holds the token. A cookie would go to the machine's other ports too."""

    def __init__(self, port: int) -> None:
        self._port = port
        self.token = secrets.token_urlsafe(24)
        # For the browser's command line, which other users can read: it buys the token only once.
        self.ticket = secrets.token_urlsafe(24)

    def address(self, token: str) -> str:
        """The page's address with this token."""
        return f"http://{LOOPBACK}:{self._port}/?token={token}"

    def _interception(self, request: Request) -> Response | None:
        host = request.headers.get("host", "").lower()
        if host not in (f"{LOOPBACK}:{self._port}", f"localhost:{self._port}"):
            return PlainTextResponse("collex answers only to 127.0.0.1 and localhost.", 403)
        if request.headers.get("origin", f"http://{host}") != f"http://{host}":
            return PlainTextResponse("collex does not answer other sites.", 403)
        in_path = request.scope["path"].removeprefix("/").partition("/")[0]
        offered = in_path or request.query_params.get("token", "")
        if _same(offered, self.ticket):
            self.ticket = secrets.token_urlsafe(24)
            return RedirectResponse(self.address(self.token), 303)
        if not _same(offered, self.token):
            return PlainTextResponse("Open the address that collex review printed when it last started.", 403)
        size = int(request.headers.get("content-length", "0"))
        if size > MAX_REVIEW_REQUEST_BYTES or "transfer-encoding" in request.headers:
            return JSONResponse({"error": f"A request may have {MAX_REVIEW_REQUEST_BYTES:,} bytes."}, 413)
        return None

    def around(self, app: ASGIApp) -> ASGIApp:
        """The application `app`, closed to all requests that the guard refuses."""

        async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
            async def send_with_headers(message: Message) -> None:
                if message["type"] == "http.response.start":
                    MutableHeaders(scope=message).update(_HEADERS)
                await send(message)

            await (self._interception(Request(scope)) or app)(scope, receive, send_with_headers)

        return guarded
