"""What every request must pass: it comes from our own pages, and it is not too large."""

import re
from collections.abc import Mapping

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from narrator.web.policy import PAGE_POLICY

MAX_REQUEST_BYTES = 256_000

_LOOPBACK_HOST = re.compile(r"(127\.0\.0\.1|localhost)(:\d{1,5})?", re.IGNORECASE)
_HEADERS = {
    "Content-Security-Policy": PAGE_POLICY,
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def _is_foreign(scope: Scope, headers: Headers) -> bool:
    # A foreign name that points at this machine (DNS rebinding) shows in Host.
    hosts = headers.getlist("host")
    if len(hosts) != 1 or not _LOOPBACK_HOST.fullmatch(hosts[0]):
        return True
    if any(origin.lower() != f"http://{hosts[0].lower()}" for origin in headers.getlist("origin")):
        return True
    # Another site may link to a page, and nothing more.
    link = headers.get("sec-fetch-mode") == "navigate" and not scope["path"].startswith("/api/")
    return headers.get("sec-fetch-site") in ("cross-site", "same-site") and not link


def _too_large(limit: int) -> str:
    size = f"{limit // 1_000_000} MB" if limit >= 1_000_000 else f"{limit // 1000} kB"
    return f"That is too large to send. The limit is {size}."


class Guards:
    def __init__(self, app: ASGIApp, upload_limits: Mapping[str, int]) -> None:
        self.app = app
        self.upload_limits = upload_limits

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self.app(scope, receive, send)
            return
        headers = Headers(scope=scope)
        limit = self.upload_limits.get(scope["path"], MAX_REQUEST_BYTES)
        received = 0

        async def receive_within_limit() -> Message:
            # A chunked request states no length, so count as it comes.
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > limit:
                raise HTTPException(413, _too_large(limit))
            return message

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                outgoing = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    outgoing.setdefault(name, value)
            await send(message)

        length = headers.get("content-length", "")
        app = self.app
        if _is_foreign(scope, headers):
            app = JSONResponse({"error": "Story Narrator answers only its own pages on this machine."}, 403)
        elif length.isdecimal() and int(length) > limit:
            app = JSONResponse({"error": _too_large(limit)}, 413)
        await app(scope, receive_within_limit, send_with_headers)
