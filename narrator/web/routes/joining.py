"""A guest's way in: a code, then a name."""

import secrets
import unicodedata

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, Field

from narrator.web.access import TOKEN_COOKIE
from narrator.web.failures import MissingError
from narrator.web.guests import INVITATION_LASTS, Invitation
from narrator.web.limits import RateLimit
from narrator.web.room import InRoom, Room
from narrator.web.templates import page

router = APIRouter()

_BROWSER_COOKIE = "narrator-browser"


class Code(BaseModel):
    code: str = Field(max_length=64)
    """As typed, or the link from the QR code."""


class PlaceChoice(Code):
    place: int


def _count(request: Request, limits: tuple[RateLimit, RateLimit], *, spend: bool) -> None:
    # A whole class may share one address. A child's own limit stops her long before she uses up theirs.
    address = request.client.host if request.client else ""
    keys = ((address, request.cookies.get(_BROWSER_COOKIE, "")[:32]), address)
    for limit, key in zip(limits, keys, strict=True):
        limit.check(key)
    for limit, key in zip(limits, keys, strict=True) if spend else ():
        limit.spend(key)


def _invitation(code: str, request: Request, room: Room) -> Invitation:
    invitations = room.guests.invitations
    # A link cannot be guessed, so it works however many wrong codes have been tried.
    for each in invitations:
        if secrets.compare_digest(each.link.encode(), code.encode(errors="replace")):
            return each
    _count(request, room.wrong_codes, spend=False)
    digits = "".join(str(unicodedata.decimal(letter)) for letter in code if letter.isdecimal())
    for each in invitations:
        if secrets.compare_digest(each.code, digits):
            return each
    _count(request, room.wrong_codes, spend=True)
    raise MissingError("That code does not work. Check the big screen, and try again.")


def _set_cookie(request: Request, response: Response, name: str, value: str) -> None:
    seconds, secure = int(INVITATION_LASTS.total_seconds()), request.scope["scheme"] == "https"
    response.set_cookie(name, value, seconds, httponly=True, samesite="lax", secure=secure)


def _standing(token: str, room: Room) -> dict[str, object]:
    found = room.guests.device(token)
    if found is None:
        return {}
    invitation, device = found
    if device.asking:
        return {"asking": device.asking}
    return {"page": room.guests.gathering(invitation.kind, invitation.key).page}


@router.get("/join")
async def join_page(request: Request) -> Response:
    response = page("join")
    if _BROWSER_COOKIE not in request.cookies:
        _set_cookie(request, response, _BROWSER_COOKIE, secrets.token_hex(8))
    return response


@router.post("/api/join")
def look_up(typed: Code, request: Request, room: InRoom) -> dict[str, object]:
    invitation = _invitation(typed.code, request, room)
    gathering = room.guests.gathering(invitation.kind, invitation.key)
    token = request.cookies.get(TOKEN_COOKIE, "")
    own = room.guests.device(token)
    return {
        "link": invitation.link,
        "title": gathering.title,
        "places": [
            {
                "place": place.number,
                "name": place.name,
                "taken": place.needs_leave or bool(invitation.holder(place.number)),
            }
            for place in gathering.places
        ],
        **(_standing(token, room) if own and own[0].link == invitation.link else {}),
    }


@router.get("/api/join/place")
def standing(request: Request, room: InRoom) -> dict[str, object]:
    return _standing(request.cookies.get(TOKEN_COOKIE, ""), room)


@router.post("/api/join/place")
def take_place(choice: PlaceChoice, request: Request, response: Response, room: InRoom) -> dict[str, object]:
    invitation = _invitation(choice.code, request, room)
    _count(request, room.places_taken, spend=True)
    old = request.cookies.get(TOKEN_COOKIE, "")
    token = room.guests.take(invitation.kind, invitation.key, choice.place, old)
    _set_cookie(request, response, TOKEN_COOKIE, token)
    return _standing(token, room)


@router.delete("/api/join/place")
def leave(request: Request, response: Response, room: InRoom) -> dict[str, object]:
    room.guests.leave(request.cookies.get(TOKEN_COOKIE, ""))
    response.delete_cookie(TOKEN_COOKIE)
    return {}
