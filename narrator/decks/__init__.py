"""Decks of your own, from a word list, a CSV file or a TOML file."""

import re
from pathlib import Path, PurePath

from narrator.decks.building import build
from narrator.decks.images import Images
from narrator.decks.reading import read_list
from narrator.decks.toml_decks import read_toml
from narrator.errors import UserError
from narrator.files.text import decode
from narrator.text import one_line
from rules import Deck, SetupError, find_game, new_setup

__all__ = ["MAX_BYTES", "load_deck", "parse_deck"]

MAX_BYTES = 20_000_000


def load_deck(path: Path | str, game: str, players: int | None = None) -> Deck:
    """The deck for one game. Without `players` it is big enough for a full table."""
    path = Path(path).expanduser()
    if not path.is_file():
        problem = "is not a file" if path.exists() else "was not found"
        raise UserError(
            f"The deck {one_line(str(path))} {problem}. Give a word list, a CSV file or a TOML file."
        )
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise UserError(f"The deck {one_line(str(path))} could not be read: {error.strerror}.") from error
    return _deck(data, path.name, game, players, Images(path.parent))


def parse_deck(data: bytes, filename: str, game: str, players: int | None = None) -> Deck:
    """The same for an uploaded file, which has no folder to take images from."""
    return _deck(data, filename, game, players, Images(None))


def _deck(data: bytes, filename: str, game: str, players: int | None, images: Images) -> Deck:
    file = PurePath(one_line(filename))
    if len(data) > MAX_BYTES:
        raise UserError(f"{file.name} is too big for a deck: the limit is {MAX_BYTES // 1_000_000} MB.")
    text = decode(data, file.name)
    if re.match(r'\s*(?:[\[{]\s*["{]|<!doctype|<html|<\?xml)', text, re.IGNORECASE):
        raise UserError(
            f"{file.name} is not a word list, a CSV file or a TOML file. Put one word on each line."
        )
    is_toml = file.suffix.lower() == ".toml" or "[[cards]]" in text
    title, entries = (read_toml if is_toml else read_list)(text, file)
    try:
        rules = find_game(game)
        seats = rules.max_players if players is None else players
        new_setup(game, seats)
        deck = build(title or file.stem, entries, rules, seats, images, file.name)
        return new_setup(game, seats, deck=deck).deck
    except SetupError as error:
        raise UserError(str(error)) from error
