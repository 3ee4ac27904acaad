"""Everything that one running server holds."""

from typing import Annotated, Literal

from fastapi import Depends, Request

from narrator.judging import Judge
from narrator.models import Model
from narrator.models.speech import open_speech_model
from narrator.web.deck_shelf import DeckShelf
from narrator.web.downloads import Downloadable, PageWatcher
from narrator.web.failures import ConflictError
from narrator.web.guests import Guests
from narrator.web.lessons import KIND as LESSON
from narrator.web.lessons import Lessons
from narrator.web.limits import RateLimit
from narrator.web.live import LiveGames
from narrator.web.markings import Markings
from narrator.web.seating import Seating
from narrator.web.sharing import Sharing

Purpose = Literal["play", "mark", "hear"]
_WAIT = "That was a lot of tries. Wait a few seconds, and try again."


class Room:
    def __init__(self, model: Model, watcher: PageWatcher, pace: float, sharing: Sharing) -> None:
        self.model = model
        self.watcher = watcher
        self.judge = Judge(model)
        self.speech = open_speech_model(model, watcher)
        self.sharing = sharing
        self.guests = Guests()
        # For one browser, and for one address, which a whole class may share.
        self.wrong_codes = RateLimit(6, 5, _WAIT), RateLimit(120, 1, _WAIT)
        self.places_taken = RateLimit(6, 5, _WAIT), RateLimit(120, 1, _WAIT)
        self.decks = DeckShelf()
        self.games = LiveGames(model, pace)
        self.seating = Seating(self.games, self.guests, sharing)
        # For one seat on a guest's device.
        self.seat_requests = RateLimit(60, 0.2, _WAIT)
        self.seat_model_requests = RateLimit(6, 5, _WAIT)
        self.markings = Markings(model)
        self.lessons = Lessons(self.markings, self.judge)
        self.drafts_sent = RateLimit(5, 6, "Read it through once more, and send it in a few seconds.")
        self.guests.offer(LESSON, lambda key: self.lessons.get(key).gathering())

    @property
    def mock(self) -> bool:
        return self.model.source == "mock"

    def end_lesson(self, key: str) -> None:
        self.guests.close(LESSON, key)
        self.lessons.clear_desks(key)

    def needs(self, purpose: Purpose) -> list[Downloadable]:
        if purpose == "hear":
            return [self.speech]
        return [self.model, self.judge] if purpose == "play" else [self.judge]

    def require_judge(self) -> None:
        if self.judge.downloads():
            raise ConflictError("The judge has to be downloaded first. See the top of the page.")

    def require_speech(self) -> None:
        if self.speech.downloads():
            raise ConflictError("Hearing speech needs a download first.")

    def close(self) -> None:
        self.sharing.stop()
        self.games.close()
        self.markings.close()


async def _room(request: Request) -> Room:
    room: Room = request.app.state.room
    return room


InRoom = Annotated[Room, Depends(_room)]
