"""What every request must pass: it comes from our own pages, and it is not too large."""

import re
from collections.abc import Mapping

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from narrator.web.policy import PAGE_POLICY
from narrator.web.server import is_host
from narrator.web.sharing import Sharing

MAX_REQUEST_BYTES = 256_000

_HOST = re.compile(r"([\w.-]+)(:\d{1,5})?")
_HEADERS = {
    "Content-Security-Policy": PAGE_POLICY,
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def _is_foreign(scope: Scope, headers: Headers, sharing: Sharing) -> bool:
    # A foreign name that points at this machine (DNS rebinding) shows in Host.
    hosts = headers.getlist("host")
    named = _HOST.fullmatch(hosts[0].lower()) if len(hosts) == 1 else None
    if not named or not (
        named[1] in ("127.0.0.1", "localhost") if is_host(scope) else sharing.answers_to(named[1])
    ):
        return True
    if any(origin.lower() != f"{scope['scheme']}://{named[0]}" for origin in headers.getlist("origin")):
        return True
    # Another site may link to a page, and nothing more.
    link = headers.get("sec-fetch-mode") == "navigate" and not scope["path"].startswith("/api/")
    return headers.get("sec-fetch-site") in ("cross-site", "same-site") and not link


def _too_large(limit: int) -> str:
    size = f"{limit // 1_000_000} MB" if limit >= 1_000_000 else f"{limit // 1000} kB"
    return f"That is too large to send. The limit is {size}."


class Guards:
    def __init__(self, app: ASGIApp, upload_limits: Mapping[str, int], sharing: Sharing) -> None:
        self.app = app
        self.sharing = sharing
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
                if is_host(scope) or scope["scheme"] == "https":  # elsewhere a browser only complains of it
                    outgoing.setdefault("Cross-Origin-Opener-Policy", "same-origin")
            await send(message)

        length = headers.get("content-length", "")
        app = self.app
        if _is_foreign(scope, headers, self.sharing):
            app = JSONResponse({"error": "Story Narrator answers only its own pages on this machine."}, 403)
        elif length.isdecimal() and int(length) > limit:
            app = JSONResponse({"error": _too_large(limit)}, 413)
        await app(scope, receive_within_limit, send_with_headers)
