"""`narrator deck`: what was read from a word list, to correct and keep."""

import json
import re
import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from narrator import decks
from narrator.cli.common import notice
from narrator.decks import WordList
from narrator.english import phrase
from narrator.errors import UserError
from narrator.files import MAX_FILE_BYTES
from rules import GAMES

_HELP = "Correct a card with “3 verb”, “3 remove” or “3 lava - melted rock”. Then “keep”, or Enter to leave."


def deck(
    file: Annotated[
        Path,
        typer.Argument(
            metavar="FILE", help="A word list: text, Word, a spreadsheet or TOML. - reads a pipe."
        ),
    ],
    as_json: Annotated[bool, typer.Option("--json", help="One JSON object a word.")] = False,
    keep: Annotated[
        bool, typer.Option("--keep", help="Add the deck to the start page without asking.")
    ] = False,
) -> None:
    """Show the cards that a word list makes.

    In a terminal you can then correct them, and keep them as a deck. The file is never changed.
    """
    if file == Path("-"):
        listed = decks.read_words(sys.stdin.buffer.read(MAX_FILE_BYTES), "Your words")
    else:
        listed = decks.load_words(file)
    if not listed.words:
        raise UserError(f"{listed.file} has no words. Put one on each line.")
    _show(listed, as_json)
    if keep:
        _keep(listed)
    elif _is_terminal() and not as_json and file != Path("-"):
        _correct(listed)


def _is_terminal() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


def _show(listed: WordList, as_json: bool = False) -> None:
    cards = listed.cards()
    notice(f"{listed.title}: {len(cards)} word{'s' * (len(cards) != 1)}.")
    width = max((max(len(phrase(card)), len(card.name)) for card in cards), default=0) + 2
    for number, card in enumerate(cards, 1):
        row = {"word": card.name, "part_of_speech": card.part_of_speech, "meaning": card.meaning}
        told = f"{number:3}  {card.name:{width}}{card.part_of_speech:11}{phrase(card):{width}}{card.meaning}"
        typer.echo(json.dumps(row) if as_json else told.rstrip())
    for note in dict.fromkeys([*listed.notes, *_problems(listed)]):
        notice(note)


def _problems(listed: WordList) -> list[str]:
    """One for each game that cannot be played."""
    problems = []
    for game in GAMES:
        try:
            decks.build_deck(listed, game)
        except UserError as error:
            problems.append(str(error))
    return problems


def _correct(listed: WordList) -> None:
    while typed := typer.prompt(_HELP, "", show_default=False, prompt_suffix="\n> ", err=True).strip():
        try:
            if typed.lower() == "keep":
                return _keep(listed)
            if change := re.fullmatch(r"(\d{1,3})\W*\s(.+)", typed):
                listed = replace(listed.corrected(int(change[1]), change[2]), notes=[])
                _show(listed)
        except UserError as error:
            notice(str(error))
    return notice("Nothing was kept.")


def _keep(listed: WordList) -> None:
    if len(problems := _problems(listed)) == len(GAMES):
        raise UserError(problems[0])
    with decks.laid_out({"Your words.json": json.dumps(listed.to_json()).encode()}) as path:
        kept = decks.keep(path)
    notice(f'Kept. It is on the start page, or use --deck "{kept}"')
