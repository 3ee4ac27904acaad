"""Who has been invited to what, and which device holds which place. It is saved, so a restart keeps it."""

import hashlib
import secrets
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from time import monotonic
from typing import Literal

from pydantic import BaseModel, Field

from narrator.files import write_whole
from narrator.settings import home
from narrator.web.failures import ConflictError, MissingError

CODE_DIGITS = 8
INVITATION_LASTS = timedelta(hours=12)
AWAY_SECONDS = 12
_ASKING_FOR_ONE_PLACE = 3


@dataclass(frozen=True)
class Place:
    """A seat at a table, or a name in a class."""

    number: int
    name: str
    needs_leave: bool = False
    """It has something private in it, so even when no device holds it the host must agree."""


@dataclass(frozen=True)
class Gathering:
    title: str
    places: Sequence[Place]
    page: str
    """Where a guest goes once she has a place."""


@dataclass(frozen=True)
class Guest:
    kind: str
    key: str
    place: int


class Device(BaseModel):
    place: int
    asking: int | None = None
    """While it waits for leave: a number shown on both screens, so the host knows who is asking."""


class Invitation(BaseModel):
    kind: str
    key: str
    code: str
    link: str = Field(default_factory=lambda: secrets.token_urlsafe(12))
    """The code's unguessable twin, which the QR code carries."""
    opened: datetime = Field(default_factory=lambda: datetime.now(UTC))
    locked: bool = False
    """Every newcomer needs leave."""
    devices: dict[str, Device] = {}
    """By the hash of each one's token."""

    def holder(self, place: int) -> str | None:
        return next((h for h, each in self.devices.items() if each.place == place and not each.asking), None)


class _Stored(BaseModel):
    format: Literal[1] = 1
    invitations: list[Invitation] = []


def _hash(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


class Guests:
    def __init__(self) -> None:
        self._path = home() / "guests.json"
        self._kinds: dict[str, Callable[[str], Gathering]] = {}
        self._seen: dict[str, float] = {}
        self._lock = threading.Lock()
        self._stored = _Stored()
        with suppress(OSError, ValueError):  # all that is lost is that people must join again
            self._stored = _Stored.model_validate_json(self._path.read_bytes())

    def offer(self, kind: str, describe: Callable[[str], Gathering]) -> None:
        """Let people be invited to things of this kind. `describe` is given a key, and may raise."""
        self._kinds[kind] = describe

    def gathering(self, kind: str, key: str) -> Gathering:
        if kind not in self._kinds:
            raise MissingError("There is nothing like that to join.")
        return self._kinds[kind](key)

    @property
    def invitations(self) -> list[Invitation]:
        return _alive(self._stored)

    def invitation(self, kind: str, key: str) -> Invitation | None:
        return next((each for each in self.invitations if (each.kind, each.key) == (kind, key)), None)

    def invite(self, kind: str, key: str) -> Invitation:
        """The open invitation, or a new one."""
        self.gathering(kind, key)
        with self._changing() as invitations:
            if found := self.invitation(kind, key):
                return found
            while (code := f"{secrets.randbelow(10**CODE_DIGITS):0{CODE_DIGITS}}") in (
                each.code for each in invitations
            ):
                pass
            invitations.append(Invitation(kind=kind, key=key, code=code))
            return invitations[-1]

    def close(self, kind: str, key: str) -> None:
        """The code and every token die."""
        if self.invitation(kind, key):
            with self._changing() as invitations:
                invitations[:] = [each for each in invitations if (each.kind, each.key) != (kind, key)]

    def move(self, kind: str, key: str, to: str) -> None:
        """Everyone keeps their place, in the thing called `to`: the next game for the same players."""
        if self.invitation(kind, key):
            with self._editing(kind, key) as invitation:
                invitation.key = to

    def lock(self, kind: str, key: str, locked: bool) -> None:
        with self._editing(kind, key) as invitation:
            invitation.locked = locked

    def take(self, kind: str, key: str, number: int, old_token: str = "") -> str:
        """A token for the place, good at once if the place is free, and otherwise once the host agrees."""
        place = next((each for each in self.gathering(kind, key).places if each.number == number), None)
        if place is None:
            raise MissingError("That name is not on the list any more.")
        if self.find(old_token) == Guest(kind, key, number):
            return old_token
        token = secrets.token_urlsafe(32)
        with self._editing(kind, key, leaving=old_token) as invitation:
            device, devices = Device(place=number), invitation.devices
            if invitation.locked or place.needs_leave or invitation.holder(number):
                rivals = [h for h, each in devices.items() if each.asking and each.place == number]
                if len(rivals) >= _ASKING_FOR_ONE_PLACE:
                    del devices[rivals[0]]
                shown = {devices[h].asking for h in rivals if h in devices}
                device.asking = secrets.choice([n for n in range(10, 100) if n not in shown])
            devices[_hash(token)] = device
        return token

    def answer(self, kind: str, key: str, place: int, asking: int, allow: bool) -> None:
        """Leave moves the place to the device that asked, and shuts out the one that had it."""
        with self._editing(kind, key) as invitation:
            devices = invitation.devices
            asker = next((h for h, each in devices.items() if each == Device(place=place, asking=asking)), "")
            if not asker:
                raise ConflictError("That device has stopped asking.")
            del devices[asker]
            if allow:
                devices.pop(invitation.holder(place) or "", None)
                devices[asker] = Device(place=place)

    def remove(self, kind: str, key: str, place: int) -> None:
        with self._editing(kind, key) as invitation:
            invitation.devices.pop(invitation.holder(place) or "", None)

    def leave(self, token: str) -> None:
        if self.device(token):
            with self._changing(leaving=token):
                pass

    def device(self, token: str) -> tuple[Invitation, Device] | None:
        hashed = _hash(token)
        return next(
            ((each, each.devices[hashed]) for each in self.invitations if hashed in each.devices), None
        )

    def find(self, token: str) -> Guest | None:
        """Whose token this is. It also notes that the device is there."""
        found = self.device(token)
        if found is None or found[1].asking:
            return None
        self._seen[_hash(token)] = monotonic()
        return Guest(found[0].kind, found[0].key, found[1].place)

    def held(self, kind: str, key: str) -> dict[int, bool]:
        """The places that devices hold, and whether each has been heard from lately."""
        invitation, now = self.invitation(kind, key), monotonic()
        return {
            device.place: hashed in self._seen and now - self._seen[hashed] < AWAY_SECONDS
            for hashed, device in (invitation.devices if invitation else {}).items()
            if not device.asking
        }

    @contextmanager
    def _changing(self, leaving: str = "") -> Iterator[list[Invitation]]:
        # On a copy, so that readers need no lock and a change that cannot be saved does not happen.
        with self._lock:
            changed = _Stored(invitations=[each.model_copy(deep=True) for each in self.invitations])
            for invitation in changed.invitations:
                invitation.devices.pop(_hash(leaving), None)
            yield changed.invitations
            self._path.parent.mkdir(parents=True, exist_ok=True)
            self._path.touch(0o600)
            write_whole(self._path, changed.model_dump_json())
            self._stored = changed

    @contextmanager
    def _editing(self, kind: str, key: str, leaving: str = "") -> Iterator[Invitation]:
        with self._changing(leaving) as invitations:
            found = next((each for each in invitations if (each.kind, each.key) == (kind, key)), None)
            if found is None:
                raise MissingError("Nobody can join this any more.")
            yield found


def _alive(stored: _Stored) -> list[Invitation]:
    now = datetime.now(UTC)
    return [each for each in stored.invitations if now - each.opened < INVITATION_LASTS]
