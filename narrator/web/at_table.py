"""Which game a request is for, and from which of its screens."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Request

from narrator.table import Screen, StaleError, Table, TableView
from narrator.web.access import GuestOrHost
from narrator.web.failures import ForbiddenError
from narrator.web.live import LiveGame
from narrator.web.room import InRoom


@dataclass(frozen=True)
class Visit:
    game: LiveGame
    screen: Screen

    @property
    def table(self) -> Table:
        return self.game.table

    def view(self, asking: int | None = None) -> TableView:
        return self.table.view_for(self.screen.seats, asking, overlooked=self.screen.overlooked)

    def public_view(self, version: int) -> TableView:
        view = self.table.view()
        if view.version != version:
            raise StaleError
        return view

    def require_asked(self, version: int) -> None:
        """A change that names the same version is then made in the position that was checked."""
        view = self.public_view(version)
        if view.waiting.automatic:
            raise StaleError
        if not self.screen.is_asked(view):
            raise ForbiddenError("That is for another player's screen.")


def _visit(key: str, request: Request, room: InRoom, guest: GuestOrHost) -> Visit:
    game = room.games.get(key)
    if guest is None:
        return Visit(game, room.seating.host_screen(key, game))
    if request.method != "GET":
        room.seat_requests.spend(guest)
    game.once_on_devices |= {guest.place}
    return Visit(game, Screen.of_guest(game.table.plan, guest.place))


async def share_the_model(room: InRoom, guest: GuestOrHost) -> None:
    """For a request that keeps a model busy, so that one guest cannot hold up the table."""
    if guest:
        room.seat_model_requests.spend(guest)


AtTable = Annotated[Visit, Depends(_visit)]
