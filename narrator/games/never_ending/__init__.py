"""Never Ending Stories at the table."""

from random import Random
from typing import ClassVar

from narrator.games import Gameplay, Skill, Turn, the
from narrator.games.never_ending import players
from narrator.games.never_ending.board_deal import BoardDeal
from narrator.games.never_ending.hands import ACTION, BLUE, Tally, minus, sort_of, tally
from rules import Action, Card
from rules.games.never_ending import NeverEndingView

__all__ = ["ACTION", "BLUE", "GAMEPLAY", "BoardDeal", "NeverEnding", "Tally", "minus", "sort_of", "tally"]

_REASONS = {
    "open": "Every story begins this way.",
    "end": "This is your last card, so give the story its ending.",
    "wild": "A wild fits anywhere, and leaves you one card fewer.",
    "pass": "Keep your card for now.",
}


class NeverEnding(Gameplay[NeverEndingView]):
    deeds: ClassVar = {
        "open": "opened the story",
        "wild": "played a wild",
        "swap": "swapped a card",
        "pass": "passed",
        "give-up": "stopped the story there",
    }
    deal: ClassVar[type[BoardDeal]] = BoardDeal

    def choose(self, view: NeverEndingView, skill: Skill, rng: Random) -> Action:
        moves = [move for move in view.moves if move.cards] or [view.moves[0]]  # never gives up or declines
        if len(moves) == 1:
            return moves[0]
        if skill == "random":
            return players.at_random(moves, rng)
        if skill == "hard":
            return self._hard(view, moves, rng)
        return (players.easy if skill == "easy" else players.normal)(self.deck, view, moves, rng)

    def _hard(self, view: NeverEndingView, moves: list[Action], rng: Random) -> Action:
        from narrator.games.never_ending import lookahead  # brings in numpy, which other players do without

        return lookahead.hard(self.setup, view, moves, rng)

    def question(self, view: NeverEndingView) -> str:
        kinds = {move.kind for move in view.moves}
        if "open" in kinds:
            return "Begin with the Once Upon a Time card."
        if "trade" in kinds:
            return f"{self._why_trade(view)} Which card will you trade with the bag?"
        if "end" in kinds:
            return "Pick your End card to tell the ending again." if view.tellings else "Your last card!"
        if "pass" in kinds:
            return "The bag is empty, so you keep your card."
        if view.drawn:
            return f"You drew the {self.deck[view.drawn].name} card, and it fits!"
        if "lay" in kinds:
            anywhere = " It can go beside any card on the board." * any(move.link for move in view.moves)
            return f"Pick a card.{anywhere}"
        if len(view.hand) == 1:
            return "Only an End card can be your last, so swap this one."
        wild = "Play your wild, or pick a card" if "wild" in kinds else "Pick one"
        return f"None of your pictures fits. {wild} to {'swap' if view.bag else 'put in the bag'}."

    def _why_trade(self, view: NeverEndingView) -> str:
        return "Nobody has a Once Upon a Time card yet."

    def why_not(self, view: NeverEndingView, card: Card) -> str:
        if view.phase == "open":
            return "The story begins with a Once Upon a Time card."
        if view.phase == "trade":
            return "Trade one of your spare End cards."
        if view.drawn:
            return f"The {self.deck[view.drawn].name} card that you drew fits, so play that one."
        return {
            "end": "Keep your End card until it is your very last card.",
            "once": "The story has already begun. Swap this card away when you are stuck.",
            "action": "An action goes with a blue card. Play the blue card first.",
        }.get(card.kind, f"There is no {card.colour} space for the {card.name} card just now.")

    def _reason(self, view: NeverEndingView, move: Action) -> str:
        if move.kind in _REASONS:
            return _REASONS[move.kind]
        if move.kind == "lay":
            pair = "A character with an action uses two cards at once."
            return pair if move.cards[1:] else "It fits, and leads on well."
        if len(view.hand) == 1:
            return "Only an End card can finish the story, so try for one."
        return {
            "once": "A spare Once Upon a Time card can never be laid.",
            "end": "You only need one End card.",
            "action": "An action is no use without a blue character to go with it.",
        }.get(self.deck[move.cards[0]].kind, "This is the card that you will miss least.")

    @classmethod
    def _deed(cls, turn: Turn) -> str:
        if turn.kind == "end":
            return f"told a {turn.laid[0].mood} ending"
        return super()._deed(turn) + "".join(
            f" beside {the(card)}" for card in turn.pictures[len(turn.laid) :]
        )


GAMEPLAY = NeverEnding
