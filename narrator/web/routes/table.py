"""Playing. Every change names the version that its page saw, so a stale or doubled one is refused."""

import asyncio
from collections import Counter
from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter, Depends, Query, Response
from pydantic import BaseModel, Field

from narrator.errors import UserError
from narrator.publish import card_svg, saved_storybook
from narrator.table import Offer, Slap, StaleError, new_plan
from narrator.web.at_table import AtTable, Visit, share_the_model
from narrator.web.failures import ConflictError, ForbiddenError, MissingError
from narrator.web.policy import document
from narrator.web.room import InRoom
from narrator.web.routes.art import svg
from narrator.web.scene import Json, card_json, scene
from rules import Action

router = APIRouter()
playing = APIRouter()
"""For every screen of a game: each route is named in access.py, and takes `AtTable`."""


class Moment(BaseModel):
    version: int


class MoveChoice(Moment):
    move: int = Field(ge=0)
    """A position in the scene's `moves`."""
    picture: str = ""


class Play(MoveChoice):
    text: str = ""
    reminded: bool = False
    aloud: bool = False


class RulingRequest(Moment):
    fits: bool | None = None


class SlapRequest(BaseModel):
    seconds: float = Field(ge=0, allow_inf_nan=False)
    word: str = ""


class Readiness(Moment):
    trip: float = Field(0, ge=0, allow_inf_nan=False)
    """The seconds that the page's last request took."""


class Absence(Moment):
    seats: list[int]


class NewDeal(BaseModel):
    newcomer: str = ""


class RaceRequest(Moment):
    slaps: dict[int, SlapRequest] = {}


def _offers(at: Visit, version: int) -> tuple[Offer, ...]:
    at.require_asked(version)
    view = at.view(next(iter(at.table.waiting.seats), None))
    if view.prompt is None or view.version != version:
        raise StaleError
    return view.prompt.offers


def _chosen(at: Visit, choice: MoveChoice) -> Action:
    offers = _offers(at, choice.version)
    if choice.move >= len(offers):
        raise UserError("There is no such move.")
    offer = offers[choice.move]
    return replace(offer.move, picture=choice.picture) if offer.invents else offer.move


def _done(at: Visit) -> Json:
    at.game.start_computers()
    return {}


@playing.get("/api/games/{key}")
def look(key: str, at: AtTable, room: InRoom, seat: int | None = None) -> Json:
    at.game.start_computers()
    table = at.table
    return scene(key, at.view(seat), at.screen) | {
        "mock": room.model.source == "mock" and table.plan.needs_model,
        "needs_download": bool(table.downloads()) and not at.screen.guest,
        "keeps_recordings": at.game.keeps_recordings and not at.screen.guest,
    }


@playing.get("/api/games/{key}/pulse")
def pulse(key: str, at: AtTable, room: InRoom) -> Json:
    at.game.start_computers()
    news = {"version": at.table.version, "error": at.game.error, "away": at.screen.away}
    if at.screen.guest:  # the cause may name the host's files or server
        return news | {"error": at.game.error and "The big screen says why."}
    return news | room.seating.news(key, at.game)


@playing.post("/api/games/{key}/play")
def play(key: str, request: Play, at: AtTable) -> Json:
    move = _chosen(at, request)
    if request.text.strip() and not request.reminded and (said := at.table.reminder(move, request.text)):
        return {"reminder": said}
    seat, deck = int(move.seat), at.table.plan.setup.deck
    kept = Counter(at.table.view(seat).game.hand) - Counter(move.cards)
    at.table.play(move, request.text, version=request.version, aloud=request.aloud)
    # The turn may pass at once, and on a shared screen the hand goes out of sight with it.
    drew = Counter(at.table.view(seat).game.hand) - kept
    return _done(at) | ({"drew": [card_json(key, deck[card]) for card in drew]} if drew else {})


@playing.post("/api/games/{key}/hint")
def hint(request: Moment, at: AtTable) -> Json:
    offers, found = _offers(at, request.version), at.table.hint()
    if at.table.version != request.version:
        raise StaleError
    return {"move": [offer.move for offer in offers].index(found.action), "reason": found.reason}


@playing.post("/api/games/{key}/ideas", dependencies=[Depends(share_the_model)])
async def ideas(request: MoveChoice, at: AtTable, room: InRoom) -> Json:
    def think() -> Json:
        if room.model.downloads():
            raise ConflictError("Ideas come from the storytellers. Download them on the start page first.")
        ideas = [idea.model_dump() for idea in at.table.ideas(_chosen(at, request))]
        if not ideas:
            return {"ideas": [], "question": ""}
        question = at.table.question()
        return {"ideas": ideas, "question": question.text, "question_source": question.source}

    # Not on the threads that answer requests: this one may queue for the model.
    return await asyncio.to_thread(think)


