"""What an ending shows without a model: named feelings, stock phrases and links to the story."""

import re
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files
from typing import Any

from rapidfuzz import fuzz

from narrator.english import SMALL_WORDS, base_forms, commonness, inflections, part_of_speech, picture_spans
from narrator.judging.passages import sentences, without_sign_off
from narrator.judging.verdict import Feeling, Label
from narrator.text import words
from rules import MOODS, Card, Mood

_LISTS: dict[str, Any] = tomllib.loads((files("narrator.judging") / "craft.toml").read_text("utf-8"))
FEELING_NAMES: dict[str, Mood] = {name: mood for mood in MOODS for name in _LISTS["feelings"][mood].split()}
_DENIALS = frozenset(
    {"not", "never", "no", "nobody", "wasn't", "wasnt", "weren't", "isn't", "didn't", "didnt"}
)
_DENIED = re.compile(
    rf"\b(?:{'|'.join(sorted(_DENIALS))})(?: (?:one|was|were|be|been|being|feel|feels|felt|feeling"
    r"|look|looked|seem|seemed|get|got|so|very|really|too|that|even|ever|at all|a|bit|longer|quite))"
    r"{0,3} \w+$"
)
_NEVER_MORE = re.compile(r"\b(?:never (?:\w+ )?so \w+|\w+(?:ier|dder))$")
_WRITER = frozenset({"i", "i'm", "im", "my", "me", "we", "our", "us"})
_OTHERS = frozenset({"he", "she", "they", "him", "her", "them", "his", "their", "everyone", "everybody"})
_FAMILY = frozenset({"mum", "mom", "dad", "grandma", "grandpa", "grandad", "gran", "granny"})
_SUBJECT = re.compile(
    r"(?<!\b(?:in|to|at|of|on) )(?<![Tt]he )(?<!Mrs )(?<!Mr )\b([A-Z][a-z]+)"
    r"(?:,| the(?: [a-z]+){1,3}?(?= (?:was|had|could|[a-z]+ed)\b))?"
    r"(?:['’]s| (?:and|had|was|could|would|[a-z]+ed)\b|(?= ([a-z]+)))"
)
_MARKS = '.,!?"“”'
_TOO_COMMON = 5.6
"""On the Zipf scale. A word as common as "went" links nothing."""
_RUN_ON_WORDS = 24
_FEW_WORDS = 6


