"""A card's word: how it is spoken of, and where somebody has told it."""

import re
from collections.abc import Sequence
from functools import lru_cache

from narrator.english.inflection import base_forms, forms, verb_form
from narrator.english.spelling import SMALL_WORDS, could_spell, is_shaky
from rules import Card, PartOfSpeech

_WORD = re.compile(r"[^\W\d_]+")
DETERMINERS = frozenset(
    """my your his its our their this these those all any both each every few many much more most some such
    another other either neither one two three four five six seven eight nine ten eleven twelve twenty thirty
    forty fifty
    """.split()  # noqa: SIM905
)
"""A dictionary may call these adjectives, but nothing "seems" them."""


@lru_cache(maxsize=1024)
def part_of_speech(card: Card) -> PartOfSpeech:
    if card.part_of_speech:
        return card.part_of_speech
    if card.kind == "action":
        return "adjective" if card.name in ("lost", "stuck") else "verb"
    if card.kind != "thing" or card.emoji or card.drawing:
        return "noun"
    # A word invented for the jolly, or one from a deck saved before cards had parts of speech.
    if card.phrase == card.noun != card.name and card.noun.endswith("ing"):
        return "verb"
    known = base_forms(card.name)
    if card.phrase == card.name and "adjective" in known:
        return "adjective"
    return "noun" if "noun" in known else next(iter(known), "noun")


def _name_forms(name: str, part: PartOfSpeech) -> list[str]:
    """Only one word of a longer name changes: "bowls of soup", "jumped up"."""
    parts = name.lower().split(" ")
    joins = (at for at, word in enumerate(parts) if at and word in ("of", "in", "at", "on", "with"))
    head = 0 if part == "verb" else next(joins, len(parts)) - 1
    return [" ".join([*parts[:head], form, *parts[head + 1 :]]) for form in forms(parts[head], part)]


@lru_cache(maxsize=1024)
def printed_forms(card: Card) -> tuple[str, ...]:
    """The words by which a child can spot the card: its printed name, its main noun and their forms."""
    part = part_of_speech(card)
    main = _name_forms(card.noun if card.noun and part == "noun" else card.name, part)
    return tuple(dict.fromkeys([card.name, *(form for form in main if form != card.name.lower())]))


def phrase(card: Card) -> str:
    """How a story first mentions the card: "a dog", "some lava", "running", "enormous"."""
    part = part_of_speech(card)
    if part != "noun":
        if card.phrase and is_named(card, card.phrase) and not re.match("an? |some ", card.phrase):
            return card.phrase
        return verb_form(card.name, "ing") if part == "verb" else card.name
    return card.phrase or f"{'an' if card.name[:1].lower() in 'aeiou' else 'a'} {card.name}"


def mention(card: Card) -> str:
    """How a hint or a remark speaks of the card: the dog, but “believe”."""
    if part_of_speech(card) != "noun" or card.phrase == card.name:
        return f"“{card.name}”"
    return "the " + re.sub(r"^(an?|the|some) ", "", card.name, flags=re.IGNORECASE)


def stock_clause(card: Card, who: str = "they") -> str:
    """A clause in the past tense that brings in any card, with no model: "they tried to believe"."""
    part = part_of_speech(card)
    if part == "noun":
        return f"{who} {'thought about' if card.phrase == card.name else 'saw'} {phrase(card)}"
    if part == "adjective" and card.name.lower() not in DETERMINERS:
        return f"it all seemed {card.name}"
    if part != "verb":
        is_manner = card.name.endswith("ly")
        return f"{who} went on {card.name}" if is_manner else f"{who} said “{card.name}”"
    if card.name.lower() == verb_form(card.name, "base"):
        return f"{who} tried to {card.name}"
    if card.name.lower() == verb_form(card.name, "past"):
        return f"{who} {card.name}"
    return f"{who} kept {verb_form(card.name, 'ing')}"


@lru_cache(maxsize=4096)
def any_of(names: tuple[str, ...]) -> re.Pattern[str]:
    """Matches one of these words or phrases, whole, in any case."""
    longest_first = sorted(names, key=len, reverse=True)
    return re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, longest_first))})(?!\w)", re.IGNORECASE)


def is_named(card: Card, text: str) -> bool:
    """Strictly, as a computer's turn must: by a printed form, rightly spelt."""
    return any_of(printed_forms(card)).search(text) is not None


def missing_from(text: str, cards: Sequence[Card]) -> list[Card]:
    return [card for card in cards if not is_named(card, text)]


def is_meant(card: Card, text: str) -> bool:
    """Forgivingly, for people: by any of the card's names, however it is spelt."""
    return bool(picture_spans(text, [card]))


def picture_spans(text: str, cards: Sequence[Card]) -> list[tuple[int, int, Card]]:
    """Where each picture is meant, in order and without overlaps."""
    found = [
        (*span, card)
        for card in cards
        if card.is_picture or card.kind == "jolly"
        for span in _spans(card, text)
    ]
    spans: list[tuple[int, int, Card]] = []
    for span in sorted(found, key=lambda span: (span[0], -span[1])):
        if not spans or span[0] >= spans[-1][1]:
            spans.append(span)
    return spans


@lru_cache(maxsize=4096)
def _spans(card: Card, text: str) -> list[tuple[int, int]]:
    others = tuple(form for name in card.other_names for form in _name_forms(name, part_of_speech(card)))
    for names in filter(None, (printed_forms(card), others)):
        if exact := [match.span() for match in any_of(names).finditer(text)]:
            return exact
    names = (*printed_forms(card), *(name for name in card.other_names if len(name) > 4))
    told = list(_WORD.finditer(text))
    shaky = is_shaky(word[0].lower() for word in told)
    for length in (1, 2):  # "neck lis"
        runs = (told[at : at + length] for at in range(len(told) - length + 1))
        if misspelt := [
            (run[0].start(), run[-1].end())
            for run in runs
            if SMALL_WORDS.isdisjoint(written := [word[0].lower() for word in run])
            and any(could_spell(" ".join(written), name.lower(), shaky=shaky) for name in names)
        ]:
            return misspelt
    return []
