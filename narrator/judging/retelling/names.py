"""Everything that a picture may be called."""

import re
import tomllib
import unicodedata
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from narrator.english import SMALL_WORDS, forms, inflections, part_of_speech, printed_forms, verb_form
from rules import Card

Name = tuple[str, ...]
# Chinese and Japanese have no spaces, so each character is a word. So is each emoji.
_WORD = re.compile(r"[\u3040-\u9fff\u2600-\u27bf\U0001f300-\U0001faff]|[^\W_\u3040-\u9fff]+")


def plain(text: str) -> list[str]:
    """The words of a text, without case, accents or possessives."""
    letters = "".join(c for c in unicodedata.normalize("NFKD", text) if unicodedata.category(c)[0] != "M")
    return _WORD.findall(re.sub(r"['’]s\b|['’\u00ad\u200b]", "", letters.casefold()))


@dataclass(frozen=True)
class PictureNames:
    printed: frozenset[str]
    """Every form that a child may be trying to spell, without spaces."""
    own: frozenset[Name]
    """The printed name and its main noun."""
    other: frozenset[Name]
    clues: tuple[tuple[frozenset[str], ...], ...]
    """Descriptions. Each needs a word from every one of its sets, close together."""


@cache
def _thesaurus() -> tuple[dict[Name, set[Name]], dict[str, list[str]]]:
    data = tomllib.loads((files("narrator.judging.retelling") / "thesaurus.toml").read_text(encoding="utf-8"))
    related: dict[Name, set[Name]] = defaultdict(set)
    for line in data["names"].strip().splitlines():
        same, _, looser = (
            [tuple(plain(n)) for n in part.split(",") if n.strip()] for part in line.partition(">")
        )
        for name in same:
            related[name].update(same, looser)
    return dict(related), data["clues"]


def names_of(card: Card) -> PictureNames:
    related, clues = _thesaurus()
    part = part_of_speech(card)
    printed = plain(card.name)
    while len(printed) > 1 and printed[0] in ("a", "an", "the", "some"):
        del printed[0]
    main = (tuple(plain(card.noun)) or _main_noun(printed)) if part == "noun" else ()
    spotted = {tuple(plain(form)) for form in printed_forms(card)}
    own = {tuple(printed), main, *(spotted if part != "noun" else ())} - {()}
    other = {tuple(plain(name)) for name in (*card.other_names, card.emoji)}
    if len(printed) > 1 and not card.noun and tuple(printed) not in related:
        # "message in a bottle" is remembered by either of its nouns.
        other |= {(printed[-1],)}
    roots = own | {(*name[:-1], root) for name in own for root in forms(name[-1], part)}
    if len(printed) == 1 and printed[0].endswith("ing") and printed[0] not in ("evening", "wedding"):
        roots.add((verb_form(printed[0], "base"),))
    for name in roots:
        other |= {name} | related.get(name, set())
    keys = {" ".join(name) for name in roots} & clues.keys()
    described = tuple(
        tuple(frozenset(f for word in part.split("|") for f in inflections(word)) for part in clue.split())
        for key in sorted(keys)
        for clue in clues[key]
    )
    return PictureNames(
        frozenset(map("".join, own | spotted)), frozenset(own), frozenset(other - own - {()}), described
    )


def _main_noun(name: list[str]) -> Name:
    """The last word before any "of" or "in": "big red bus" is a bus, "bowl of soup" a bowl."""
    end = next((at for at, word in enumerate(name) if at and word in SMALL_WORDS), len(name))
    return tuple(name[end - 1 : end])
