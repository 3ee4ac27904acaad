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
_WRITER = frozenset({"i", "i'm", "im", "my", "me", "we", "our", "us"})
_OTHERS = frozenset({"he", "she", "they", "him", "her", "them", "his", "their", "everyone", "everybody"})
_FAMILY = frozenset({"mum", "mom", "dad", "grandma", "grandpa", "grandad", "gran", "granny"})
_SUBJECT = re.compile(r"([A-Z][a-z]+)(?:['’]s| (?:and|had|was|could|would|[a-z]+ed)\b| ([a-z]+))")
_TOO_COMMON = 5.6
"""On the Zipf scale. A word as common as "went" links nothing."""
_RUN_ON_WORDS = 24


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
        return {
            word: _DENIALS.isdisjoint(self.words[max(at - 3, 0) : at])
            for at, word in enumerate(self.words)
            if word in FEELING_NAMES
        }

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
                if likeness > best and (likeness == 100 or len(phrase) > 14):
                    best, found = likeness, " ".join(own[at : at + length]).strip('.,!?"“”')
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
                return own.strip('.,!?"“”')
        return ""

    def as_written(self, word: str) -> str:
        pairs = zip(self.written.split(), self.mended.split(), strict=False)
        return next((own.strip('.,!?"“”') for own, mended in pairs if words(mended) == [word]), word)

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
        is_slight = self.points_back and sum(bool(_topic([word])) for word in self.words) < 3
        return not self.shares_words and (bool(self.stock_phrase) or is_slight)

    @property
    def turns_to_the_writer(self) -> bool:
        """The story is about others, and the ending only about "I"."""
        return not self.points_back and not _WRITER.isdisjoint(self.words[:3])

    @cached_property
    def hero(self) -> str:
        """The name that the story begins with, if it begins with one."""
        found = _SUBJECT.match(sentences(self.story)[0]) if self.story else None
        if not found or (found[2] and base_forms(found[2]).get("verb", found[2]) == found[2]):
            return ""
        word = found[1].lower()
        known = base_forms(word)
        is_rare = commonness(word) < (3.6 if known else 5.2) and known.get("noun", word) == word
        is_name = is_rare and not re.search("ly$|one$|body$|thing$", word) and word not in SMALL_WORDS
        return found[1] if is_name or word in _FAMILY else ""

    def uses(self, cards: Iterable[Card]) -> tuple[str, ...]:
        """The names of the cards that it uses, in any form and a child's spelling."""
        # A synonym will do in a game, but it is not the word of the week. "Gaze" may be a noun or a verb.
        own = [
            card.model_copy(update={"other_names": (), "part_of_speech": part})
            for card in cards
            for part in {part_of_speech(card), *base_forms(card.name.lower())}
        ]
        return tuple(dict.fromkeys(card.name for _, _, card in picture_spans(self.written, own)))


@cache
def _forms(table: str, name: str) -> frozenset[str]:
    return frozenset(form for word in _LISTS[table][name].split() for form in inflections(word))


def _topic(found: Iterable[str]) -> set[str]:
    bare = (
        word.removesuffix("'s") for word in found if word not in SMALL_WORDS and word not in FEELING_NAMES
    )
    telling = (word for word in bare if commonness(word) < _TOO_COMMON)
    return {base for word in telling for base in (word, *base_forms(word).values())}
