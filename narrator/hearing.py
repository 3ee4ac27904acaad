"""What was heard in a recording, made fit to show and to read back to a child."""

import re
from collections.abc import Iterable, Sequence
from typing import Literal

from pydantic import BaseModel
from rapidfuzz import fuzz

from narrator.models.speech import Hints, SpeechModel
from narrator.safety import unsafe
from narrator.text import one_line, words

__all__ = ["Heard", "Hints", "chosen", "hear", "hear_everything", "story_hints", "without_rude_words"]

# Innocent in some stories, so the storyteller's check lets them by. Each is one sound from a child's word.
_RUDE_IF_MISHEARD = re.compile(
    r"(ass|asses|boob|booby|boobies|breasts?|butts?|cocks?|cum|dicks?|dykes?|hell|hoes?|homo|pricks?|puss(y|ies)"
    r"|tit|turds?|(f[ru]i?ck|frigg|shitt|piss|bitch)\w*)('s)?"
)
_WORD = re.compile(r"\w+(?:['’]\w+)*")
_NAME = re.compile(r"(?<=[a-z,] )[A-Z][a-z]{1,19}\b")
_MOST_NAMES = 6
_ALIKE = 70


class Heard(BaseModel):
    text: str
    """Blank if nobody spoke, or if nothing that was heard can be shown."""
    source: Literal["model", "mock"]


def hear(model: SpeechModel, recording: bytes, hints: Hints | None = None) -> Heard:
    """Raises RecordingError and ModelError."""
    cards = words(" ".join(hints.cards)) if hints else []
    text = without_rude_words(model.transcribe(recording, hints), innocent=cards)
    return Heard(text="" if unsafe(text) or not words(text) else text, source=model.source)


def hear_everything(model: SpeechModel, recording: bytes, hints: Hints | None = None) -> Heard:
    """For a teacher, who must not miss what a child is trying to tell her."""
    return Heard(text=model.transcribe(recording, hints), source=model.source)


def story_hints(sentence: str, cards: Iterable[str], story: str) -> Hints:
    """The story's names are the words with a capital in the middle of a sentence."""
    names = list(dict.fromkeys(_NAME.findall(one_line(story))))[:_MOST_NAMES]
    return Hints(one_line(sentence), tuple(one_line(card) for card in cards), tuple(names))


def chosen(text: str, choices: Sequence[str]) -> str | None:
    """The one choice that was said, or nearly said. None if it was none of them, or several."""
    said = words(text)
    runs = ["".join(said[start : start + size]) for start in range(len(said)) for size in (1, 2, 3, 4)]
    names = {"".join(words(choice)): choice for choice in choices}
    scores = {name: max((fuzz.ratio(run, name) for run in runs), default=0) for name in names}
    tied = [name for name, score in scores.items() if score >= max(_ALIKE, *scores.values())]
    # "Light house" is the lighthouse, and not the house as well.
    best = [names[name] for name in tied if not any(name in other for other in tied if other != name)]
    return best[0] if len(best) == 1 else None


def without_rude_words(text: str, gap: str = "", innocent: Sequence[str] = ()) -> str:
    """They are left out, not swapped for a likely word, which she may not have said either."""

    def shown(word: re.Match[str]) -> str:
        plain = word[0].lower().replace("’", "'")
        rude = plain not in innocent and (_RUDE_IF_MISHEARD.fullmatch(plain) or unsafe(plain))
        return gap if rude else word[0]

    return re.sub(r" (?=[,.!?])", "", " ".join(_WORD.sub(shown, text).split())).lstrip(",.!? ")
