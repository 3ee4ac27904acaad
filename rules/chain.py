"""The chain of cards on the board, and where the next one may go."""

from collections.abc import Iterable
from functools import cached_property

from rules.actions import Action, IllegalMove
from rules.board import Board
from rules.cards import Colour
from rules.deck import Deck

Laid = tuple[tuple[str, str], ...]
"""Space and card, in the order laid."""


class Chain:
    def __init__(self, board: Board, deck: Deck, laid: Laid, *, easy: bool = False) -> None:
        self.board = board
        self.deck = deck
        self.easy = easy
        self.filled = dict(laid)
        self.latest = laid[-1][0]  # after a character with an action, the action

    def empty_beside(self, space: str) -> list[str]:
        return [near for near in self.board.neighbours[space] if near not in self.filled]

    @cached_property
    def colours_left(self) -> dict[Colour, int]:
        """How many cards of each colour are not on the board."""
        left = dict(self.deck.colour_counts)
        cards = self.deck.by_id
        for card in self.filled.values():
            if colour := cards[card].colour:
                left[colour] -= 1
        return left

    @cached_property
    def open_spaces(self) -> tuple[str, ...]:
        """Beside the latest card, and of a colour that somebody could still lay."""
        colours = self.board.colours
        return tuple(s for s in self.empty_beside(self.latest) if (c := colours[s]) and self.colours_left[c])

    def may_leave(self, hand: Iterable[str]) -> bool:
        """Whether this hand may be laid away from the chain."""
        if not self.easy:
            return not self.open_spaces
        wanted = {self.board.colours[space] for space in self.open_spaces}
        return not any(self.deck[card].colour in wanted for card in hand)

    def lays(self, seat: int, hand: tuple[str, ...]) -> list[Action]:
        """Every way to lay a picture card from this hand."""
        if len(hand) < 2:  # only an End may empty a hand
            return []
        spots: list[tuple[str, str | None]]
        if self.may_leave(hand):
            spots = [(space, link) for link in self.filled for space in self.empty_beside(link)]
        else:
            spots = [(space, None) for space in self.open_spaces]
        cards = [self.deck.by_id[card] for card in dict.fromkeys(hand)]
        actions = [card.id for card in cards if card.kind == "action"] if len(hand) > 2 else []
        colours = self.board.colours
        moves = []
        for card in cards:
            for space, link in spots:
                if card.colour == colours[space]:
                    moves.append(Action(seat, "lay", (card.id,), (space,), link))
                    if card.colour == "blue":
                        moves += [
                            Action(seat, "lay", (card.id, action), (space, beside), link)
                            for action in actions
                            for beside in self.empty_beside(space)
                        ]
        return moves

    def wilds(self, seat: int, hand: tuple[str, ...]) -> list[Action]:
        """A wild goes on any empty space."""
        if len(hand) < 2:
            return []
        return [
            Action(seat, "wild", (card,), (space,))
            for card in dict.fromkeys(hand)
            if self.deck.by_id[card].kind == "wild"
            for space in self.board.spaces
            if space not in self.filled
        ]

    def objection(self, action: Action, hand: tuple[str, ...]) -> IllegalMove | None:
        """Why these cards from the hand cannot go on these spaces."""
        if not action.cards or len(action.cards) != len(action.spaces):
            return IllegalMove("every card laid needs one space")
        for space in action.spaces:
            if space not in self.board.colours:
                return IllegalMove(f"there is no space called {space!r}")
            if space in self.filled or action.spaces.count(space) > 1:
                return IllegalMove(f"there is already a card on {space}")
        card, space = self.deck[action.cards[0]], action.spaces[0]
        if card.kind == "action":
            return IllegalMove(f"{card.name} is an action, so it needs a blue card to go with")
        if card.kind == "once":
            return IllegalMove("a Once Upon a Time card only begins the story; swap a spare one")
        if card.kind == "end":
            return IllegalMove("an End card is played on its own, as your very last card")
        if len(action.cards) >= len(hand):
            return IllegalMove("only an End card may be the last to leave your hand")
        if (card.kind == "wild") != (action.kind == "wild"):
            return IllegalMove("a wild is played as a wild, and no other card can be")
        if len(action.cards) > 1 and (objection := self._pair_objection(action)):
            return objection
        if card.kind == "wild":
            return None
        if card.colour != (colour := self.board.colours[space]):
            return IllegalMove(f"the {card.name} card is {card.colour}, and {space} is {colour}")
        return self._link_objection(space, action.link, hand)

    def _pair_objection(self, action: Action) -> IllegalMove | None:
        first, second, *more = (self.deck[card] for card in action.cards)
        if more or second.kind != "action":
            return IllegalMove("a turn lays one card, or one blue card with one action")
        if first.colour != "blue":
            return IllegalMove(f"{second.name} needs a blue card, and the {first.name} card is not blue")
        if action.spaces[1] not in self.board.neighbours[action.spaces[0]]:
            return IllegalMove(f"{second.name} must go beside the {first.name} card on {action.spaces[0]}")
        return None

    def _link_objection(self, space: str, link: str | None, hand: tuple[str, ...]) -> IllegalMove | None:
        touching = [near for near in self.board.neighbours[space] if near in self.filled]
        if not self.may_leave(hand):
            if self.latest not in touching:
                return IllegalMove(
                    f"{space} does not share an edge with the last card laid, on {self.latest}"
                )
            if link is not None:
                return IllegalMove("there is room beside the last card, so no other card is linked")
        elif not touching:
            return IllegalMove(f"{space} does not share an edge with any card")
        elif link not in touching:
            choices = " or ".join(touching)
            return IllegalMove(f"say which card beside {space} joins in: the one on {choices}")
        return None
