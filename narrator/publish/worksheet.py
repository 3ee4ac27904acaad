"""One hand for a whole class, dealt from a seed."""

from dataclasses import dataclass, field
from random import Random, randrange

from narrator.errors import UserError
from narrator.table import Table, new_plan
from rules import CHANCE, GAMES, Action, Card, Deck, Mood, standard_deck, start


@dataclass(frozen=True)
class Worksheet:
    seed: int
    hand: tuple[Card, ...]
    end: Card | None = None
    """With Storytelling Cards, there is one only if the teacher chose it."""
    path: dict[str, tuple[int, Card]] = field(default_factory=dict)
    """One way to lay the hand: for each space used, its place in the order and its card."""


def new_hand_number() -> int:
    return randrange(1, 10_000)


def deal_worksheet(deck: Deck, seed: int, ending: Mood | None = None) -> Worksheet:
    """A Solo Stories hand that can be laid without a swap, or five pictures from a deck with no board."""
    end = next((card for card in standard_deck("board").cards if ending and card.mood == ending), None)
    if deck.family == "cards":
        pictures = [card for card in deck.cards if card.is_picture]
        count = min(GAMES["continue"].hand, len(pictures))
        return Worksheet(seed, tuple(Random(seed).sample(pictures, count)), end)
    try:
        actions = _perfect_game(_each_word_once(deck), seed)
    except UserError:  # its colours are too uneven for a hand without repeats
        actions = _perfect_game(deck, seed)
    laid = [
        (space, deck[card])
        for action in actions
        if action.kind == "lay"
        for space, card in zip(action.spaces, action.cards, strict=True)
    ]
    end = end or deck[actions[-1].cards[0]]
    # In the deck's order, so that the sheet does not give the path away.
    hand = sorted((card for _, card in laid), key=deck.cards.index)
    path = {space: (number, card) for number, (space, card) in enumerate(laid, 1)}
    return Worksheet(seed, (*hand, end), end, path)


def _each_word_once(deck: Deck) -> Deck:
    """A short list's deck is filled out with copies and with our own actions. A worksheet needs neither."""
    ours = standard_deck("board")
    if deck == ours:
        return deck
    lent = [card for card in ours.cards if card.kind == "action"]
    cards = (c.model_copy(update={"copies": 1}) if c.is_picture else c for c in deck.cards if c not in lent)
    return Deck(version=deck.version, name=deck.name, family=deck.family, cards=tuple(cards))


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
