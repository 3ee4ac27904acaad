"""Who plays at which screen, and so what each screen is asked and may do."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Self

from narrator.table.plan import Plan
from narrator.table.view import TableView


@dataclass(frozen=True)
class Screen:
    """The host's screen holds every person who has no device. A guest's holds one."""

    seats: tuple[int, ...]
    away: tuple[int, ...] = ()
    """The people who play at other screens."""
    guest: bool = False

    @classmethod
    def of_host(cls, plan: Plan, on_devices: Collection[int]) -> Self:
        away = tuple(seat for seat in plan.people if seat in on_devices)
        return cls(tuple(seat for seat in plan.people if seat not in away), away)

    @classmethod
    def of_guest(cls, plan: Plan, seat: int) -> Self:
        return cls((seat,), tuple(other for other in plan.people if other != seat), guest=True)

    @property
    def overlooked(self) -> bool:
        """People whose hands are elsewhere look at the board here."""
        return bool(self.away) and not self.guest

    @property
    def alone(self) -> bool:
        """No other screen takes part."""
        return not (self.away or self.guest)

    def is_asked(self, view: TableView) -> bool:
        """Whether this screen may give what the table is waiting for."""
        kind, seats = view.waiting.kind, view.waiting.seats
        if kind == "ruling":
            return not (self.guest and seats[0] in self.away)
        if kind in ("next-game", "over"):
            return not (self.guest and self.away)
        return not view.waiting.automatic and any(seat in self.seats for seat in seats)

    def may_undo(self, view: TableView) -> bool:
        """A guest takes back only their own move."""
        return view.can_undo and not (self.guest and view.last_person in self.away)
