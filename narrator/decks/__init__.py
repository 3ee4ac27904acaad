"""Decks of your own, from a word list, a spreadsheet, a Word file or a TOML file."""

import re
from dataclasses import replace
from pathlib import Path, PurePath

from narrator.decks.building import WordList, build
from narrator.decks.images import Images
from narrator.decks.listed_words import MAX_WORDS, ListedWord, listed_word, too_many_words
from narrator.decks.shelf import discard, is_word_list, keep, kept_lists, laid_out
from narrator.decks.toml_decks import JSON_START, read_document
from narrator.decks.word_lists import MAX_ROWS, ListReader
from narrator.errors import UserError
from narrator.files import (
    TooManyRows,
    decode,
    encoding_note,
    file_kind,
    markup_size,
    read_file,
    read_tables,
    read_word,
)
from narrator.text import one_line
from rules import Deck, SetupError, find_game, new_setup

__all__ = [
    "WordList",
    "build_deck",
    "discard",
    "is_word_list",
    "keep",
    "kept_lists",
    "laid_out",
    "load_deck",
    "load_words",
    "read_words",
]

_MAX_TEXT = 1_000_000
_MAX_LINES = 20_000
_MAX_MARKUP = 5_000_000


def load_deck(path: Path | str, game: str, players: int | None = None) -> Deck:
    return build_deck(load_words(path), game, players)


def build_deck(listed: WordList, game: str, players: int | None = None) -> Deck:
    """The deck for one game. Without `players` it is big enough for a full table."""
    try:
        rules = find_game(game)
        seats = rules.max_players if players is None else players
        new_setup(game, seats)
        return new_setup(game, seats, deck=build(listed, rules, seats)).deck
    except SetupError as error:
        raise UserError(str(error)) from error


def load_words(path: Path | str) -> WordList:
    path = Path(path).expanduser()
    return read_words(read_file(path), path.name, path.parent)


def read_words(data: bytes, filename: str, folder: Path | None = None) -> WordList:
    """`folder` holds the images that the list names."""
    reader = ListReader(PurePath(one_line(filename)))
    name = reader.file.name
    try:
        _read(reader, data, name)
    except TooManyRows:
        raise too_many_words(name) from None
    if len(reader.found) > 40 * MAX_WORDS:
        raise too_many_words(name)
    images = Images(folder)
    first: dict[str, ListedWord] = {}
    for word in (listed_word(where, fields) for where, fields in reader.found):
        earlier = first.setdefault(word.name.casefold(), word)
        if word.colour and earlier.colour not in (None, word.colour):
            raise UserError(
                f"{word.where}: {word.name} is already a {earlier.colour} card. Keep one of the two."
            )
    if len(first) > MAX_WORDS:
        raise too_many_words(name, len(first))
    words = [replace(w, image=images.embed(w.image, w.where)) if w.image else w for w in first.values()]
    title = one_line(reader.title or re.sub("[-_]", " ", reader.file.stem))[:60] or "My deck"
    return WordList(name, title, words, reader.notes)


def _read(reader: ListReader, data: bytes, name: str) -> None:
    kind = file_kind(data, name)
    if kind == "workbook":
        reader.read_workbook(read_tables(data, name, max_rows=MAX_ROWS))
        return
    # Before any costly work. Pictures may be large, and a spreadsheet may end in many empty rows.
    if kind == "text" and len(re.sub(rb";base64,[\w+/=]+", b"", data.rstrip(b" \t\r\n,;\0"))) > _MAX_TEXT:
        raise too_many_words(name)
    if kind == "word" and markup_size(data, name) > _MAX_MARKUP:
        raise too_many_words(name)
    word = read_word(data, name) if kind == "word" else None
    text = (word.text if word else decode(data, name)).rstrip(" \t\n,;")
    if text.count("\n") > _MAX_LINES or (kind == "word" and len(text) > _MAX_TEXT):
        raise too_many_words(name)
    if re.match(r"\s*<(?:!doctype|html|\?xml)", text, re.IGNORECASE):
        raise UserError(f"{name} is a web page, not a word list. Put one word on each line.")
    if name.lower().endswith(".toml") or "[[cards]]" in text or JSON_START.match(text):
        reader.title, reader.found = read_document(text, reader.file)
    elif word:
        reader.read_word(word)
    else:
        reader.read_text(text)
    reader.notes += filter(None, [encoding_note(data, name)] if kind == "text" else [])
