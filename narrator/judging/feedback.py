"""What a child reads: why the verdict, one true piece of praise, and the one step that is most needed."""

import re
import tomllib
from collections.abc import Iterator, Sequence
from importlib.resources import files
from typing import Any, get_args

from narrator.english import Level
from narrator.judging.craft import FEELING_NAMES, WrittenEnding
from narrator.judging.guards import Refusal
from narrator.judging.passages import without_sign_off
from narrator.judging.verdict import NextStep, Verdict
from narrator.text import listed
from rules import Card, Mood

NEXT_STEPS: dict[NextStep, str] = {
    "write": "Write an ending",
    "finish": "Tell a whole event",
    "link": "Keep to the story",
    "mood": "Make the card's mood",
    "own_words": "Replace a stock phrase",
    "settle": "Settle the story's problem",
    "show": "Show the feeling",
    "words": "Use the week's words",
    "stops": "Split a long sentence",
    "reaction": "Add a character's reaction",
    "speech": "Add speech",
    "senses": "Add a sound or a smell",
    "another": "Try another card",
}
"""Each step's heading for a teacher, the most pressing first."""

_WORDINGS: dict[str, Any] = tomllib.loads((files("narrator.judging") / "feedback.toml").read_text("utf-8"))
_SOUNDS = {"surprise": "like a surprise"}
_EXTRAS: tuple[NextStep, ...] = ("reaction", "speech", "senses")
_MOST_GAINS = 2
_LOOSE_ENDS = re.compile(r"^and | and(?: then)?$")
_NEARLY, _SURE = 0.2, 0.65
_ROOM_TO_SHOW, _ROOM_TO_UNDERSTATE = 10, 25


class Wording:
    """The sentences of feedback.toml at one level, filled in for one ending."""

    def __init__(self, level: Level, card: Mood, ending: WrittenEnding, quote: str) -> None:
        self._level = get_args(Level).index(level)
        is_whole = len(quote.split()) >= len(without_sign_off(ending.written).split())
        quoted = _quoted(quote[-200:])
        self._values = {
            # A part of a twist or a scare may have no mood alone, so the verdict is said of the whole.
            "cited": f" {quoted}" if is_whole else f", with the words {quoted},",
            "quote": quoted,
            "card": _SOUNDS.get(card, card),
            "card_name": card,
            "hero": ending.hero,
            "who": ending.hero or "your character",
            "whom": ending.hero or "the main character",
        }
        self._values["idea"] = self("idea", card)

    def __call__(self, table: str, name: str, **values: object) -> str:
        wordings = _WORDINGS[table][name]
        wording: str = wordings if isinstance(wordings, str) else wordings[self._level]
        return wording.format_map(self._values | values)


def refused(verdict: Verdict, why: Refusal, quote: str, ending: WrittenEnding, level: Level) -> Verdict:
    say = Wording(level, verdict.card, ending, quote)
    return verdict.model_copy(
        update={"reason": say("reason", why), "tip": say("tip", why), "next_step": "write"}
    )


def advised(
    verdict: Verdict,
    ending: WrittenEnding,
    level: Level,
    words: Sequence[Card],
    earlier: Verdict | None,
    cut: bool,
) -> Verdict:
    """The verdict with its findings and wording. `cut` says that `ending` is the end of a longer text."""
    quote = verdict.quote if verdict.flaw else _LOOSE_ENDS.sub("", verdict.quote) or verdict.quote
    say = Wording(level, verdict.card, ending, quote)
    verdict = verdict.model_copy(
        update={"feeling": ending.feeling(verdict.mood), "words_used": ending.uses(words)}
    )
    step, tip = next(_steps(verdict, ending, words, say))
    note = [say("reason", "long", count=len(ending.written.split()))] if cut else []
    gains = list(_gains(earlier, verdict, ending, say))[:_MOST_GAINS] if earlier else []
    return verdict.model_copy(
        update={
            "reason": " ".join([*_reasons(verdict, ending, say), *note]),
            "praise": next(_praises(verdict, ending, say)),
            "tip": tip,
            "next_step": step,
            "progress": say("progress", "start", gains=", and ".join(gains)) if gains else "",
        }
    )


def _reasons(verdict: Verdict, ending: WrittenEnding, say: Wording) -> Iterator[str]:
    mood = verdict.mood or "none"
    if verdict.flaw:
        yield say("reason", verdict.flaw)
    elif verdict.verdict == "match":
        yield say("reason", "match")
        if verdict.belongs is False:
            yield say("reason", "off_topic")
    elif verdict.belongs is False:
        yield say("reason", "only_off_topic")
    # The best guess at a plain ending's mood is often wrong.
    elif ending.bears_out(mood) and not (verdict.verdict == "unsure" and _is_near(verdict)):
        yield say("reason", "other_mood", mood=_SOUNDS.get(mood, mood))
    else:
        yield say("reason", verdict.verdict)


def _is_near(verdict: Verdict) -> bool:
    return verdict.mood == verdict.card or (verdict.mood != "none" and verdict.confidence >= _NEARLY)


