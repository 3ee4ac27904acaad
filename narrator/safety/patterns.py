"""A small language for saying who does what to whom.

A pattern is a run of steps:

    cat|dog|PET    one of these words, or a word of the class PET
    kick+          any inflection; an underscore joins the words of a phrase: throw+_away
    very?          a step that may be left out
    ~3             up to three words, within the sentence
    !off|up        the next word is none of these
    <!the|a        the word before is none of these (first step only)

Two runs joined by & may come in either order in one sentence.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product

from narrator.english import inflections

STOP = "."
Phrases = Mapping[str, set[tuple[str, ...]]]
"""What may follow each first word."""


@dataclass(frozen=True)
class Step:
    phrases: Phrases = field(default_factory=dict)
    gap: int = 0
    optional: bool = False
    absent: bool = False

    def ends(self, words: Sequence[str], at: int) -> list[int]:
        if self.gap:
            ahead = [*words[at : at + self.gap], STOP]
            return list(range(at, at + ahead.index(STOP) + 1))
        rests = self.phrases.get(words[at], ()) if at < len(words) else ()
        ends = [at + 1 + len(rest) for rest in rests if tuple(words[at + 1 : at + 1 + len(rest)]) == rest]
        if self.absent:
            return [] if ends else [at]
        return [*ends, at] if self.optional else ends


def _orders(pattern: str) -> list[str]:
    first, both, second = pattern.partition(" & ")
    return [f"{first} ~16 {second}", f"{second} ~16 {first}"] if both else [pattern]


class Patterns:
    """Patterns filed under their first words, so that an ordinary word costs one look-up."""

    def __init__(self, kinds: Mapping[str, Iterable[str]], classes: Mapping[str, str]) -> None:
        self._classes = classes
        self._compiled: dict[str, Phrases] = {}
        self._by_first: dict[str, list[tuple[str, Phrases, list[Step]]]] = defaultdict(list)
        for kind, patterns in kinds.items():
            for pattern in (order for listed in patterns for order in _orders(listed)):
                parts = pattern.split()
                not_after = self.phrases(parts.pop(0)[2:]) if pattern.startswith("<!") else {}
                steps = [self._step(part) for part in parts]
                for word in steps[0].phrases:
                    self._by_first[word].append((kind, not_after, steps))

    def find(self, words: Sequence[str]) -> Iterator[tuple[str, int, int]]:
        """The kind, start and end of each match."""
        for start, word in enumerate(words):
            for kind, not_after, steps in self._by_first.get(word, ()):
                if start and words[start - 1] in not_after:
                    continue
                reached = {start}
                for step in steps:
                    reached = {end for at in reached for end in step.ends(words, at)}
                    if not reached:
                        break
                else:
                    yield kind, start, min(reached)

    def phrases(self, choices: str) -> Phrases:
        if choices not in self._compiled:
            found = defaultdict(set)
            for first, *rest in self._spell_out(choices.split("|")):
                found[first].add(tuple(rest))
            self._compiled[choices] = dict(found)
        return self._compiled[choices]

    def _spell_out(self, choices: Iterable[str]) -> Iterator[tuple[str, ...]]:
        for choice in choices:
            if choice in self._classes:
                yield from self._spell_out(self._classes[choice].split())
            else:
                yield from product(*(inflections(w[:-1]) if w[-1] == "+" else [w] for w in choice.split("_")))

    def _step(self, part: str) -> Step:
        if part.startswith("~"):
            return Step(gap=int(part[1:]))
        return Step(self.phrases(part.strip("!?")), optional=part.endswith("?"), absent=part.startswith("!"))
