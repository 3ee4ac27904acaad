"""Adding to a finished game's storybook: anybody's own ending, tidied words, and recordings."""

import asyncio
import re
from typing import Annotated

from fastapi import APIRouter, Depends, Form, UploadFile
from pydantic import BaseModel, Field

from narrator.english import corrected_text
from narrator.errors import ModelError, UserError
from narrator.hearing import without_rude_words
from narrator.publish import Additions, OwnEnding, Tidied, Words
from narrator.table import MAX_TEXT, Transcript
from narrator.telling import join_story, open_sentence
from narrator.text import one_line
from narrator.web.at_table import AtTable, Visit, share_the_model
from narrator.web.failures import ConflictError, ForbiddenError
from narrator.web.room import InRoom
from narrator.web.routes.table import playing
from narrator.web.scene import Json
from rules import Mood

router = APIRouter()

_WORD = re.compile(r"[^\W\d_]+(?:['’][^\W\d_]+)*")


class AddedEnding(BaseModel):
    seat: int
    card: Mood
    text: str


class ToldPiece(BaseModel):
    seat: int = Field(ge=0)
    told: str


class Tidying(ToldPiece):
    text: str


class Recorded(ToldPiece):
    key: str
    game: int
    recording: UploadFile


def _finished(at: Visit) -> tuple[int, Transcript]:
    """The latest game, and its number. No sooner than its end: a story may be hidden."""
    games = at.table.transcripts()
    if not (games[-1].finished and at.table.plan.game.tells_story):
        raise ConflictError("That is for a story whose game is over.")
    return len(games), games[-1]


def _before_its_ending(game: Transcript) -> list[str]:
    return [turn.piece for story in game.stories[-1:] for turn in story if turn.kind != "end"]


def _checked(text: str) -> str:
    if not 0 < len(text := one_line(text)) <= MAX_TEXT:
        raise UserError(f"That needs some words, and at most {MAX_TEXT:,} letters.")
    return text


def _pieces(number: int, game: Transcript, additions: Additions) -> list[Words]:
    told = [Words(game=number, seat=turn.seat, told=turn.text) for story in game.stories for turn in story]
    return [*told, *(ending for ending in additions.endings if ending.game == number)]


def _spellings(text: str, game: Transcript) -> dict[str, str]:
    """For each word that looks misspelt, the likeliest right one. Never a rude one."""
    cards = (card.name for turn in game.turns for card in turn.pictures)
    known = set(_WORD.findall(" ".join([*game.names, *cards]).casefold()))
    pairs = zip(_WORD.findall(text), _WORD.findall(corrected_text(text)), strict=False)
    return {
        word: meant
        for word, meant in pairs
        if word.casefold() not in {meant.casefold(), *known} and without_rude_words(meant)
    }


@router.get("/api/games/{key}/book")
def pieces(at: AtTable) -> Json:
    (number, game), additions = _finished(at), at.game.book.read()
    typed = {turn.text for turn in game.turns if turn.source == "human"}

    def shown(words: Words) -> Json:
        text, own = additions.text(words), isinstance(words, OwnEnding)
        spellings = _spellings(text, game) if own or words.told in typed or text != words.told else {}
        return {"seat": words.seat, "told": words.told, "text": text, "own": own, "spellings": spellings}

    found = [shown(words) for words in _pieces(number, game, additions)]
    return {"pieces": found, "recordings": len(additions.recordings)}


@router.post("/api/games/{key}/book/tidy")
def tidy(request: Tidying, at: AtTable) -> Json:
    number, game = _finished(at)
    tidied = Tidied(game=number, seat=request.seat, told=request.told, text=_checked(request.text))
    if tidied.piece not in [words.piece for words in _pieces(number, game, at.game.book.read())]:
        raise ConflictError("That piece is no longer in the story.")
    at.game.book.tidy(tidied)
    return {"spellings": _spellings(tidied.text, game)}


@playing.get("/api/games/{key}/book/ending")
def ending_to_tell(at: AtTable) -> Json:
    """What an ending of one's own goes on from."""
    story = _before_its_ending(_finished(at)[1])
    sentence = open_sentence(story) if at.table.plan.game.hands_on_sentences else ""
    return {"story": join_story(story), "sentence": sentence, "last": story[-1] if story else ""}


@playing.post("/api/games/{key}/book/judge", dependencies=[Depends(share_the_model)])
async def judge(request: AddedEnding, at: AtTable, room: InRoom) -> Json:
    def think() -> Json:
        story = join_story(_before_its_ending(_finished(at)[1]))
        room.require_judge()
        verdict = room.judge.check(_checked(request.text), request.card, story, level=at.table.plan.level)
        if verdict.outage:
            raise ModelError(verdict.reason)
        mock = room.model.source == "mock"
        return {"judged": verdict.verdict, "reason": verdict.reason, "tip": verdict.tip, "mock": mock}

    # Not on the threads that answer requests: this one may queue for the model.
    return await asyncio.to_thread(think)


@playing.post("/api/games/{key}/book/endings")
def keep_ending(request: AddedEnding, at: AtTable) -> Json:
    number, _ = _finished(at)
    if request.seat not in (at.screen.seats if at.screen.guest else at.table.plan.people):
        raise ForbiddenError("An ending can be added only for a person who plays here.")
    ending = OwnEnding(game=number, seat=request.seat, told=_checked(request.text), card=request.card)
    at.game.book.add_ending(ending)
    return {}


@router.post("/api/games/{key}/book/endings/remove")
def remove_ending(request: ToldPiece, at: AtTable) -> Json:
    number, game = _finished(at)
    words = Words(game=number, seat=request.seat, told=request.told)
    at.game.book.remove_ending(words, in_story=words in _pieces(number, game, Additions()))
    return {}


@router.post("/api/recordings")
def keep_recording(request: Annotated[Recorded, Form()], room: InRoom) -> Json:
    """Refused unless the family chose to keep them."""
    words = Words(game=request.game, seat=request.seat, told=_checked(request.told))
    room.games.get(request.key).book.add_recording(words, request.recording.file.read())
    return {}


@router.delete("/api/games/{key}/book/recordings")
def delete_recordings(at: AtTable) -> Json:
    at.game.book.delete_recordings()
    return {}
