"""Telling English, however it is spelt, from other languages and from gibberish."""

from narrator.english import commonness, is_mashed
from narrator.text import words

# Written in Latin letters. Other scripts are told by their letters alone.
_OTHERS = (
    "es",
    "fr",
    "de",
    "it",
    "pt",
    "nl",
    "pl",
    "ro",
    "tr",
    "sv",
    "da",
    "id",
    "fil",
    "vi",
    "cs",
    "hu",
    "fi",
)
_LAST_LATIN = "\u024f"


def is_foreign(text: str) -> bool:
    letters = [letter for letter in text if letter.isalpha()]
    other_script = sum(letter > _LAST_LATIN and not "\u1e00" <= letter <= "\u1eff" for letter in letters)
    if other_script > 0.4 * len(letters):
        return True
    found = words(text)
    english = [commonness(word) for word in found]
    if sum(score >= 4.6 for score in english) >= 0.6 * len(found) and min(english, default=3) >= 3:
        return False
    if sum(score >= 4 for score in english) >= 0.75 * len(found):
        return False
    for language in _OTHERS:
        theirs = [commonness(word, language) for word in found]
        lead = [max(other, 2) - max(own, 2) for other, own in zip(theirs, english, strict=True)]
        if sum(lead) > 0.6 * len(found) and sum(gap > 1 for gap in lead) >= max(2, 0.4 * len(found)):
            return True
    return False


def is_gibberish(text: str) -> bool:
    """For text whose spelling has been repaired."""
    found = words(text)
    if not found or (len(found) >= 3 and len(set(found)) <= min(2, len(found) // 2)):
        return True
    real = [word for word in found if commonness(word) >= 2.8 and not is_mashed(word)]
    # A name is no word of English either, so a very short text gets the benefit of the doubt.
    return len(real) < len(found) / 2 or (len(found) > 2 and len(real) == len(found) / 2)
