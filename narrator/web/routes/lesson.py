"""A live lesson: the teacher's routes, the whiteboard's, and a pupil's."""

import asyncio
from datetime import datetime
from typing import Annotated

from fastapi import APIRouter, Depends, Response
from pydantic import AfterValidator, BaseModel, Field

from narrator.classroom import (
    LABELS,
    MAX_DRAFT_CHARS,
    PRIVATE_LOOK_ADVICE,
    Lesson,
    StoredClass,
    lesson_sheet,
    privacy_notice,
    read_names,
    tell_opening,
    term_html,
)
from narrator.english import Level
from narrator.judging import VerdictKind
from narrator.telling import Telling
from narrator.text import one_line, printable
from narrator.web.access import AsGuest
from narrator.web.failures import ConflictError
from narrator.web.guests import Guest
from narrator.web.lessons import KIND, Json, LiveLesson
from narrator.web.policy import document
from narrator.web.room import InRoom
from narrator.web.templates import page
from rules import Mood

router = APIRouter()

Line = Annotated[str, AfterValidator(one_line)]


class PastedNames(BaseModel):
    names: str = Field(max_length=30_000)


class ChosenLevel(BaseModel):
    level: Level = "middle"


class NewLesson(PastedNames, ChosenLevel):
    group: Line = Field("", max_length=60)
    title: Line = Field("", max_length=80)
    opening: Line = Field(max_length=3000)
    card: Mood | None = None
    words: str = Field("", max_length=2000)
    starters: bool = True
    hold_feedback: bool = False


class Settings(BaseModel):
    """Only the fields that are sent are changed, here and in `TeacherAnswer`."""

    starters: bool = True
    hold_feedback: bool = False
    names_on_board: bool = False


class Seen(BaseModel):
    draft: int = Field(ge=0)
    """The number of the pupil's latest draft, as the page had it."""


class TeacherAnswer(Seen):
    verdict: VerdictKind | None = None
    comment: Line = Field("", max_length=300)
    full_slip: bool = False
    card: Mood | None = None


class Pick(Seen):
    on_board: bool


class TypedDraft(Seen):
    text: str = Field(max_length=MAX_DRAFT_CHARS)


class FromDesk(BaseModel):
    desk: str
    """Whose page it is. A tab left open on a shared tablet must not write as the next pupil."""
    text: str = Field(max_length=MAX_DRAFT_CHARS)
    draft: int = Field(0, ge=0)
    hand_up: bool = False


def _lesson(key: str, room: InRoom) -> LiveLesson:
    return room.lessons.get(key)


Live = Annotated[LiveLesson, Depends(_lesson)]


@router.get("/lessons/new")
async def set_up_page() -> Response:
    return page("lesson_setup")


@router.get("/lessons/{key}")
def teacher_page(live: Live) -> Response:
    return page("lesson", group=live.lesson.group)


@router.get("/lessons/{key}/board")
def board_page(live: Live) -> Response:
    return page("whiteboard", group=live.lesson.group)


@router.get("/lessons/{key}/term")
def term(live: Live, room: InRoom) -> Response:
    return document(term_html(live.lesson.group, room.markings.store.listed().values()))


@router.get("/api/lessons")
def earlier_classes(room: InRoom) -> Json:
    """Each class as its latest lesson had it, so names are pasted once and go with the last Delete."""
    groups: dict[str, Json] = {}
    for stored in room.markings.store.listed().values():
        if lesson := stored.lesson:
            names = "\n".join(row.name for row in stored.sheet.rows)
            choices = lesson.model_dump(include={"group", "starters", "hold_feedback"})
            groups.setdefault(
                lesson.group.casefold(), choices | {"names": names, "level": stored.sheet.level}
            )
    return {"groups": list(groups.values()), "mock": room.mock, "privacy": privacy_notice(room.model)}


@router.post("/api/lessons/names")
def preview_names(pasted: PastedNames) -> list[str]:
    return read_names(pasted.names)


@router.post("/api/lessons/opening")
async def opening(reading: ChosenLevel, room: InRoom) -> Telling:
    def tell() -> Telling:
        if room.model.downloads():
            raise ConflictError("Openings come from the storytellers. Download them on the start page first.")
        return tell_opening(room.model, reading.level)

    # Not on the threads that answer requests: this one may queue for the model.
    return await asyncio.to_thread(tell)


