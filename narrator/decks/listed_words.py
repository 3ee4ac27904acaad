"""One card as its author wrote it, checked but with nothing filled in, and what the labels round it mean."""

import re
import textwrap
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypeVar

from narrator.english import base_forms
from narrator.errors import UserError
from narrator.text import one_line
from rules import COLOURS, CardKind, Colour, PartOfSpeech

T = TypeVar("T")

MAX_WORDS = 300
_MAX_NAME = 40
_MAX_MEANING = 100
_MAX_COPIES = 12

EMOJI = re.compile(
    r"(?:[0-9#*]\ufe0f?\u20e3|[\U0001f000-\U0001faff\u2190-\u21ff\u2300-\u23ff\u25a0-\u27bf\u2b00-\u2bff]"
    r"|[\u200d\ufe0f\U000e0020-\U000e007f])+"
)
FIELDS = {
    "name": "word|name|card|card name|term|vocabulary|vocab|spelling|keyword|english"
    r"|(?:\w+ )?(?:key|new|target|focus|vocab\w*|spelling) (?:word|term)",
    "part_of_speech": "parts? of speech|pos|word class|word type",
    "meaning": r"(?:\w+ )?(?:meaning|definition|translation|description)",
    "colour": "(?:card |border )?colou?r|border",
    "kind": "kind|type|card type",
    "emoji": "emoji|icon",
    "image": "(?:image|picture)(?: file| path)?|photo|file",
    "other_names": "other name|synonym|aliase?|also|also called",
    "noun": "noun",
    "phrase": "phrase",
    "copies": "copies",
}
_UNUSED = re.compile(
    r"(?:example|(?:example )?sentence|note|comment|no|number|id|week|unit|topic|category|drawing|)s?"
)
_KINDS: dict[CardKind, str] = {
    "character": "character|person|people|animal|creature",
    "place": "place|setting|location",
    "thing": "thing|object|item",
    "action": "action",
}
_PARTS: dict[PartOfSpeech, str] = {
    "noun": r"(?:\w+ ){0,2}noun|n|naming",
    "verb": r"(?:\w+ ){0,2}verb|vb?|doing|infinitive|base form|simple past"
    r"|(?:past|present) (?:tense|simple|participle)",
    "adjective": r"(?:\w+ ){0,2}adjective|adj|describing",
    # Like adverbs, these take no article and never change.
    "adverb": r"(?:\w+ ){0,2}adverb(?:ial)?|adv"
    r"|prep(?:osition)?|conj(?:unction)?|connective|pronoun|determiner",
}


@dataclass(frozen=True)
class ListedWord:
    where: str
    """For messages: "words.csv, row 4"."""
    name: str
    part_of_speech: PartOfSpeech | None
    meaning: str
    kind: CardKind | None
    colour: Colour | None
    emoji: str
    image: str
    noun: str
    phrase: str
    other_names: tuple[str, ...]
    copies: int


def too_many_words(file: str, count: int | None = None) -> UserError:
    return UserError(
        f"{file} has {count or 'too many'} words, and a deck takes {MAX_WORDS} at most. Split it up."
    )


def _plain(label: str) -> str:
    label = re.sub(r"(?<=\w)\s*\(.*\)", "", unicodedata.normalize("NFKC", label[:100]).lower())
    return " ".join(re.findall(r"[^\W\d_]+", label))


def _which(patterns: Mapping[T, str], label: str) -> T | None:
    return next((key for key, names in patterns.items() if re.fullmatch(f"(?:{names})s?", label)), None)


def field(heading: str) -> str | None:
    """What a column or a TOML key holds."""
    return _which(FIELDS, _plain(heading))


def is_unused(heading: str) -> bool:
    """A column that a teacher's sheet may have and a card has no use for."""
    return bool(_UNUSED.fullmatch(_plain(heading)))


def group(label: str) -> dict[str, str]:
    """What a label like "Verbs", "Places" or "blue cards" says about the words under it."""
    plain = re.sub(r" (?:card|word)s?$", "", _plain(label))
    found = {
        "colour": plain if plain in COLOURS else None,
        "kind": _which(_KINDS, plain),
        "part_of_speech": _which(_PARTS, plain),
    }
    return {name: value for name, value in found.items() if value}


