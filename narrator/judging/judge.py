"""The one judge, for play, `check` and `mark`."""

import re
from typing import TYPE_CHECKING

from narrator.english import corrected_text
from narrator.errors import ModelError, UserError
from narrator.judging import feedback, guards
from narrator.judging.chat import ChatReader
from narrator.judging.passages import last_part, phrases
from narrator.judging.verdict import CardFit, Flaw, Verdict
from narrator.models import Download, Model
from narrator.text import one_line
from rules.cards import MOODS, Mood

if TYPE_CHECKING:
    from narrator.judging.local import LocalReader

# Raise it when a guard, the wording or the arithmetic changes, so that stored marks are judged again.
_VERSION = 3
_LETTERS_A_WORD = 12
_INVISIBLE = re.compile("[\u00ad\u200b\u2060]")


class Judge:
    """Says whether an ending suits an End card. Making one is instant. Safe across threads."""

    def __init__(self, model: Model) -> None:
        self._name = model.name
        self._reader = _reader_for(model)

    @property
    def identity(self) -> str:
        """Changes whenever verdicts may change."""
        return f"judge-{_VERSION} {self._reader.identity}"

    def downloads(self) -> list[Download]:
        """What `prepare` would have to fetch."""
        return self._reader.downloads()

    def prepare(self) -> None:
        """Fetch and load now, not at first use. Raises ModelError."""
        self._reader.prepare()

    def check(self, text: str, card: Mood, story: str = "") -> Verdict:
        """Judge `text` as the ending of `story`. A model's failure is `not_judged`, never an exception."""
        if card not in MOODS:
            raise UserError(f"There is no End card called {card!r}. Choose happy, sad, scary or surprise.")
        return self.check_every_card(text, story)[card]

    def check_every_card(self, text: str, story: str = "") -> dict[Mood, Verdict]:
        """The verdict for each of the four cards, for the cost of one."""
        text, story = _tidy(text), _tidy(story)
        most_letters = self._reader.limit * _LETTERS_A_WORD
        ending = last_part(text[-most_letters:], self._reader.limit)
        earlier = text.removesuffix(ending).strip()
        repaired, closing = corrected_text(ending), phrases(ending)[-1]

        if why := guards.refusal(text, repaired):
            quote = guards.order_in(text) or closing
            return {card: self._not_judged(card, *feedback.for_refusal(why, quote, card)) for card in MOODS}
        try:
            readings = self._reader.read(ending, f"{story} {earlier}".strip()[-most_letters:])
        except ModelError as error:
            tip = "This is not your fault. Keep your ending, and try again soon."
            return {card: self._not_judged(card, one_line(str(error)), tip, type(error)) for card in MOODS}
        flaw = guards.flaw(ending, repaired, story)
        note = f" This is a long text, so I judged its last {len(ending.split())} words." if earlier else ""
        return {card: self._verdict(card, readings[card], flaw, closing, note) for card in MOODS}

    def _verdict(self, card: Mood, reading: CardFit, flaw: Flaw | None, closing: str, note: str) -> Verdict:
        verdict, fit = reading.verdict, reading.fit
        reason, tip = feedback.for_reading(reading, card)
        flaw = flaw or reading.flaw
        if flaw and (verdict != "mismatch" or reading.mood == "none"):
            reason, tip = feedback.for_flaw(flaw, closing, card)
            if verdict == "match":
                verdict, fit = "unsure", 0.5
        return Verdict(
            card=card,
            verdict=verdict,
            mood=reading.mood,
            confidence=round(1 - fit if verdict == "mismatch" else fit, 3),
            reason=reason + note,
            tip=tip,
            model=self._name,
        )

    def _not_judged(
        self, card: Mood, reason: str, tip: str, error_type: type[ModelError] | None = None
    ) -> Verdict:
        return Verdict(
            card=card,
            verdict="not_judged",
            mood=None,
            confidence=0.0,
            reason=reason,
            tip=tip,
            model=self._name,
            model_failed=error_type is not None,
            error_type=error_type,
        )


def _reader_for(model: Model) -> "ChatReader | LocalReader":
    if model.name.startswith("local"):
        # Imported late: numpy is slow to import, and other models do without it.
        from narrator.judging.local import LocalReader
        from narrator.models.local import LocalModel

        if isinstance(model, LocalModel):
            return LocalReader(model)
    return ChatReader(model)


def _tidy(text: str) -> str:
    return one_line(_INVISIBLE.sub("", text))
