"""Reading an ending with any model that can answer a chat."""

import json
import re
from collections.abc import Iterator
from typing import Annotated

from pydantic import BaseModel, ConfigDict, ValidationError, WithJsonSchema, field_validator

from narrator.errors import BadReplyError
from narrator.judging.moods import MOOD_NAMES
from narrator.judging.passages import QUOTE_WORDS, last_part, phrases
from narrator.judging.verdict import LABELS, Call, CardFit, Label, Reading
from narrator.models import Download, Model
from prompts import render
from rules import MOODS, Mood

_STORY_WORDS = 60
_THOUGHTS = re.compile(r"^.*(?:</think(?:ing)?>|<channel\|>)|<think(?:ing)?>.*$", re.DOTALL)
# Asked for a bare label, a small model calls most endings a surprise.
_FEELS = [f"It feels {feeling}" for feeling in ("happy", "sad", "scary", "surprising", "neutral")]
_NOTHING = ("", "null", "neutral", "no", "n/a")


def _label(said: str) -> str:
    word = said.strip(" \n.*\"'`").lower().removeprefix("it feels ")
    return "none" if word == "neutral" else MOOD_NAMES.get(word, word)


class Answer(BaseModel):
    """The mood of a story's ending."""

    model_config = ConfigDict(
        # Servers with strict schemas want every field required. Replies from the others may leave some out.
        json_schema_extra={
            "required": ["mood", "second_mood", "sure", "quote"],
            "additionalProperties": False,
        }
    )

    mood: Annotated[Label, WithJsonSchema({"type": "string", "enum": _FEELS})]
    second_mood: Label = "none"
    sure: bool = True
    quote: str = ""
    """Last, or a small model quotes the first words and then judges only those."""

    @field_validator("mood", "second_mood", mode="before")
    @classmethod
    def _tidy(cls, value: object) -> object:
        return _label(value) if isinstance(value, str) else value

    @field_validator("second_mood", mode="before")
    @classmethod
    def _optional(cls, value: object) -> object:
        return "none" if value is None or value in _NOTHING else value

    @field_validator("quote", mode="before")
    @classmethod
    def _text(cls, value: object) -> str:
        return value if isinstance(value, str) else ""


class ChatReader:
    """The model is never told the card, so it cannot simply agree with it."""

    limit = 250

    def __init__(self, model: Model) -> None:
        self._model = model

    @property
    def identity(self) -> str:
        return f"chat-2 {self._model.name} {self._model.remote_host or ''}".strip()

    @property
    def first_identity(self) -> str:
        return self.identity

    def downloads(self) -> list[Download]:
        return self._model.downloads()

    def prepare(self) -> None:
        self._model.prepare()

    def read(self, ending: str, story: str) -> Reading:
        """It asks only for the mood. The judge finds the rest from the words."""
        answer = self._ask(ending, last_part(story, _STORY_WORDS))
        quote = _as_written(answer.quote, ending) or phrases(ending)[-1]
        return Reading({card: CardFit(answer.mood, *_call(answer, card), quote) for card in MOODS})

    def _ask(self, ending: str, story: str) -> Answer:
        # As JSON strings, a pupil's words cannot pass for part of the prompt.
        quoted, before = (json.dumps(text, ensure_ascii=False) for text in (ending, story))
        passage = f"Story: {before}\nEnding: {quoted}" if story else f"Ending: {quoted}"
        for attempt, name in enumerate(("judge", "judge_again")):
            prompt = render(name, passage=passage)
            reply = self._model.chat(prompt, max_tokens=120, seed=attempt, schema=Answer)
            if answer := parse_answer(reply):
                return answer
        raise BadReplyError("The model's reply did not name one mood, even when asked again.")


def _call(answer: Answer, card: Mood) -> tuple[Call, float]:
    # A chat gives no probabilities: these figures only rank the model's own say-so.
    if not answer.sure:
        return "unsure", 0.5
    if card == answer.mood:
        return "match", 0.85
    if card != answer.second_mood:
        return "mismatch", 0.15
    # A surprise goes with any mood. Two other moods at once are for a person to weigh.
    together = "surprise" in (answer.mood, card) and answer.mood != "none"
    return ("match", 0.7) if together else ("unsure", 0.5)


def parse_answer(reply: str) -> Answer | None:
    """The one answer in a reply: JSON, perhaps inside a fence or prose, or a mood's name and nothing else."""
    reply = _THOUGHTS.sub("", reply)[-10_000:]
    if (word := _label(reply)) in LABELS:
        return Answer.model_validate({"mood": word})
    answers = list(_answers(reply))
    return answers[-1] if len({answer.mood for answer in answers}) == 1 else None


def _answers(reply: str) -> Iterator[Answer]:
    for brace in re.finditer(r"\{", reply):
        try:
            fields, _ = json.JSONDecoder(strict=False).raw_decode(reply, brace.start())
            yield Answer.model_validate({key.lower(): value for key, value in fields.items()})
        except (json.JSONDecodeError, RecursionError, ValidationError):
            continue


def _as_written(quote: str, ending: str) -> str:
    """The model's quote in the pupil's own letters, or nothing if the pupil did not write it."""
    quote = " ".join(quote.split()).strip(' .,"“”')
    if not any(map(str.isalpha, quote)) or len(quote.split()) > 2 * QUOTE_WORDS:
        return ""
    found = re.search(rf"(?<!\w){re.escape(quote)}(?!\w)", ending, re.IGNORECASE)
    return found.group() if found else ""
