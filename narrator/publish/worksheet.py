"""One hand for a whole class, dealt from a seed."""

from dataclasses import dataclass, field
from random import Random

from narrator.table import Table, new_plan
from rules import CHANCE, GAMES, Action, Card, Deck, start


@dataclass(frozen=True)
class Worksheet:
    seed: int
    hand: tuple[Card, ...]
    end: Card | None = None
    """The hand's End card. Storytelling Cards have none."""
    path: dict[str, tuple[int, Card]] = field(default_factory=dict)
    """One way to lay the hand: for each space used, its place in the order and its card."""


def deal_worksheet(deck: Deck, seed: int) -> Worksheet:
    """A Solo Stories hand that can be laid without a swap, or five pictures from a deck with no board."""
    if deck.family == "cards":
        pictures = [card for card in deck.cards if card.is_picture]
        count = min(GAMES["continue"].hand, len(pictures))
        return Worksheet(seed, tuple(Random(seed).sample(pictures, count)))
    actions = _perfect_game(deck, seed)
    laid = [
        (space, deck[card])
        for action in actions
        if action.kind == "lay"
        for space, card in zip(action.spaces, action.cards, strict=True)
    ]
    end = deck[actions[-1].cards[0]]
    # In the deck's order, so that the sheet does not give the path away.
    hand = sorted((card for _, card in laid), key=deck.cards.index)
    path = {space: (number, card) for number, (space, card) in enumerate(laid, 1)}
    return Worksheet(seed, (*hand, end), end, path)


def _perfect_game(deck: Deck, seed: int) -> list[Action]:
    # Dealt by the table, so that the same seed gives the same hand on the screen.
    plan = new_plan("solo", people=[""], options=["solvable"], deck=deck, seed=seed)
    with Table.begin(plan, None) as table:
        hand = table.view(0).game.hand
    state = start(plan.setup).play(Action(CHANCE, "draw", hand))
    actions = []
    while state.to_act == (0,):
        actions.append(plan.gameplay.hint(state.view(0)).action)
        state = state.play(actions[-1])
    return actions
