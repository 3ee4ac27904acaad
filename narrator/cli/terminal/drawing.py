"""Cards, the story and the scores, as things to print. Colours are always spelt out too."""

from collections.abc import Iterable, Sequence

from rich import box
from rich.panel import Panel
from rich.table import Table as Grid
from rich.text import Text

from narrator.cli.common import out
from narrator.english import picture_spans
from narrator.games import Turn, stories_in
from narrator.table import Player
from narrator.telling import join_story
from narrator.text import one_line
from rules import Card, Deck, Series, View

# From the 256-colour cube, which looks the same on light and dark terminals.
_BRIGHT = {"blue": "color(75)", "yellow": "color(220)", "green": "color(77)", "pink": "color(212)"}
_INK = "color(16)"
_STORY_LINES = 7
"""Leaves room for a board and a question on a screen of 24 lines."""

SOURCE_NOTES = {"mock": " (mock words)", "fallback": " (a stock line, not the model's)"}


def colour_style(colour: str | None, kind: str = "") -> str:
    other = {"jolly": "color(203)", "action": "color(255)"}.get(kind, "color(183)")
    return f"{_INK} on {_BRIGHT.get(colour or '', other)}"


def label(card: Card, *, colour: bool = True) -> Text:
    """For example "🐶 dog (blue)"."""
    note = card.colour or {"action": "action", "jolly": "any colour"}.get(card.kind)
    name = Text(one_line(card.name), colour_style(card.colour, card.kind))
    return Text.assemble(
        one_line(card.emoji) and f"{one_line(card.emoji)} ", name, f" ({note})" if note and colour else ""
    )


def row(cards: Sequence[Card], *, colour: bool = True) -> Text:
    return Text("  ").join(label(card, colour=colour) for card in cards)


def face(player: Player) -> str:
    return player.teller.emoji if player.teller else "🙂"


def hand(deck: Deck, game: View) -> Text:
    lines, playable = [], {move.cards[0] for move in game.moves if move.cards}
    for number, card in enumerate((deck[card] for card in game.hand), 1):
        mark = Text(f"▶ {number} ", "bold") if card.id in playable else Text(f"  {number} ", "dim")
        lines.append(Text.assemble(mark, label(card)))
    return Text("\n").join(lines)


def bullets(points: Iterable[Text], *, numbered: bool = False) -> Grid:
    grid = Grid.grid(padding=(0, 1))
    for number, point in enumerate(points, 1):
        grid.add_row(f" {number}." if numbered else " •", point)
    return grid


def told(turn: Turn) -> Text:
    """A turn's words with its pictures picked out."""
    text = Text(turn.text)
    for start, end, card in picture_spans(turn.text, turn.pictures):
        text.stylize(f"bold {colour_style(card.colour, card.kind)}", start, end)
    return text


def story(turns: Sequence[Turn], title: str, *, recent: bool = False) -> Panel:
    """`recent` keeps a long story to as much of its end as fits the screen."""
    letters = (out.width - 10) * max(_STORY_LINES, out.height - 24 + _STORY_LINES)
    paragraphs = []
    for pieces in stories_in(turns):
        shown = list(pieces)
        while recent and len(shown) > 1 and sum(len(turn.text) for turn in shown) > letters:
            del shown[0]
        text = Text()
        for turn in shown:
            joined = join_story([text.plain, turn.text])
            before = joined.removesuffix(turn.text)
            text = text[: len(before.rstrip())] + before[len(before.rstrip()) :] + told(turn) + turn.full_stop
        paragraphs.append(Text("… " if len(shown) < len(pieces) else "") + text)
    body = Text("\n\n").join(paragraphs) or Text("Nothing has been told yet.", "dim")
    return Panel(body, title=Text(one_line(title), "bold"), title_align="left", border_style="color(141)")


def scores(players: Sequence[Player], points: Sequence[int]) -> Text:
    each = (f"{face(player)} {player.name} {score}" for player, score in zip(players, points, strict=True))
    return Text(f"Cards collected: {'   '.join(each)}")


def score_table(players: Sequence[Player], series: Series) -> Grid:
    grid = Grid(box=box.ROUNDED, border_style="color(141)")
    grid.add_column("Game")
    for player in players:
        grid.add_column(Text(player.name), justify="right")
    for number, points in enumerate(series.points, 1):
        grid.add_row(f"{number} of {series.length}", *map(str, points))
    grid.add_section()
    grid.add_row("Points", *map(str, series.totals), style="bold" if series.scoring == "points" else "dim")
    grid.add_row(
        "Games won", *map(str, series.games_won), style="bold" if series.scoring == "games" else "dim"
    )
    return grid
