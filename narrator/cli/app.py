"""The list of commands. Each is imported only when it is run, so that `--help` is instant."""

import errno
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup

from narrator.errors import NarratorError, UserError
from narrator.text import printable

# name: (module.function, summary)
COMMANDS = {
    "play": ("play.play", "Play a game in the terminal."),
    "serve": ("serve.serve", "Play, or mark a class, in the browser."),
    "resume": ("play.resume", "Go on with a saved game."),
    "replay": ("replay.replay", "Show a saved game, or make its storybook."),
    "story": ("story.story", "Let the computer tell sample stories."),
    "check": ("check.check", "Judge whether one ending fits its card."),
    "mark": ("mark.mark", "Judge the endings of a whole class."),
    "eval": ("evaluate.evaluate", "Score the judge on labelled endings."),
    "deck": ("deck.deck", "Show the cards that a word list makes."),
    "print": ("printing.print_cards", "Make cards, a board or a worksheet to print."),
    "doctor": ("doctor.doctor", "Check the set-up and say how to fix it."),
}


class Commands(TyperGroup):
    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        for name, (_, summary) in COMMANDS.items():
            self.add_command(TyperCommand(name, help=summary))

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        if args[0] in COMMANDS:
            module, function = COMMANDS[args[0]][0].split(".")
            single = typer.Typer(add_completion=False, rich_markup_mode=None)
            single.command(args[0])(getattr(import_module(f"narrator.cli.{module}"), function))
            return args[0], typer.main.get_command(single), args[1:]
        return super().resolve_command(ctx, args)

    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except NarratorError as error:
            failure = error
        except OSError as error:
            if error.errno == errno.EPIPE:
                raise
            cause = error.strerror or str(error)
            failure = UserError(f"Cannot use {error.filename}: {cause}." if error.filename else f"{cause}.")
        typer.echo(printable(str(failure)), err=True)
        raise typer.Exit(failure.exit_code)


app = typer.Typer(
    cls=Commands,
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        typer.echo(f"story-narrator {version('story-narrator')}")
        raise typer.Exit


@app.callback()
def narrator(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Play storytelling card games with computer storytellers. Start with: narrator play"""
