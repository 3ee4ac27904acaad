"""Marks who owns a thing and who has a thing done to them, so that one pattern covers many wordings."""

from narrator.safety.lexicon import WATCHED_WORDS
from narrator.safety.patterns import STOP

_OPENERS = {"the", "a", "an", "his", "her", "my", "your", "their", "our", "that", "this", "each"}
_AFTER_OBJECT = """
to into in on at with until till and but so again for because every while when as if over across apart
up down off out hard alive from the a an against there where between under behind through dead"""
_ENDS_OBJECT = {STOP, *_AFTER_OBJECT.split()}


def mark_roles(words: list[str]) -> list[str]:
    """An owner such as "the old man's" becomes "whose", and "her" as an object becomes "him"."""
    marked: list[str] = []
    for word, following in zip(words, [*words[1:], STOP], strict=False):
        if word == "s" and marked:
            length = next((n for n in (2, 3) if marked[-n:][0] in _OPENERS), 1)
            if not any(owner == STOP or owner in WATCHED_WORDS for owner in marked[-length:]):
                del marked[-length:]
            marked.append("whose")
        else:
            marked.append("him" if word == "her" and following in _ENDS_OBJECT else word)
    return [STOP, *marked, STOP]
