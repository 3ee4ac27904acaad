"""The options that commands share, and what they choose."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Literal

import typer

from narrator.cli.common import err, open_cli_model
from narrator.decks import load_words
from narrator.english import Level
from narrator.errors import UserError
from narrator.games import Difficulty
from narrator.models import Model
from narrator.table import Computers, Plan
from narrator.telling import Voice
from rules import GAMES, SetupError, find_game

Format = Literal["text", "md", "json", "html"]

_RULES = "; ".join(f"{game.name}: {', '.join(game.options)}" for game in GAMES.values())

GameArgument = Annotated[str, typer.Argument(metavar="GAME", help=f"One of: {', '.join(GAMES)}.")]
PlayersOption = Annotated[int | None, typer.Option(metavar="N", help="How many players in all.")]
SeedOption = Annotated[
    int | None, typer.Option(metavar="N", min=0, max=10**15, help="The same seed gives the same deal.")
]
LevelOption = Annotated[
    Level, typer.Option(case_sensitive=False, help="Reading level: about ages 5-7, 8-10, or 11 and up.")
]
DifficultyOption = Annotated[Difficulty, typer.Option(case_sensitive=False, help="How well computers play.")]
VoiceOption = Annotated[
    Voice | None, typer.Option(case_sensitive=False, help="One voice for all the computer storytellers.")
]
RuleOption = Annotated[
    list[str] | None,
    typer.Option(
        "--rule", "--variant", metavar="NAME", help=f"A house rule or variant; can be repeated. {_RULES}."
    ),
]
DeckOption = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Your own deck: a word list, a CSV or a TOML file.")
]
WeeksWordsOption = Annotated[
    Path | None, typer.Option(metavar="FILE", help="The week's words, for the feedback to look for.")
]
OpeningOption = Annotated[
    str,
    typer.Option(
        metavar="TEXT", show_default=False, help="Your own first words, for the story to go on from."
    ),
]
FormatOption = Annotated[Format, typer.Option("--format", case_sensitive=False, help="html is a storybook.")]


def game_named(name: str) -> str:
    try:
        return find_game(name.strip().lower()).name
    except SetupError as error:
        raise UserError(str(error)) from None


def split_commas(values: Iterable[str] | None) -> list[str]:
    """`--rule a --rule b` and `--rule a,b` are the same."""
    return [part.strip() for value in values or () for part in value.split(",") if part.strip()]


def model_for(plan: Plan, model: str | None, base_url: str | None, *, sends: str) -> Model | None:
    return open_cli_model(model, base_url, sends=sends, checks_safety=True) if plan.game.tells_story else None


def load_models(plan: Plan, model: Model | None) -> None:
    computers = Computers(model)
    if computers.downloads(plan):
        computers.prepare(plan)  # it asks, and draws a bar of its own
    else:
        with err.status("Waking the storytellers…"):
            computers.prepare(plan)


def weeks_words(deck: Path | None) -> tuple[str, ...]:
    if deck is None:
        return ()
    return tuple(word.name for word in load_words(deck).words)
