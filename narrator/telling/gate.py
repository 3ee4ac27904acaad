"""Which pieces of text may follow a draft at all: plain words that could still pass the checks."""

import re
from collections.abc import Iterable
from functools import cache

from narrator.english.level import begins_familiar, zipf
from narrator.telling.brief import Brief
from narrator.telling.checks import word_fault

_PIECE = re.compile(r"[.!]\"?|,|-|'[a-z]+|(?: ?[^\W\d_]+)+")
_LAST_WORD = re.compile(r"[^\W\d_]+(?:'[^\W\d_]+)*$")
_SPEAKERS = frozenset({"i", "you", "your", "we", "me", "my", "our", "us", "i'm", "let's", "you're"})


class Gate:
    def __init__(self, brief: Brief, always: Iterable[str]) -> None:
        """`always` are words that pass whatever the level, such as the cards'."""
        self.brief = brief
        self._always = {word.lower() for word in always}
        self._speakers = _SPEAKERS - set(brief.memory.said)
        self._ends_well = cache(self._check_last_word)

    def begins_sentence(self, text: str) -> bool:
        return text[-1] in '.!?"' if text else not self.brief.memory.unfinished

    def full_stop(self, text: str) -> str:
        return '."' if self.brief.memory.in_speech and '"' not in text else "."

    def may_follow(self, text: str, piece: str) -> bool:
        if piece[:1] == " " and piece.strip().lower() in self._always:
            return self._ends_well(text) and piece[1].isupper() >= self.begins_sentence(text)
        if not _PIECE.fullmatch(piece) or (self.brief.memory.is_new and text in ("", ",") and piece == " in"):
            return False
        memory, in_word = self.brief.memory, text[-1:].isalpha()
        if piece[0] in ".!" and piece[1:] != self.full_stop(text)[1:]:
            return False
        if piece[0] in ".,!-":
            opening_comma = not text and piece == "," and memory.is_new and bool(memory.unfinished)
            return opening_comma or (in_word and self._ends_well(text))
        if piece[0] == " ":
            if text.endswith("-") or not self._ends_well(text):
                return False
        elif not (in_word or text.endswith("-") or not (text or memory.unfinished or memory.earlier)):
            return False
        return self._may_begin(text + piece)

    def _last_word(self, text: str) -> tuple[str, bool]:
        match = _LAST_WORD.search(text)
        return (match[0], self.begins_sentence(text[: match.start()].rstrip())) if match else ("", False)

    def _check_last_word(self, text: str) -> bool:
        word, begins = self._last_word(text)
        if not word or any(text.lower().endswith(card.name.lower()) for card in self.brief.cards):
            return True
        return word.lower() not in self._speakers and word_fault(word, begins, self.brief) is None

    def _may_begin(self, text: str) -> bool:
        """Whether the last letters are, or could become, a word that passes."""
        brief = self.brief
        start, begins = self._last_word(text)
        lower = start.lower().removesuffix("'s")
        if any(name.startswith(start.removesuffix("'s")) for name in brief.names - {"I"}):
            return True
        if begins != start[0].isupper() and lower not in brief.memory.said:
            return False
        if lower in self._speakers or (lower == "named" and not brief.memory.is_new):
            return False
        if zipf(lower) >= 3.3 and len(lower) > 3:  # a whole word already, so judge it now
            return word_fault(start, begins, brief) is None
        return begins == start[0].isupper() and (
            begins_familiar(lower, brief.level) or any(word.startswith(lower) for word in brief.given_words)
        )
