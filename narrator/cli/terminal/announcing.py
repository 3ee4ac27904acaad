"""Saying what has happened: each turn, each verdict, and how the game ended."""

from collections.abc import Iterable, Sequence

from rich.padding import Padding
from rich.text import Text

from narrator.cli.common import out
from narrator.cli.formats import credit
from narrator.cli.terminal import drawing
from narrator.cli.terminal.screen import say
from narrator.table import Plan, Player, TableView, Transcript, Turn, describe, result
from narrator.table.commentary import count, listed
from narrator.table.history import History
from narrator.text import one_line
from rules import GAMES, NeverEndingView

_QUIET = ("swap", "pass", "skip")
_COMMANDS = {
    "hint": "a good move, and ideas for what to say",
    "undo": "take back the last move",
    "rules": "how to play",
    "story": "the whole story so far",
    "quit": "stop for now; the game is saved",
    "help": "this list",
    "back": "pick another card",
    "give up": "end the story here",
}


def title(plan: Plan, game_number: int) -> None:
    game = GAMES[plan.setup.game]
    number = f": game {game_number} of {plan.series.length}" if plan.series else ""
    out.rule(Text(f"📖 {game.title}{number}", "bold"), style="color(141)")
    say(game.summary)
    say(f"At the table: {listed(f'{drawing.face(player)} {player.name}' for player in plan.players)}.")
    for option in plan.setup.options:
        say(f"{option}: {game.options[option]}", "dim")


def how_to_play(plan: Plan) -> None:
    game = GAMES[plan.setup.game]
    say(f"How to play {game.title}", "bold")
    rules = (*game.how_to_play, *(game.options[option] for option in plan.setup.options))
    out.print(drawing.bullets(map(Text, (*rules, *([drawing.BOARD_KEY] if plan.setup.board else [])))))


def commands(names: Iterable[str]) -> None:
    say("At any question you can type", "bold")
    out.print(drawing.bullets(Text.assemble((name, "bold"), f": {_COMMANDS[name]}") for name in names))


def turn(taken: Turn, players: Sequence[Player]) -> None:
    line = Text(f"{drawing.face(players[taken.seat])} ")
    line.append(one_line(describe(taken, players)), "dim" if taken.kind in _QUIET else "bold")
    if taken.kind == "call":
        colour = taken.colour or taken.laid[0].colour
        line.append(f": “{taken.text}”  ")
        line.append(
            f"  {one_line(taken.laid[0].emoji)} {str(colour).upper()}  ",
            f"bold {drawing.colour_style(colour)}",
        )
    elif taken.kind == "slap" and taken.text:
        line.append(f": “{taken.text}”")
    elif taken.kind == "collect":
        line.append(" ⭐")
    else:
        line.append("".join(f" {one_line(card.emoji)}" for card in taken.laid).rstrip())
    say(line.append(drawing.SOURCE_NOTES.get(taken.source, ""), "dim"))
    if taken.text and taken.kind not in ("call", "slap"):
        out.print(Padding(drawing.told(taken), (0, 0, 0, 3), expand=False))


def verdict(taken: Turn, players: Sequence[Player], *, with_reason: bool) -> None:
    name = players[taken.seat].name
    if taken.kind == "retell":
        said = "⭐ Well remembered!" if taken.verdict == "match" else f"💤 {name} dropped out."
    else:
        said = "⭐ That ending fits!" if taken.verdict == "match" else "🔁 That ending did not fit yet."
    reason = f" {taken.reason}" if with_reason and taken.reason else ""
    say(f"{said}{' The table overruled the judge.' if taken.overruled else reason}")


def ending(view: TableView, game: Transcript) -> None:
    players, outcome = view.plan.players, view.game.outcome
    say()
    if game.stories:
        usual = "The story" if len(game.stories) == 1 else "The stories"
        out.print(drawing.story(game.turns, game.title or usual))
    say(credit(game, with_result=False), "dim")
    if outcome is None:
        return
    say(
        f"{'🎉' if outcome.winners else '🌙'} {result(outcome.winners, players)} {outcome.explanation}",
        "bold",
    )
    if game.game == "solo" and outcome.winners and isinstance(view.game, NeverEndingView):
        swaps = view.game.swaps
        say(f"It took {count(swaps, 'swap')}." if swaps else "No swaps: a perfect game!")
    if game.game in ("continue", "pizza"):
        say(drawing.scores(players, outcome.scores, "Cards collected"))
    if view.series:
        out.print(drawing.score_table(players, view.series))
        if view.series.finished:
            say(f"🏆 The series is over. {result(view.series.leaders, players)}", "bold")


def show_again(history: History) -> None:
    """Every game of a save, from its first turn."""
    for number, position in enumerate((*history.earlier, history.now)):
        view = TableView.of(History(history.header, position, earlier=history.earlier[:number]), None)
        title(position.plan, view.game_number)
        say()
        for taken in position.turns:
            turn(taken, position.plan.players)
            if taken.verdict:
                verdict(taken, position.plan.players, with_reason=True)
        if isinstance(view.game, NeverEndingView):
            say()
            out.print(drawing.board(position.plan.setup, view.game, {}))
        ending(view, position.transcript())
