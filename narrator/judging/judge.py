"""The one judge, for play, `check` and `mark`."""

from narrator.errors import ModelError
from narrator.judging import feedback, guards
from narrator.judging.chat import ChatReader
from narrator.judging.passages import last_part, phrases
from narrator.judging.reading import Reader
from narrator.judging.spelling import repair
from narrator.judging.verdict import Verdict, VerdictKind
from narrator.models import Download, Model
from narrator.text import one_line
from rules.cards import Mood

# Raise it when a guard or the wording changes, so that stored marks are judged again.
_VERSION = 1
_LETTERS_A_WORD = 12


class Judge:
    """Says whether an ending suits an End card. Making one is instant. Safe across threads."""

    def __init__(self, model: Model) -> None:
        self._name = model.name
        self._reader: Reader = ChatReader(model)
        self.identity = f"judge-{_VERSION} {self._reader.identity}"
        """Changes whenever verdicts may change."""

    def downloads(self) -> list[Download]:
        """What `prepare` would have to fetch."""
        return self._reader.downloads()

    def prepare(self) -> None:
        """Fetch and load now, not at first use. Raises ModelError."""
        self._reader.prepare()

    def check(self, text: str, card: Mood, story: str = "") -> Verdict:
        """Judge `text` as the ending of `story`. A model's failure is `not_judged`, never an exception."""
        text, story = one_line(text), one_line(story)
        limit = self._reader.limit
        ending = last_part(text[-limit * _LETTERS_A_WORD :], limit)
        earlier = text.removesuffix(ending).strip()
        repaired = repair(ending)

        if why := guards.refusal(text, repaired):
            return self._not_judged(card, *feedback.for_refusal(why, phrases(ending)[-1], card))
        try:
            reading = self._reader.read(
                ending, card, f"{story} {earlier}".strip()[-limit * _LETTERS_A_WORD :]
            )
        except ModelError as error:
            tip = "This is not your fault. Keep your ending, and try again soon."
            return self._not_judged(card, one_line(str(error)), tip, model_failed=True)

        verdict: VerdictKind = reading.verdict
        confidence = {"match": reading.fit, "mismatch": 1 - reading.fit, "unsure": reading.fit}[verdict]
        reason, tip = feedback.for_reading(reading, card)
        flaw = guards.flaw(repaired, story) or ("unfinished" if reading.unfinished else None)
        if flaw and (verdict != "mismatch" or reading.mood == "none"):
            reason, tip = feedback.for_flaw(flaw, phrases(ending)[-1], card)
            if verdict == "match":
                verdict, confidence = "unsure", 0.5
        if earlier:
            reason += f" This is a long text, so I judged its last {len(ending.split())} words."
        return Verdict(
            card=card,
            verdict=verdict,
            mood=reading.mood,
            confidence=round(confidence, 3),
            reason=reason,
            tip=tip,
            model=self._name,
        )

    def _not_judged(self, card: Mood, reason: str, tip: str, *, model_failed: bool = False) -> Verdict:
        return Verdict(
            card=card,
            verdict="not_judged",
            mood=None,
            confidence=0.0,
            reason=reason,
            tip=tip,
            model=self._name,
            model_failed=model_failed,
        )
