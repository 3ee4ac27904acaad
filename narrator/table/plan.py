"""Who sits at the table, and everything else that is chosen before a game."""

import secrets
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Self

from pydantic import BaseModel, ConfigDict, ValidationError, field_validator, model_validator

from narrator.english import Level
from narrator.errors import UserError
from narrator.games import Difficulty, Gameplay, Turn, gameplay_of
from narrator.telling import CAST, Teller, Voice
from narrator.text import one_line
from rules import (
    DEFAULT_GAME,
    GAMES,
    Deck,
    Game,
    Scoring,
    Series,
    Setup,
    SetupError,
    View,
    find_game,
    new_setup,
)

MAX_NAME = 30
MAX_GAMES = 100
MAX_TEXT = 10_000


class Player(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    name: str
    voice: Voice | None = None
    """A computer storyteller's voice. People have none."""

    _plain = field_validator("name")(one_line)

    @property
    def is_person(self) -> bool:
        return self.voice is None

    @property
    def greeting(self) -> str:
        return "Your turn!" if self.name == "You" else f"Your turn, {self.name}!"

    @property
    def teller(self) -> Teller | None:
        """The member of the cast, for a computer's face."""
        return None if self.is_person else next((t for t in CAST if t.name == self.name), CAST[0])


class Plan(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    seed: int
    difficulty: Difficulty = "normal"
    level: Level = "middle"
    players: tuple[Player, ...]
    series: Series | None = None
    """The scores of the games before this one."""
    opening: str = ""
    """A person's words, which the first story goes on from."""
    setup: Setup

    _plain = field_validator("opening")(one_line)

    @model_validator(mode="after")
    def _everyone_has_a_seat(self) -> Self:
        seats = self.setup.players
        if len(self.players) != seats or (self.series and self.series.players != seats):
            raise ValueError("the players do not match the seats")
        return self

    @property
    def people(self) -> tuple[int, ...]:
        return tuple(seat for seat, player in enumerate(self.players) if player.is_person)

    @property
    def names(self) -> list[str]:
        return [player.name for player in self.players]

    @property
    def game(self) -> Game:
        return GAMES[self.setup.game]

    @property
    def gameplay(self) -> Gameplay[View]:
        return gameplay_of(self.setup.game)(self.setup)

    @property
    def needs_model(self) -> bool:
        """People can play a game by themselves, unless its ending is judged."""
        return self.game.judges_endings or (self.game.tells_story and len(self.people) < len(self.players))

    @property
    def timed(self) -> bool:
        return self.game.races and "untimed" not in self.setup.options

    def describe(self, turn: Turn) -> str:
        return self.gameplay.describe(turn, self.names)


def new_plan(
    game: str = DEFAULT_GAME,
    *,
    people: Sequence[str] = (),
    players: int | None = None,
    options: Iterable[str] = (),
    deck: Deck | None = None,
    first: int = 0,
    seed: int | None = None,
    difficulty: Difficulty = "normal",
    level: Level = "middle",
    voice: Voice | None = None,
    games: int = 1,
    scoring: Scoring = "points",
    opening: str = "",
) -> Plan:
    """People take the first seats, youngest first, and computers the rest. Raises UserError."""
    if not 1 <= games <= MAX_GAMES:
        raise UserError(f"A series has 1 to {MAX_GAMES} games, not {games}.")
    if len(opening) > MAX_TEXT:
        raise UserError(f"That opening is too long: keep it under {MAX_TEXT:,} letters.")
    try:
        if one_line(opening) and not find_game(game).tells_story:
            raise UserError(f"{find_game(game).title} tells no story, so it takes no opening.")
        if players is None:
            players = max(find_game(game).default_players, len(people))
        setup = new_setup(game, players, options=options, deck=deck, first=first)
        return Plan(
            seed=fresh_seed() if seed is None else seed,
            difficulty=difficulty,
            level=level,
            players=_seat(people, players, voice),
            series=Series(players=players, length=games, scoring=scoring) if games > 1 else None,
            opening=opening,
            setup=setup,
        )
    except SetupError as error:
        raise UserError(str(error)) from None
    except ValidationError as error:
        problem = error.errors()[0]
        raise UserError(
            f"{problem['input']!r} cannot be the {problem['loc'][0]}. {problem['msg']}."
        ) from None


def own_deck(path: str | Path | None, game: str, players: int | None) -> Deck | None:
    """The deck in a user's file, if one is named. Raises UserError."""
    if path is None:
        return None
    from narrator.decks import load_deck  # slow to import

    return load_deck(Path(path), game, players)


def fresh_seed() -> int:
    return secrets.randbelow(1_000_000)


def _seat(people: Sequence[str], players: int, voice: Voice | None) -> tuple[Player, ...]:
    if len(people) > players:
        raise UserError(f"There are {len(people)} people, but seats for only {players}.")
    names = [
        one_line(name) or ("You" if len(people) == 1 else f"Player {seat + 1}")
        for seat, name in enumerate(people)
    ]
    taken = [name.casefold() for name in names]
    for name in names:
        if len(name) > MAX_NAME:
            raise UserError(f"A name can have {MAX_NAME} letters at most, and {name[:MAX_NAME]}… has more.")
        if taken.count(name.casefold()) > 1:
            raise UserError(f"Two people are called {name}. Give one of them a nickname.")
    cast = [teller for teller in CAST if teller.name.casefold() not in taken]
    # Those whose own voice it is come first, so that a spooky table begins with the bat.
    cast.sort(key=lambda teller: voice is not None and teller.voice != voice)
    computers = (Player(name=t.name, voice=voice or t.voice) for t in cast[: players - len(names)])
    return (*(Player(name=name) for name in names), *computers)