@playing.post("/api/games/{key}/ready")
def ready(request: Moment, at: AtTable) -> Json:
    at.require_asked(request.version)
    at.table.ready(version=request.version)
    return _done(at)


@playing.post("/api/games/{key}/rule")
def rule(request: RulingRequest, at: AtTable) -> Json:
    at.require_asked(request.version)
    at.table.rule(request.fits, version=request.version)
    return _done(at)


@playing.post("/api/games/{key}/undo")
def undo(request: Moment, at: AtTable) -> Json:
    view = at.public_view(request.version)
    if view.can_undo and not at.screen.may_undo(view):
        raise ForbiddenError("The last move was somebody else's.")
    at.table.undo(version=request.version)
    return _done(at)


@playing.post("/api/games/{key}/next")
def next_game(request: Moment, at: AtTable) -> Json:
    at.require_asked(request.version)
    at.table.next_game(version=request.version)
    return _done(at)


@playing.post("/api/games/{key}/retry")
def retry(at: AtTable) -> Json:
    at.game.retry()
    return {}


@playing.post("/api/games/{key}/call")
def call(request: Readiness, at: AtTable) -> Json:
    """The screen's people are ready for the call."""
    race = at.game.race(request.version)
    if at.screen.alone:
        race.start_now()
    else:
        race.get_ready(at.screen.seats, request.trip)
    return {}


@playing.get("/api/games/{key}/call")
def call_status(version: int, at: AtTable) -> Json:
    return at.game.race(version).status()


@router.post("/api/games/{key}/without")
def go_on_without(request: Absence, at: AtTable) -> Json:
    at.game.race(request.version).go_on_without(request.seats)
    return _done(at)


@playing.get("/api/games/{key}/slaps")
def slaps(key: str, at: AtTable) -> list[Json]:
    deck = at.table.plan.setup.deck
    return [
        {
            "seat": slap.action.seat,
            "named": slap.action.named,
            "card": card_json(key, deck[slap.action.cards[0]]),
        }
        for slap in at.game.race(at.table.version).slaps_so_far()
    ]


@playing.post("/api/games/{key}/race")
def race(request: RaceRequest, at: AtTable) -> Json:
    claims = {seat: Slap(claim.seconds, claim.word) for seat, claim in request.slaps.items()}
    if at.screen.alone:
        at.table.race(claims, version=request.version)
    elif set(claims) <= set(at.screen.seats):
        at.game.race(request.version).answer(at.screen.seats, claims)
    else:
        raise ForbiddenError("That card is in somebody else's hand.")
    return _done(at)


@playing.post("/api/games/{key}/again")
def again(key: str, at: AtTable, room: InRoom, deal: NewDeal | None = None) -> Json:
    """A new deal for the same players. A newcomer takes a computer's seat, if there is one."""
    newcomers = [deal.newcomer] if deal and deal.newcomer else []
    if at.screen.guest and (newcomers or at.screen.away or at.table.waiting.kind != "over"):
        raise ForbiddenError("The next game begins on the big screen.")
    plan = at.table.plan
    voices = {player.voice for player in plan.players if player.voice}
    names = [plan.names[seat] for seat in plan.people]
    people = ["" if newcomers and name == "You" else name for name in names] + newcomers
    fresh = new_plan(
        plan.setup.game,
        people=people,
        players=max(plan.setup.players, len(people)),
        options=plan.setup.options,
        deck=plan.setup.deck,
        difficulty=plan.difficulty,
        level=plan.level,
        voice=voices.pop() if len(voices) == 1 else None,
        games=plan.series.length if plan.series else 1,
        scoring=plan.series.scoring if plan.series else "points",
    )
    following = room.games.begin(fresh, click=f"after {key} {newcomers}")
    if at.screen.guest:
        at.game.followed_by = following
    if at.game.keeps_recordings:
        room.games.get(following).book.keep_recordings()
    room.seating.move(key, following)
    return {"id": following}


@router.delete("/api/games/{key}")
def delete(key: str, room: InRoom) -> Json:
    room.games.delete(key)
    room.seating.close(key)
    return {}


@playing.get("/games/{key}/card.svg")
def card(at: AtTable, card: Annotated[str, Query(alias="id")]) -> Response:
    deck = at.table.plan.setup.deck
    if card not in deck:
        raise MissingError("There is no such card.")
    return svg(card_svg(deck[card]))


@playing.get("/games/{key}/storybook")
def book(key: str, at: AtTable, number: int | None = None, download: bool = False) -> Response:
    """Of the latest finished game, or game `number` of a series. No sooner: a story may be hidden."""
    finished = dict(enumerate((each for each in at.table.transcripts() if each.finished), 1))
    number = len(finished) if number is None else number
    if number not in finished:
        raise ConflictError("The storybook is ready once the game is over.")
    html = saved_storybook({number: finished[number]}, at.game.book)
    return document(html, save_as=f"{key}.html" if download else None)
