"""Stacking the deal, so that a legal game tells the cards and the ending that somebody asked for."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random

from narrator.errors import UserError
from narrator.opponents.difficulty import Skill
from narrator.opponents.selfplay import next_actions
from narrator.opponents.strategy import choose
from rules import (
    CHANCE,
    GAMES,
    JUDGE,
    Action,
    Deck,
    Draw,
    Mood,
    NeverEndingState,
    PizzaState,
    Setup,
    State,
    start,
)
from rules.protocol import without

_ATTEMPTS = 400
_TOLD = ("lay", "lead", "tell", "call", "slap")


def plan_game(
    setup: Setup,
    rng: Random,
    *,
    ending: Mood | None = None,
    cards: Sequence[str] = (),
    difficulty: Skill = "normal",
) -> list[Action]:
    """The actions of a game from its first draw, with every verdict a match.

    In Remember the Story the plan stops when the cards are told, since forgetting decides the rest.
    """
    wanted = list(dict.fromkeys(_find(setup.deck, name) for name in cards))
    _check_possible(setup, ending, wanted)
    for attempt in range(_ATTEMPTS):
        # An End in the deal makes a brisker game. If that keeps ending too soon, it is held back.
        if actions := _Attempt(setup, ending, wanted, difficulty, rng, patient=attempt >= 10).play():
            return actions
    raise UserError(
        f"No way was found to get all {len(wanted)} of those cards into one game. "
        "Ask for fewer cards, or for a mix of colours."
    )


def _find(deck: Deck, name: str) -> str:
    def plain(text: str) -> str:
        return " ".join(text.casefold().replace("-", " ").split())

    pictures = [card for card in deck.cards if card.is_picture]
    named = [card for card in pictures if plain(name) in (plain(card.id), plain(card.name))]
    named += [
        card for card in pictures if plain(name) in map(plain, (card.noun or card.name, *card.other_names))
    ]
    if not named:
        names = ", ".join(sorted(card.name for card in pictures))
        raise UserError(f"This deck has no picture card called {name!r}. It has: {names}.")
    return named[0].id


def _check_possible(setup: Setup, ending: Mood | None, wanted: list[str]) -> None:
    game, deck = GAMES[setup.game], setup.deck
    if ending and not any(card.mood == ending for card in deck.cards):
        raise UserError(f"{game.title} has no {ending} End card. Ask for an ending in never-ending or solo.")
    room, needed = len(deck.ids), len(wanted)
    if game.family == "board":
        # Each hand keeps its last card for an End, and one card goes on opening, except in Solo.
        room = (game.hand - 1) * setup.players - (setup.players > 1)
        actions = sum(deck[card].kind == "action" for card in wanted)
        needed += max(actions - sum(deck[card].colour == "blue" for card in wanted), 0)
    elif game.name == "continue":
        room = game.hand * setup.players
    if needed > room:
        partners = ", counting a blue character for each action" if needed > len(wanted) else ""
        more = " or more players" if setup.players < game.max_players else ""
        raise UserError(
            f"This game of {game.title} has room for {room} pictures, and you asked for {needed}{partners}. "
            f"Ask for fewer cards{more}."
        )


class _Attempt:
    def __init__(
        self,
        setup: Setup,
        ending: Mood | None,
        wanted: list[str],
        skill: Skill,
        rng: Random,
        *,
        patient: bool,
    ) -> None:
        self.setup, self.deck, self.skill, self.rng = setup, setup.deck, skill, rng
        self.ending, self.patient = ending, patient
        self.untold = rng.sample(wanted, len(wanted))
        if patient and skill == "hard" and setup.game != "solo":
            self.skill = "normal"  # looking ahead is too slow for hundreds of attempts

    def play(self) -> list[Action] | None:
        state = start(self.setup)
        actions: list[Action] = []
        while state.to_act and (self.untold or self.setup.game != "remember" or not actions):
            for action in self._next(state):
                state = state.play(action)
                actions.append(action)
                if action.kind in _TOLD:
                    self.untold = [card for card in self.untold if card not in action.cards]
        if isinstance(state, NeverEndingState):
            if not state.ending or self.ending not in (None, self.deck[state.ending].mood):
                return None
            if "solvable" in self.setup.options and state.swaps:
                return None
        return None if self.untold else actions

    def _next(self, state: State) -> list[Action]:
        if draw := state.draw():
            return [Action(CHANCE, "draw", self._stacked(state, draw))]
        if state.to_act == (JUDGE,):
            return [Action(JUDGE, "verdict", verdict="match")]
        if not isinstance(state, NeverEndingState):
            return next_actions(state, [self.skill] * self.setup.players, self.rng)
        view = state.view(state.seat)
        view = replace(view, moves=self._helpful(view.moves))
        return [choose(self.setup, view, "hard" if view.game == "solo" else self.skill, self.rng)]

    def _helpful(self, moves: tuple[Action, ...]) -> tuple[Action, ...]:
        """The moves that lay the most wanted cards, and give up neither those nor the wanted End."""
        needs_partner = any(self.deck[card].kind == "action" for card in self.untold)

        def worth(move: Action) -> float:
            if not move.cards:
                return -9
            wanted, card = sum(card in self.untold for card in move.cards), self.deck[move.cards[0]]
            if move.kind == "lay":
                wasted = (
                    needs_partner and card.colour == "blue" and not set(move.cards[1:]) & set(self.untold)
                )
                return 0 if self.setup.game == "solo" else wanted - 1.5 * wasted
            if move.kind == "wild":
                return -0.5 * (self.patient and bool(self.untold))
            if card.mood and self.ending:
                return -1 if card.mood == self.ending else 0.5
            return -wanted

        best = max(map(worth, moves))
        return tuple(move for move in moves if worth(move) == best)

    def _stacked(self, state: State, draw: Draw) -> tuple[str, ...]:
        pool = self.rng.sample(draw.pool, len(draw.pool))
        wanted = [card for card in self.untold if card in pool]
        if isinstance(state, NeverEndingState):
            first, last = self._for_the_board(state, pool, wanted)
        elif self.setup.game == "continue":
            first, last = wanted[: self._share(state, wanted)], wanted
        elif isinstance(state, PizzaState):
            callable_now = [
                c for c in wanted if state.phase == "turn" and self.deck[c].colour != state.barred
            ]
            first, last = callable_now, wanted
        else:
            first, last = wanted, []
        rest = sorted(without(pool, first), key=last.__contains__)
        drawn = [*first, *rest][: draw.count]
        return tuple(self.rng.sample(drawn, len(drawn)))

    def _share(self, state: State, wanted: list[str]) -> int:
        """How many of the wanted cards the hand being dealt should take."""
        return -(-len(wanted) // max(sum(not hand for hand in state.hands), 1))

    def _for_the_board(
        self, state: NeverEndingState, pool: list[str], wanted: list[str]
    ) -> tuple[list[str], list[str]]:
        """The cards to put on top of the bag, and those to put at the bottom."""
        ends = [card for card in pool if self.deck[card].mood]
        right = [card for card in ends if self.ending in (None, self.deck[card].mood)][:1]
        solo, holds_end = self.setup.game == "solo", any(self.deck[card].mood for card in state.hand)
        blues = [card for card in pool if self.deck[card].colour == "blue" and card not in wanted]
        if state.phase == "deal":
            share = wanted[: self._share(state, wanted)]
            lone = sum((self.deck[c].kind == "action") - (self.deck[c].colour == "blue") for c in share)
            lucky = solo or (not self.patient and self.rng.random() * sum(not h for h in state.hands) < 1)
            return [*(right if lucky else []), *share, *blues[: max(lone, 0)]], ends + wanted
        if not state.laid:
            return [card for card in pool if self.deck[card].kind == "once"][:1], ends
        if not self.untold:
            return [] if holds_end else right, ends
        if len(state.hand) == 0:
            return [], ends + wanted  # a sole card can never be laid
        fit = {state.board.colours[space] for space in state.chain.open_spaces}
        if any(self.deck[card].kind == "action" and card in self.untold for card in state.hand):
            wanted = wanted + blues[:1]
        # A card that does not fit is kept, and leaves room in the hand for the wanted ones.
        spending = [card for card in pool if self.deck[card].colour in fit or self.deck[card].kind == "wild"]
        return sorted(
            wanted, key=lambda card: self.deck[card].colour not in fit
        ), ends + spending * self.patient
