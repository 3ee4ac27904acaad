"""Which seats of a game are held on other devices."""

from contextlib import suppress
from urllib.parse import quote

from narrator.errors import UserError
from narrator.table import Screen
from narrator.web.guests import Gathering, Guests, Place
from narrator.web.live import LiveGame, LiveGames
from narrator.web.sharing import Sharing

_KIND = "game"


class Seating:
    def __init__(self, games: LiveGames, guests: Guests, sharing: Sharing) -> None:
        self._games, self._guests, self._sharing = games, guests, sharing
        guests.offer(_KIND, self._describe)

    def host_screen(self, key: str, game: LiveGame) -> Screen:
        """While no device can get through, every hand is back with the host."""
        return Screen.of_host(game.table.plan, self._guests.held(_KIND, key) if self._sharing.on else ())

    def news(self, key: str, game: LiveGame) -> dict[str, object]:
        """For the host's screen."""
        held, invitation, on = (
            self._guests.held(_KIND, key),
            self._guests.invitation(_KIND, key),
            self._sharing.on,
        )
        devices = invitation.devices.values() if invitation and on else ()
        return {
            "asleep": sorted(seat for seat, here in held.items() if on and not here),
            "asking": [_name(game, device.place) for device in devices if device.asking],
            "shut_out": bool(held) and not on,
            "to_invite": on and not invitation and self._only_games and game.table.waiting.kind != "over",
            "followed_by": game.followed_by,
        }

    def move(self, key: str, to: str) -> None:
        """Every device keeps its seat in the next deal."""
        if self._guests.invitation(_KIND, key):
            self._guests.close(_KIND, to)
            self._guests.move(_KIND, key, to)

    def bring_along(self, key: str) -> None:
        """Devices whose game is over go on to a new one that has the same people in the same seats."""
        if not self._sharing.on or self._guests.invitation(_KIND, key):
            return
        people = _people(self._games.get(key))
        for invitation in self._guests.invitations:
            with suppress(UserError):  # its save has gone, or a terminal has it
                earlier = self._games.get(invitation.key) if invitation.kind == _KIND else None
                if earlier and earlier.table.waiting.kind == "over" and _people(earlier) == people:
                    self.move(invitation.key, key)
                    return

    def close(self, key: str) -> None:
        self._guests.close(_KIND, key)

    @property
    def _only_games(self) -> bool:
        """Sharing that is on for a lesson is no reason to show a class a game's code."""
        return all(invitation.kind == _KIND for invitation in self._guests.invitations)

    def _describe(self, key: str) -> Gathering:
        game = self._games.get(key)
        # Or the code alone would show the hand of somebody who is playing, and undo a removal.
        in_use = game.once_on_devices | {
            turn.seat for each in game.table.transcripts() for turn in each.turns if not turn.is_opening
        }
        places = [Place(seat, name, needs_leave=seat in in_use) for seat, name in _people(game).items()]
        return Gathering(game.table.plan.game.title, places, f"/games/{quote(key, safe='')}")


def _people(game: LiveGame) -> dict[int, str]:
    return {seat: _name(game, seat) for seat in game.table.plan.people}


def _name(game: LiveGame, seat: int) -> str:
    name = game.table.plan.names[seat]
    return "Player 1" if name == "You" else name
