"""`narrator play` and `narrator resume`."""

import os
from pathlib import Path
from typing import Annotated

import typer

from narrator.cli.common import BaseUrlOption, ModelOption, at_terminal, notice
from narrator.cli.options import (
    DeckOption,
    DifficultyOption,
    GameArgument,
    LevelOption,
    OpeningOption,
    PlayersOption,
    RuleOption,
    SeedOption,
    VoiceOption,
    game_named,
    load_models,
    model_for,
    split_commas,
)
from narrator.cli.terminal import TerminalTable, show_again
from narrator.errors import UserError
from narrator.table import (
    Plan,
    SavedGame,
    Table,
    holds_stories,
    new_plan,
    new_save_path,
    own_deck,
    read_history,
    save_paths,
    saved_game,
    saved_games,
    saves_folder,
)
from rules import DEFAULT_GAME, GAMES, Scoring

_SENDS = "The story, with whatever the players type,"
_NO_TERMINAL = "There is no terminal to type on, so the computer plays every seat."


def play(
    game: GameArgument = DEFAULT_GAME,
    players: PlayersOption = None,
    people: Annotated[
        int | None, typer.Option(metavar="N", min=0, max=6, help="How many are people: 1 unless named.")
    ] = None,
    computers: Annotated[
        int | None, typer.Option(metavar="N", min=0, max=6, help="How many are computers.")
    ] = None,
    name: Annotated[
        list[str] | None,
        typer.Option("--name", metavar="NAME", help="A person's name, youngest first; can be repeated."),
    ] = None,
    first: Annotated[
        str | None, typer.Option(metavar="WHO", help="Who begins: a name, or a seat from 1.")
    ] = None,
    difficulty: DifficultyOption = "normal",
    level: LevelOption = "middle",
    voice: VoiceOption = None,
    opening: OpeningOption = "",
    rule: RuleOption = None,
    untimed: Annotated[bool, typer.Option("--untimed", help="Pizza! with no clock.")] = False,
    deck: DeckOption = None,
    series: Annotated[bool, typer.Option("--series", help="Play a game for each player.")] = False,
    games: Annotated[int | None, typer.Option(metavar="N", help="Play a series of this many games.")] = None,
    scoring: Annotated[Scoring, typer.Option(help="Score a series by points or by games won.")] = "points",
    seed: SeedOption = None,
    save: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save here, not in the folder of saves.")
    ] = None,
    model: ModelOption = None,
    base_url: BaseUrlOption = None,
) -> None:
    """Play against computer storytellers, or with friends. Every move is saved.

    Type hint, undo, rules, story, help or quit at any question. With no terminal on standard input, the
    computer plays every seat.
    """
    game = game_named(game)
    names = _names(split_commas(name), people, players, computers)
    seats = _seats(game, len(names), players, computers)
    plan = new_plan(
        game,
        people=names if at_terminal() else (),
        players=seats,
        options=[*split_commas(rule), *(["untimed"] if untimed else [])],
        deck=own_deck(deck, game, seats),
        seed=seed,
        difficulty=difficulty,
        level=level,
        voice=voice,
        opening=opening,
        games=games if games is not None else seats if series else 1,
        scoring=scoring,
    )
    plan = _beginning_with(plan, first, names)
    opened = model_for(plan, model, base_url, sends=_SENDS)
    if not at_terminal():
        notice(_NO_TERMINAL)
    load_models(plan, opened)
    with Table.begin(plan, opened, save or new_save_path(game)) as table:
        TerminalTable(table, opened).play()


def resume(
    file: Annotated[
        Path | None, typer.Argument(metavar="FILE", help="A save. Without one, the last unfinished game.")
    ] = None,
    model: ModelOption = None,
    base_url: BaseUrlOption = None,
) -> None:
    """Go on with a saved game, from the terminal or the browser, where it stopped."""
    if file and file.is_file() and holds_stories(file):
        raise UserError(
            f"{file} is a story and not a saved game. To show it, or make it a book: narrator replay"
        )
    saved = saved_game(file) if file else _last_unfinished()
    if saved.finished:
        show_again(read_history(saved.path))
        notice("That game is over. Start another with: narrator play")
        return
    opened = model_for(saved.plan, model or _same_model(saved), base_url, sends=_SENDS)
    if saved.plan.people and not at_terminal():
        notice(_NO_TERMINAL)
    with Table.resume(saved.path, opened) as table:
        load_models(saved.plan, opened)
        TerminalTable(table, opened).play()


def _names(names: list[str], people: int | None, players: int | None, computers: int | None) -> list[str]:
    if people is None:
        left = players - computers if players is not None and computers is not None else len(names) or 1
        people = max(min(left, 6), len(names))
    if len(names) > people:
        raise UserError(f"There are {len(names)} names, but --people is {people}.")
    return names + [""] * (people - len(names))


def _seats(game: str, people: int, players: int | None, computers: int | None) -> int:
    if computers is None:
        return max(GAMES[game].default_players, people) if players is None else players
    if players not in (None, people + computers):
        raise UserError(
            f"People ({people}) and computers ({computers}) do not add up to --players {players}."
        )
    if people + computers == 1 and (alone := GAMES[game].game_for_one):
        raise UserError(f"{GAMES[game].title} needs two players. To play alone: narrator play {alone}")
    return people + computers


def _beginning_with(plan: Plan, first: str | None, given: list[str]) -> Plan:
    if first is None:
        return plan
    for seat, player in enumerate(plan.players):
        if first.strip().casefold() in (
            str(seat + 1),
            *map(str.casefold, [player.name, *given[seat : seat + 1]]),
        ):
            return plan.model_copy(update={"setup": plan.setup.model_copy(update={"first": seat})})
    names = ", ".join(player.name for player in plan.players)
    raise UserError(f"--first must be a seat from 1 to {len(plan.players)}, or one of: {names}.")


def _last_unfinished() -> SavedGame:
    paths = save_paths()
    if not paths:
        raise UserError(f"There is no saved game in {saves_folder()}. Start one with: narrator play")
    # Damage to the latest save is reported, or an older game would quietly take its place.
    latest = saved_game(paths[0])
    return next((saved for saved in saved_games() if not saved.finished), latest)


def _same_model(saved: SavedGame) -> str | None:
    """A save may choose the built-in models. Only the user chooses one that is elsewhere."""
    if saved.model is None or os.environ.get("NARRATOR_MODEL"):
        return None
    if saved.model not in ("local", "mock"):
        raise UserError(
            f"This game was told by {saved.model}. Choose a model to go on with: --model {saved.model}"
        )
    return saved.model
