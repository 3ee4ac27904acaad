"""Playing. Every change names the version that its page saw, so a stale or doubled one is refused."""

import asyncio
from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter, Depends, Query, Response
from pydantic import BaseModel, Field

from narrator.errors import UserError
from narrator.publish import card_svg, storybook
from narrator.table import Offer, Slap, StaleError, new_plan
from narrator.web.failures import ConflictError, MissingError
from narrator.web.live import LiveGame
from narrator.web.policy import document
from narrator.web.room import InRoom
from narrator.web.routes.art import svg
from narrator.web.scene import Json, card_json, scene
from rules import Action

router = APIRouter()


class Moment(BaseModel):
    version: int


class Choice(Moment):
    move: int = Field(ge=0)
    """A position in the scene's `moves`."""
    picture: str = ""


class Play(Choice):
    text: str = ""
    reminded: bool = False


class RulingRequest(Moment):
    fits: bool | None = None


class SlapRequest(BaseModel):
    seconds: float = Field(ge=0, allow_inf_nan=False)
    word: str = ""


class RaceRequest(Moment):
    slaps: dict[int, SlapRequest] = {}


def _game(key: str, room: InRoom) -> LiveGame:
    return room.games.get(key)


Game = Annotated[LiveGame, Depends(_game)]


def _offers(game: LiveGame, version: int) -> tuple[Offer, ...]:
    view = game.table.view(next(iter(game.table.waiting.seats), None))
    if view.prompt is None or view.version != version:
        raise StaleError
    return view.prompt.offers


def _chosen(game: LiveGame, choice: Choice) -> Action:
    offers = _offers(game, choice.version)
    if choice.move >= len(offers):
        raise UserError("There is no such move.")
    offer = offers[choice.move]
    return replace(offer.move, picture=choice.picture) if offer.invents else offer.move


def _done(game: LiveGame) -> Json:
    game.start_computers()
    return {}


@router.get("/api/games/{key}")
def look(key: str, game: Game, room: InRoom, seat: int | None = None) -> Json:
    game.start_computers()
    table, screen = game.table, game.table.plan.people
    return scene(key, table.view_for(screen, seat), screen) | {
        "mock": room.model.source == "mock" and table.plan.needs_model,
        "needs_download": bool(table.downloads()),
    }


@router.get("/api/games/{key}/pulse")
def pulse(game: Game) -> Json:
    game.start_computers()
    return {"version": game.table.version, "error": game.error}


@router.post("/api/games/{key}/play")
def play(request: Play, game: Game) -> Json:
    move = _chosen(game, request)
    if request.text.strip() and not request.reminded and (said := game.table.reminder(move, request.text)):
        return {"reminder": said}
    game.table.play(move, request.text, version=request.version)
    return _done(game)


@router.post("/api/games/{key}/hint")
def hint(request: Moment, game: Game) -> Json:
    offers, found = _offers(game, request.version), game.table.hint()
    if game.table.version != request.version:
        raise StaleError
    return {"move": [offer.move for offer in offers].index(found.action), "reason": found.reason}


@router.post("/api/games/{key}/ideas")
async def ideas(request: Choice, game: Game, room: InRoom) -> Json:
    def think() -> Json:
        if room.model.downloads():
            raise ConflictError("Ideas come from the storytellers. Download them on the start page first.")
        return {"ideas": [idea.model_dump() for idea in game.table.ideas(_chosen(game, request))]}

    # Not on the threads that answer requests: this one may queue for the model.
    return await asyncio.to_thread(think)


@router.post("/api/games/{key}/ready")
def ready(request: Moment, game: Game) -> Json:
    game.table.ready(version=request.version)
    return _done(game)


@router.post("/api/games/{key}/rule")
def rule(request: RulingRequest, game: Game) -> Json:
    game.table.rule(request.fits, version=request.version)
    return _done(game)


@router.post("/api/games/{key}/undo")
def undo(request: Moment, game: Game) -> Json:
    game.table.undo(version=request.version)
    return _done(game)


@router.post("/api/games/{key}/next")
def next_game(request: Moment, game: Game) -> Json:
    game.table.next_game(version=request.version)
    return _done(game)


@router.post("/api/games/{key}/retry")
def retry(game: Game) -> Json:
    game.retry()
    return {}


@router.post("/api/games/{key}/call")
def start_race(request: Moment, game: Game) -> Json:
    game.start_race(request.version)
    return {}


@router.get("/api/games/{key}/slaps")
def slaps(key: str, game: Game) -> list[Json]:
    deck = game.table.plan.setup.deck
    return [
        {
            "seat": slap.action.seat,
            "named": slap.action.named,
            "card": card_json(key, deck[slap.action.cards[0]]),
        }
        for slap in game.slaps_so_far()
    ]


@router.post("/api/games/{key}/race")
def race(request: RaceRequest, game: Game) -> Json:
    claims = {seat: Slap(claim.seconds, claim.word) for seat, claim in request.slaps.items()}
    game.table.race(claims, version=request.version)
    return _done(game)


@router.post("/api/games/{key}/again")
def again(key: str, game: Game, room: InRoom) -> Json:
    """A new deal for the same players."""
    plan = game.table.plan
    voices = {player.voice for player in plan.players if player.voice}
    fresh = new_plan(
        plan.setup.game,
        people=[plan.players[seat].name for seat in plan.people],
        players=plan.setup.players,
        options=plan.setup.options,
        deck=plan.setup.deck,
        difficulty=plan.difficulty,
        level=plan.level,
        voice=voices.pop() if len(voices) == 1 else None,
        games=plan.series.length if plan.series else 1,
        scoring=plan.series.scoring if plan.series else "points",
    )
    return {"id": room.games.begin(fresh, click=f"after {key}")}


@router.delete("/api/games/{key}")
def delete(key: str, room: InRoom) -> Json:
    room.games.delete(key)
    return {}


@router.get("/games/{key}/card.svg")
def card(game: Game, card: Annotated[str, Query(alias="id")]) -> Response:
    deck = game.table.plan.setup.deck
    if card not in deck:
        raise MissingError("There is no such card.")
    return svg(card_svg(deck[card]))


@router.get("/games/{key}/storybook")
def book(key: str, game: Game, number: int | None = None, download: bool = False) -> Response:
    """Of the latest finished game, or game `number` of a series. No sooner: a story may be hidden."""
    finished = dict(enumerate((each for each in game.table.transcripts() if each.finished), 1))
    chosen = finished.get(len(finished) if number is None else number)
    if chosen is None:
        raise ConflictError("The storybook is ready once the game is over.")
    return document(storybook(chosen), save_as=f"{key}.html" if download else None)