@router.post("/api/lessons")
def begin(new: NewLesson, room: InRoom) -> Json:
    room.require_judge()
    chosen = new.model_dump(include={"opening", "card", "starters", "hold_feedback"})
    lesson, today = Lesson(group=new.group or "My class", **chosen), datetime.now()
    title = new.title or f"{lesson.group}, {today.day} {today:%B}"
    sheet = lesson_sheet(lesson, title, new.names, new.words, new.level)
    key = room.markings.store.save(StoredClass(sheet=sheet, lesson=lesson))
    return {"id": key, "code": room.guests.invite(KIND, key).code}


@router.get("/api/lessons/{key}")
def teacher_view(key: str, live: Live, room: InRoom) -> Json:
    return live.for_teacher(room.guests.held(KIND, key)) | {
        "open": room.guests.invitation(KIND, key) is not None,
        "mock": room.mock,
        "privacy": privacy_notice(room.model),
        "labels": LABELS,
        "private_look_advice": PRIVATE_LOOK_ADVICE,
        "max_text": MAX_DRAFT_CHARS,
    }


@router.get("/api/lessons/{key}/board")
def board_view(key: str, live: Live, room: InRoom) -> Json:
    invitation, urls = room.guests.invitation(KIND, key), room.sharing.urls
    way_in = {"url": urls[0], "code": invitation.code} if invitation and urls else None
    return live.for_board() | {"way_in": way_in, "mock": room.mock}


@router.post("/api/lessons/{key}/settings")
def change_settings(settings: Settings, live: Live) -> Json:
    live.set(**settings.model_dump(exclude_unset=True))
    return {}


@router.post("/api/lessons/{key}/release")
def release(drafts: dict[int, int], live: Live) -> Json:
    live.release(drafts)
    return {}


@router.post("/api/lessons/{key}/end")
def end(key: str, room: InRoom) -> Json:
    room.end_lesson(key)
    return {}


@router.post("/api/lessons/{key}/pupils")
def add_pupils(pasted: PastedNames, live: Live) -> Json:
    live.add_pupils(pasted.names)
    return {}


@router.post("/api/lessons/{key}/pupils/{pupil}")
def answer(pupil: int, given: TeacherAnswer, live: Live) -> Json:
    changes = given.model_dump(exclude_unset=True, exclude={"draft"})
    if changes.keys() & {"verdict", "card"}:  # a verdict was about the other card
        changes["teacher"] = changes.pop("verdict", None)
    live.edit(pupil, given.draft, changes)
    if "comment" in changes:
        live.desk(pupil).hand_up = False
    return {}


@router.post("/api/lessons/{key}/pupils/{pupil}/board")
def pick(pupil: int, picked: Pick, live: Live) -> Json:
    live.pick(pupil, picked.draft, picked.on_board)
    return {}


@router.post("/api/lessons/{key}/pupils/{pupil}/drafts")
def type_in(pupil: int, written: TypedDraft, live: Live) -> Json:
    live.hand_in(pupil, written.text, written.draft)
    return {}


def _desk_name(guest: Guest) -> str:
    return f"{guest.key}-{guest.place}"


def _own_lesson(sent: FromDesk, guest: Guest, room: InRoom) -> LiveLesson:
    if sent.desk != _desk_name(guest):
        raise ConflictError("Somebody else is using this device now.")
    return room.lessons.get(guest.key)


@router.get("/guest/lesson")
async def pupil_page() -> Response:
    return page("pupil")


def _own_view(guest: Guest, room: InRoom) -> Json:
    return room.lessons.get(guest.key).for_pupil(guest.place) | {"desk": _desk_name(guest), "mock": room.mock}


# A class asks for these two dozens of times a second, and neither waits, so they take no thread.
@router.get("/api/guest/lesson")
async def pupil_view(guest: AsGuest, room: InRoom) -> Json:
    return _own_view(guest, room)


@router.post("/api/guest/lesson/typing")
async def typing(sent: FromDesk, guest: AsGuest, room: InRoom) -> Json:
    _own_lesson(sent, guest, room).note(guest.place, printable(sent.text), sent.hand_up)
    return {}


@router.post("/api/guest/lesson/drafts")
def hand_in(sent: FromDesk, guest: AsGuest, room: InRoom) -> Json:
    live = _own_lesson(sent, guest, room)
    room.drafts_sent.spend(guest)
    live.hand_in(guest.place, sent.text, sent.draft)
    live.note(guest.place, "", hand_up=False)
    return _own_view(guest, room)
