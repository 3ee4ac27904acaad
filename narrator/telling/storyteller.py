"""A computer storyteller: it proposes words, checks them, and repairs or retries a few times."""

import re
from collections.abc import Sequence
from dataclasses import replace
from random import Random

from narrator.english.level import is_familiar
from narrator.errors import BadReplyError
from narrator.models import Model
from narrator.models.drafts import Continuer
from narrator.safety import unsafe
from narrator.telling.brief import Brief
from narrator.telling.checks import fault
from narrator.telling.closing import ask_for_ending
from narrator.telling.directions import directions
from narrator.telling.memory import remember
from narrator.telling.steps import ask_in_steps
from narrator.telling.stock import break_off, lead_in, stock_opening, stock_turn
from narrator.telling.story import join_story
from narrator.telling.style import Level, Shape, Source, Telling, Voice
from narrator.text import one_line, words
from prompts import render
from rules.cards import Card, Mood

_IDEAS = 3


class Storyteller:
    """`story` is the pieces told so far. An outage raises ModelError; it never becomes a stock line."""

    def __init__(
        self, model: Model, level: Level = "middle", voice: Voice = "gentle", deal: int | None = None
    ) -> None:
        self.model = model
        self.level: Level = level
        self.voice: Voice = voice
        self.deal = deal

    def tell(
        self,
        story: Sequence[str],
        cards: Sequence[Card],
        *,
        shape: Shape = "open",
        toward: Mood | None = None,
        seed: int = 0,
    ) -> Telling:
        """Finish the open sentence and bring in the cards. `toward` is an End card to steer for."""
        return self._tell(self._brief(story, cards, shape, toward, seed))

    def end(self, story: Sequence[str], mood: Mood, *, seed: int = 0) -> Telling:
        return self._tell(self._brief(story, (), "close", mood, seed))

    def ideas(
        self, story: Sequence[str], cards: Sequence[Card], *, shape: Shape = "sentence", seed: int = 0
    ) -> list[Telling]:
        """A few things that a stuck player might say, checked like any turn."""
        voices = list(directions().voices)
        brief = self._brief(story, cards, shape, None, seed)
        ideas = [self._tell(replace(brief, voice=voices[n], seed=seed * _IDEAS + n)) for n in range(_IDEAS)]
        return list({idea.text: idea for idea in ideas}.values())

    def invent_picture(self, story: Sequence[str], *, seed: int = 0) -> Card:
        """A jolly's picture that is new to the story. Choosing it is a move, so no model is asked."""
        said = set(words(join_story(story)))
        pictures = [picture.split() for picture in directions().jolly]
        emoji, name = Random(f"{seed} {len(said)}").choice(
            [p for p in pictures if p[1] not in said] or pictures
        )
        return Card(id="jolly", name=name, emoji=emoji)

    def title(self, story: Sequence[str], *, seed: int = 0) -> Telling:
        memory = remember(story)
        known = {*memory.said, *words(" ".join(memory.names))}
        prompt = render("tell_title", story=" ".join(memory.earlier) or memory.unfinished, hero=memory.hero)
        for attempt in range(2):
            try:
                reply = self.model.chat(prompt, max_tokens=14, temperature=0.5, seed=seed + attempt)
            except BadReplyError:
                continue
            title = one_line(re.sub(r"(?i)^\W*title\W*|[\"“”*#]", "", reply.partition("\n")[0])).rstrip(".")
            readable = all(w.removesuffix("'s") in known or is_familiar(w, self.level) for w in words(title))
            if (
                re.fullmatch(r"[\w' ,!-]+", title)
                and 1 < len(title.split()) < 8
                and readable
                and not unsafe(title)
            ):
                return Telling(text=title, source=self.model.source)
        return Telling(
            text=f"The Tale of {memory.hero.title()}" if memory.hero else "Our Story", source="fallback"
        )

    def _brief(
        self, story: Sequence[str], cards: Sequence[Card], shape: Shape, mood: Mood | None, seed: int
    ) -> Brief:
        # Child safety outranks the rule that a card is named.
        pictures = tuple(c for c in cards if (c.is_picture or c.kind == "jolly") and not unsafe(c.name))
        return Brief(remember(story), pictures, shape, self.level, self.voice, seed, mood, self.deal)

    def _tell(self, brief: Brief) -> Telling:
        if isinstance(self.model, Continuer):
            told = _continue(self.model, brief)
        elif brief.plays_end_card:
            told = ask_for_ending(self.model, brief)
        else:
            told = ask_in_steps(self.model, brief)
        if told is None:
            lines = [stock_turn(brief, attempt) for attempt in range(8)]
            return Telling(
                text=next((line for line in lines if not fault(line, brief)), lines[0]), source="fallback"
            )
        text, forced = told
        source: Source = "repaired" if forced and self.model.source == "model" else self.model.source
        return Telling(text=text, source=source)


def _continue(model: Continuer, brief: Brief) -> tuple[str, bool] | None:
    """Two free searches; then one that only finishes the sentence, and one from a forced lead-in."""
    from narrator.telling.guided import continue_story  # numpy is slow to import

    start = break_off(brief) if brief.memory.derailed else ""
    for attempt in range(2):
        if told := continue_story(model, replace(brief, seed=brief.seed + 7919 * attempt), start):
            return told
    if brief.memory.unfinished or brief.memory.is_new or start:
        finish = continue_story(model, replace(brief, cards=(), shape="sentence", mood=None), start)
        stock = stock_opening(brief) if brief.memory.is_new else f"{break_off(brief)} something happened."
        start = finish[0] if finish else stock
    return continue_story(
        model, brief, join_story([start, lead_in(brief, brief.cards) if brief.cards else ""])
    )