def listed_word(where: str, fields: Mapping[str, str]) -> ListedWord:
    given = {key: one_line(value) for key, value in fields.items()}
    written = given.get("name", "")
    name = " ".join(EMOJI.sub(" ", written).split()).strip(" .,;:*“”")
    if name.count('"') == 1 or fields.get("name", "").count("\n") > 1:
        raise UserError(f"{where}: look for a quotation mark left open.")
    if not any(letter.isalpha() for letter in name):
        found = f", and {written[:_MAX_NAME]!r} has no letters" if written else ""
        raise UserError(f"{where}: every card needs a word{found}. Add one.")
    kind, part = _kind_and_part(where, given)
    name = name.strip('"')
    if re.fullmatch(r"to [a-z]+(?: [a-z]+)?", name, re.IGNORECASE):
        name, part = name[3:], part or "verb"
    if not part and not kind and re.match("[Tt]o [a-z]", given.get("meaning", "")):
        part = "verb" if "verb" in base_forms(name.lower().split()[0]) else None
    phrase = given.get("phrase", "")
    if article := re.match(r"(?:an?|the|some) (?=\S)", name, re.IGNORECASE):
        name, part = name[article.end() :], part or "noun"
        phrase = phrase or article[0].lower() + name
    others = tuple(filter(None, map(str.strip, re.split(r"[,;|/]", given.get("other_names", "")))))
    for text in (name, given.get("noun", ""), *others, phrase[: len(phrase) // 2]):
        if len(text) > _MAX_NAME:
            raise UserError(
                f"{where}: {text[:_MAX_NAME]!r}… is too long for a card. "
                f"Give one word or short name to a line, of {_MAX_NAME} letters at most."
            )
    beside = EMOJI.search(written)
    colour = _plain(given.get("colour", "")) or given.get("colour", "")
    return ListedWord(
        where=where,
        name=name,
        part_of_speech=part,
        meaning=textwrap.shorten(given.get("meaning", ""), _MAX_MEANING, placeholder="…"),
        kind="action" if colour == "white" else kind,
        colour=None if colour == "white" else _colour(where, colour),
        emoji=_emoji(where, given.get("emoji") or (beside[0] if beside else "")),
        image=fields.get("image", "").strip(),
        noun=given.get("noun", ""),
        phrase=phrase,
        other_names=others[:20],
        copies=_copies(where, given.get("copies") or "1"),
    )


def _kind_and_part(where: str, given: Mapping[str, str]) -> tuple[CardKind | None, PartOfSpeech | None]:
    """Either column may hold either. Of "noun/verb", the first counts."""
    kind, part = None, None
    for text in filter(None, (given.get("kind"), given.get("part_of_speech"))):
        label = _plain(re.split(r"[/,;&]| or | and ", text)[0])
        if not group(label).keys() - {"colour"}:
            raise UserError(
                f"{where}: {text[:20]!r} is not a kind of card. "
                f"Use {', '.join([*_PARTS, *_KINDS])}, or leave it out."
            )
        kind, part = _which(_KINDS, label) or kind, _which(_PARTS, label.removesuffix(" word")) or part
    return kind, part


def _colour(where: str, text: str) -> Colour | None:
    for colour in COLOURS:
        if text in (colour, colour[0]):
            return colour
    if text:
        raise UserError(
            f"{where}: {text[:20]!r} is not a card colour. Use blue, yellow, green or pink, or leave it out."
        )
    return None


def _emoji(where: str, text: str) -> str:
    if text and not text.strip("?"):
        raise UserError(f"{where}: the emoji was lost when the file was saved. Save it as CSV UTF-8.")
    if text and (len(text) > 16 or not EMOJI.fullmatch(text.replace(" ", ""))):
        raise UserError(f"{where}: {text[:20]!r} is not an emoji. Paste one in, or leave it out.")
    return text


def _copies(where: str, text: str) -> int:
    text = re.sub(r"[.,]0+$", "", text)  # as a spreadsheet may save it
    if text not in map(str, range(1, _MAX_COPIES + 1)):
        raise UserError(f"{where}: copies must be a number from 1 to {_MAX_COPIES}, not {text[:20]!r}.")
    return int(text)
