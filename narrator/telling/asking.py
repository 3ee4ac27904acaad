"""Asking a chat-only model for words that go on from a given start.

A chat cannot continue a text, but a JSON schema's pattern can make the reply begin with it, and after that
the model has no choice but to go on. A server that ignores the schema is asked in words to do the same.
"""

import re
from itertools import takewhile

from pydantic import BaseModel, Field, create_model

from narrator.english.card_names import missing_from
from narrator.english.level import zipf
from narrator.errors import BadReplyError, ModelError
from narrator.models import Model
from narrator.telling.brief import COPY, Brief, runs_of
from narrator.telling.directions import directions
from narrator.telling.story import join_story, split_sentences
from narrator.text import one_line, words
from prompts import Prompt, render

ASKINGS = 7
"""The most requests for one turn."""
_BAD_REPLIES = 3  # in a row, after which the server counts as down
_ECHO = 14  # words of the start that the reply repeats
_JSON_TOKENS = 10
_SUBJECT = 4.4  # an example's word that is rarer than this, on the Zipf scale, is what it is about
_LETTERS = "([a-zA-Z ,]|[a-z]['-][a-z])+"
_FIELD = re.compile(r'\{\s*"\w+"\s*:\s*"((?:[^"\\]|\\.)*)', re.DOTALL)
_TYPOGRAPHY = str.maketrans(
    {"’": "'", "‘": "'", "“": '"', "”": '"', "*": None, "_": None, ";": ",", "—": ", "}
)


class Asker:
    """The requests for one turn."""

    def __init__(self, model: Model, brief: Brief) -> None:
        self._model, self._brief = model, brief
        self._bad_replies = 0

    def go_on(self, told: str, lead: str, advice: str, asking: int) -> str:
        """The forced `lead` and the model's words after it. Nothing, if the reply does not join `told`."""
        try:
            new = _ask(self._model, self._brief, told, lead, advice, asking)
        except BadReplyError as error:
            self._bad_replies += 1
            if self._bad_replies == _BAD_REPLIES:
                raise ModelError(str(error)) from error
            return ""
        self._bad_replies = 0
        return new and join_story([lead, new])


def _ask(model: Model, brief: Brief, told: str, lead: str, advice: str, asking: int) -> str:
    memory, missing = brief.memory, missing_from(f"{told} {lead}", brief.cards)
    finished, unfinished = split_sentences(join_story([*memory.earlier, memory.unfinished, told, lead]))
    # With no sentence open, the last one is repeated: with nothing to go on from, a small model starts again.
    *earlier, start = [*finished, unfinished] if unfinished or not finished else finished
    if lead.startswith("..."):  # the sentence that it breaks off from is best forgotten
        start = lead.lstrip(". ")
        start = start[0].upper() + start[1:]
    echo = " ".join(re.sub(r"[^\w,'-]", " ", start.translate(_TYPOGRAPHY)).split()[-_ECHO:])
    start = echo + ("" if unfinished else ".") if echo else "There was"
    if memory.is_new and not told and echo.lower().endswith(" a time"):
        start += ", there was"  # or the hero is never introduced
    needs = [f'Use the word "{card.name}".' for card in missing]
    directed = missing or brief.shape == "close" or not told
    mood = directions().moods[brief.mood or "happy"]
    prompt = render(
        "tell_steps_end" if brief.plays_end_card else "tell_steps",
        story=" ".join(earlier) or "(not begun yet)",
        start=start,
        direction=brief.direction if directed else "",
        needs=" ".join(
            [*needs, f"Keep each sentence under {brief.limits.sentence - 4} words.", advice]
        ).strip(),
        example_plan=mood.example_plan,
        example=mood.example,
        # The mock reads these instead of the text.
        hero=brief.hero,
        unfinished=echo if unfinished else "",
        is_new="yes" if memory.is_new and not told else "",
        cards="\n".join(card.model_dump_json(exclude={"image"}) for card in missing),
        ending=(brief.mood or "happy") if brief.shape == "close" else "",
        last_line=brief.last_line if brief.plays_end_card else "",
    )
    reply = model.chat(
        prompt,
        max_tokens=brief.most_words * 5 // 4 + 2 * len(echo.split()) + _JSON_TOKENS,
        temperature=0.5 + 0.1 * asking,  # or it would make the same mistake again
        seed=brief.chance(f"asking {asking}").getrandbits(31),
        schema=_schema(echo, is_open=bool(unfinished), at_least=1 if lead and brief.plays_end_card else 2),
    )
    text = _unwrapped(reply, brief)
    text = _after(echo, text, is_open=bool(unfinished)) if words(echo) else text
    return _before_any_leak(text, prompt, brief)


def _before_any_leak(text: str, prompt: Prompt, brief: Brief) -> str:
    """The sentences that borrow neither a run of words nor a subject from the prompt's examples."""
    shown = [words(message.content) for message in prompt.messages if message.role == "assistant"]
    runs = {run for example in shown for run in runs_of(example, COPY)}
    subjects = {word for example in shown for word in example if zipf(word) < _SUBJECT} - brief.given_words
    subjects -= set(words(brief.direction))
    if brief.plays_end_card:
        subjects -= set(directions().moods[brief.mood or "happy"].words)
    finished, unfinished = split_sentences(text)
    own = takewhile(
        lambda sentence: (
            subjects.isdisjoint(words(sentence)) and runs.isdisjoint(runs_of(words(sentence), COPY))
        ),
        [*finished, unfinished],
    )
    return " ".join(own).strip()


def _schema(echo: str, *, is_open: bool, at_least: int) -> type[BaseModel]:
    """A reply of `at_least` to three sentences."""
    # Any letter that a server's pattern engine might not take literally is left for the model to copy.
    start = re.sub(r"[^a-zA-Z ,'-]", ".", echo.rstrip(","))
    first = f"{start},? {_LETTERS}" if is_open else start or f"[A-Z]{_LETTERS}"
    pattern = f"^{first}[.!]( [A-Z]{_LETTERS}[.!]){{{at_least - 1},2}}$"
    return create_model("Story", story=(str, Field(json_schema_extra={"pattern": pattern})))


def _unwrapped(reply: str, brief: Brief) -> str:
    """The reply without its wrapping, its preamble or its copy of the story."""
    if field := _FIELD.search(reply):  # not a JSON parser: a reply that ran out of tokens is still of use
        reply = field[1].replace("\\n", "\n").replace('\\"', '"')
    lines = [line for line in reply.translate(_TYPOGRAPHY).splitlines() if line.strip()[-1:] not in ("", ":")]
    text = one_line(" ".join(lines)).lstrip(".… ")
    if text.startswith('"') and (text.count('"') == 1 or (text.count('"') == 2 and text.endswith('"'))):
        text = text.replace('"', "")
    for sentence in brief.memory.earlier:
        text = text.removeprefix(sentence).lstrip()
    return text


def _after(echo: str, text: str, *, is_open: bool) -> str:
    last_words = r"\W+".join(map(re.escape, words(echo)[-3:]))
    stop = r"(?:\.{2,}|…)?" if is_open else r"[.!?]+"
    if repeated := re.search(rf"\b{last_words}\b{stop}", text, re.IGNORECASE):
        rest = text[repeated.end() :].strip()
        rest = rest.removeprefix(",").strip() if echo.endswith(",") else rest
        return rest if re.match(r",? ?\w", rest) else ""
    return text if text[:1].islower() == is_open else ""
