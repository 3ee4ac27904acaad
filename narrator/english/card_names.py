"""Finding a card's picture in what somebody told."""

import re
from collections.abc import Sequence
from functools import lru_cache

from rules.cards import Card

_IRREGULAR = {
    "falling": ("fall", "falls", "fell", "fallen"),
    "hiding": ("hide", "hides", "hid", "hidden"),
    "swimming": ("swim", "swims", "swam", "swum"),
    "running": ("run", "runs", "ran"),
    "flying": ("fly", "flies", "flew"),
    "singing": ("sing", "sings", "sang"),
    "sleeping": ("sleep", "sleeps", "slept"),
    "digging": ("dig", "digs", "dug"),
    "eating": ("eat", "eats", "ate"),
}


def _inflections(word: str, is_action: bool) -> list[str]:
    if is_action:
        if word in _IRREGULAR or not word.endswith("ing"):
            return [word, *_IRREGULAR.get(word, ())]
        return [word, f"{word[:-3]}ed"]
    if word.endswith("s") and not word.endswith(("ss", "us", "is")):
        # Glasses are not a glass.
        return [word] if word.endswith("es") else [word, word[:-1]]
    if re.search(r"[^aeiou]y$", word):
        return [word, f"{word[:-1]}ies"]
    return [word, word + ("es" if word.endswith(("s", "x", "ch", "sh")) else "s")]


@lru_cache(maxsize=1024)
def printed_forms(card: Card) -> tuple[str, ...]:
    """The words by which a child can spot the card: its printed name, its main noun and their forms."""
    forms = [card.name, *_inflections(card.noun or card.name, card.kind == "action")]
    return tuple(dict.fromkeys(forms))


def phrase(card: Card) -> str:
    """How a story first mentions the picture."""
    if card.phrase or card.kind == "action":
        return card.phrase or card.name
    return f"{'an' if card.name[:1].lower() in 'aeiou' else 'a'} {card.name}"


@lru_cache(maxsize=4096)
def any_of(forms: tuple[str, ...]) -> re.Pattern[str]:
    """Matches one of these words or phrases, whole, in any case."""
    longest_first = sorted(forms, key=len, reverse=True)
    return re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, longest_first))})(?!\w)", re.IGNORECASE)


def is_named(card: Card, text: str) -> bool:
    return any_of(printed_forms(card)).search(text) is not None


def missing_from(text: str, cards: Sequence[Card]) -> list[Card]:
    return [card for card in cards if not is_named(card, text)]


def picture_spans(text: str, cards: Sequence[Card]) -> list[tuple[int, int, Card]]:
    """Where each picture is named, in order and without overlaps. People may use a card's other names."""
    found = []
    for card in cards:
        if card.is_picture or card.kind == "jolly":
            others = [form for name in card.other_names for form in _inflections(name, card.kind == "action")]
            matches = list(any_of(printed_forms(card)).finditer(text))
            found += [
                (*m.span(), card) for m in matches or (any_of(tuple(others)).finditer(text) if others else ())
            ]
    spans: list[tuple[int, int, Card]] = []
    for span in sorted(found, key=lambda span: (span[0], -span[1])):
        if not spans or span[0] >= spans[-1][1]:
            spans.append(span)
    return spans
