"""The five games by name, and the checks that one can start."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from rules import continue_story, never_ending
from rules.board import standard_board
from rules.deck import Deck, Family, standard_deck
from rules.pizza import PizzaState
from rules.protocol import State
from rules.remember import RememberState
from rules.setup import GameName, Setup, SetupError
from rules.solo import SoloState


@dataclass(frozen=True, kw_only=True)
class Game:
    name: GameName
    title: str
    summary: str
    state: type[State]
    family: Family
    min_players: int = 2
    max_players: int = 6
    default_players: int = 3
    hand: int
    """The cards dealt to each player."""
    options: Mapping[str, str]
    """House rules and variants, all off by default."""
    tells_story: bool = True
    how_to_play: tuple[str, ...]


_BOARD_OPTIONS = {
    "shed": "When stuck, you may drop a spare End or Once Upon a Time card without drawing.",
    "easy": "When none of your colours fits, you may lay beside any card on the board.",
}
_LAYING = (
    "Lay a card on a space of its own colour, sharing an edge with the last card laid.",
    "A blue character may bring one white action card, on any space beside it. Tell about both.",
    "If there is no room beside the last card, lay beside any card and tell about both.",
    "If nothing fits, swap one card with the bag. If the new card fits, lay it at once.",
)

_GAMES = (
    Game(
        name="never-ending",
        title="Never Ending Stories",
        summary="Lay pictures on the board, tell one tale together, and race to end it.",
        state=never_ending.NeverEndingState,
        family="board",
        hand=never_ending.HAND,
        options=_BOARD_OPTIONS,
        how_to_play=(
            "Everybody gets eight cards. A Once Upon a Time card in the middle begins the story.",
            "On your turn, put your picture into the story and stop mid-sentence for the next teller.",
            *_LAYING,
            "A wild goes on any empty space, and you tell nothing.",
            "When your only card is an End, give the story that kind of ending to win.",
        ),
    ),
    Game(
        name="solo",
        title="Solo Stories",
        summary="Tell a story by yourself that uses every card in your hand.",
        state=SoloState,
        family="board",
        min_players=1,
        max_players=1,
        default_players=1,
        hand=never_ending.HAND,
        options={"solvable": "Deal only a hand that can be finished without a swap.", **_BOARD_OPTIONS},
        how_to_play=(
            "You start with seven cards and one End card. Put each picture into your story.",
            *_LAYING,
            "Finish with your End card and that kind of ending. No swaps is a perfect game.",
        ),
    ),
    Game(
        name="continue",
        title="Continue the Story",
        summary="Every colour is a story. Tell its last piece to collect the cards.",
        state=continue_story.ContinueState,
        family="cards",
        hand=continue_story.HAND,
        options={
            "face-up": "Everybody can see every hand.",
            "fair-jolly": "The jolly must be played instead of being skipped, so it cannot be saved up.",
        },
        how_to_play=(
            "Everybody gets five cards. The leader lays any card and begins a story about it.",
            "In turn, lay one card of the same colour and go on. If you have none, you are skipped.",
            "Whoever lays the last card of that colour closes the story and collects its cards.",
            "The next player begins a new story in another colour.",
            "The jolly can be any colour, and you invent its picture.",
            "When every hand is empty, the most cards wins.",
        ),
    ),
    Game(
        name="remember",
        title="Remember the Story",
        summary="Retell the whole story from memory, then make it longer.",
        state=RememberState,
        family="cards",
        hand=0,
        options={"side-by-side": "Every card of the story stays in sight."},
        how_to_play=(
            "The first player turns up a card and begins a story about it.",
            "On your turn a new card covers the old ones. Retell the story with every picture in order.",
            "Then add a piece about the new card. If it is the jolly, invent its picture.",
            "Miss or mix up a picture and you are out. The next player tries with the same card.",
            "The last player still in wins.",
        ),
    ),
    Game(
        name="pizza",
        title="Pizza!",
        summary="Be the quickest to match the colour and name your picture.",
        state=PizzaState,
        family="cards",
        min_players=3,
        hand=1,
        options={"untimed": "No clock: take as long as you like to answer."},
        tells_story=False,
        how_to_play=(
            "Everybody but the dealer holds one card. The dealer turns up a card and calls its picture.",
            "If your card has the same colour, slap it down and name its picture. The jolly always matches.",
            "The quickest player who also named their card takes the pile and deals next.",
            "If nobody does, the pile stays and the dealer calls another colour.",
            "When the stack is used up, the most cards wins.",
        ),
    ),
)

GAMES: Mapping[str, Game] = {game.name: game for game in _GAMES}


def find_game(name: str) -> Game:
    if name not in GAMES:
        raise SetupError(f"There is no game called {name!r}. Choose from {', '.join(GAMES)}.")
    return GAMES[name]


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


def _check(setup: Setup) -> None:
    game = GAMES[setup.game]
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
    cards, needed = len(deck.ids), max(game.hand * setup.players, 2)
    if game.family == "board":
        if colours := [colour for colour, count in deck.colour_counts.items() if not count]:
            return f"a card in each of these colours: {', '.join(colours)}"
        if not deck.of_kind("end") or not deck.of_kind("once"):
            return "an End card and a Once Upon a Time card"
    if game.name == "solo":
        cards -= len(deck.of_kind("once") + deck.of_kind("wild") + deck.of_kind("end")) - 1
    return f"{needed - cards} more cards" if cards < needed else None
