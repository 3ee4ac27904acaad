"""The one judge, for play, `check` and `mark`."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import TYPE_CHECKING, get_args

from narrator.english import Level, corrected_text
from narrator.errors import ModelError, UserError
from narrator.judging import feedback, guards
from narrator.judging.chat import ChatReader
from narrator.judging.craft import WrittenEnding
from narrator.judging.passages import last_part, phrases
from narrator.judging.verdict import CardFit, Flaw, Verdict
from narrator.models import Download, Model
from narrator.safety import SafetyCheck
from narrator.text import one_line
from rules import MOODS, Card, Mood

if TYPE_CHECKING:
    from narrator.judging.local import LocalReader

# Raise it when a guard or the arithmetic changes, so that stored marks are judged again.
_VERSION = 4
_LETTERS_A_WORD = 12
_STORY_LETTERS = 3000
_ROOM_TO_POINT_BACK = 14
_ABOUT_WRITING = frozenset({"ending", "story", "tale", "conclusion", "finish", "ends", "reader", "mood"})
_mended = lru_cache(256)(corrected_text)
_INVISIBLE = re.compile("[\u00ad\u200b\u2060]")


class Judge:
    """Says whether an ending suits an End card. Making one is instant. Safe across threads."""

    def __init__(self, model: Model) -> None:
        self._name = model.name
        self._reader = _reader_for(model)
        self._safety = SafetyCheck(model)

    @property
    def identity(self) -> str:
        """Changes whenever verdicts may change."""
        return f"judge-{_VERSION} {self._reader.identity}"

    @property
    def first_identity(self) -> str:
        """What the first release called this judge. Verdicts that it remembered stand."""
        return f"judge-3 {self._reader.first_identity}"

    def downloads(self) -> list[Download]:
        """What `prepare` would have to fetch."""
        return self._reader.downloads()

    def prepare(self) -> None:
        """Fetch and load now, not at first use. Raises ModelError."""
        self._reader.prepare()

    def check(
        self,
        text: str,
        card: Mood,
        story: str = "",
        *,
        level: Level = "middle",
        words: Iterable[Card | str] = (),
        earlier: Verdict | None = None,
    ) -> Verdict:
        """Judge `text` as the ending of `story`. A model's failure is `not_judged`, never an exception.

        The feedback is worded for `level`, looks for the week's `words`, and says what is better than in
        the draft whose verdict was `earlier`.
        """
        if card not in MOODS:
            raise UserError(f"There is no End card called {card!r}. Choose happy, sad, scary or surprise.")
        if level not in get_args(Level):
            raise UserError(f"There is no level called {level!r}. Choose early, middle or fluent.")
        return self.reworded(self._read(text, story)[card], text, story, level, words, earlier)

    def check_every_card(self, text: str, story: str = "") -> dict[Mood, Verdict]:
        """The verdict for each of the four cards, for the cost of one."""
        return {
            card: self.reworded(verdict, text, story) for card, verdict in self._read(text, story).items()
        }

    def reworded(
        self,
        verdict: Verdict,
        text: str,
        story: str = "",
        level: Level = "middle",
        words: Iterable[Card | str] = (),
        earlier: Verdict | None = None,
    ) -> Verdict:
        """A verdict on this text, with its feedback made afresh. No model is asked."""
        ending, before = self._cut(text, story)
        if verdict.verdict == "not_judged":
            why = None if verdict.model_failed else guards.refusal(_tidy(text), ending.mended)
            quote = guards.order_in(_tidy(text)) or phrases(ending.written)[-1]
            return feedback.refused(verdict, why, quote, ending, level) if why else verdict
        if not verdict.quote:  # the first release kept it only in the reason
            found = re.search("“(.+)”", verdict.reason)
            flaw = guards.flaw(ending.written, ending.mended, story) if verdict.verdict == "unsure" else None
            quote = found[1] if found else phrases(ending.written)[-1]
            verdict = verdict.model_copy(update={"quote": quote, "flaw": flaw})
        return feedback.advised(verdict, ending, level, _cards(words), earlier, cut=bool(before))

    def worrying_words(self, text: str) -> list[str]:
        """The sentences that make a child's writing worth a private look. It never leaves this machine."""
        return self._safety.worrying_words(text)

    def _cut(self, text: str, story: str) -> tuple[WrittenEnding, str]:
        """The part that is judged, and the rest of a long text, which counts as story."""
        text, most_letters = _tidy(text), self._reader.limit * _LETTERS_A_WORD
        ending = last_part(text[-most_letters:], self._reader.limit)
        before = text.removesuffix(ending).strip()
        story = f"{_tidy(story)} {before}".strip()[-_STORY_LETTERS:]
        return WrittenEnding(ending, _mended(ending, story), story), before

    def _read(self, text: str, story: str) -> dict[Mood, Verdict]:
        """Verdicts that still lack their wording."""
        ending, before = self._cut(text, story)
        if guards.refusal(_tidy(text), ending.mended):
            return {card: self._not_judged(card) for card in MOODS}
        try:
            reading = self._reader.read(ending.written, ending.story)
        except ModelError as error:
            return {card: self._not_judged(card, error) for card in MOODS}
        flaw = guards.flaw(ending.written, ending.mended, story) or _true_flaw(reading.flaw, ending)
        belongs = _belongs(reading.belongs, ending) if _tidy(story) else None
        # Of a long text the model has read only the end, where the problem may be long settled.
        settles = reading.settles if _tidy(story) and (reading.settles or not before) else None
        if belongs is False:
            settles = False
        elif settles and ending.stock_phrase and ending.is_general:
            settles = None
        return {
            card: self._verdict(card, fit, ending, flaw, belongs, settles)
            for card, fit in reading.cards.items()
        }

    def _verdict(
        self,
        card: Mood,
        reading: CardFit,
        ending: WrittenEnding,
        flaw: Flaw | None,
        belongs: bool | None,
        settles: bool | None,
    ) -> Verdict:
        verdict, fit = reading.verdict, reading.fit
        if verdict == "unsure" and reading.mood != card and ending.denies(card):
            verdict = "mismatch"
        elif ending.ends_denying(card):  # a model is drawn to the feeling's name
            verdict, fit = "mismatch", min(fit, 1 - fit)
        if verdict == "mismatch" and reading.mood != "none":
            flaw = None
        if verdict == "match" and flaw:
            verdict, fit = "unsure", 0.5
        return Verdict(
            card=card,
            verdict=verdict,
            mood=reading.mood,
            confidence=round(1 - fit if verdict == "mismatch" else fit, 3),
            reason="",
            tip="",
            model=self._name,
            belongs=belongs,
            settles=settles,
            quote=phrases(ending.written)[-1] if flaw else reading.quote,
            flaw=flaw,
        )

    def _not_judged(self, card: Mood, error: ModelError | None = None) -> Verdict:
        return Verdict(
            card=card,
            verdict="not_judged",
            mood=None,
            confidence=0.0,
            reason=one_line(str(error)) if error else "",
            tip="This is not your fault. Keep your ending, and try again soon." if error else "",
            model=self._name,
            model_failed=error is not None,
            error_type=type(error) if error else None,
        )


def _true_flaw(flaw: Flaw | None, ending: WrittenEnding) -> Flaw | None:
    """A model's guess that a text is no ending stands only if the words bear it out."""
    if flaw == "nonsense" and (ending.points_back or ending.named):
        return None
    if flaw != "announces":
        return flaw
    if not _ABOUT_WRITING.isdisjoint(ending.words):
        return "describes"
    return None


def _belongs(found: bool | None, ending: WrittenEnding) -> bool | None:
    if ending.is_general and (ending.stock_phrase or not found):
        return None
    if found is False and ending.hero.lower() in ending.words:
        return None
    if found and not ending.points_back and len(ending.words) >= _ROOM_TO_POINT_BACK:
        return None
    if found is not None:
        return found
    return True if ending.shares_words else False if ending.turns_to_the_writer else None


def _cards(words: Iterable[Card | str]) -> list[Card]:
    given = [words] if isinstance(words, str) else words
    return [
        Card(id="word", name=one_line(word)) if isinstance(word, str) else word
        for word in given
        if (word.strip() if isinstance(word, str) else word.is_picture)
    ]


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
