"""Reading levels, as limits that can be measured on one turn."""

import re
from bisect import bisect_left
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Literal

from narrator.english.inflection import base_forms, forms

Level = Literal["early", "middle", "fluent"]


@dataclass(frozen=True)
class Limits:
    sentence: int
    """Most words in a sentence."""
    left_open: int
    """Most words in the unfinished one, so that the next player has room to finish it."""
    turn: int
    familiar: tuple[float, ...]
    """How common a word of 1, 2, 3 and more syllables must be, on the Zipf scale (3 is one in a million)."""


LIMITS: dict[Level, Limits] = {
    "early": Limits(sentence=13, left_open=8, turn=28, familiar=(3.2, 4.1, 4.9, 5.5)),
    "middle": Limits(sentence=20, left_open=12, turn=38, familiar=(2.6, 2.9, 3.9, 4.7)),
    "fluent": Limits(sentence=26, left_open=15, turn=44, familiar=(2.0, 2.0, 2.2, 2.4)),
}

# Rare in adults' writing, which the frequencies come from, but known to every five-year-old.
_NURSERY = frozenset(
    """adventure amaze animal balloon banana basket blanket bubble bunny butter butterfly carrot cookie cosy
    cozy creak creepy dinosaur dragon elephant fairy fluffy forever gently giggle goodbye grandma grandpa
    hiccup hooray jelly kitten lonely monkey noodle pancake penguin pickle picnic pillow pirate puddle puppy
    rabbit rainbow sadly scary shiny shiver sleepy sneeze softly spooky squeak suddenly teddy tickle tiptoe
    treasure tummy turtle whisper wiggle witch wizard wobble wobbly yummy
    """.split()  # noqa: SIM905
)


def syllables(word: str) -> int:
    sounded = re.sub(
        r"(?<=[^aeiouytd])ed$|(?<=[^aeiouyscxzgh])es$|(?<=[^aeiouyl])e$|(?<=[aeiou]l)e$", "", word
    )
    return max(
        1, len(re.findall(r"[aeiouy]+", re.sub(r"(?<=[^aeiouy])e(?=ly$|ful|thing|where|time)", "", sounded)))
    )


@cache
def _frequencies() -> dict[str, float]:
    from wordfreq import get_frequency_list

    # The list is in bands of a hundredth of a Zipf point, from the commonest down to Zipf 2.
    return {
        word: 9 - band / 100 for band, group in enumerate(get_frequency_list("en")[:701]) for word in group
    }


def zipf(word: str) -> float:
    return _frequencies().get(word, 0.0)


@lru_cache(maxsize=20_000)
def is_familiar(word: str, level: Level) -> bool:
    """Whether a reader at this level knows a lower-case word, or the word that it is an inflection of."""
    word = word.removesuffix("'s")
    if not zipf(word):
        return False
    stems = {word, *base_forms(word).values(), *(forms(word, "noun") if word.endswith("s") else ())}
    needed = LIMITS[level].familiar
    return any(
        stem in _NURSERY
        or (zipf(stem) >= needed[min(syllables(stem), len(needed)) - 1] and zipf(stem) - zipf(word) < 2.5)
        for stem in stems
    )


@cache
def _alphabetical() -> list[str]:
    return sorted(word for word in _frequencies() if word.isascii() and word.replace("'", "").isalpha())


@lru_cache(maxsize=20_000)
def begins_familiar(start: str, level: Level) -> bool:
    """Whether some familiar word begins with these letters."""
    known = _alphabetical()
    return any(
        is_familiar(known[i], level)
        for i in range(bisect_left(known, start), bisect_left(known, f"{start}~"))
    )
