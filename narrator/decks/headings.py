"""What a column heading, a TOML key or the label of a group of words means."""

import re

from narrator.decks.entries import KINDS
from rules import COLOURS

FIELDS = {
    "name": "word, words, name, names, card, cards, card name, term, terms, vocabulary, vocab, spelling, "
    "spellings, keyword, keywords, english",
    "colour": "colour, color, colours, colors, border, card colour, card color, border colour, border color",
    "kind": "kind, type, part of speech, word class, word type, card type",
    "emoji": "emoji, emojis, icon",
    "image": "image, images, picture, pictures, photo, file, image file, picture file, image path",
    "other_names": "other names, synonyms, synonym, aliases, also, also called",
    "noun": "noun",
    "phrase": "phrase",
    "copies": "copies",
}
_HEADINGS = {heading: field for field, headings in FIELDS.items() for heading in headings.split(", ")}
_WORD_COLUMN = re.compile(r"(?:\w+ )?(?:key|new|target|focus|vocab\w*|spelling) (?:word|term)s?")
_NOTES = re.compile(
    r"definitions?|meanings?|descriptions?|translations?|examples?|(?:example )?sentences?|notes?|comments?"
    r"|no|number|id|week|unit|topic|category|drawing|"
)


def _plain(heading: str) -> str:
    return " ".join(re.findall(r"[^\W\d_]+", re.sub(r"\(.*\)", "", heading[:100].lower())))


def field(heading: str) -> str | None:
    plain = _plain(heading)
    return "name" if _WORD_COLUMN.fullmatch(plain) else _HEADINGS.get(plain)


def is_note(heading: str) -> bool:
    """A column that a teacher's sheet may have and a card has no use for."""
    return bool(_NOTES.fullmatch(_plain(heading)))


def group(label: str) -> dict[str, str]:
    """What a label like "Places" or "blue cards" says about the words under it."""
    plain = re.sub(r" (?:cards|words)$", "", _plain(label))
    if plain in COLOURS:
        return {"colour": plain}
    return {"kind": plain} if any(plain.removesuffix("s") in names for names in KINDS.values()) else {}
