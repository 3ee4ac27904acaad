"""Finding where each picture is mentioned."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from narrator.english import SMALL_WORDS, could_spell, inflections, is_shaky, is_word
from narrator.judging.retelling.names import Name, names_of, plain
from rules import Card

CLUE_SPAN = 8
"""The words of a description stand within this many words."""
_NAME_FIRST = re.compile(r"\b([A-Z][a-z]+) the ")
_CALLED = re.compile(r"\b(?:called|named|name (?:was|is))\s+(?:(?:Mr|Mrs|Miss|Sir|Captain)\.? )?([A-Z]\w+)")


class Mention(NamedTuple):
    at: int
    sure: bool
    """By its own name, and not by a looser word that might mean something else."""


class Finder:
    def __init__(self, pictures: Sequence[Card], pieces: Sequence[str]) -> None:
        self._names = [names_of(card) for card in pictures]
        # Keyed without spaces, so that "rain bow" and "icecream" are found.
        self._forms: dict[str, dict[int, bool]] = defaultdict(dict)
        for picture, names in enumerate(self._names):
            for name in names.other | names.own:
                self._learn(picture, name, sure=name in names.own)
        self._told = [plain(piece) for piece in pieces[: len(pictures)]]
        self._story_words = {word for piece in self._told for word in piece}
        self._unnamed: dict[int, set[str]] = {}

        self.told_early = {max(owners) for form in self._forms.values() if len(owners := _sure(form)) > 1}
        """Pictures that the story itself spoke of before their turn."""
        in_pieces = [self._find(piece, set()) for piece in self._told]
        for turn, found in enumerate(in_pieces):
            self.told_early |= {picture for picture in range(turn + 1, len(pictures)) if found[picture]}
            if not found[turn]:
                self._unnamed[turn] = self._telling_words(turn)
            elif given := _given_name(pieces[turn], found[turn][0].at):
                self._learn(turn, given, sure=False)

    def find(self, words: Sequence[str]) -> list[list[Mention]]:
        """For each picture, its mentions from first to last."""
        mentions = self._find(words, self._story_words)
        for picture, telling in self._unnamed.items():
            # Its teller never named it, so their own words have to do.
            hits = {
                at: told
                for at, word in enumerate(words)
                for told in telling
                if word in inflections(told) or told in inflections(word) or could_spell(word, told)
            }
            if len(set(hits.values())) * 3 >= len(telling):
                mentions[picture] = sorted([*mentions[picture], *(Mention(at, False) for at in hits)])
        return mentions

    def _learn(self, picture: int, name: Name, *, sure: bool) -> None:
        for word in inflections(name[-1]) if name else ():
            form = self._forms["".join(name[:-1]) + word]
            form[picture] = sure or form.get(picture, False)

    def _telling_words(self, turn: int) -> set[str]:
        earlier = {word for piece in self._told[:turn] for word in piece}
        return set(self._told[turn]) - SMALL_WORDS - earlier

    def _find(self, words: Sequence[str], as_written: set[str]) -> list[list[Mention]]:
        mentions: list[dict[int, bool]] = [{} for _ in self._names]
        unread = []
        at = 0
        while at < len(words):
            length = next((n for n in (4, 3, 2, 1) if self._is_name(words[at : at + n], n)), 0)
            if length:
                # One picture's own name is never a loose word for another.
                form = self._forms["".join(words[at : at + length])]
                for picture in _sure(form) or form:
                    mentions[picture][at] = form[picture]
            elif words[at] not in SMALL_WORDS or (at and words[at - 1] in ("a", "the")):
                unread.append(at)
            at += length or 1

        shaky = is_shaky(set(words) - as_written)
        read: dict[str, list[int]] = {}
        for at in unread:
            tries = [words[at]] if words[at] not in as_written else []
            if at + 1 < len(words) and words[at + 1] not in SMALL_WORDS:
                tries.append(words[at] + " " + words[at + 1])
            for written in tries:
                if written not in read:
                    read[written] = list(self._misspelt(written, shaky))
                for picture in read[written]:
                    mentions[picture].setdefault(at, False)

        for picture, names in enumerate(self._names):
            for first, *others in names.clues:
                for at in (at for at, word in enumerate(words) if word in first):
                    near = {*words[max(at - CLUE_SPAN, 0) : at], *words[at + 1 : at + CLUE_SPAN + 1]}
                    if all(near & other for other in others):
                        mentions[picture].setdefault(at, False)
        return [[Mention(*found) for found in sorted(places.items())] for places in mentions]

    def _is_name(self, words: Sequence[str], length: int) -> bool:
        return len(words) == length and "".join(words) in self._forms

    def _misspelt(self, written: str, shaky: bool) -> Iterator[int]:
        for picture, names in enumerate(self._names):
            # A loose name needs a plain misspelling.
            loose = (
                name for name in map("".join, names.other) if len(name) >= (6 if is_word(written) else 4)
            )
            if any(could_spell(written, form, shaky=shaky) for form in names.printed) or any(
                could_spell(written, name) for name in loose
            ):
                yield picture


def _given_name(piece: str, at: int) -> Name:
    """What the piece calls the picture that is its word number `at`: "a lion called Leo", "Leo the lion"."""
    for pattern, places in ((_CALLED, range(-4, 0)), (_NAME_FIRST, range(2, 4))):
        for given in pattern.finditer(piece):
            if at - len(plain(piece[: given.start()])) in places:
                name = tuple(plain(given[1]))
                # "Suddenly the lion" has a capital only because it starts the sentence.
                opens = not re.search(r"[a-z,] $", piece[: given.start()])
                if pattern is _CALLED or not opens:
                    return name
    return ()


def _sure(form: dict[int, bool]) -> list[int]:
    return [picture for picture, sure in form.items() if sure]
