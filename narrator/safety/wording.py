"""Finding harm by its wording alone, which is fast and needs no model."""

from functools import lru_cache

from narrator.safety.lexicon import HARMLESS, RULES
from narrator.safety.roles import mark_roles
from narrator.safety.undisguise import plain_words


@lru_cache(maxsize=4096)  # the story is read afresh on every turn
def unsafe(text: str) -> str | None:
    """The kind of harm: sexual, self-harm, hate, gore, cruelty, drugs, danger or swearing. Or None."""
    words = mark_roles(plain_words(text))
    for _, start, end in list(HARMLESS.find(words)):
        words[start:end] = ["_"] * (end - start)
    return next((kind for kind, _, _ in RULES.find(words)), None)
