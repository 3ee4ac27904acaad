"""The teacher's page: one ending, or a class."""

import asyncio
from dataclasses import replace
from functools import partial
from typing import Annotated, Literal

from fastapi import APIRouter, Form, Query, Response, UploadFile
from pydantic import BaseModel, Field, Json, field_validator

from narrator.classroom import (
    LABELS,
    MAX_TEXT_CHARS,
    PRIVATE_LOOK_ADVICE,
    Mark,
    Sheet,
    SheetOptions,
    Upload,
    class_book_html,
    export,
    privacy_notice,
    read_dropped,
    report_html,
    slips_html,
    typed_words,
)
from narrator.english import Level
from narrator.errors import UserError
from narrator.files import cell_text
from narrator.hearing import Heard, hear_everything
from narrator.judging import VerdictKind
from narrator.models.speech import MAX_RECORDING_BYTES, RECORDING_SUFFIXES
from narrator.text import one_line
from narrator.web.policy import attachment, document
from narrator.web.room import InRoom, Room
from narrator.web.uploads import MAX_UPLOAD_BYTES
from rules import Mood

router = APIRouter()

MARKS_A_REPLY = 200
_MEDIA = {"csv": "text/csv", "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"}


class PastedEnding(BaseModel):
    text: str = Field(max_length=MAX_TEXT_CHARS)
    card: Mood
    story: str = Field("", max_length=MAX_TEXT_CHARS)


class Correction(BaseModel):
    """To one pupil. Only the fields that are sent are changed."""

    name: str = Field("", max_length=200)
    card: Mood | None = None

    @field_validator("name")
    @classmethod
    def _plain(cls, name: str) -> str:
        return one_line(name)


class PupilChange(Correction):
    verdict: VerdictKind | None = None
    full_slip: bool = False
    revision: int | None = None
    """Of the class that the page was showing."""


class SheetForm(SheetOptions):
    files: list[UploadFile] = Field(min_length=1)
    corrections: Json[dict[int, Correction]] | None = None
    heard: Json[dict[int, Heard | str]] | None = None
    """By position in `files`: the words of a recording that the page has had heard, or why it has none."""
    updates: str = ""
    """A class's key, or "none" for a new class. Left empty, it is the class with the same endings."""
    level: Level = "middle"
    words: str = Field("", max_length=MAX_TEXT_CHARS)

    def read(self, room: Room) -> Sheet:
        # The paths only name pupils and cards: nothing is written under them.
        files: dict[str, Upload] = {}
        for index, file in enumerate(self.files):
            path = cell_text(file.filename or "").replace("\\", "/").replace("../", "").strip("/") or "upload"
            if path in files:
                raise UserError(f"Two of the files are called {path}. Rename one of them.")
            heard = (self.heard or {}).get(index)
            files[path] = UserError(heard) if isinstance(heard, str) else heard or file.file.read()
        options = SheetOptions(**self.model_dump(include=set(SheetOptions.model_fields)))
        sheet = read_dropped(files, options, partial(_hear, room))
        sheet = replace(sheet, level=self.level, words=typed_words(self.words))
        changes = self.corrections or {}
        return sheet.edited({index: each.model_dump(exclude_unset=True) for index, each in changes.items()})


def _hear(room: Room, recording: bytes) -> Heard:
    room.require_speech()
    return hear_everything(room.speech, recording)


def _shown(mark: Mark) -> dict[str, object]:
    drafts = [
        {"text": draft.text, "card": draft.card, "teacher_verdict": draft.teacher}
        for draft in mark.row.drafts
    ]
    return mark.as_json() | {
        "place": mark.row.place,
        "full_slip": mark.row.full_slip,
        "comment": mark.row.comment,
        "drafts": drafts,
    }


@router.get("/api/teacher")
def desk(room: InRoom) -> dict[str, object]:
    return {
        "mock": room.model.source == "mock",
        "privacy": privacy_notice(room.model),
        "labels": LABELS,
        "private_look_advice": PRIVATE_LOOK_ADVICE,
        "max_upload": MAX_UPLOAD_BYTES,
        "recordings": {"suffixes": RECORDING_SUFFIXES, "max_bytes": MAX_RECORDING_BYTES},
        "max_text": MAX_TEXT_CHARS,
        "classes": [
            {
                "id": key,
                "name": kept.sheet.name,
                "pupils": len(kept.sheet.rows),
                "added": kept.added,
                "lesson": bool(kept.lesson),
                "level": kept.sheet.level,
                "words": ", ".join(kept.sheet.words),
            }
            for key, kept in room.markings.store.listed().items()
        ],
    }


