"""Helping a person to one of their legal moves, a small question at a time."""

from collections.abc import Sequence
from dataclasses import replace

from rich.text import Text

from narrator.cli.common import out
from narrator.cli.terminal import drawing
from narrator.cli.terminal.screen import Asker, say
from narrator.errors import UserError
from narrator.table import MAX_PICTURE, Table, TableView
from narrator.table.commentary import listed, the
from rules import Action, Card, ContinueView, NeverEndingView

_GIVING_UP = ("swap", "discard", "trade")


class Chooser:
    def __init__(self, table: Table, view: TableView, ask: Asker) -> None:
        self.table, self.view, self.ask = table, view, ask
        self.deck = view.plan.setup.deck
        self.moves = [move for move in view.game.moves if move.kind != "give-up"]
        self.playable = {move.cards[0] for move in self.moves if move.cards}

    @property
    def hand(self) -> list[Card]:
        return [self.deck[card] for card in self.view.game.hand]

    def move(self) -> Action:
        move = self._without_picture()
        if self.table.needs_picture(move):
            picture = self.ask.words("The jolly can show anything you like. What is it?", limit=MAX_PICTURE)
            first, _, rest = picture.partition(" ")
            move = replace(move, picture=rest if rest and first.lower() in ("a", "an", "the") else picture)
        return move

    def _without_picture(self) -> Action:
        first = self.moves[0]
        if first.kind == "open":
            self.ask.wait("You open the story! Press Enter to lay a Once Upon a Time card.")
        elif first.kind == "pass":
            self.ask.wait("The bag is empty, so you keep your card. Press Enter.")
        elif first.kind == "end" and len(self.moves) > 1:
            again = self.ask.yes("Do you want to try the ending again?", default=True)
            return first if again else self.moves[1]
        elif isinstance(self.view.game, NeverEndingView) and first.kind != "end":
            return self._on_the_board(self.view.game)
        elif isinstance(self.view.game, ContinueView):
            return self._in_continue(self.view.game)
        return self._colour(self.moves) if first.colour else first

    def _card(self, question: str) -> list[Action]:
        """The moves with the card that they pick."""
        hand = self.hand
        answers = {name: card for card in hand for name in (*card.other_names, card.noun) if name}
        answers |= {name: card for card in hand for name in (card.id, card.name)}
        answers |= {str(number): card for number, card in enumerate(hand, 1)}
        only = next(n for n, card in enumerate(hand, 1) if card.id in self.playable)
        default = str(only) if len(self.playable) == 1 else None
        if len(hand) == 1:
            question += " Press Enter."
        else:
            question += f" Type its number or name{f', or press Enter for {only}' if default else ''}."
        numbers = listed((str(n) for n, card in enumerate(hand, 1) if card.id in self.playable), "or")
        while True:
            card = self.ask.choose(
                question, answers, help=f"Pick a card with a ▶: {numbers}.", default=default
            )
            if card.id in self.playable:
                return [move for move in self.moves if move.cards[:1] == (card.id,)]
            say(self._why_not(card), "yellow")
            question = f"Pick a card with a ▶: {numbers}."

    def _why_not(self, card: Card) -> str:
        like = next(move for move in self.moves if move.cards)
        if like.kind == "lay" and like.spaces and card.colour and not getattr(self.view.game, "drawn", None):
            return f"The {card.name} is {card.colour}, and no marked space is {card.colour}."
        try:
            self.table.task(replace(like, cards=(card.id,), spaces=like.spaces[:1]))
        except UserError as error:
            return str(error)
        return "That card cannot be played now."

    def _in_continue(self, game: ContinueView) -> Action:
        if self.moves[-1].kind == "pass":
            prize = " It would take the whole pile." if game.phase == "last-call" else ""
            wanted = self.ask.yes(f"You have no {game.colour} card.{prize} Play your jolly?")
            return self.moves[0 if wanted else -1]
        going_on = f"Which {game.colour} card comes next?"
        question = "Which card begins a new story?" if game.phase == "lead" else going_on
        moves = self._card(question if len(game.hand) > 1 else "Lay your last card!")
        return self._colour(moves) if moves[0].colour else moves[0]

    def _colour(self, moves: Sequence[Action]) -> Action:
        return self._one_of("Which colour is the jolly?", {str(move.colour): move for move in moves})

    def _one_of(self, question: str, options: dict[str, Action]) -> Action:
        if len(options) == 1:
            return next(iter(options.values()))
        numbered = {str(number): move for number, move in enumerate(options.values(), 1)}
        menu = "   ".join(f"{number}: {name}" for number, name in enumerate(options, 1))
        return self.ask.choose(f"{question}   {menu}", options | numbered, help=f"Choose from {menu}.")

    def _on_the_board(self, game: NeverEndingView) -> Action:
        while True:
            moves = self._card(self._board_question(game))
            kinds = {"wild": "play it", "swap": "swap it", "discard": "drop it without drawing"}
            kind = self._one_of("What will you do?", {kinds.get(m.kind, m.kind): m for m in moves}).kind
            moves = [move for move in moves if move.kind == kind]
            if kind not in _GIVING_UP:
                return self._placed(game, moves)
            warning = "That is your only End card, and you need one to win. Give it up?"
            if moves[0] not in self.view.risky or self.ask.yes(warning, default=False):
                return moves[0]

    def _board_question(self, game: NeverEndingView) -> str:
        kinds = {move.kind for move in self.moves}
        if "trade" in kinds:
            ends = sum(card.kind == "end" for card in self.hand)
            solo = "You only need one End card." if ends else "You need an End card before you start."
            why = solo if game.game == "solo" else "Nobody has a Once Upon a Time card yet."
            return f"{why} Which card will you trade with the bag?"
        if game.drawn:
            return "The card you drew fits, so lay it!"
        if "lay" in kinds:
            return "Which card will you lay?"
        if len(game.hand) == 1:
            return "Only an End card can be your last, so swap this one."
        wild = "Play your wild, or pick a card" if "wild" in kinds else "Pick one"
        return f"None of your pictures fits. {wild} to {'swap' if game.bag else 'put in the bag'}."

    def _placed(self, game: NeverEndingView, moves: list[Action]) -> Action:
        moves = self._space(game, moves, 0)
        laid = dict(game.board)
        links = {self.deck[laid[move.link]].name: move for move in moves if move.link}
        if links:
            link = self._one_of("Which card beside it joins in?", links).link
            moves = [move for move in moves if move.link == link]
        extras = {self.deck[move.cards[1]].name: move for move in moves if move.cards[1:]}
        cards = self._one_of("Add an action?", extras | {"no": moves[0]}).cards
        moves = [move for move in moves if move.cards == cards]
        if len(cards) > 1:
            placed = (moves[0].spaces[0], cards[0])
            moves = self._space(replace(game, board=(*game.board, placed), latest=placed[0]), moves, 1)
        return moves[0]

    def _space(self, game: NeverEndingView, moves: list[Action], which: int) -> list[Action]:
        board = self.view.plan.setup.board
        assert board is not None
        spaces = sorted({move.spaces[which] for move in moves}, key=board.spaces.index)
        chosen = spaces[0]
        if len(spaces) > 1:
            numbers = {space: str(number) for number, space in enumerate(spaces, 1)}
            out.print(drawing.board(self.view.plan.setup, game, numbers))
            answers = {space: space for space in spaces}
            for space, number in numbers.items():
                answers |= {number: space, f"{number}{str(board.colours[space])[0]}": space}
            card = the(self.deck[moves[0].cards[which]])
            chosen = self.ask.choose(
                f"Where does {card} go? Type a number from the board, or press Enter for 1.",
                answers,
                help=f"Type a number from 1 to {len(spaces)}.",
                default="1",
            )
        return [move for move in moves if move.spaces[which] == chosen]

    def show_hint(self) -> Action:
        hint = self.table.hint()
        move, cards = hint.action, [self.deck[card] for card in hint.action.cards]
        verb = {"discard": "Give up", "swap": "Swap", "trade": "Trade"}.get(move.kind, "Try")
        advice = f"{verb} {listed(map(the, cards))}. " if cards and len(self.moves) > 1 else ""
        say(Text(f"💡 {advice}").append(hint.reason))
        places = {other.spaces for other in self.moves if other.cards == move.cards}
        if len(places) > 1 and isinstance(self.view.game, NeverEndingView):
            after = (*self.view.game.board, *zip(move.spaces, move.cards, strict=True))
            say("The board would look like this:")
            game = replace(self.view.game, board=after, latest=move.spaces[-1])
            out.print(drawing.board(self.view.plan.setup, game, {}))
        return move
