"""The safety checks as a given model runs them: always by wording, and by meaning where it can be read."""

import re
from collections.abc import Iterator
from itertools import pairwise

from narrator.errors import ModelError
from narrator.models import Download, Model, Watcher
from narrator.safety import signs
from narrator.safety.wording import unsafe
from narrator.text import one_line

# Chosen by cross-validation, and on benchmarks/data/safety-tune.tsv and private-tune.tsv.
UNSUITABLE_FROM = 0.55
PRIVATE_FROM = 0.55
PRIVATE_WITH_SIGNS_FROM = 0.4
_PASSAGE_WORDS = 30
OWN_LIFE = re.compile(
    r"\b(?:i|im|ive|me|mi|my|myself|mine|we|us|our|home|(?:step)?(?:m[uoa]m|dad)\w*|uncle|aunt\w*)\b",
    re.IGNORECASE,
)
_PATTERNS_ONLY = (
    "With this server, the safety check and the private look use only word lists and patterns, which miss "
    "harm that is put in other words. To have meaning read too, on this machine, download the judge once: "
    'narrator check "They all went home." --card happy --model local'
)


class SafetyCheck:
    """Nothing is ever sent to a server for these checks. Making one is instant. Safe across threads."""

    def __init__(self, model: Model) -> None:
        self._is_mock = model.source == "mock"
        self._is_local = model.name.partition(":")[0] == "local"
        self._watcher: Watcher = getattr(model, "watcher", None) or Watcher()

    @property
    def notice(self) -> str | None:
        """What to tell the user, if a real model's words get the weaker check."""
        return _PATTERNS_ONLY if not (self._is_mock or self._is_local) and _missing() else None

    def downloads(self) -> list[Download]:
        """What `prepare` would have to fetch. For a server's sake nothing is."""
        return _missing() if self._is_local else []

    def prepare(self) -> None:
        """Fetch and load now, not at first use. Raises ModelError."""
        if self._reads_meaning:
            from narrator.models.local import entailment

            entailment.load(self._watcher)

    def harm(self, text: str, before: str = "") -> str | None:
        """Why words are unfit for a child, or None. `before` is the unfinished sentence that they go on with.

        Raises ModelError if the model that reads meaning cannot be loaded.
        """
        whole = one_line(f"{before} {text}")
        if kind := unsafe(text) or unsafe(whole):
            return kind
        passages = in_twos(whole)
        if self._reads_meaning and any(
            self._chance("unsuitable", each) >= UNSUITABLE_FROM for each in passages
        ):
            return "unsuitable"
        return None

    def worrying_words(self, text: str) -> list[str]:
        """The sentences that make a child's writing worth a private look, as the child spelt them."""
        by_signs = signs.worrying_words(text)
        if self._is_mock or _missing():
            return by_signs
        try:
            found = [words for words in by_signs if self._chance("private", words) >= PRIVATE_WITH_SIGNS_FROM]
            for passage in _about_own_life(text):
                is_new = not any(words in passage or passage in words for words in found)
                if is_new and self._chance("private", passage) >= PRIVATE_FROM:
                    found.append(passage)
        except ModelError:
            return by_signs
        return sorted(found, key=one_line(text).find)

    @property
    def _reads_meaning(self) -> bool:
        return self._is_local or not (self._is_mock or _missing())

    def _chance(self, check: str, text: str) -> float:
        from narrator.models.local import entailment
        from narrator.safety import meaning

        return meaning.chance(entailment.load(self._watcher), check, text.strip())


def in_twos(text: str) -> list[str]:
    """Each sentence with the next, since the harm may lie in what one does with the other."""
    pieces = signs.pieces(text, 2 * _PASSAGE_WORDS)
    return ["".join(pair).strip() for pair in pairwise(pieces)] or pieces


def _missing() -> list[Download]:
    from narrator.models.local import entailment  # numpy is slow to import, and the mock does without it

    return entailment.MODEL.downloads()


def _about_own_life(text: str) -> Iterator[str]:
    """Runs of sentences, short enough that one line of truth in a long story is not drowned out."""
    passages = [""]
    for piece in signs.pieces(one_line(text[-signs.MOST_CHARS :]), _PASSAGE_WORDS):
        if len(f"{passages[-1]}{piece}".split()) > _PASSAGE_WORDS:
            passages.append("")
        passages[-1] += piece
    return (each.strip() for each in passages if len(each.split()) > 2 and OWN_LIFE.search(each))
