"""The start page: what can be chosen, downloads, decks, and beginning a game."""

from dataclasses import asdict
from itertools import islice
from typing import Annotated, Literal

from fastapi import APIRouter, Form, Query, Response, UploadFile
from pydantic import BaseModel, ConfigDict, Field

from narrator.english import Level
from narrator.games import Difficulty
from narrator.models.server import ServerModel
from narrator.publish import Part, book_title, new_hand_number, printable
from narrator.table import MAX_NAME, SavedGame, new_plan, saved_games
from narrator.telling import CAST, Voice
from narrator.web.downloads import DownloadStatus
from narrator.web.policy import document
from narrator.web.room import InRoom, Purpose
from narrator.web.uploads import MAX_UPLOAD_BYTES, read_uploads
from rules import DEFAULT_GAME, GAMES, GameName, Mood, Scoring, standard_deck

router = APIRouter()

_SAVES_A_PAGE = 6
_SHOWN = (
    "name",
    "title",
    "summary",
    "family",
    "min_players",
    "max_players",
    "default_players",
    "tells_story",
    "options_for_the_young",
)


class NewGame(BaseModel):
    model_config = ConfigDict(extra="forbid")

    game: GameName = DEFAULT_GAME
    people: list[str] = Field([""], max_length=6)
    players: int | None = Field(None, ge=1, le=6)
    first: int = 0
    options: list[str] = Field([], max_length=10)
    difficulty: Difficulty = "normal"
    level: Level = "middle"
    voice: Voice | None = None
    deck: str = ""
    games: int = 1
    scoring: Scoring = "points"
    seed: int | None = Field(None, ge=0, lt=2**53)
    opening: str = ""
    keep_recordings: bool = False
    click: str = Field("", max_length=64)


class DeckForm(BaseModel):
    files: list[UploadFile] = Field(min_length=1)
    game: GameName
    players: int | None = Field(None, ge=1, le=6)


def _save(save: SavedGame) -> dict[str, object]:
    return {
        "id": save.path.stem,
        "game": save.plan.setup.game,
        "story": book_title(save.transcript) if save.transcript and save.transcript.stories else None,
        "players": [player.name for player in save.plan.players],
        "saved": save.saved,
        "finished": save.finished,
    }


@router.get("/api/start")
def menu(room: InRoom) -> dict[str, object]:
    return {
        "games": [
            {name: getattr(game, name) for name in _SHOWN} | {"options": game.options}
            for game in GAMES.values()
        ],
        "cast": [asdict(teller) for teller in CAST],
        "mock": room.model.source == "mock",
        "remote_host": room.model.remote_host,
        "max_name": MAX_NAME,
        "max_upload": MAX_UPLOAD_BYTES,
    }


@router.get("/api/saves")
def saves(start: Annotated[int, Query(ge=0, le=100_000)] = 0) -> dict[str, object]:
    found = list(islice(saved_games(), start, start + _SAVES_A_PAGE + 1))
    return {"saves": [_save(save) for save in found[:_SAVES_A_PAGE]], "more": len(found) > _SAVES_A_PAGE}


@router.post("/api/games")
def begin(new: NewGame, room: InRoom) -> dict[str, str]:
    deck = room.decks.load(new.deck, new.game, new.players)
    plan = new_plan(deck=deck, **new.model_dump(exclude={"deck", "click", "keep_recordings"}))
    key = room.games.begin(plan, new.click)
    if new.keep_recordings:
        room.games.get(key).book.keep_recordings()
    room.seating.bring_along(key)
    return {"id": key}


@router.get("/api/waiting")
def waiting(room: InRoom) -> dict[str, bool | str]:
    return {"uses_server": isinstance(room.model, ServerModel), "reason": room.watcher.reason_to_wait}


@router.get("/api/downloads/{purpose}")
def downloads(purpose: Purpose, room: InRoom) -> DownloadStatus:
    return room.watcher.status(room.needs(purpose))


@router.post("/api/downloads/{purpose}")
def download(purpose: Purpose, room: InRoom) -> dict[str, str]:
    room.watcher.fetch(room.needs(purpose))
    return {}


@router.get("/api/decks")
def decks(room: InRoom) -> list[dict[str, object]]:
    return room.decks.menu()


@router.post("/api/decks/read")
def read_deck(files: list[UploadFile], room: InRoom) -> dict[str, object]:
    return room.decks.read(read_uploads(files))


@router.post("/api/decks")
def add_deck(form: Annotated[DeckForm, Form()], room: InRoom) -> dict[str, str]:
    return {"id": room.decks.add(read_uploads(form.files), form.game, form.players)}


@router.delete("/api/decks/{key}")
def delete_deck(key: str, room: InRoom) -> dict[str, str]:
    room.decks.delete(key)
    return {}


@router.get("/print/{what}")
def sheets(
    what: Literal["cards", "worksheet"],
    room: InRoom,
    game: GameName = DEFAULT_GAME,
    deck: str = "",
    seed: int | None = None,
    ending: Mood | None = None,
    opening: str = "",
) -> Response:
    chosen = room.decks.load(deck, game) or standard_deck(GAMES[game].family)
    parts: list[Part] = ["worksheet"] if what == "worksheet" else []
    hand = new_hand_number() if seed is None else seed
    return document(printable(chosen, parts, seed=hand, ending=ending, opening=opening))
