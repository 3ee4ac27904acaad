"""Cards, the board, the story and the scores, as things to print. Colours are always spelt out too."""

import unicodedata
from collections.abc import Collection, Iterable, Mapping, Sequence

from rich import box
from rich.cells import cell_len, set_cell_size
from rich.console import Group, RenderableType
from rich.panel import Panel
from rich.table import Table as Grid
from rich.text import Text

from narrator.table import Player, Turn
from narrator.table.transcript import stories_in
from narrator.telling import join_story, picture_spans
from narrator.text import one_line
from rules import Card, NeverEndingView, Series, Setup

# From the 256-colour cube, which looks the same on light and dark terminals.
_BRIGHT = {"blue": "color(75)", "yellow": "color(220)", "green": "color(77)", "pink": "color(212)"}
_PALE = {"blue": "color(153)", "yellow": "color(229)", "green": "color(194)", "pink": "color(225)"}
_INK = "color(16)"
_CELL = 5

BOARD_KEY = "Letters are colours. Lay on a space in [ ]. The last card laid is in > <."
SOURCE_NOTES = {"mock": " (mock words)", "fallback": " (a stock line, not the model's)"}


def _is_two_cells(emoji: str) -> bool:
    """Terminals disagree about the width of the other emoji, which would bend the board."""
    return len(emoji) == 1 and unicodedata.east_asian_width(emoji) == "W"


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


def hand(cards: Sequence[Card], playable: Collection[str]) -> Text:
    lines = []
    for number, card in enumerate(cards, 1):
        mark = Text(f"▶ {number} ", "bold") if card.id in playable else Text(f"  {number} ", "dim")
        lines.append(Text.assemble(mark, label(card)))
    return Text("\n").join(lines)


def board(setup: Setup, view: NeverEndingView, marks: Mapping[str, str]) -> Text:
    """An empty space shows its colour's letter, and a marked one stands in brackets."""
    assert setup.board is not None
    laid, lines = dict(view.board), []
    for spaces in setup.board.grid:
        cells = []
        for space in spaces:
            colour = setup.board.colours[space]
            letter = (colour or "*")[0].upper()
            if space in laid:
                cells.append(_laid(setup.deck[laid[space]], latest=space == view.latest))
            elif space in marks:
                mark = marks[space] + letter
                cells.append(Text(f"[{mark}]".center(_CELL), f"bold {colour_style(colour)}"))
            else:
                cells.append(
                    Text(
                        letter.lower().center(_CELL), f"color(244) on {_PALE.get(colour or '', 'color(255)')}"
                    )
                )
        lines.append(Text(" ").join(cells))
    return Text("\n", no_wrap=True).join(lines)


def _laid(card: Card, *, latest: bool) -> Text:
    if _is_two_cells(card.emoji):
        shown = f">{card.emoji}< " if latest else f" {card.emoji}  "
    else:
        shown = (">" if latest else "") + one_line(card.noun or card.name)
        if cell_len(shown) > _CELL:
            shown = set_cell_size(shown, _CELL - 1) + "…"
    return Text(set_cell_size(shown, _CELL), f"bold {colour_style(card.colour, card.kind)}")


def beside(left: Text, right: Text, width: int) -> RenderableType:
    """Side by side if the screen is wide enough, and otherwise one above the other."""
    if sum(max(line.cell_len for line in text.split()) for text in (left, right)) + 2 > width:
        return Group(left, Text(), right)
    grid = Grid.grid(padding=(0, 2))
    grid.add_row(left, right)
    return grid


def bullets(points: Iterable[Text]) -> Grid:
    grid = Grid.grid(padding=(0, 1))
    for point in points:
        grid.add_row(" •", point)
    return grid


def told(turn: Turn) -> Text:
    """A turn's words with its pictures picked out."""
    text = Text(turn.text)
    for start, end, card in picture_spans(turn.text, turn.pictures):
        text.stylize(f"bold {colour_style(card.colour, card.kind)}", start, end)
    return text


def story(turns: Sequence[Turn], title: str, *, letters: int | None = None) -> Panel:
    """`letters` keeps a long story to about its last so many."""
    paragraphs = []
    for pieces in stories_in(turns):
        shown = list(pieces)
        while letters and len(shown) > 1 and sum(len(turn.text) for turn in shown) > letters:
            del shown[0]
        text = Text()
        for turn in shown:
            joined = join_story([text.plain, turn.text])
            before = joined.removesuffix(turn.text)
            text = text[: len(before.rstrip())] + before[len(before.rstrip()) :] + told(turn) + turn.full_stop
        paragraphs.append(Text("… " if len(shown) < len(pieces) else "") + text)
    body = Text("\n\n").join(paragraphs) or Text("Nothing has been told yet.", "dim")
    return Panel(body, title=Text(one_line(title), "bold"), title_align="left", border_style="color(141)")


def scores(players: Sequence[Player], points: Sequence[int], what: str) -> Text:
    each = (f"{face(player)} {player.name} {score}" for player, score in zip(players, points, strict=True))
    return Text(f"{what}: {'   '.join(each)}")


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
