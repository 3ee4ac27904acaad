"""Whom a story begins with, when nobody has been given a name."""

import re

from narrator.english.inflection import IRREGULAR_VERB_FORMS
from narrator.telling.directions import directions

_PLACING = r"in|on|at|near|by|under|inside|behind|beside|over|across|through|during|of|from|to|into"
_PHRASE = re.compile(rf"\b(?:({_PLACING}) )?(?:an?|the) (?=((?:[a-z]+ ){{0,4}}[a-z]+))")
_AFTER_A_NOUN = re.compile(
    rf"{_PLACING}|who|that|which|and|but|with|there|was|woz|wos|were|is|could|would|an?|the|his|her|its|their"
    r"|[a-z]{2,}[^e]ed"
)
_DESCRIBING = frozenset(
    """bad big black blue brave brown clever evil fat funny good green grey happy huge kind little lonely
    naughty nice old poor pretty red rich sad shy silly small tall tiny ugly very white wicked wise young
    """.split()  # noqa: SIM905
)


def first_figure(opening: str) -> str:
    """The noun of the first "a ..." or "the ..." in lower-case text that does not only set the scene."""
    phrases = sorted(_PHRASE.finditer(opening), key=lambda phrase: bool(phrase[1]))
    return next(filter(None, (_noun(phrase[2].split()) for phrase in phrases)), "")


def _noun(said: list[str]) -> str:
    nouns: list[str] = []
    for word in said:
        ends = _AFTER_A_NOUN.fullmatch(word) or word in IRREGULAR_VERB_FORMS or word == "lost"
        if nouns and ends:
            break
        # Before the noun, a word like "lost" or "striped" only describes it.
        if not ends and word not in _DESCRIBING:
            nouns.append(word)
    # A misspelt verb looks like one more noun, so a well-known figure comes first.
    known = [word for word in nouns if word in directions().friends]
    return (known or nouns or [""])[-1]
