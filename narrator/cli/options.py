"""The options that `play`, `story` and `replay` share."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Literal

import typer

from narrator.errors import UserError
from narrator.opponents import Difficulty
from narrator.telling.style import Level, Voice
from rules import GAMES, Deck, SetupError, find_game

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
FormatOption = Annotated[Format, typer.Option("--format", case_sensitive=False, help="html is a storybook.")]


def game_named(name: str) -> str:
    try:
        return find_game(name.strip().lower()).name
    except SetupError as error:
        raise UserError(str(error)) from None


def split_commas(values: Iterable[str] | None) -> list[str]:
    """`--rule a --rule b` and `--rule a,b` are the same."""
    return [part.strip() for value in values or () for part in value.split(",") if part.strip()]


def chosen_deck(path: Path | None, game: str, players: int | None) -> Deck | None:
    if path is None:
        return None
    from narrator.decks import load_deck

    return load_deck(path, game, players)
