"""Everything that one running server holds."""

from typing import Annotated, Literal

from fastapi import Depends, Request

from narrator.judging import Judge
from narrator.models import Model
from narrator.models.speech import open_speech_model
from narrator.web.deck_shelf import DeckShelf
from narrator.web.downloads import Downloadable, PageWatcher
from narrator.web.failures import ConflictError
from narrator.web.live import LiveGames
from narrator.web.markings import Markings

Purpose = Literal["play", "mark", "hear"]


class Room:
    def __init__(self, model: Model, watcher: PageWatcher, pace: float) -> None:
        self.model = model
        self.watcher = watcher
        self.judge = Judge(model)
        self.speech = open_speech_model(model, watcher)
        self.decks = DeckShelf()
        self.games = LiveGames(model, pace)
        self.markings = Markings(model)

    def needs(self, purpose: Purpose) -> list[Downloadable]:
        if purpose == "hear":
            return [self.speech]
        return [self.model, self.judge] if purpose == "play" else [self.judge]

    def require_judge(self) -> None:
        if self.judge.downloads():
            raise ConflictError("The judge has to be downloaded first. See the top of the page.")

    def close(self) -> None:
        self.games.close()
        self.markings.close()


async def _room(request: Request) -> Room:
    room: Room = request.app.state.room
    return room


InRoom = Annotated[Room, Depends(_room)]