@dataclass(frozen=True)
class WrittenEnding:
    """`mended` is `written` with its spelling mended, word for word."""

    written: str
    mended: str
    story: str

    @cached_property
    def words(self) -> list[str]:
        return words(without_sign_off(self.mended))

    @cached_property
    def named(self) -> dict[str, bool]:
        """Each name of a feeling, and whether it is meant: in "not sad any more" it is not."""
        starts = {
            word: " ".join(self.words[: at + 1])
            for at, word in enumerate(self.words)
            if word in FEELING_NAMES
        }
        return {
            word: bool(_NEVER_MORE.search(start) or not _DENIED.search(start))
            for word, start in starts.items()
        }

    def ends_denying(self, mood: Mood) -> bool:
        """Its last word on this feeling is that it is gone."""
        last = [FEELING_NAMES.get(word) for word in self.words[-_FEW_WORDS + 2 :]]
        return self.denies(mood) and mood in last and not self.sign_of(mood)

    def denies(self, mood: Mood) -> bool:
        meant = [meant for name, meant in self.named.items() if FEELING_NAMES[name] == mood]
        return bool(meant) and not any(meant)

    @cached_property
    def stock_phrase(self) -> str:
        """In the child's own spelling."""
        own, mended = self.written.split(), [" ".join(words(word)) for word in self.mended.split()]
        best, found = 88.0, ""
        for phrase in _LISTS["stock_phrases"]:
            length = phrase.count(" ") + 1
            for at in range(len(mended) - length + 1):
                likeness = fuzz.ratio(phrase, " ".join(mended[at : at + length]))
                # "Went up and it was" is as near to "woke up and it was" as a misspelling is.
                is_misspelt = len(phrase) > 14 and min(map(fuzz.ratio, phrase.split(), mended[at:])) > 60
                if likeness > best and (likeness == 100 or is_misspelt):
                    best, found = likeness, " ".join(own[at : at + length]).strip(_MARKS)
        return found

    def sign_of(self, mood: Label | None) -> str:
        """A word by which a body shows this mood, in the child's own spelling."""
        signs = _forms("signs", mood) if mood in MOODS else frozenset()
        pairs = list(
            zip(self.written.split(), (" ".join(words(w)) for w in self.mended.split()), strict=False)
        )
        for at, (own, mended) in enumerate(pairs):
            before = {word for _, word in pairs[max(at - 2, 0) : at]}
            if mended in signs and own not in self.stock_phrase and before.isdisjoint({*_DENIALS, "stopped"}):
                return own.strip(_MARKS)
        return ""

    def bears_out(self, mood: Label | None) -> bool:
        """Whether a word of its own names or shows this mood."""
        named = {FEELING_NAMES[name] for name, meant in self.named.items() if meant}
        return mood in named or bool(self.sign_of(mood))

    @property
    def is_bare(self) -> bool:
        """It names a feeling, and tells of nothing but who has it."""
        return (
            bool(self.named) and not _topic(self.words) - {self.hero.lower()} and len(self.words) < _FEW_WORDS
        )

    def as_written(self, word: str) -> str:
        pairs = zip(self.written.split(), self.mended.split(), strict=False)
        return next((own.strip(_MARKS) for own, mended in pairs if words(mended) == [word]), word)

    def feeling(self, mood: Label | None) -> Feeling:
        if self.sign_of(mood):
            return "shown"
        if self.stock_phrase:
            return "stock"
        if mood not in MOODS:
            return "none"
        return "named" if self.named else "shown"

    def has(self, hint: str) -> bool:
        """Whether there is any hint of a "reaction", of "speech" or of the "senses"."""
        if hint == "speech" and re.search('["“”]', self.written):
            return True
        if hint == "senses" and re.search(r"([a-z])\1\1|\b[A-Z]{3,}\b", self.written):  # woooo, BANG
            return True
        if hint == "reaction" and any(_forms("signs", mood) & {*self.words} for mood in MOODS):
            return True
        return not _forms("hints", hint).isdisjoint(self.words)

    @property
    def runs_on(self) -> bool:
        return any(len(part.split()) >= _RUN_ON_WORDS for part in re.split(r"[.!?;:,]", self.written))

    @cached_property
    def shares_words(self) -> bool:
        """Whether it names anybody or anything that the story does."""
        return not _topic(self.words).isdisjoint(_topic(words(self.story)))

    @property
    def points_back(self) -> bool:
        """By a shared word, or by speaking of the same people as "she" or "we"."""
        story = set(words(self.story))
        same_writer = not (_WRITER.isdisjoint(story) or _WRITER.isdisjoint(self.words))
        return self.shares_words or same_writer or not _OTHERS.isdisjoint(self.words)

    @property
    def is_general(self) -> bool:
        """It would go with any story: a stock phrase, or a few words about "them"."""
        stock = self.stock_phrase.split()
        pairs = zip(self.written.split(), self.mended.split(), strict=False)
        telling = sum(bool(_topic(words(word))) for own, word in pairs if own.strip(_MARKS) not in stock)
        return not self.shares_words and telling < 3 and bool(stock or self.points_back)

    @property
    def turns_to_the_writer(self) -> bool:
        """The story is about others, and the ending only about "I"."""
        return not self.points_back and not _WRITER.isdisjoint(self.words[:3])

    @cached_property
    def hero(self) -> str:
        """The first name in the story's first sentence, if a name does or has anything there."""
        first = sentences(self.story)[0] if self.story else ""
        subjects = _SUBJECT.finditer("" if "i" in words(first) else first)
        return next((found[1] for found in subjects if _is_name(found[1].lower(), found[2])), "")

    def uses(self, cards: Iterable[Card]) -> tuple[str, ...]:
        """The names of the cards that it uses, in any form and a child's spelling."""
        # A synonym will do in a game, but it is not the word of the week. "Gaze" may be a noun or a verb.
        own = [
            card.model_copy(update={"other_names": (), "part_of_speech": part})
            for card in cards
            for part in {part_of_speech(card), *base_forms(card.name.lower())}
        ]
        return tuple(dict.fromkeys(card.name for _, _, card in picture_spans(self.written, own)))


def _is_name(word: str, after: str | None) -> bool:
    if after and base_forms(after).get("verb", after) == after:
        return False
    known = base_forms(word)
    is_rare = commonness(word) < (3.6 if known else 5.2) and known.get("noun", word) == word
    is_name = is_rare and not re.search("ly$|one$|body$|thing$|day$", word) and word not in SMALL_WORDS
    return is_name or word in _FAMILY


@cache
def _forms(table: str, name: str) -> frozenset[str]:
    return frozenset(form for word in _LISTS[table][name].split() for form in inflections(word))


def _topic(found: Iterable[str]) -> set[str]:
    bare = (
        word.removesuffix("'s") for word in found if word not in SMALL_WORDS and word not in FEELING_NAMES
    )
    telling = (word for word in bare if commonness(word) < _TOO_COMMON)
    return {base for word in telling for base in (word, *base_forms(word).values())}
