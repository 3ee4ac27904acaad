"""What a storyteller keeps in mind: who is in the story, how it began and what happened last."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from narrator.english.level import zipf
from narrator.safety import unsafe
from narrator.telling.directions import directions
from narrator.telling.figures import first_figure
from narrator.telling.story import join_story, split_sentences
from narrator.text import one_line, words

_OPENING = 2  # sentences that are never forgotten
_WINDOW = 130  # words of recent story, at most
_STRIDE = 70  # the window moves in jumps, so that a cached prompt stays good for several turns
_LONGEST = 400  # characters kept of one sentence
_MOST_NAMES = 8

_INTRODUCED = re.compile(r"\b(?:named|name was|name is|an? (?:\w+ ){1,3}called) ([^\W\d_]{2,20})\b")


@dataclass(frozen=True)
class Memory:
    earlier: tuple[str, ...]
    """Finished sentences: the opening and the latest ones, without any that are unfit for children."""
    unfinished: str
    derailed: bool
    """The unfinished sentence was unfit, so the next turn breaks off from it."""
    hero: str
    """A name, or words like "the dog", or nothing before there is one."""
    names: tuple[str, ...]
    said: tuple[str, ...]
    """Every word of the story, to avoid repeats."""
    hand_overs: Counter[str]

    @property
    def in_speech(self) -> bool:
        """The open sentence is inside a quotation."""
        return len(re.findall('["“”]', self.unfinished)) % 2 == 1

    @property
    def is_new(self) -> bool:
        return not self.earlier and len(words(self.unfinished)) <= 4 and not self.hero


def _tail(sentence: str) -> str:
    return sentence if len(sentence) <= _LONGEST else sentence[-_LONGEST:].split(" ", 1)[-1]


def remember(story: Sequence[str]) -> Memory:
    pieces = [one_line(piece) for piece in story]
    finished, unfinished = split_sentences(join_story(pieces))
    derailed = bool(unfinished and unsafe(unfinished))
    fit = [_tail(sentence) for sentence in finished if not unsafe(sentence)]
    unfinished = "" if derailed else _tail(unfinished)
    names = _names([*fit, unfinished])
    return Memory(
        earlier=(*fit[:_OPENING], *_recent(fit[_OPENING:])),
        unfinished=unfinished,
        derailed=derailed,
        hero=_hero(" ".join([*fit, unfinished][:_OPENING]), names),
        names=names,
        said=tuple(words(" ".join(pieces))),
        hand_overs=Counter(last for piece in pieces[-6:] for last in words(piece)[-1:]),
    )


def _recent(sentences: list[str]) -> list[str]:
    lengths = [len(sentence.split()) for sentence in sentences]
    to_forget = -(-max(sum(lengths) - _WINDOW, 0) // _STRIDE) * _STRIDE
    first = 0
    while to_forget > 0 and first < len(sentences) - 1:
        to_forget -= lengths[first]
        first += 1
    return sentences[first:]


def _names(sentences: list[str]) -> tuple[str, ...]:
    names = []
    for sentence in sentences:
        names += [name.capitalize() for name in _INTRODUCED.findall(sentence) if zipf(name.lower()) < 5.3]
        for match in re.finditer(r"\b[A-Z][a-z]+\b", sentence):
            begins = not sentence[: match.start()].rstrip()[-1:].isalpha()
            if match[0] in directions().names or (not begins and zipf(match[0].lower()) < 5.3):
                names.append(match[0])
    return tuple(dict.fromkeys(names))[:_MOST_NAMES]


def _hero(opening: str, names: tuple[str, ...]) -> str:
    opening = re.sub(r"^once upon a time\W*", "", opening.lower())
    if named := [name for name in names if name.lower() in words(opening)]:
        return named[0]
    if figure := first_figure(opening):
        return f"the {figure}"
    return names[0] if names else ""
