"""Finding the cards in a TOML file, or in the JSON that the start page keeps."""

import json
import re
import tomllib
from collections.abc import Iterator
from pathlib import PurePath

from narrator.decks.listed_words import FIELDS, field, group, is_unused
from narrator.errors import UserError
from narrator.text import one_line

_ABOUT_THE_DECK = ("name", "title", "description", "author", "version", "family", "deck")
JSON_START = re.compile(r'\s*(?:\[\s*["{]|\{\s*")')


def read_document(text: str, file: PurePath) -> tuple[str, list[tuple[str, dict[str, str]]]]:
    """The title, and each card's place and fields."""
    text = re.sub(r"(?m)^```.*", "", text).replace("\xa0", " ")  # pasted from a chat or a web page
    language = "JSON" if JSON_START.match(text) else "TOML"
    try:
        document = _from_json(text) if language == "JSON" else tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        hint = " Use straight quotation marks." if re.search(r"=\s*\[?[“‘]", text) else ""
        raise UserError(f"{file.name} is not valid {language}: {error}.{hint}") from error
    if isinstance(deck := document.get("deck"), dict):
        document |= deck
    if document.get("version", 1) not in (1, 2, "1", "2"):
        raise UserError(
            f"{file.name} is a deck for a newer Story Narrator. Update, or remove its version line."
        )
    written = [card for key, value in document.items() for card in _cards(key, value, file)]
    return str(document.get("name") or document.get("title") or ""), [
        (where := f"{file.name}, card {number}", _fields(where, card))
        for number, card in enumerate(written, start=1)
        # A copy of a built-in deck lists its special cards, but every game brings its own.
        if card.get("kind") not in ("end", "once", "wild", "jolly")
    ]


def _from_json(text: str) -> dict[str, object]:
    """A deck, a list of cards, or a card a line as `narrator deck --json` prints them."""
    values = json.loads("[" + re.sub(r"(?m)(?<=\})\s*^(?=\{)", ",", text) + "]")
    return (
        {"cards": values}
        if values[1:]
        else values[0]
        if isinstance(values[0], dict)
        else {"cards": values[0]}
    )


def _cards(key: str, value: object, file: PurePath) -> Iterator[dict[str, object]]:
    if key in _ABOUT_THE_DECK:
        return
    shared = group(key)
    if not shared and field(key) != "name":
        raise UserError(f"{file.name}: a deck has a name, and words or [[cards]], but no {one_line(key)!r}.")
    if isinstance(value, list):
        for card in value:
            yield {**shared, **(card if isinstance(card, dict) else {"name": card})}
    elif isinstance(value, dict) and all(isinstance(card, dict) for card in value.values()):
        for name, card in value.items():
            yield {**shared, "name": name, **card}
    elif isinstance(value, dict) and all(map(group, value)):
        for label, cards in value.items():
            yield from _cards(label, cards, file)
    else:
        raise UserError(f'{file.name}: begin each card with [[cards]], or write words = ["cat", "dog"].')


def _fields(where: str, card: dict[str, object]) -> dict[str, str]:
    fields = {}
    for key, value in card.items():
        name = field(key)
        if name is None:
            if value is not None and not is_unused(key):
                raise UserError(
                    f"{where}: a card has no {one_line(key)!r}. It can have: {', '.join(FIELDS)}."
                )
        elif name == "other_names" and isinstance(value, list):
            fields[name] = ", ".join(map(str, value))
        elif type(value) in (str, int):
            fields[name] = str(value)
        elif value is not None:
            raise UserError(f"{where}: its {name} must be one piece of text, in quotation marks.")
    return fields
