"""What a person sees when their turn comes."""

from rich.text import Text

from narrator.cli.common import out
from narrator.cli.terminal import drawing
from narrator.cli.terminal.screen import say
from narrator.table import TableView
from narrator.table.commentary import count
from rules import ContinueView, NeverEndingView, RememberView

_STORY_LINES = 7
"""Leaves room for the board and a question on a screen of 24 lines."""


def show(view: TableView) -> None:
    game = view.game
    assert game.seat is not None
    name = view.plan.players[game.seat].name
    if game.game == "solo" and len(game.hand) == 1 and all(move.kind != "end" for move in game.moves):
        out.print(_hand(view))  # swapping for an End card can take many goes, and nothing else changes
        return
    say()
    out.rule(Text("Your turn" if name == "You" else f"Your turn, {name}", "bold"), style="color(141)")
    if isinstance(game, NeverEndingView):
        _board(view, game)
    elif isinstance(game, ContinueView):
        _continue(view, game)
    elif isinstance(game, RememberView):
        _remember(view, game)


def _hand(view: TableView) -> Text:
    playable = {move.cards[0] for move in view.game.moves if move.cards}
    return drawing.hand([view.plan.setup.deck[card] for card in view.game.hand], playable)


def _room() -> int:
    return (out.width - 10) * max(_STORY_LINES, out.height - 24 + _STORY_LINES)


def _board(view: TableView, game: NeverEndingView) -> None:
    if not game.board:
        out.print(_hand(view))
        return
    if view.turns:
        out.print(drawing.story(view.turns, "The story so far", letters=_room()))
    lays = [move.spaces[0] for move in game.moves if move.kind == "lay"]
    marks = dict.fromkeys(lays or game.open_spaces, "")
    out.print(drawing.beside(drawing.board(view.plan.setup, game, marks), _hand(view), out.width))
    others = (
        f"{drawing.face(player)} {player.name}: {count(game.hand_sizes[seat], 'card')}"
        for seat, player in enumerate(view.plan.players)
        if seat != game.seat
    )
    say(Text("   ".join([*others, f"Bag: {game.bag}"]), "dim"))
    if lays and not any(turn.seat == game.seat and turn.kind == "lay" for turn in view.turns):
        say(drawing.BOARD_KEY, "dim")
    if any(move.link for move in game.moves):
        say("This time you may lay beside any card, and both pictures go into the story.")


def _continue(view: TableView, game: ContinueView) -> None:
    deck = view.plan.setup.deck
    if game.story:
        turns = [turn for turn in view.turns if turn.story == len(game.stories)]
        out.print(drawing.story(turns, f"The {game.colour} story", letters=_room()))
    say(drawing.scores(view.plan.players, game.scores, "Cards collected"))
    for seat, cards in enumerate(game.hands):
        if seat != game.seat and cards:
            say(Text(f"{view.plan.players[seat].name}: ") + drawing.row([deck[card] for card in cards]))
    out.print(_hand(view))


def _remember(view: TableView, game: RememberView) -> None:
    deck = view.plan.setup.deck
    if game.story:
        pictures = [deck.picture(card, game.invented) for card in game.story]
        say(Text("In the row: ") + drawing.row(pictures, colour=False))
    if game.top:
        say(Text("The new card: ") + drawing.label(deck[game.top], colour=False))
