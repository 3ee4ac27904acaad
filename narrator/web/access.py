"""Who may reach which address. Whatever is not opened here answers the host's machine alone."""

import re
from typing import Annotated

from fastapi import Depends, Request
from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse, RedirectResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from narrator.web.guests import Guest, Guests
from narrator.web.server import is_host
from narrator.web.sharing import Sharing
from narrator.web.templates import page

TOKEN_COOKIE = "narrator-place"
_FOR_ANYONE = re.compile(r"/join|/api/join(/place)?|/static/.*|/art/[\w-]+\.svg|/palette\.css|/font\.ttf")
_FOR_GUESTS = re.compile(r"(?:/api)?/guest/([^/]*)")
"""And only for the guests of that kind of gathering."""
_WITH_THE_HOST = {
    "game": re.compile(
        r"(?:GET|POST) (?:/api)?/games/(?P<key>[^/]+)"
        r"(?:/(?:pulse|play|hint|ideas|ready|rule|undo|next|again|retry|call|slaps|race|card\.svg|storybook"
        r"|book/(?:ending|judge|endings)))?"
        r"|POST /api/hear|GET /api/downloads/hear"
    ),
}
"""The host's requests that a kind of guest may make too, as "METHOD path", if the group `key` is its own."""
_HOST_ONLY = "This opens only on the computer that runs Story Narrator."


class Access:
    def __init__(self, app: ASGIApp, guests: Guests, sharing: Sharing) -> None:
        self.app, self.guests, self.sharing = app, guests, sharing

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self.app(scope, receive, send)
        elif scope["type"] == "http":
            await (self._refusal(scope) or self.app)(scope, receive, send)

    def _refusal(self, scope: Scope) -> ASGIApp | None:
        host = is_host(scope)
        if not host:
            self.sharing.reached = True
            if scope["path"] == "/":  # the short address
                scope["path"] = "/join"
        path = scope["path"]
        api = path.startswith("/api/")
        if wanted := _FOR_GUESTS.match(path):
            return self._admit(scope, wanted[1], None)
        if host or _FOR_ANYONE.fullmatch(path):
            return None
        for kind, requests in _WITH_THE_HOST.items():
            if wanted := requests.fullmatch(f"{scope['method']} {path}"):
                return self._admit(scope, kind, wanted["key"])
        return JSONResponse({"error": _HOST_ONLY}, 403) if api else page("problem", 403, message=_HOST_ONLY)

    def _admit(self, scope: Scope, kind: str, key: str | None) -> ASGIApp | None:
        guest = self.guests.find(HTTPConnection(scope).cookies.get(TOKEN_COOKIE, ""))
        if guest and guest.kind == kind and key in (None, guest.key):
            scope["guest"] = guest
            return None
        api = scope["path"].startswith("/api/")
        return JSONResponse({"error": "Join first."}, 401) if api else RedirectResponse("/join", 303)


async def _guest(request: Request) -> Guest:
    guest: Guest = request.scope["guest"]
    return guest


AsGuest = Annotated[Guest, Depends(_guest)]
"""For a route under /guest/KIND or /api/guest/KIND. It must take its key and place from here alone."""


async def _guest_or_host(request: Request) -> Guest | None:
    return None if is_host(request.scope) else await _guest(request)


GuestOrHost = Annotated[Guest | None, Depends(_guest_or_host)]
"""For a route that guests share with the host, who is None."""
