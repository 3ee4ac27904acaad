"""The forms that an English word takes, from lemminflect's dictionary."""

import gzip
import re
from bisect import bisect_left
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Literal

from rules import PartOfSpeech

VerbForm = Literal["past", "participle", "ing", "s"]
_VERB_FORMS: tuple[VerbForm, ...] = ("past", "participle", "ing", "s")
_TAGS: dict[str, PartOfSpeech] = {"noun": "noun", "verb": "verb", "adj": "adjective", "adv": "adverb"}
_NOT_LISTED = {
    ("be", "verb"): ["was/were", "been", "being", "is/are/am"],
    ("person", "noun"): ["people/persons"],
}
_NOT_PLURALS = frozenset({"glasses", "shorts", "arms", "goods", "spectacles"})
"""Glasses are not a glass."""


@cache
def _table(name: str) -> list[str]:
    # Importing lemminflect loads numpy and parses every row, which would slow every start.
    spec = find_spec("lemminflect")
    assert spec and spec.origin
    packed = (Path(spec.origin).parent / "resources" / f"{name}_lu.csv.gz").read_bytes()
    return gzip.decompress(packed).decode().splitlines()


@lru_cache(maxsize=20_000)
def _look_up(name: str, word: str) -> dict[PartOfSpeech, list[str]]:
    rows = _table(name)
    at = bisect_left(rows, word, key=lambda row: row.partition(",")[0])
    found = (row.split(",") for row in rows[at : at + 6])
    return {_TAGS[tag]: cells for first, tag, *cells in found if first == word and tag in _TAGS}


def listed_words() -> set[str]:
    """Every form of every noun, verb, adjective and adverb."""
    return {row.partition(",")[0] for row in _table("lemma")}


def base_forms(word: str) -> dict[PartOfSpeech, str]:
    """What a lower-case word can be, and of what it is then a form: "saw" is the verb "see" or a noun."""
    found = {part: cells[0].split("/") for part, cells in _look_up("lemma", word).items()}
    if word in _NOT_PLURALS or word == "people":
        return {"noun": word}
    # The dictionary lists "leave" before "leaf", and a story means the leaf.
    return {part: min(bases, key=len) if part == "noun" else bases[0] for part, bases in found.items()}


def _columns(base: str, part: PartOfSpeech) -> list[list[str]]:
    """A noun's plural, a verb's four forms, or the comparative and superlative, each in all its spellings."""
    cells = _NOT_LISTED.get((base, part)) or _look_up("infl", base).get(part) or _by_rule(base, part)
    return [(cell or cells[0]).split("/") for cell in cells if cells[0]]


def _by_rule(word: str, part: PartOfSpeech) -> list[str]:
    """For words that the dictionary lacks."""
    stem = re.sub(r"(?<=[^aeiou])y$", "ie", word)
    with_s = stem + ("es" if word.endswith(("s", "x", "z", "ch", "sh")) else "s")
    if part == "noun":
        return [re.sub(r"man$", "men", word) if word.endswith("man") else with_s]
    doubled = word[-1] * bool(re.fullmatch("[^aeiou]*[aeiou][^aeiouwxy]", word))
    past = f"{stem.removesuffix('e')}{doubled}ed"
    return [past, past, f"{re.sub('(?<!e)e$', '', word)}{doubled}ing", with_s] if part == "verb" else []


def verb_form(verb: str, form: VerbForm | Literal["base"]) -> str:
    """Any form of a verb from any other: "ran away" gives "running away"."""
    first, space, rest = verb.lower().partition(" ")
    base = base_forms(first).get("verb", first)
    is_unknown_form = not base_forms(first) and first.endswith(("ing", "ed"))
    if form == "base" or is_unknown_form or not first.isascii():
        return base + space + rest
    spellings = _columns(base, "verb")[_VERB_FORMS.index(form)]
    # Of "traveled" and "travelled", the British one, as on the cards.
    chosen = next((s for s in spellings if s == first or (base[-1] == "l" and "ll" in s[-5:])), spellings[0])
    return chosen + space + rest


@lru_cache(maxsize=20_000)
def forms(word: str, part: PartOfSpeech) -> tuple[str, ...]:
    """A lower-case word and its other forms as that part of speech: "mice" gives "mouse" too."""
    known = base_forms(word)
    base = known.get(part, word)
    if part == "noun" and not known and re.search(r"[^sui]s$", word):
        return word, re.sub(r"(?<=[sxz])es$|(?<=[cs]h)es$|s$", "", word)
    if word in _NOT_PLURALS:
        return (word,)
    return tuple(dict.fromkeys([word, base, *(form for column in _columns(base, part) for form in column)]))


@lru_cache(maxsize=20_000)
def inflections(word: str) -> frozenset[str]:
    """The word with its plural and its forms as a verb, for searching. Some may not be real words."""
    parts: tuple[PartOfSpeech, ...] = ("noun", "verb")
    return frozenset({word, *(form for part in parts for column in _columns(word, part) for form in column)})


class _PastForms:
    def __contains__(self, word: str) -> bool:
        return word != verb_form(word, "base") and word in (verb_form(word, f) for f in _VERB_FORMS[:2])


IRREGULAR_VERB_FORMS = _PastForms()