@router.post("/api/check")
async def check(ending: PastedEnding, room: InRoom) -> dict[str, object]:
    def judge() -> dict[str, object]:
        room.require_judge()
        verdict = room.judge.check(ending.text, ending.card, ending.story)
        private = [*room.judge.worrying_words(ending.text), *room.judge.worrying_words(ending.story)]
        return verdict.model_dump() | {"private_look": bool(private), "private_words": private}

    # Not on the threads that answer requests: this one may queue for the model.
    return await asyncio.to_thread(judge)


@router.post("/api/classes/hear")
async def hear_pupil(files: UploadFile, room: InRoom) -> Heard:
    """One recording at a time, so that the page can show progress, and a folder may be of any size."""
    return await asyncio.to_thread(_hear, room, await files.read())


@router.post("/api/classes/preview")
def preview(form: Annotated[SheetForm, Form()], room: InRoom) -> dict[str, object]:
    """What would be marked. Nothing is kept, and the judge is not asked."""
    sheet = form.read(room)
    return {
        "name": sheet.name,
        "summary": sheet.summary,
        "notes": sheet.notes,
        "pupils": len(sheet.rows),
        "headers": dict(zip(sheet.letters, sheet.headers, strict=True)),
        "columns": {role: sheet.letters[column] for role, column in sheet.columns.items()},
        "worksheets": sheet.worksheets,
        "updates": room.markings.store.earlier_version(sheet),
        "rows": [
            {
                "place": row.place,
                "name": row.name,
                "card": row.card,
                "text": row.text[:600],
                "fault": row.fault,
                "heard": row.heard,
            }
            for row in sheet.rows[:MARKS_A_REPLY]
        ],
    }


@router.post("/api/classes")
def add_class(form: Annotated[SheetForm, Form()], room: InRoom) -> dict[str, str]:
    room.require_judge()
    sheet = form.read(room)
    key = form.updates or room.markings.store.earlier_version(sheet)
    return {"id": room.markings.add(sheet, None if key == "none" else key)}


@router.get("/api/classes/{key}")
def progress(key: str, room: InRoom, start: Annotated[int, Query(ge=0)] = 0) -> dict[str, object]:
    marking = room.markings.get(key)
    running = marking.running  # read first, so that "finished" never comes with too few marks
    marks = marking.marks()
    return {
        "name": marking.sheet.name,
        "summary": marking.sheet.summary,
        "notes": marking.sheet.notes,
        "lesson": bool(marking.stored.lesson),
        "revision": marking.stored.revision,
        "pupils": len(marking.sheet.rows),
        "done": len(marks),
        "running": running,
        "error": marking.error,
        "marks": [_shown(mark) for mark in marks[start : start + MARKS_A_REPLY]],
    }


@router.post("/api/classes/{key}/retry")
def retry_marking(key: str, room: InRoom) -> dict[str, str]:
    room.markings.get(key).retry()
    return {}


@router.post("/api/classes/{key}/marks/{index}")
def change_pupil(key: str, index: int, change: PupilChange, room: InRoom) -> dict[str, object]:
    changes = change.model_dump(exclude_unset=True, exclude={"revision"})
    if "verdict" in changes:
        changes["teacher"] = changes.pop("verdict")
    mark = room.markings.get(key).change_pupil(index, changes, change.revision)
    return _shown(mark) if mark else {"pending": True}


@router.delete("/api/classes/{key}")
def delete_class(key: str, room: InRoom) -> dict[str, str]:
    room.end_lesson(key)
    room.markings.delete(key)
    return {}


@router.get("/classes/{key}/marks.{kind}")
def download_marks(key: str, kind: Literal["csv", "xlsx"], room: InRoom) -> Response:
    sheet, marks = room.markings.get(key).finished()
    return Response(export(sheet, marks, kind), 200, attachment(f"{sheet.title}-marked.{kind}"), _MEDIA[kind])


@router.get("/classes/{key}/book")
def class_book(key: str, room: InRoom, names: bool = True) -> Response:
    return document(class_book_html(*room.markings.get(key).finished(), names=names))


@router.get("/classes/{key}/{paper}")
def papers(key: str, paper: Literal["report", "slips"], room: InRoom) -> Response:
    return document((report_html if paper == "report" else slips_html)(*room.markings.get(key).finished()))
