"""One card as its author wrote it, checked but with nothing filled in."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import PurePath

from narrator.errors import UserError
from narrator.text import one_line
from rules.cards import COLOURS, CardKind, Colour

MAX_WORDS = 300
MAX_NAME = 40
MAX_COPIES = 12

EMOJI = re.compile(
    r"(?:[0-9#*]\ufe0f?\u20e3|[\U0001f000-\U0001faff\u2190-\u21ff\u2300-\u23ff\u25a0-\u27bf\u2b00-\u2bff]"
    r"|[\u200d\ufe0f\U000e0020-\U000e007f])+"
)
KINDS: dict[CardKind, tuple[str, ...]] = {
    "character": ("character", "person", "people", "animal", "creature"),
    "place": ("place", "setting", "location"),
    "thing": ("thing", "object", "item", "noun"),
    "action": ("action", "verb"),
}
_NOT_NOUNS = ("adjective", "adj", "adverb", "adv", "preposition", "conjunction", "pronoun")


@dataclass(frozen=True)
class Entry:
    where: str
    """For messages: "words.csv, row 4"."""
    name: str
    kind: CardKind | None = None
    colour: Colour | None = None
    emoji: str = ""
    image: str = ""
    noun: str = ""
    phrase: str = ""
    other_names: tuple[str, ...] = ()
    copies: int = 1


def check_size(count: int, file: PurePath) -> None:
    if count > MAX_WORDS:
        raise UserError(f"{file.name} has {count} words, and a deck takes {MAX_WORDS} at most. Split it up.")


def entry(where: str, fields: Mapping[str, str]) -> Entry:
    given = {key: one_line(value) for key, value in fields.items()}
    written = given.get("name", "")
    name = " ".join(EMOJI.sub(" ", written).split()).strip(' .,;:"“”')
    if not any(letter.isalpha() for letter in name):
        found = f", and {written[:MAX_NAME]!r} has no letters" if written else ""
        raise UserError(f"{where}: every card needs a word{found}. Add one.")
    if fields.get("name", "").count("\n") > 1:
        raise UserError(f"{where}: this word runs over several lines. Look for a quotation mark left open.")
    kind = _label(given.get("kind", ""))
    if re.fullmatch(r"to [a-z]+", name):
        name, kind = name.removeprefix("to "), kind or "verb"
    if kind in _NOT_NOUNS:
        given["phrase"], kind = given.get("phrase") or name, "thing"  # never "an enormous"
    article = re.match(r"(?:an?|the|some) (?=\S)", name, re.IGNORECASE)
    phrase = given.get("phrase") or (article[0].lower() + name[article.end() :] if article else "")
    name = name[article.end() :] if article else name
    others = tuple(filter(None, map(str.strip, re.split(r"[,;|/]", given.get("other_names", "")))))
    for text in (name, given.get("noun", ""), *others, phrase[: len(phrase) // 2]):
        if len(text) > MAX_NAME:
            raise UserError(
                f"{where}: {text[:MAX_NAME]!r}… is too long for a card. "
                f"Give one word or short name to a line, of {MAX_NAME} letters at most."
            )
    beside = EMOJI.search(written)
    colour = _label(given.get("colour", ""))
    return Entry(
        where=where,
        name=name,
        kind="action" if colour == "white" else _kind(where, kind),
        colour=None if colour == "white" else _colour(where, colour),
        emoji=_emoji(where, given.get("emoji") or (beside[0] if beside else "")),
        image=fields.get("image", "").strip(),
        noun=given.get("noun", ""),
        phrase=phrase,
        other_names=others[:20],
        copies=_copies(where, given.get("copies") or "1"),
    )


def _label(text: str) -> str:
    return unicodedata.normalize("NFKC", text).lower().strip(" .")


def _colour(where: str, text: str) -> Colour | None:
    for colour in COLOURS:
        if text in (colour, colour[0]):
            return colour
    if text:
        raise UserError(
            f"{where}: {text[:20]!r} is not a card colour. Use blue, yellow, green or pink, or leave it out."
        )
    return None


def _kind(where: str, text: str) -> CardKind | None:
    if text.removesuffix("s") == "noun":
        return None  # it may still be a character or a place
    for kind, names in KINDS.items():
        if text.removesuffix("s") in names:
            return kind
    if text:
        raise UserError(
            f"{where}: {text[:20]!r} is not a kind of card. Use {', '.join(KINDS)}, or leave it out."
        )
    return None


def _emoji(where: str, text: str) -> str:
    if text and not text.strip("?"):
        raise UserError(f"{where}: the emoji was lost when the file was saved. Save it as CSV UTF-8.")
    if text and (len(text) > 16 or not EMOJI.fullmatch(text.replace(" ", ""))):
        raise UserError(f"{where}: {text[:20]!r} is not an emoji. Paste one in, or leave it out.")
    return text


def _copies(where: str, text: str) -> int:
    text = re.sub(r"[.,]0+$", "", _label(text))  # as a spreadsheet may save it
    if text not in map(str, range(1, MAX_COPIES + 1)):
        raise UserError(f"{where}: copies must be a number from 1 to {MAX_COPIES}, not {text[:20]!r}.")
    return int(text)
