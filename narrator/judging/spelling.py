"""Mending a child's spelling by sound, so that a model reads the words that were meant."""

import re
from collections.abc import Container
from functools import cache, lru_cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from narrator.judging.language import commonness, is_mashed

_WORD = re.compile(r"[^\W\d_]+(?:['’][^\W\d_]+)*")
_VOCABULARY = 55_000
_SURELY_MEANT = 4.2
_SELDOM_MEANT = 2.5
_SHORT = str.maketrans({"A": "a", "E": "e", "I": "i", "O": "o", "U": "u", "W": "o", "R": "er"})

# Spelling to sound, in order. Capitals are long vowels and sounds with no letter of their own.
_SOUNDS = [
    (re.compile(spelling), sound)
    for spelling, sound in (
        (r"'", ""),
        (r"one$(?<=...one)|^one$", "wun"),
        (r"some", "sum"),
        (r"every", "evry"),
        (r"ause$", "os"),
        (r"^kn|^gn", "n"),
        (r"^wr", "r"),
        (r"^wh", "w"),
        (r"mb$", "m"),
        (r"^gh", "g"),
        (r"augh(?!t)", "arf"),
        (r"[ao]ught", "ort"),
        (r"eigh", "A"),
        (r"igh", "I"),
        (r"ough", "U"),
        (r"ould", "ud"),
        (r"alk", "ork"),
        (r"[ts]ion", "Sun"),
        (r"ture", "Cer"),
        (r"sure", "Ser"),
        (r"t?ch", "C"),
        (r"sh", "S"),
        (r"ph", "f"),
        (r"th", "T"),
        (r"c(?=[eiy])", "s"),
        (r"(?<=[^aeioulrw])le(?=[ds]?$)(?<=...le)", "ul"),
        (r"^(.{1,2})ie(?=[ds]?$)", r"\1I"),
        (r"^([^aeiou]{1,3})ye?(?=d?$|ed$|ing$)", r"\1I"),
        (r"(?<![aeiou])a(?=[^aeiourwy]e[ds]?$)|ai|ay|ey$(?<=^.ey)", "A"),
        (r"(?<![aeiou])i(?=[^aeiouwy]e[ds]?$)", "I"),
        (r"(?<![aeiou])o(?=[^aeiourwyv]e[ds]?$)|oa|oe$", "O"),
        (r"(?<![aeiou])u(?=[^aeiourwy]e[ds]?$)|oo|ew|ue$", "U"),
        (r"ee|ea|ie|ey$|(?<=..)y(?=(?:e?d)?$)", "E"),
        (r"dg|g(?=e[ds]?$)(?<!gg)", "j"),
        (r"ck|c", "k"),
        (r"qu", "kw"),
        (r"x", "ks"),
        (r"z", "s"),
        (r"(?<=...)ow$|(?<=...)o$", "O"),
        (r"ow|ou", "W"),
        (r"aw|au", "or"),
        (r"(?<=..[td])ed$", "id"),
        (r"(?<=..)e(?=[ds]?$)", ""),
        (r"[eiu]r", "R"),
        (r"(?<=...)a$|(?<=...)or$", "R"),
        (r"(?<=.)y", "i"),
        (r"(.)\1", r"\1"),
    )
]
_HABITS = (
    ("(?<=.)[fv](?=.?.?.?$)|(?<=r)f", "th"),  # teef
    ("(?<=[pkfsh])t$|(?<=[^aeiou])d$", "ed"),  # jumpt, cryd
    ("(?<=[^aeiou][aeiou])([bgkmnp])[td]$", r"\1\1ed"),  # popt
)


def repair(text: str) -> str:
    """The text with its misspelt words replaced, one for one. Names and real words are left alone."""
    if text.isupper():
        text = text.capitalize()

    def mended(found: re.Match[str]) -> str:
        word = found.group()
        opens = not text[max(found.start() - 3, 0) : found.start()].strip(' "“')[-1:].strip(".!?")
        if not word.isascii() or (word.istitle() and not opens):
            return word
        meant = _meant(word.lower(), maybe_name=word.istitle())
        return word if meant == word.lower() else meant.capitalize() if word[0].isupper() else meant

    return _WORD.sub(mended, text)


@lru_cache(maxsize=20_000)
def _meant(word: str, *, maybe_name: bool) -> str:
    known = commonness(word)
    if known >= _SURELY_MEANT or not 2 <= len(word) <= 20 or "'" in word or is_mashed(word):
        return word
    is_real = word in _dictionary()
    if is_real and known >= _SELDOM_MEANT:
        return word
    spellings, sounds = _vocabulary()
    heard = {_sound(form) for form in (word, *(re.sub(*habit, word) for habit in _HABITS))}
    near = {
        index
        for target, choices in ((word, spellings), *((sound, sounds) for sound in heard))
        for _, _, index in process.extract(
            target, choices, scorer=OSA.distance, score_cutoff=1 if len(target) < 4 else 2, limit=80
        )
    }

    def likelihood(index: int) -> float:
        sounds_unlike = min(_unlike(sound, sounds[index]) for sound in heard)
        return (
            0.8 * min(commonness(spellings[index]), 5.6)
            - 0.4 * OSA.distance(word, spellings[index])
            - sounds_unlike
            # Stories use the past tense far more than the texts that the word counts come from.
            + 0.7 * (word[3:].endswith(("d", "t")) and spellings[index].endswith("ed"))
        )

    best = max(sorted(near), key=likelihood, default=None)
    to_beat = 3.0 if is_real else max(0.8 * known, 0.3) + maybe_name
    return spellings[best] if best is not None and likelihood(best) > to_beat else word


def _unlike(sound: str, other: str) -> float:
    """A wrong consonant counts most, and a short vowel for a long one least."""
    return (
        0.4 * OSA.distance(sound, other)
        + 0.5 * OSA.distance(sound.translate(_SHORT), other.translate(_SHORT))
        + 1.0 * OSA.distance(_consonants(sound), _consonants(other))
    )


def _sound(word: str) -> str:
    for spelling, sound in _SOUNDS:
        word = spelling.sub(sound, word)
    return word


def _consonants(sound: str) -> str:
    return re.sub(r"(?<=.)[aeiouAEIOUW]", "", sound.replace("R", "er"))


@cache
def _dictionary() -> Container[str]:
    from spellchecker import SpellChecker

    return frozenset(SpellChecker().word_frequency.keys())


@cache
def _vocabulary() -> tuple[list[str], list[str]]:
    from wordfreq import top_n_list  # slow to import

    spellings = [word for word in top_n_list("en", _VOCABULARY) if word in _dictionary() and word.isascii()]
    return spellings, [_sound(word) for word in spellings]
