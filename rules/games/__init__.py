"""A module a game, each declaring a `GAME`. This finds them, and checks that one can start."""

from collections import Counter
from collections.abc import Iterable
from importlib import import_module
from pkgutil import iter_modules
from typing import Annotated

from pydantic import AfterValidator

from rules.board import standard_board
from rules.deck import Deck, standard_deck
from rules.protocol import Game, Setup, SetupError, State

_DECLARED: list[Game] = [import_module(f"{__name__}.{found.name}").GAME for found in iter_modules(__path__)]

GAMES = {game.name: game for game in sorted(_DECLARED, key=lambda game: game.menu_place)}
DEFAULT_GAME = next(iter(GAMES))


def find_game(name: str) -> Game:
    if name not in GAMES:
        raise SetupError(f"There is no game called {name!r}. Choose from {', '.join(GAMES)}.")
    return GAMES[name]


GameName = Annotated[str, AfterValidator(lambda name: find_game(name).name)]


def new_setup(
    game: str,
    players: int | None = None,
    *,
    options: Iterable[str] = (),
    deck: Deck | None = None,
    first: int = 0,
) -> Setup:
    found = find_game(game)
    setup = Setup(
        game=found.name,
        players=found.default_players if players is None else players,
        options=tuple(sorted(set(options))),
        first=first,
        deck=deck or standard_deck(found.family),
        board=standard_board() if found.family == "board" else None,
    )
    _check(setup)
    return setup


def start(setup: Setup) -> State:
    _check(setup)
    return GAMES[setup.game].state.begin(setup)


def next_setup(finished: State) -> Setup:
    """For the next game of a series."""
    setup = finished.setup
    first = (setup.first + GAMES[setup.game].first_seat_rotates) % setup.players
    return setup.model_copy(update={"first": first, "stack": finished.carried_stack})


def _check(setup: Setup) -> None:
    game = find_game(setup.game)
    if not game.min_players <= setup.players <= game.max_players:
        allowed = "1 player" if game.max_players == 1 else f"{game.min_players} to {game.max_players} players"
        raise SetupError(f"{game.title} is for {allowed}, not {setup.players}.")
    if not 0 <= setup.first < setup.players:
        raise SetupError(f"The first player must be one of the {setup.players} at the table.")
    for option in setup.options:
        if option not in game.options:
            raise SetupError(
                f"{game.title} has no rule called {option!r}. It has: {', '.join(game.options)}."
            )
    if setup.deck.family != game.family or (setup.board is None) == (game.family == "board"):
        raise SetupError(f"That deck or board was made for another game than {game.title}.")
    if setup.stack and Counter(setup.stack) - Counter(setup.deck.ids):
        raise SetupError("The stack holds cards that are not in the deck.")
    if missing := _missing(game, setup):
        raise SetupError(f"This deck cannot be used for {game.title}: add {missing}.")


def _missing(game: Game, setup: Setup) -> str | None:
    deck = setup.deck
    if game.family == "board":
        if colours := [colour for colour, count in deck.colour_counts.items() if not count]:
            return f"a card in each of these colours: {', '.join(colours)}"
        if not deck.of_kind("end") or not deck.of_kind("once"):
            return "an End card and a Once Upon a Time card"
    lacking = game.state.cards_lacking(setup, game.hand)
    return f"{lacking} more cards" if lacking > 0 else None
