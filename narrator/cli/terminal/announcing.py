"""Saying what has happened: each turn, each verdict, and how the game ended."""

from collections.abc import Iterable, Sequence

from rich.padding import Padding
from rich.text import Text

from narrator.cli.common import out
from narrator.cli.formats import credit
from narrator.cli.terminal import drawing
from narrator.cli.terminal.game_drawing import drawing_of
from narrator.cli.terminal.screen import say
from narrator.games import Turn
from narrator.table import History, Plan, Player, TableView, Transcript
from narrator.text import listed, one_line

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
    game = plan.game
    number = f": game {game_number} of {plan.series.length}" if plan.series else ""
    out.rule(Text(f"📖 {game.title}{number}", "bold"), style="color(141)")
    say(game.summary)
    say(f"At the table: {listed(f'{drawing.face(player)} {player.name}' for player in plan.players)}.")
    for option in plan.setup.options:
        say(f"{option}: {game.options[option]}", "dim")


def how_to_play(plan: Plan) -> None:
    game = plan.game
    say(f"How to play {game.title}", "bold")
    rules = (*game.how_to_play, *(game.options[option] for option in plan.setup.options))
    out.print(drawing.bullets(map(Text, (*rules, *filter(None, [drawing_of(plan).key])))))


def commands(names: Iterable[str]) -> None:
    say("At any question you can type", "bold")
    out.print(drawing.bullets(Text.assemble((name, "bold"), f": {_COMMANDS[name]}") for name in names))


def turn(taken: Turn, plan: Plan) -> None:
    line = Text("📖 " if taken.is_opening else f"{drawing.face(plan.players[taken.seat])} ")
    line.append(one_line(plan.describe(taken)), "dim" if taken.kind in _QUIET else "bold")
    line.append(" ⭐" if taken.kind == "collect" else drawing_of(plan).remark(taken))
    say(line.append(drawing.SOURCE_NOTES.get(taken.source, ""), "dim"))
    if taken.text and plan.game.tells_story:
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
        f"{'🎉' if outcome.winners else '🌙'} {view.result} {view.plan.gameplay.explanation(view.game)}",
        "bold",
    )
    if view.plan.game.collects_cards:
        say(drawing.scores(players, outcome.scores))
    if view.series:
        out.print(drawing.score_table(players, view.series))
        if view.series.finished:
            say(f"🏆 The series is over. {view.series_result}", "bold")


def show_again(history: History) -> None:
    """Every game of a save, from its first turn."""
    for game in history.games():
        view, plan = TableView.of(game, None), game.now.plan
        title(plan, view.game_number)
        say()
        for taken in game.now.announced:
            turn(taken, plan)
            if taken.verdict:
                verdict(taken, plan.players, with_reason=True)
        drawing_of(plan).show_last(view.game)
        ending(view, game.now.transcript())
