"""`narrator story`: sample stories, from one to many thousands."""

import hashlib
import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated

import typer

from narrator.cli.common import BaseUrlOption, ModelOption, err, notice, progress_bar
from narrator.cli.common import out as stdout
from narrator.cli.folder import StoryFolder
from narrator.cli.formats import SUFFIXES, render
from narrator.cli.options import (
    DeckOption,
    DifficultyOption,
    Format,
    FormatOption,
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
from narrator.errors import NarratorError
from narrator.table import MAX_JOBS, Batch, Transcript, new_plan, own_deck
from narrator.text import count as counted
from rules import DEFAULT_GAME, Mood

_SECONDS_BETWEEN_NOTICES = 5


def story(
    game: GameArgument = DEFAULT_GAME,
    count: Annotated[int, typer.Option(metavar="N", min=1, max=10**7, help="How many games.")] = 1,
    players: PlayersOption = None,
    seed: SeedOption = None,
    level: LevelOption = "middle",
    form: FormatOption = "text",
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Write a file for each game here. Run it again to go on."),
    ] = None,
    ending: Annotated[
        Mood | None, typer.Option(case_sensitive=False, help="The End card to finish on.")
    ] = None,
    cards: Annotated[
        list[str] | None,
        typer.Option("--cards", "--card", metavar="NAMES", help="Pictures to bring in, like dog,cave."),
    ] = None,
    jobs: Annotated[
        int, typer.Option(metavar="N", min=1, max=MAX_JOBS, help="Requests to keep in flight to a server.")
    ] = 1,
    opening: OpeningOption = "",
    rule: RuleOption = None,
    deck: DeckOption = None,
    difficulty: DifficultyOption = "normal",
    voice: VoiceOption = None,
    model: ModelOption = None,
    base_url: BaseUrlOption = None,
) -> None:
    """Let computer storytellers play whole games, and print their stories.

    The first game uses the seed, the next seed + 1, and so on.
    """
    game = game_named(game)
    plan = new_plan(
        game,
        players=players,
        options=split_commas(rule),
        deck=own_deck(deck, game, players),
        seed=seed,
        difficulty=difficulty,
        level=level,
        voice=voice,
        opening=opening,
    )
    opened = model_for(plan, model, base_url, sends="The cards and the story so far")
    batch = Batch(plan, opened, ending, split_commas(cards))
    batch.script(plan.seed)  # an impossible wish is refused before any download
    try:
        if out:
            _fill(out, batch, form, seed, count, jobs)
        else:
            load_models(plan, opened)
            _print(batch, form, count, jobs)
    finally:
        if opened and (out or opened.usage.output_tokens):
            used = f"{opened.usage.prompt_tokens:,} in, {opened.usage.output_tokens:,} out"
            notice(f"Tokens used in this run: {used} ({opened.name}).")


def _print(batch: Batch, form: Format, count: int, jobs: int) -> None:
    games = batch.tell(range(batch.plan.seed, batch.plan.seed + count), jobs=jobs)
    games = _with_progress(games, batch, 0, count, pause=stdout.is_terminal)
    if form == "html":
        typer.echo(render(list(games), form), nl=False)
        return
    for number, game in enumerate(games):
        typer.echo(("\n" if number and form != "json" else "") + render([game], form), nl=False)


def _fill(path: Path, batch: Batch, form: Format, seed: int | None, count: int, jobs: int) -> None:
    with StoryFolder(path, batch.plan.setup.game, SUFFIXES[form]) as folder:
        first = folder.claim(_settings(batch, form), seed)
        seeds = range(first, first + count)
        if done := sum(map(folder.has, seeds)):
            notice(f"{done:,} of {count:,} are already in {path}.")
        if done == count:
            return
        load_models(batch.plan, batch.model)
        games = batch.tell((seed for seed in seeds if not folder.has(seed)), jobs=jobs, in_order=False)
        try:
            for game in _with_progress(games, batch, done, count, pause=False):
                folder.add(game.seed, render([game], form))
                done += 1
        except (NarratorError, KeyboardInterrupt):
            notice(f"{done:,} of {count:,} are safe in {path}. Run the same command to go on.")
            raise
        notice(f"{counted(count, 'game')} in {path}.")


def _settings(batch: Batch, form: Format) -> dict[str, object]:
    plan, deck = batch.plan, batch.plan.setup.deck
    checksum = hashlib.sha256(deck.model_dump_json(exclude_defaults=True).encode()).hexdigest()
    return {
        "game": plan.setup.game,
        "format": form,
        "model": batch.model.name if batch.model else None,
        "players": plan.setup.players,
        "level": plan.level,
        "difficulty": plan.difficulty,
        "voices": [player.voice for player in plan.players],
        "rules": list(plan.setup.options),
        "deck": f"{deck.name} {checksum[:8]}",
        "ending": batch.ending,
        "cards": list(batch.cards),
        "opening": plan.opening or None,
    }


def _with_progress(
    games: Iterable[Transcript], batch: Batch, done: int, count: int, *, pause: bool
) -> Iterator[Transcript]:
    """`pause` takes the bar away while a story is printed on the same screen."""
    noticed = time.monotonic()
    with progress_bar(transient=True) as bar:
        task = bar.add_task(f"Telling stories: {done:,} of {count:,}", total=count, completed=done)
        for game in games:
            if pause:
                bar.stop()
            if game.told_again:
                left = (
                    f" It still holds {counted(game.stock_lines, 'stock line')}." if game.stock_lines else ""
                )
                notice(f"Seed {game.seed} held a stock line, so it was told once more.{left}")
            if not game.winners:
                notice(f"Seed {game.seed} has no ending: the judge accepted none before the turn limit.")
            elif batch.ending and game.ending and game.ending.card != batch.ending:
                notice(
                    f"Seed {game.seed} ends {game.ending.card}: the judge accepted no {batch.ending} ending."
                )
            yield game
            done += 1
            label = f"Telling stories: {done:,} of {count:,}"
            bar.update(task, completed=done, description=label)
            if pause:
                bar.start()
            if not err.is_terminal and time.monotonic() - noticed > _SECONDS_BETWEEN_NOTICES:
                noticed = time.monotonic()
                notice(label)
