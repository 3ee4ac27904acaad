"""A computer storyteller: it follows the plot, has words proposed and checked, and names their source."""

import re
from collections.abc import Sequence
from dataclasses import replace
from random import Random
from typing import TYPE_CHECKING

from narrator.english import is_familiar
from narrator.judging import Judge
from narrator.models import Continuer, Model
from narrator.safety import SafetyCheck, unsafe
from narrator.telling.asking import Asking
from narrator.telling.brief import Brief
from narrator.telling.checks import wording_fault
from narrator.telling.directions import directions
from narrator.telling.plot import Piece, PlotNotes, SoFar, follow
from narrator.telling.script import ASIDE
from narrator.telling.stock import stock_turn
from narrator.telling.style import Level, Shape, Source, Telling, Voice
from narrator.text import one_line, words
from rules import Card, Mood

if TYPE_CHECKING:
    from narrator.telling.continuing import Continuing

Story = Sequence[Piece | str]
_IDEAS = 3


class Storyteller:
    """`story` is the pieces told so far. An outage raises ModelError; it never becomes a stock line."""

    def __init__(
        self, model: Model, level: Level = "middle", voice: Voice = "gentle", deal: int | None = None
    ) -> None:
        self.model = model
        self._blank = Brief(SoFar(), level=level, voice=voice, deal=deal)
        self._notes = PlotNotes.of(model)
        self._safety = SafetyCheck(model)
        self._writer: Asking | Continuing = Asking(model, self._safety, self._notes)
        if isinstance(model, Continuer):
            from narrator.telling import continuing  # numpy is slow to import

            self._writer = continuing.Continuing(model, self._safety, Judge(model))

    def tell(
        self, story: Story, cards: Sequence[Card], *, shape: Shape = "open", late: bool = False, seed: int = 0
    ) -> Telling:
        """Finish the open sentence and bring in the cards. `late` is when the hands are running out."""
        return self._turns(story, replace(self._brief(cards, shape, seed), late=late), 1)[0]

    def end(self, story: Story, mood: Mood, *, seed: int = 0) -> Telling:
        return self._turns(story, replace(self._brief((), "close", seed), ending=mood), 1)[0]

    def ideas(
        self, story: Story, cards: Sequence[Card], *, shape: Shape = "sentence", seed: int = 0
    ) -> list[Telling]:
        """A few things that a stuck player might say, checked like any turn."""
        return self._turns(story, self._brief(cards, shape, seed), _IDEAS)

    def question(self, story: Story, *, seed: int = 0) -> Telling:
        """One that makes a stuck player invent something."""
        brief = replace(self._blank, so_far=self.follow(story), seed=seed)
        if not brief.so_far.pieces:
            return Telling(text="Who is your story about, and what do they want?", source="rules")
        question = self._writer.question(brief)
        if question.endswith("?") and not (
            wording_fault(question, brief.for_a_remark()) or self._safety.harm(question)
        ):
            return Telling(text=question, source=self.model.source)
        return Telling(text=f"What could go wrong for {brief.hero or 'them'} now?", source="fallback")

    def title(self, story: Story, *, seed: int = 0) -> Telling:
        brief = replace(self._blank, so_far=self.follow(story), seed=seed)
        title = one_line(re.sub(r"(?i)^\W*title\W*|[\"“”*#]", "", self._writer.title(brief))).rstrip(".")
        known = brief.card_words.union(words(" ".join(brief.so_far.names)))
        readable = all(w.removesuffix("'s") in known or is_familiar(w, "fluent") for w in words(title))
        if (
            re.fullmatch(r"[\w' ,!-]+", title)
            and 1 < len(title.split()) < 8
            and readable
            and not self._safety.harm(title)
        ):
            return Telling(text=title, source=self.model.source)
        named = brief.so_far.hero not in ("", "I")
        return Telling(text=f"The Tale of {brief.hero.title()}" if named else "Our Story", source="fallback")

    def invent_picture(self, story: Story, *, seed: int = 0) -> Card:
        """A jolly's picture that is new to the story. Choosing it is a move, so no model is asked."""
        said = set(words(follow(story, lambda _: "").text))
        pictures = [picture.split() for picture in directions().jolly]
        emoji, name = Random(f"{seed} {len(said)}").choice(
            [p for p in pictures if p[1] not in said] or pictures
        )
        return Card(id="jolly", name=name, emoji=emoji)

    def follow(self, story: Story) -> SoFar:
        def read_plot(heard: SoFar) -> str:
            if (note := self._notes.get(heard)) is None:
                last = heard.pieces[-1]
                is_unfit = last.voice is None and self._safety.harm(last.text)
                note = ASIDE if is_unfit else self._writer.plot(replace(self._blank, so_far=heard))
                self._notes.keep(heard, note)
            return note

        return follow(story, read_plot)

    def _brief(self, cards: Sequence[Card], shape: Shape, seed: int) -> Brief:
        # Child safety outranks the rule that a card is named.
        pictures = tuple(c for c in cards if (c.is_picture or c.kind == "jolly") and not unsafe(c.name))
        return replace(self._blank, cards=pictures, shape=shape, seed=seed)

    def _turns(self, story: Story, brief: Brief, count: int) -> list[Telling]:
        brief = replace(brief, so_far=self.follow(story))
        told = self._writer.turns(brief, count)
        # A server reads the plot as it tells the turn, so an aside may only now be known for one.
        so_far = self.follow(story) if brief.so_far.is_unread else brief.so_far
        if len(so_far.pieces) < len(brief.so_far.pieces):
            brief = replace(brief, so_far=so_far)
            told = self._writer.turns(brief, count)
        forced: Source = "repaired" if self.model.source == "model" else self.model.source
        sourced = [(text, forced if was_forced else self.model.source) for text, was_forced in told]
        return [
            Telling(text=brief.so_far.resume(text), source=source)
            for text, source in sourced or [(stock_turn(brief), "fallback")]
        ]