def _praises(verdict: Verdict, ending: WrittenEnding, say: Wording) -> Iterator[str]:
    """All that is true of the ending, the best first."""
    if verdict.words_used:
        yield say("praise", "words", used=listed(map(_quoted, verdict.words_used[:3])))
    if verdict.flaw and verdict.flaw != "announces":
        yield say("praise", "start")
    if verdict.belongs is False:
        yield say("praise", "own_idea")
    fits = verdict.verdict == "match" and verdict.confidence >= _SURE
    if fits and (sign := ending.sign_of(verdict.card)):
        yield say("praise", "sign", sign=_quoted(sign))
    if verdict.feeling == "stock" and ending.is_general:
        yield say("praise", "stock")
    if fits and verdict.card == "surprise" and not (ending.stock_phrase or ending.named):
        yield say("praise", "twist")
    if fits and verdict.feeling == "shown" and not ending.named and verdict.card != "surprise":
        yield say("praise", "shown")
    is_cliffhanger = "scary" in (verdict.mood, verdict.card if verdict.verdict != "mismatch" else None)
    if verdict.settles and not (ending.is_bare or is_cliffhanger):
        yield say("praise", "settles")
    if ending.has("speech") and any(mark in ending.written for mark in '"“'):
        yield say("praise", "speech")
    if ending.hero and ending.hero.lower() in ending.words:
        yield say("praise", "hero")
    if named := _named(ending, verdict.card):
        yield say("praise", "named", named=named)
    if verdict.belongs and verdict.mood != "none":
        yield say("praise", "belongs")
    yield say("praise", "echo" if ending.shares_words else "start" if verdict.flaw else "own_idea")


def _steps(
    verdict: Verdict, ending: WrittenEnding, words: Sequence[Card], say: Wording
) -> Iterator[tuple[NextStep, str]]:
    """All that the ending still lacks, the most pressing first."""
    card = verdict.card
    if verdict.flaw:
        yield "finish", say("tip", verdict.flaw)
    if verdict.belongs is False:
        yield "link", say("tip", "link")
    is_adrift = ending.story and verdict.belongs is None and not ending.points_back
    if is_adrift and verdict.mood == "none":
        yield "link", say("tip", "join")
    if ending.is_bare and _named(ending, card):
        yield "finish", say("tip", "announces")
    if verdict.mood == "none" and verdict.settles is False and verdict.verdict == "mismatch":
        yield "settle", say("tip", "event")
    # A problem that is flatly solved already ends with something good.
    is_solved = card == "happy" and verdict.mood == "none" and (verdict.settles or verdict.belongs)
    is_unsure = verdict.verdict == "unsure" and (_is_near(verdict) or verdict.mood in ("none", "surprise"))
    if is_solved or (is_unsure and not ending.stock_phrase):
        is_felt = ending.named or ending.has("reaction") or len(ending.words) >= _ROOM_TO_UNDERSTATE
        yield "mood", say("tip", "twist" if card == "surprise" else "stronger" if is_felt else "feel")
    if verdict.verdict != "match" and verdict.mood != card:
        yield "mood", say("tip", "mood")
    if ending.stock_phrase:
        yield "own_words", say("tip", "own_words", stock=_quoted(ending.stock_phrase))
    if is_adrift:
        yield "link", say("tip", "join")
    # A scary ending or a twist may well leave the problem hanging.
    if verdict.settles is False and card in ("happy", "sad"):
        yield "settle", say("tip", "settle")
    if verdict.feeling == "named" and not ending.has("reaction") and (named := _named(ending, card)):
        yield "show", say("tip", "show", named=named)
    if words and not verdict.words_used:
        # Neighbours get different words, and the same ending always gets the same one.
        yield "words", say("tip", "words", unused=_quoted(words[len(ending.written) % len(words)].name))
    if ending.runs_on:
        yield "stops", say("tip", "stops")
    # A long ending that shows its feeling has a reaction of some kind, whatever its words.
    is_full = verdict.feeling == "shown" and len(ending.words) >= _ROOM_TO_SHOW
    for extra in _EXTRAS[1:2] if is_full else _EXTRAS:
        if not ending.has(extra):
            yield extra, say("tip", extra)
    yield "another", say("tip", "another")


def _gains(earlier: Verdict, now: Verdict, ending: WrittenEnding, say: Wording) -> Iterator[str]:
    if earlier.model_failed or now.flaw:
        return
    if earlier.verdict == "not_judged":
        yield say("progress", "write")
        return
    new = [word for word in now.words_used if word not in earlier.words_used]
    asked = earlier.next_step
    gained: dict[NextStep, object] = {
        "finish": earlier.flaw or (asked == "finish" and not ending.is_bare),
        "link": asked == "link" and (now.belongs or (now.belongs is None and ending.shares_words)),
        "mood": now.verdict == "match" != earlier.verdict and now.card == earlier.card,
        "own_words": asked == "own_words" and not ending.stock_phrase and now.belongs is not False,
        "settle": earlier.settles is False and now.settles,
        "show": earlier.feeling in ("named", "stock") and now.feeling == "shown" and now.verdict == "match",
        "words": new,
        "stops": asked == "stops" and not ending.runs_on,
        **{extra: asked == extra and ending.has(extra) for extra in _EXTRAS},
    }
    # What was asked for comes first.
    for step in sorted(gained, key=lambda step: step != asked):
        if gained[step]:
            yield say("progress", step, new=listed(map(_quoted, new[:3])))


def _named(ending: WrittenEnding, card: Mood) -> str:
    """The child's name for the card's feeling."""
    names = [name for name, meant in ending.named.items() if meant and FEELING_NAMES[name] == card]
    return _quoted(ending.as_written(names[-1])) if names else ""


def _quoted(words: str) -> str:
    return f"“{words}”"
