"""One request to a chat model for words that go on from a given start.

A chat cannot continue a text, but a JSON schema's pattern can make the reply begin with it, and after that
the model has no choice but to go on. A server that ignores the schema is asked in words to do the same.
"""

import re
from typing import Any

from pydantic import BaseModel, Field, create_model

from narrator.english import missing_from, part_of_speech, phrase
from narrator.models import Model
from narrator.telling.brief import Brief
from narrator.telling.directions import directions
from narrator.telling.plot import RESUMED
from narrator.telling.story import join_story, split_sentences
from narrator.text import one_line, words
from prompts import render

_ECHO = 14  # words of the start that the reply repeats
_JSON_TOKENS, _PLOT_TOKENS = 10, 45
_LETTERS = "([a-zA-Z ,]|[a-z]['-][a-z])+"
_FIELD = re.compile(r'"(\w+)"\s*:\s*"((?:[^"\\]|\\.)*)', re.DOTALL)
_TYPOGRAPHY = str.maketrans(
    {"’": "'", "‘": "'", "“": '"', "”": '"', "*": None, "_": None, ";": ",", "—": ", "}
)


def request_turn(
    model: Model, brief: Brief, told: str, lead: str, complaint: str, asking: int, needs_plot: bool
) -> tuple[str, str]:
    """The plot line, and the forced `lead` with the model's words after it, if those join `told`."""
    so_far = brief.so_far
    finished, unfinished = split_sentences(join_story([so_far.text, told, lead]))
    # With no sentence open, the last one is repeated: with nothing to go on from, a small model starts again.
    start = unfinished or "".join(finished[-1:])
    if lead.startswith(RESUMED):  # the sentence that it breaks off from is best forgotten
        start = lead.removeprefix(RESUMED).capitalize()
    echo = " ".join(re.sub(r"[^\w,'-]", " ", start.translate(_TYPOGRAPHY)).split()[-_ECHO:])
    notes = directions()
    prompt = render(
        "tell_turn",
        story=join_story([so_far.in_brief, told]) or "(not begun yet)",
        plot=so_far.plot.sentence if so_far.plot else "(not known yet)",
        present=", ".join(so_far.present) or "(nobody yet)",
        task=" ".join(filter(None, [*_task(brief, told), complaint])),
        reply=notes.tasks["with_plot" if needs_plot else "without_plot"],
        start=echo + ("" if unfinished else ".") if echo else "There was",
    )
    reply = model.chat(
        prompt,
        max_tokens=brief.most_words * 5 // 4
        + 2 * len(echo.split())
        + _JSON_TOKENS
        + needs_plot * _PLOT_TOKENS,
        temperature=0.5 + 0.1 * asking,  # or it would make the same mistake again
        seed=brief.chance(f"asking {asking}").getrandbits(31),
        schema=_schema(echo, is_open=bool(unfinished), needs_plot=needs_plot),
    )
    # Not a JSON parser: a reply that ran out of tokens is still of use.
    fields = {name: text.replace("\\n", "\n").replace('\\"', '"') for name, text in _FIELD.findall(reply)}
    plot = one_line(fields.pop("plot", ""))
    text = _unwrapped(next(iter(fields.values()), "" if plot else reply), finished)
    text = _after(echo, text, is_open=bool(unfinished)) if words(echo) else text
    return plot, text and join_story([lead, text])


def _task(brief: Brief, told: str) -> list[str]:
    notes = directions()
    hero = brief.hero if brief.hero not in ("", "I") else "the main character"
    if brief.ending:
        what = notes.endings[brief.ending]
    elif brief.new_hero and not told:
        what = notes.tasks["begin"]
    else:
        what = notes.tasks["late" if brief.late else "go_on"]
    return [
        what.format(hero=hero),
        *(
            f'Use the word "{card.name}" ({part_of_speech(card)}, as in "{phrase(card)}").'
            for card in missing_from(told, brief.cards)
        ),
        notes.voices[brief.voice],
        notes.levels[brief.level],
        f"Keep each sentence under {brief.limits.sentence - 4} words. Add at most {brief.most_words - 8}.",
        notes.shapes[brief.shape].format(hero=hero),
    ]


def _schema(echo: str, *, is_open: bool, needs_plot: bool) -> type[BaseModel]:
    """Two or three sentences, of which the last may be left open."""
    # Any letter that a server's pattern engine might not take literally is left for the model to copy.
    start = re.sub(r"[^a-zA-Z ,'-]", ".", echo.rstrip(","))
    first = f"{start},? {_LETTERS}" if is_open else start or f"[A-Z]{_LETTERS}"
    pattern = f"^{first}([.!] [A-Z]{_LETTERS}){{1,3}}[.!]?$"
    fields: dict[str, Any] = {"plot": (str, ...)} if needs_plot else {}
    return create_model("Story", **fields, story=(str, Field(json_schema_extra={"pattern": pattern})))


def _unwrapped(reply: str, earlier: list[str]) -> str:
    """The reply without its wrapping, its preamble or its copy of the story."""
    lines = [line for line in reply.translate(_TYPOGRAPHY).splitlines() if line.strip()[-1:] not in ("", ":")]
    text = one_line(" ".join(lines)).lstrip(".… ")
    if text.startswith('"') and (text.count('"') == 1 or (text.count('"') == 2 and text.endswith('"'))):
        text = text.replace('"', "")
    for sentence in earlier[:-1]:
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
