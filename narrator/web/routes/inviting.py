"""The host's side of joining: sharing, the code, and who is let in."""

import io

import segno
from fastapi import APIRouter, Request, Response
from pydantic import BaseModel

from narrator.web.failures import MissingError
from narrator.web.room import InRoom

router = APIRouter()


class Permission(BaseModel):
    asking: int
    allow: bool


class Lock(BaseModel):
    locked: bool


@router.get("/api/sharing")
async def sharing(room: InRoom) -> dict[str, object]:
    shared = room.sharing
    return {name: getattr(shared, name) for name in ("on", "urls", "secure", "reached", "problem")}


@router.post("/api/sharing")
def share(request: Request, room: InRoom) -> dict[str, str]:
    room.sharing.start(request.app, request.scope["server"][1])
    return {}


@router.delete("/api/sharing")
def stop_sharing(room: InRoom) -> dict[str, str]:
    room.sharing.stop()
    return {}


@router.post("/api/invitations/{kind}/{key}")
def invite(kind: str, key: str, room: InRoom) -> dict[str, str]:
    return {"code": room.guests.invite(kind, key).code}


@router.get("/api/invitations/{kind}/{key}")
def who_is_in(kind: str, key: str, room: InRoom) -> dict[str, object]:
    invitation = room.guests.invitation(kind, key)
    if invitation is None:
        return {"code": None, "locked": False, "places": []}
    held, devices = room.guests.held(kind, key), invitation.devices.values()
    return {
        "code": invitation.code,
        "locked": invitation.locked,
        "places": [
            {
                "place": place.number,
                "name": place.name,
                "joined": place.number in held,
                "here": held.get(place.number, False),
                "asking": [each.asking for each in devices if each.asking and each.place == place.number],
            }
            for place in room.guests.gathering(kind, key).places
        ],
    }


@router.delete("/api/invitations/{kind}/{key}")
def close(kind: str, key: str, room: InRoom) -> dict[str, str]:
    room.guests.close(kind, key)
    return {}


@router.post("/api/invitations/{kind}/{key}/lock")
def lock(kind: str, key: str, wanted: Lock, room: InRoom) -> dict[str, str]:
    room.guests.lock(kind, key, wanted.locked)
    return {}


@router.post("/api/invitations/{kind}/{key}/places/{place}")
def answer(kind: str, key: str, place: int, given: Permission, room: InRoom) -> dict[str, str]:
    room.guests.answer(kind, key, place, given.asking, given.allow)
    return {}


@router.delete("/api/invitations/{kind}/{key}/places/{place}")
def remove(kind: str, key: str, place: int, room: InRoom) -> dict[str, str]:
    room.guests.remove(kind, key, place)
    return {}


@router.get("/invitations/{kind}/{key}/qr.svg")
def qr_code(kind: str, key: str, room: InRoom) -> Response:
    invitation, urls = room.guests.invitation(kind, key), room.sharing.urls
    if invitation is None or not urls:
        raise MissingError("Nobody can join just now.")
    picture = io.BytesIO()
    segno.make_qr(f"{urls[0]}/join#{invitation.link}").save(picture, "svg", omitsize=True, light="#fff")
    return Response(picture.getvalue(), media_type="image/svg+xml")
