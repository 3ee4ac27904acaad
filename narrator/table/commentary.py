"""What happened, in words for the players. The past tense suits "You" and "Bongo" alike."""

from collections.abc import Iterable, Sequence

from narrator.table.plan import Player
from narrator.table.transcript import Turn
from rules import Card

_DEEDS = {
    "open": "opened the story",
    "wild": "played a wild",
    "swap": "swapped a card",
    "pass": "passed",
    "give-up": "stopped the story there",
    "skip": "had no card of this colour",
    "retell": "retold the story",
}


def listed(names: Iterable[str], last: str = "and") -> str:
    *others, final = [*names] or [""]
    return f"{', '.join(others)} {last} {final}" if others else final


def the(card: Card) -> str:
    return card.name if card.kind == "action" else f"the {card.name}"


def count(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'' if number == 1 else 's'}"


def describe(turn: Turn, players: Sequence[Player]) -> str:
    """For example "Bongo laid the dog and hiding"."""
    return f"{players[turn.seat].name} {_deed(turn)}"


def _deed(turn: Turn) -> str:
    cards = listed(map(the, turn.laid)) + (f" (it shows: {turn.picture})" if turn.picture else "")
    match turn.kind:
        case "lay":
            linked = turn.pictures[len(turn.laid) :]
            return f"laid {cards}" + (f" beside {the(linked[0])}" if linked else "")
        case "lead":
            return f"began a story with {cards}"
        case "tell":
            return f"added {cards or 'a piece'}"
        case "end":
            return f"told a {turn.laid[0].mood} ending"
        case "collect":
            return f"collected {count(turn.collected or 0, 'card')}"
        case "call":
            return f"turned up {cards}"
        case "slap":
            return f"slapped down {cards}" + ("" if turn.named else " but did not name it")
    return _DEEDS[turn.kind]


def result(winners: Sequence[int], players: Sequence[Player]) -> str:
    if not winners:
        return "Nobody won this time."
    names = listed(players[seat].name for seat in winners)
    return f"{names} won!" if len(winners) == 1 else f"{names} shared the win!"
