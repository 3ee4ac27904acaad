"""What the speaker is likely to talk about, and how far that may change what is heard."""

import re
from dataclasses import dataclass
from difflib import SequenceMatcher

from rapidfuzz import fuzz

from narrator.text import one_line, words

_SENTENCE_WORDS = 25
_ALIKE, _ALIKE_WHEN_CHOOSING = 60, 40
"""In percent of letters."""
_WORD = re.compile(r"[^\W\d_]+(?:['’][^\W\d_]+)*")
_SMALL = frozenset({"a", "an", "and", "the", "of", "in", "on", "to"})


@dataclass(frozen=True)
class Hints:
    """Never the answer that she is expected to give."""

    sentence: str = ""
    """The open sentence, which her words go on from."""
    cards: tuple[str, ...] = ()
    names: tuple[str, ...] = ()
    choosing: bool = False
    """She was asked to name one of the cards. A word on its own is heard worst, so hints count for more."""

    @property
    def as_earlier_text(self) -> str:
        """Whisper takes no instructions, only the text that came before the sound."""
        listed = ", ".join(dict.fromkeys([*self.names, *self.cards]))
        return one_line(f"{listed}{'.' if listed else ''} {' '.join(self._sentence_end)}")

    @property
    def _sentence_end(self) -> list[str]:
        return self.sentence.split()[-_SENTENCE_WORDS:]

    def mend(self, plain: str, hinted: str) -> str:
        """What was heard without hints, taking from what was heard with them only our own words.

        Each must replace something like it in the same place, so a hint can add no word.
        """
        listed = set(words(" ".join([*self.names, *self.cards]))) - _SMALL
        ours = listed | {word for word in words(" ".join(self._sentence_end)) if len(word) > 4}
        old, new = list(_WORD.finditer(plain)), _WORD.findall(hinted)
        before, after = [word[0].lower() for word in old], [word.lower() for word in new]
        changes = SequenceMatcher(None, before, after, autojunk=False).get_opcodes()
        # From the end, so that a change moves nothing that is still to be changed.
        for kind, start, end, first, last in reversed(changes):
            for at in reversed(range(first, last) if kind == "replace" else ()):
                if not {after[at], re.sub(r"['’]?s$", "", after[at])} & ours:
                    continue
                runs = [(i, j) for i in range(start, end) for j in range(i + 1, min(i + 3, end) + 1)]
                alike = {(i, j): fuzz.ratio("".join(before[i:j]), after[at]) for i, j in runs}
                if max(alike.values(), default=0) >= (_ALIKE_WHEN_CHOOSING if self.choosing else _ALIKE):
                    end, stop = max(alike, key=alike.__getitem__)
                    plain = plain[: old[end].start()] + new[at] + plain[old[stop - 1].end() :]
        return plain
