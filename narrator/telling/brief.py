"""What one turn has to do, and how to ask a model for it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from random import Random

from narrator.english.card_names import is_named, phrase, printed_forms
from narrator.english.level import LIMITS, Limits, zipf
from narrator.telling.directions import directions
from narrator.telling.memory import Memory
from narrator.telling.style import Level, Shape, Voice
from narrator.text import one_line, words
from rules.cards import Card, Mood

REPEAT = 5
"""No run of this many words is told twice in a story."""
COPY = 6
"""No run of this many words comes from the prompt's direction."""


@dataclass(frozen=True)
class Brief:
    memory: Memory
    cards: tuple[Card, ...]
    shape: Shape
    level: Level
    voice: Voice
    seed: int
    mood: Mood | None = None
    """The End card: being played if the shape is `close`, and otherwise only steered toward."""
    deal: int | None = None
    """The story's number. Stories with neighbouring numbers never give their heroes the same name."""

    @property
    def limits(self) -> Limits:
        return LIMITS[self.level]

    @property
    def plays_end_card(self) -> bool:
        return self.shape == "close" and self.mood is not None and not self.cards

    @property
    def most_words(self) -> int:
        extra = sum(len(card.name.split()) + 2 for card in self.cards[1:])
        return self.limits.turn + extra + (self.limits.sentence if self.shape == "close" else 0)

    def knows(self, card: Card) -> bool:
        """Whether the story has this picture already."""
        return card.kind != "action" and is_named(card, " ".join(self.memory.said))

    def chance(self, purpose: str) -> Random:
        return Random(f"{purpose} {self.seed} {len(self.memory.said)} {[card.id for card in self.cards]}")

    @cached_property
    def hero(self) -> str:
        """The main character. A new story's is given a name here, or every heroine would be Lily."""
        if not self.memory.is_new:
            return self.memory.hero
        said = " ".join(card.name for card in self.cards).split()
        notes = directions()
        pool = self.chance("name").choice((notes.girls, notes.boys))
        if {"boy", "king", "prince", "fisherman"} & set(said):
            pool = notes.boys
        elif {"girl", "queen", "princess", "witch"} & set(said):
            pool = notes.girls
        shuffled = Random(0).sample(pool, len(pool))
        return shuffled[(self.seed if self.deal is None else self.deal) % len(pool)]

    @cached_property
    def names(self) -> frozenset[str]:
        """The words that may have a capital in mid-sentence."""
        printed = [word for card in self.cards for word in card.name.replace("-", " ").split()]
        return frozenset([*self.memory.names, self.hero, "I", *filter(str.istitle, printed)])

    @cached_property
    def given_words(self) -> frozenset[str]:
        """Words that are fine at any level: the cards', the names, and real words that the story has used."""
        from_cards = [form for card in self.cards for form in (*printed_forms(card), phrase(card))]
        in_story = (word for word in self.memory.said if zipf(word) >= 3)
        return frozenset([*words(" ".join([*from_cards, *self.names])), *in_story])

    @cached_property
    def runs(self) -> frozenset[tuple[str, ...]]:
        return frozenset(runs_of(self.memory.said, REPEAT))

    @cached_property
    def prompted(self) -> frozenset[tuple[str, ...]]:
        # The opening's "a little mouse named Ada who" is meant to be told as it is given.
        return frozenset(() if self.memory.is_new else runs_of(words(self.direction), COPY))

    @cached_property
    def direction(self) -> str:
        """What should happen in this turn, in words for the model."""
        notes, chance = directions(), self.chance("direction")
        hero = self.hero or "the main character"
        parts = [self._beginning(chance)] if self.memory.is_new else self._events(chance, hero)
        if self.shape == "close":
            mood = notes.moods[self.mood or "happy"]
            last = f'The last sentence starts with "{self.last_line}" and {mood.fate}'
            plan = f"{chance.choice(mood.plans)} {last}"
            parts.append(plan.replace("HERO", hero).replace("FRIEND", self._friend))
        elif self.mood:
            parts.append(notes.moods[self.mood].foreshadow.replace("HERO", hero))
        else:
            voice = notes.voices[self.voice]
            parts.append(chance.choice(voice.asks))
        return one_line(" ".join(part[0].upper() + part[1:] for part in [*parts, notes.levels[self.level]]))

    @property
    def _friend(self) -> str:
        """The latest other character, so that an ending belongs to this story."""
        in_mind = words(" ".join([*self.memory.earlier[2:], self.memory.unfinished]))
        others = set(directions().friends) - set(words(" ".join(self.memory.earlier[:1])))
        return next((f"the {word}" for word in reversed(in_mind) if word in others), "an old friend")

    @cached_property
    def last_line(self) -> str:
        """How an ending's last sentence should begin, so that it closes the story."""
        return self.chance("last line").choice(directions().moods[self.mood or "happy"].last_lines)

    def _beginning(self, chance: Random) -> str:
        notes = directions()
        lead = next((card for card in self.cards if card.kind == "character"), None)
        who = f"{phrase(lead) if lead else chance.choice(notes.heroes)} named {self.hero}"
        others = [card for card in self.cards if card is not lead]
        if not others:
            return f"It is about {who}, who {chance.choice(notes.voices[self.voice].wishes)}."
        events = [
            chance.choice(notes.events[f"first_{_kind(card)}"]).replace("CARD", phrase(card))
            for card in others
        ]
        return f"It is about {who}, who {' and '.join(events)}."

    def _events(self, chance: Random, hero: str) -> list[str]:
        events, actor = list[str](), hero
        for card in self.cards:
            known = self.knows(card)
            mention = f"the {card.noun or card.name}" if known else phrase(card)
            if card.kind == "action":
                events[-1:] = [_acting(actor, card, hero, chance)]
                continue
            plots = () if known else directions().plots.get(card.name, ())
            event = chance.choice(plots or directions().events["known" if known else _kind(card)])
            events.append(event.replace("HERO", hero).replace("CARD", mention))
            actor = mention
        return events


def _kind(card: Card) -> str:
    return card.kind if card.kind in ("character", "place", "action") else "thing"


def _acting(actor: str, action: Card, hero: str, chance: Random) -> str:
    event = chance.choice(directions().events["action"]) if actor != hero else "ACTOR is CARD."
    return event.replace("HERO", hero).replace("ACTOR", actor).replace("CARD", action.name)


def runs_of(said: Sequence[str], length: int) -> list[tuple[str, ...]]:
    return [tuple(said[i : i + length]) for i in range(len(said) - length + 1)]
