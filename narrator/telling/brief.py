"""What one turn has to do."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from random import Random

from narrator.english import LIMITS, SMALL_WORDS, Limits, phrase, printed_forms
from narrator.telling.directions import directions
from narrator.telling.plot import Piece, SoFar
from narrator.telling.style import Level, Shape, Voice
from narrator.text import words
from rules import Card, Mood

REPEAT = 7
"""No run of this many words is told twice in a story. A shorter one may be the want, said again."""
MEN = frozenset({"boy", "man", "king", "prince", "fisherman", "postman", "wizard", "grandad"})
WOMEN = frozenset({"girl", "woman", "lady", "queen", "princess", "witch", "granny", "mermaid"})
_KNOWN_NAMES = frozenset(
    """I Mum Dad Gran Granny Grandma Grandad Grandpa Mr Mrs Miss Christmas Earth Mars Monday Tuesday Wednesday
    Thursday Friday Saturday Sunday""".split()  # noqa: SIM905
)


@dataclass(frozen=True)
class Brief:
    so_far: SoFar
    cards: tuple[Card, ...] = ()
    shape: Shape = "sentence"
    level: Level = "middle"
    voice: Voice = "gentle"
    seed: int = 0
    ending: Mood | None = None
    """The End card being played."""
    late: bool = False
    """The hands are running out."""
    deal: int | None = None
    """The story's number. Stories with neighbouring numbers never give their heroes the same name."""
    may_repeat: bool = False

    @property
    def limits(self) -> Limits:
        return LIMITS[self.level]

    @property
    def most_words(self) -> int:
        extra = sum(len(card.name.split()) + 2 for card in self.cards[1:])
        return self.limits.turn + extra + (self.limits.sentence if self.shape == "close" else 0)

    def for_a_remark(self) -> "Brief":
        """For a sentence about the story, which joins on to nothing and may repeat its words."""
        closed = self.so_far.after(Piece(".", voice=self.voice), "")
        return replace(self, so_far=closed, cards=(), shape="close", may_repeat=True)

    def chance(self, purpose: str) -> Random:
        return Random(f"{purpose} {self.seed} {len(self.said)} {[card.id for card in self.cards]}")

    @cached_property
    def new_hero(self) -> str:
        """A new story's hero is given a name here, or every heroine would be Lily."""
        if self.so_far.pieces:
            return ""
        said = " ".join(card.name for card in self.cards).split()
        notes = directions()
        pool = self.chance("name").choice((notes.girls, notes.boys))
        if MEN & set(said):
            pool = notes.boys
        elif WOMEN & set(said):
            pool = notes.girls
        shuffled = Random(0).sample(pool, len(pool))
        return shuffled[(self.seed if self.deal is None else self.deal) % len(pool)]

    @property
    def hero(self) -> str:
        return self.new_hero or self.so_far.hero

    @cached_property
    def said(self) -> list[str]:
        return words(self.so_far.text)

    @cached_property
    def peoples_words(self) -> frozenset[str]:
        return frozenset(
            word for piece in self.so_far.pieces if not piece.voice for word in words(piece.text)
        )

    @cached_property
    def card_words(self) -> frozenset[str]:
        """The words of every card so far, which are fine at any level."""
        cards = [*self.cards, *(card for piece in self.so_far.pieces for card in piece.cards)]
        return frozenset(
            words(" ".join(form for card in cards for form in (*printed_forms(card), phrase(card))))
        )

    @cached_property
    def names(self) -> frozenset[str]:
        """The words that may have a capital in mid-sentence. A child seldom gives her names one."""
        printed = [word for card in self.cards for word in card.name.replace("-", " ").split()]
        things = {word for before, word in runs_of(self.said, 2) if before in ("a", "an")}  # "a tedy"
        hers = (word.removesuffix("'s").capitalize() for word in self.peoples_words - SMALL_WORDS - things)
        return _KNOWN_NAMES.union(self.so_far.names, filter(str.istitle, [self.new_hero, *printed]), hers)

    @cached_property
    def runs(self) -> frozenset[tuple[str, ...]]:
        return frozenset(() if self.may_repeat else runs_of(self.said, REPEAT))


def runs_of(said: Sequence[str], length: int) -> list[tuple[str, ...]]:
    return [tuple(said[i : i + length]) for i in range(len(said) - length + 1)]
