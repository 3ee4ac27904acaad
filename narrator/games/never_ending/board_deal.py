"""Stacking the bag for the cards and the ending that somebody asked for."""

from dataclasses import replace

from narrator.games import Skill, StackedDeal
from rules import Action, State
from rules.games.never_ending import NeverEndingState, hand_size


class BoardDeal(StackedDeal):
    def _room(self) -> int:
        """Each hand keeps its last card for an End, and with rivals one card goes on opening."""
        opening = self.setup.players > 1 and "short" not in self.setup.options
        return (hand_size(self.setup) - 1) * self.setup.players - opening

    def _partners(self) -> int:
        cards = [self.deck[card] for card in self.untold]
        return max(sum((card.kind == "action") - (card.colour == "blue") for card in cards), 0)

    def _skill(self) -> Skill:
        """Looking ahead is too slow for hundreds of attempts."""
        return "normal" if self.patient and self.skill == "hard" else self.skill

    def _met(self, state: State) -> bool:
        assert isinstance(state, NeverEndingState)
        return state.ending is not None and self.ending in (None, self.deck[state.ending].mood)

    def _moves(self, state: State) -> list[Action]:
        view = state.view(int(state.to_act[0]))
        best = max(map(self._worth, view.moves))
        helpful = tuple(move for move in view.moves if self._worth(move) == best)
        return [self.gameplay.choose(replace(view, moves=helpful), self._skill(), self.rng)]

    def _worth(self, move: Action) -> float:
        """Lay the most wanted cards, and give up neither those nor the wanted End."""
        if not move.cards:
            return -9
        wanted, card = sum(card in self.untold for card in move.cards), self.deck[move.cards[0]]
        if move.kind == "lay":
            needs_partner = any(self.deck[card].kind == "action" for card in self.untold)
            wasted = needs_partner and card.colour == "blue" and not set(move.cards[1:]) & set(self.untold)
            return wanted - 1.5 * wasted
        if move.kind == "wild":
            return -0.5 * (self.patient and bool(self.untold))
        if card.mood and self.ending:
            return -1 if card.mood == self.ending else 0.5
        return -wanted

    def _deals_an_end(self, state: State) -> bool:
        """An End in the deal makes a brisker game. If that keeps ending too soon, it is held back."""
        return not self.patient and self.rng.random() * sum(not hand for hand in state.hands) < 1

    def _order(self, state: State, pool: list[str], wanted: list[str]) -> tuple[list[str], list[str]]:
        assert isinstance(state, NeverEndingState)
        ends = [card for card in pool if self.deck[card].mood]
        right = [card for card in ends if self.ending in (None, self.deck[card].mood)][:1]
        holds_end = any(self.deck[card].mood for card in state.hand)
        blues = [card for card in pool if self.deck[card].colour == "blue" and card not in wanted]
        if state.phase == "deal":
            share = self._share(state, wanted)
            lone = sum((self.deck[c].kind == "action") - (self.deck[c].colour == "blue") for c in share)
            lucky = self._deals_an_end(state)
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
