"""Loads the words and patterns of words.toml and patterns.toml."""

import tomllib
from importlib.resources import files

from narrator.safety.patterns import Patterns

_words, _patterns = (
    tomllib.loads((files("narrator.safety") / name).read_text(encoding="utf-8"))
    for name in ("words.toml", "patterns.toml")
)
_banned = {kind: "|".join(listed.split()) for kind, listed in _words["banned"].items()}

HARMLESS = Patterns({"harmless": _patterns.pop("harmless")}, _words["classes"])
RULES = Patterns({kind: [_banned[kind], *listed] for kind, listed in _patterns.items()}, _words["classes"])

BANNED_WORDS = frozenset(RULES.phrases("|".join(_banned.values())))
"""Single words, in lower case and every inflection, that a storyteller never needs."""
WATCHED_WORDS = BANNED_WORDS | frozenset(RULES.phrases("|".join(_words["watched"].split())))
"""Words worth recognising when they are disguised or misspelt."""
