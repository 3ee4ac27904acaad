"""Playing Continue the Story: which colour to lead, and when to spend the jolly."""

from collections import Counter
from random import Random

from rules import Action, Deck, Hands, Setup, Stack, without
from rules.games.continue_story import HAND, ContinueState, ContinueView

_GUESSES = 20


def easy(view: ContinueView, rng: Random) -> Action:
    """Never holds the jolly back."""
    return rng.choice([move for move in view.moves if move.cards])


def normal(deck: Deck, view: ContinueView, rng: Random) -> Action:
    moves = rng.sample(view.moves, len(view.moves))
    return _by_habit(deck, view.hand, moves, view.phase)


def _by_habit(deck: Deck, hand: tuple[str, ...], moves: list[Action], phase: str) -> Action:
    """Lead the longest colour, and save the jolly for a last call."""
    colours = [deck[card].colour for card in hand]

    def worth(move: Action) -> int:
        if move.kind == "pass":
            return 0
        colour = deck[move.cards[0]].colour
        return colours.count(colour) if colour else 1 if phase == "last-call" else -1

    return max(moves, key=worth)


def hard(setup: Setup, view: ContinueView, rng: Random) -> Action:
    """Plays each choice out to the end of the game, on several guesses at the other hands."""
    assert view.seat is not None
    moves = rng.sample(view.moves, len(view.moves))
    # Cards of one colour differ only in their picture.
    choices = list({(m.cards and setup.deck[m.cards[0]].colour, m.colour): m for m in moves}.values())
    if len(choices) == 1:
        return choices[0]
    lead: Counter[Action] = Counter()
    for hands in [view.hands] if view.hands else [_guess(setup, view, rng) for _ in range(_GUESSES)]:
        state = ContinueState(
            setup=setup,
            phase="lead" if not view.story else "last-call" if view.phase == "last-call" else "follow",
            hands=hands,
            seat=view.seat,
            stack=Stack((), ()),
            story=view.story,
            colour=view.colour,
            teller=view.teller,
            stories=view.stories,
        )
        for move in choices:
            scores = list(_played_out(state.play(move)).scores)
            lead[move] += scores.pop(view.seat) - max(scores)
    return max(choices, key=lead.__getitem__)


def _played_out(state: ContinueState) -> ContinueState:
    while state.to_act:
        moves = list(state.legal_moves(state.seat))
        state = state.play(_by_habit(state.deck, state.hands[state.seat], moves, state.phase))
    return state


def _guess(setup: Setup, view: ContinueView, rng: Random) -> Hands:
    """Hands that agree with what the table has seen: who was skipped, and which colours are used up."""
    deck = setup.deck
    dealt_from = setup.stack if setup.stack and len(setup.stack) >= HAND * view.players else deck.ids
    seen = (*view.hand, *view.story, *(card for story in view.stories for card in story.cards))
    spent = {story.colour for story in view.stories} | ({view.colour} if view.phase == "last-call" else set())
    pool = [card for card in without(dealt_from, seen) if deck[card].colour not in spent]
    rng.shuffle(pool)
    hands = {view.seat: view.hand}
    for seat in sorted(range(view.players), key=lambda seat: seat not in view.lacking):
        if seat != view.seat:
            fit = [card for card in pool if seat not in view.lacking or deck[card].colour != view.colour]
            hands[seat] = tuple(fit[: view.hand_sizes[seat]])
            pool = list(without(pool, hands[seat]))
    return tuple(hands[seat] for seat in range(view.players))
