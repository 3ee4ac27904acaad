"""Stacking the deal, so that a legal game tells the cards and the ending that somebody asked for."""

from collections.abc import Sequence
from random import Random
from typing import TYPE_CHECKING

from narrator.errors import UserError
from narrator.text import listed
from rules import CHANCE, GAMES, JUDGE, TELLING_KINDS, Action, Deck, Draw, Mood, State, View, start, without

if TYPE_CHECKING:
    from narrator.games.gameplay import Gameplay, Skill

_ATTEMPTS = 400
_HASTY_ATTEMPTS = 10


class StackedDeal:
    """Plays games until one meets the wish. This puts the wanted cards on top; a game may know better."""

    def __init__(
        self,
        gameplay: "Gameplay[View]",
        skill: "Skill",
        rng: Random,
        ending: Mood | None,
        cards: Sequence[str],
    ) -> None:
        self.gameplay, self.setup, self.deck = gameplay, gameplay.setup, gameplay.deck
        self.skill, self.rng, self.ending = skill, rng, ending
        self.untold = list(dict.fromkeys(_find(self.deck, name) for name in cards))
        self.actions: list[Action] = []
        self.patient = False

    def script(self) -> list[Action]:
        """A game's actions from its first draw, with every verdict a match. Raises UserError."""
        self._check_possible()
        wanted = self.untold
        for attempt in range(_ATTEMPTS):
            self.untold, self.actions = self.rng.sample(wanted, len(wanted)), []
            self.patient, state = attempt >= _HASTY_ATTEMPTS, start(self.setup)
            while state.to_act and not self._enough():
                for action in self._next(state):
                    state = state.play(action)
                    self.actions.append(action)
                    if action.kind in (*TELLING_KINDS, "call", "slap"):
                        self.untold = [card for card in self.untold if card not in action.cards]
            if not self.untold and self._met(state):
                return self.actions
        raise UserError(
            f"No way was found to get all {len(wanted)} of those cards into one game. "
            "Ask for fewer cards, or for a mix of colours."
        )

    def _check_possible(self) -> None:
        game, room, needed = GAMES[self.setup.game], self._room(), len(self.untold) + self._partners()
        if self.ending and not any(card.mood == self.ending for card in self.deck.cards):
            others = listed((other.name for other in GAMES.values() if other.judges_endings), "or")
            raise UserError(f"{game.title} has no {self.ending} End card. Ask for an ending in {others}.")
        if needed > room:
            partners = ", counting a blue character for each action" if self._partners() else ""
            more = " or more players" if self.setup.players < game.max_players else ""
            raise UserError(
                f"This game of {game.title} has room for {room} pictures, and you asked for "
                f"{needed}{partners}. Ask for fewer cards{more}."
            )

    def _next(self, state: State) -> list[Action]:
        if draw := state.draw():
            return [Action(CHANCE, "draw", self._stacked(state, draw))]
        return [Action(JUDGE, "verdict", verdict="match")] if state.to_act == (JUDGE,) else self._moves(state)

    def _stacked(self, state: State, draw: Draw) -> tuple[str, ...]:
        pool = self.rng.sample(draw.pool, len(draw.pool))
        first, last = self._order(state, pool, [card for card in self.untold if card in pool])
        drawn = [*first, *sorted(without(pool, first), key=last.__contains__)][: draw.count]
        return tuple(self.rng.sample(drawn, len(drawn)))

    def _share(self, state: State, wanted: list[str]) -> list[str]:
        """The wanted cards that the hand being dealt should take."""
        return wanted[: -(-len(wanted) // max(sum(not hand for hand in state.hands), 1))]

    # What a game may change

    def _room(self) -> int:
        """How many pictures one game can tell."""
        return len(self.deck.ids)

    def _partners(self) -> int:
        """How many more cards the wanted ones cannot be laid without."""
        return 0

    def _order(self, state: State, pool: list[str], wanted: list[str]) -> tuple[list[str], list[str]]:
        """The cards to put on top, and those to put at the bottom."""
        return wanted, []

    def _moves(self, state: State) -> list[Action]:
        return self.gameplay.next_actions(state, [self.skill] * self.setup.players, self.rng)

    def _enough(self) -> bool:
        """Whether the rest of the game may be left to itself."""
        return False

    def _met(self, state: State) -> bool:
        return True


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
