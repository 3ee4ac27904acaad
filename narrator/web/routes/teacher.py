"""The teacher's page: one ending, or a class."""

import asyncio
from pathlib import PurePath
from typing import Annotated, Literal

from fastapi import APIRouter, Form, Query, Response, UploadFile
from pydantic import BaseModel, Field

from narrator.classroom import (
    PRIVATE_LOOK_ADVICE,
    Mark,
    SheetOptions,
    export,
    privacy_notice,
    report_html,
    slips_html,
)
from narrator.classroom.limits import MAX_TEXT_CHARS
from narrator.classroom.verdicts import LABELS
from narrator.judging.concern import worth_a_private_look
from narrator.judging.verdict import VerdictKind
from narrator.web.failures import ConflictError
from narrator.web.markings import Marking
from narrator.web.policy import attachment, document
from narrator.web.room import InRoom
from narrator.web.uploads import MAX_UPLOAD_BYTES, read_uploads
from rules.cards import Mood

router = APIRouter()

MARKS_A_REPLY = 200
_MEDIA = {"csv": "text/csv", "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"}


class Ending(BaseModel):
    text: str = Field(max_length=MAX_TEXT_CHARS)
    card: Mood
    story: str = Field("", max_length=MAX_TEXT_CHARS)


class SheetForm(SheetOptions):
    files: list[UploadFile] = Field(min_length=1)


class Override(BaseModel):
    verdict: VerdictKind | None


def _shown(mark: Mark) -> dict[str, object]:
    return mark.as_json() | {"place": mark.row.place}


def _finished(marking: Marking) -> list[Mark]:
    marks = marking.marks()
    if len(marks) < len(marking.sheet.rows):
        raise ConflictError("The marking has not finished yet.")
    return marks


@router.get("/api/teacher")
def desk(room: InRoom) -> dict[str, object]:
    return {
        "mock": room.model.source == "mock",
        "privacy": privacy_notice(room.model),
        "labels": LABELS,
        "private_look_advice": PRIVATE_LOOK_ADVICE,
        "max_upload": MAX_UPLOAD_BYTES,
        "max_text": MAX_TEXT_CHARS,
        "classes": [
            {"id": key, "name": record.name, "pupils": record.pupils, "added": record.added}
            for key, record in room.markings.kept().items()
        ],
    }


@router.post("/api/check")
async def check(ending: Ending, room: InRoom) -> dict[str, object]:
    def judge() -> dict[str, object]:
        room.require_judge()
        verdict = room.judge.check(ending.text, ending.card, ending.story)
        return verdict.model_dump() | {"private_look": worth_a_private_look(ending.text)}

    # Not on the threads that answer requests: this one may queue for the model.
    return await asyncio.to_thread(judge)


@router.post("/api/classes")
def add_class(form: Annotated[SheetForm, Form()], room: InRoom) -> dict[str, str]:
    room.require_judge()
    options = SheetOptions(**form.model_dump(exclude={"files"}))
    return {"id": room.markings.add(read_uploads(form.files), options)}


@router.get("/api/classes/{key}")
def progress(key: str, room: InRoom, start: Annotated[int, Query(ge=0)] = 0) -> dict[str, object]:
    marking = room.markings.get(key)
    running = marking.running  # read first, so that "finished" never comes with too few marks
    marks = marking.marks()
    return {
        "name": marking.sheet.name,
        "notes": marking.sheet.notes,
        "pupils": len(marking.sheet.rows),
        "done": len(marks),
        "running": running,
        "error": marking.error,
        "marks": [_shown(mark) for mark in marks[start : start + MARKS_A_REPLY]],
    }


@router.post("/api/classes/{key}/retry")
def retry(key: str, room: InRoom) -> dict[str, str]:
    room.markings.get(key).start()
    return {}


@router.post("/api/classes/{key}/marks/{index}")
def override(key: str, index: int, change: Override, room: InRoom) -> dict[str, object]:
    return _shown(room.markings.get(key).override(index, change.verdict))


@router.delete("/api/classes/{key}")
def delete_class(key: str, room: InRoom) -> dict[str, str]:
    room.markings.delete(key)
    return {}


@router.get("/classes/{key}/marks.{kind}")
def download(key: str, kind: Literal["csv", "xlsx"], room: InRoom) -> Response:
    marking = room.markings.get(key)
    name = f"{PurePath(marking.sheet.name).stem}-marked.{kind}"
    return Response(export(marking.sheet, _finished(marking), kind), 200, attachment(name), _MEDIA[kind])


@router.get("/classes/{key}/{paper}")
def papers(key: str, paper: Literal["report", "slips"], room: InRoom) -> Response:
    marking = room.markings.get(key)
    return document((report_html if paper == "report" else slips_html)(marking.sheet, _finished(marking)))
