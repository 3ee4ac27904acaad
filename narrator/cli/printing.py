"""`narrator print`: cards, board, rules and worksheets."""

import sys
import webbrowser
from itertools import count
from pathlib import Path
from typing import Annotated

import typer

from narrator.cli.common import notice
from narrator.decks import load_deck
from narrator.errors import UserError
from narrator.judging import read_mood
from narrator.publish import Part, Size, new_hand_number, printable
from narrator.table import write_output
from rules import DEFAULT_GAME, GAMES, MOODS, standard_deck


def print_cards(
    game: Annotated[str, typer.Argument(metavar="GAME", help=f"One of: {', '.join(GAMES)}.")] = DEFAULT_GAME,
    deck: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Your own deck: a word list, spreadsheet or TOML file."),
    ] = None,
    cards: Annotated[bool, typer.Option("--cards", help="The cards to cut out.")] = False,
    board: Annotated[bool, typer.Option("--board", help="The board.")] = False,
    rules: Annotated[bool, typer.Option("--rules", help="One sheet on how to play.")] = False,
    worksheet: Annotated[
        bool, typer.Option("--worksheet", help="A writing sheet that gives a whole class the same hand.")
    ] = False,
    answer: Annotated[
        bool, typer.Option("--answer", help="The worksheet, and one way to lay its hand for the teacher.")
    ] = False,
    seed: Annotated[
        int | None,
        typer.Option(metavar="N", min=0, help="The worksheet with this hand. Same number, same hand."),
    ] = None,
    ending: Annotated[
        str | None,
        typer.Option(metavar="MOOD", help="The worksheet's End card: happy, sad, scary or surprise."),
    ] = None,
    opening: Annotated[
        str, typer.Option(metavar="TEXT", help="The words that the worksheet's story begins with.")
    ] = "",
    size: Annotated[Size, typer.Option(help="With small, the board fits on one sheet.")] = "large",
    backs: Annotated[bool, typer.Option("--backs", help="Card backs, for printing on both sides.")] = False,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Where to save it: an .html file, or a folder.")
    ] = None,
) -> None:
    """Make cards, a board or a worksheet to print on A4 or Letter.

    Name the parts you want, or none for the cards, board and rules. The result is one HTML file to print
    from a browser. Without --out it is saved in this folder and opened, or written to a pipe if there is one.
    """
    wanted: dict[Part, bool] = {
        "cards": cards,
        "board": board,
        "rules": rules,
        "worksheet": worksheet or answer or seed is not None or bool(ending or opening),
        "answer": answer,
    }
    if game not in GAMES:
        advice = f"For the {game}, use --{game}." if game in wanted else f"Choose from {', '.join(GAMES)}."
        raise UserError(f"There is no game called {game!r}. {advice}")
    parts = [part for part, asked in wanted.items() if asked]
    if backs and parts and not cards:
        raise UserError("--backs puts backs on the cards, so add --cards too.")
    mood = read_mood(ending or "")
    if ending is not None and mood is None:
        raise UserError(f"There is no {ending!r} ending. Choose from {', '.join(MOODS)}.")
    hand = new_hand_number() if seed is None else seed
    chosen = load_deck(deck, game) if deck else standard_deck(GAMES[game].family)
    page = printable(chosen, parts, size=size, backs=backs, seed=hand, ending=mood, opening=opening).encode()

    if out is None and _piped():
        typer.echo(page, nl=False)
    else:
        name = f"worksheet-{hand}" if wanted["worksheet"] else f"{game}-{'-'.join(parts) or 'set'}"
        target = _target(out or Path(), name)
        write_output(target, page)
        notice(f"Saved {target}. Print it from your browser, at 100% scale.")
        if out is None:
            webbrowser.open(target.resolve().as_uri())
    if wanted["worksheet"] and seed is None:
        notice(f"For the same hand again, use --seed {hand}.")


def _piped() -> bool:
    return not sys.stdout.isatty()


def _target(out: Path, name: str) -> Path:
    """The file that was named, or a new one in the folder that was."""
    if out.is_dir() or not (out.suffix or out.exists()):
        names = (out / (f"{name}.html" if number == 1 else f"{name} ({number}).html") for number in count(1))
        return next(path for path in names if not path.exists())
    if out.suffix.lower() not in (".html", ".htm"):
        raise UserError(
            f"Cannot save as {out}: end the name in .html. For a PDF, print that file and choose Save as PDF."
        )
    return out
