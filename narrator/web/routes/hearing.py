"""Speech to text for the pages. A recording is heard and then dropped."""

import asyncio
from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter, Depends, Form, UploadFile
from pydantic import BaseModel, Field

from narrator.hearing import Heard, chosen, hear, story_hints
from narrator.web.at_table import share_the_model
from narrator.web.room import InRoom

router = APIRouter()


class Speech(BaseModel):
    """The page sends the hints from what it shows, so no hidden card or story can come back as words."""

    recording: UploadFile
    sentence: str = ""
    story: str = ""
    cards: list[str] = Field([], max_length=12)
    choices: list[str] = Field([], max_length=12)


class HeardChoice(Heard):
    choice: str | None
    """Which of the choices was said."""


@router.post("/api/hear", dependencies=[Depends(share_the_model)])
async def listen(speech: Annotated[Speech, Form()], room: InRoom) -> HeardChoice:
    def work() -> HeardChoice:
        room.require_speech()
        hints = story_hints(speech.sentence, [*speech.cards, *speech.choices], speech.story)
        hints = replace(hints, choosing=bool(speech.choices))
        heard = hear(room.speech, speech.recording.file.read(), hints)
        return HeardChoice(**heard.model_dump(), choice=chosen(heard.text, speech.choices))

    # Not on the threads that answer requests: this one may queue for the model.
    return await asyncio.to_thread(work)
