"""`narrator deck`: what was read from a word list."""

import json
from pathlib import Path
from typing import Annotated

import typer

from narrator.cli.common import notice
from narrator.decks import build_deck, load_words
from narrator.english import phrase
from narrator.errors import UserError
from rules import GAMES


def deck(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="A word list, spreadsheet, Word or TOML file.")
    ],
    as_json: Annotated[bool, typer.Option("--json", help="One JSON object a word.")] = False,
) -> None:
    """Show the cards that a word list makes, before you play or print them.

    To correct a part of speech, write it after the word in the file: smoke (noun).
    """
    listed = load_words(file)
    cards = listed.cards()
    if not cards:
        raise UserError(f"{listed.file} has no words. Put one on each line.")
    notice(f"{listed.title}: {len(cards)} word{'s' * (len(cards) != 1)}.")
    width = max(len(phrase(card)) for card in cards) + 2
    for card in cards:
        row = {"word": card.name, "part_of_speech": card.part_of_speech, "meaning": card.meaning}
        told = f"{card.name:{width}}{card.part_of_speech:11}{phrase(card):{width}}{card.meaning}"
        typer.echo(json.dumps(row) if as_json else told.rstrip())
    problems = []
    for game in GAMES:
        try:
            build_deck(listed, game)
        except UserError as error:
            problems.append(str(error))
    for note in dict.fromkeys([*listed.notes, *problems]):
        notice(note)
