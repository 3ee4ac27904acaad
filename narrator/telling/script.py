"""A game as the trained storyteller reads it: one text that only grows, so a turn reads just its new words.

    A story for early readers.
    Once upon a time
    [child: dog] a dog calld rex wonted a bone so he
    [plot] Rex the dog wants a bone.
    [silly: river] a bone so he set off for the shop. But a river was in the way, so
    [gentle, sad ending: Rex the dog wants a bone.] in the way, so he had to turn back. ...

Cues and words are separate parts, each tokenised alone, in training as in play. A change here needs a new
training run.
"""

from collections.abc import Sequence

from narrator.english import Level, part_of_speech
from narrator.telling.style import Shape, Voice
from rules import Card, Mood

PLOT, QUESTION, TITLE = "[plot]", "[question]", "[title]"
SAME, ASIDE = "same", "aside"
"""What a plot line says of a person's turn that leaves the plot as it was, or that is not story."""
ONCE = "Once upon a time"
STOP = "\n"

_ECHO = 4  # words of the open sentence that a cue repeats, so that the turn joins on to them
_SHAPES: dict[Shape, str] = {"open": "", "sentence": "stop", "close": "last"}


def label(card: Card) -> str:
    part = part_of_speech(card)
    return card.name if part == "noun" else f"{card.name} ({part})"


def heading(level: Level, *, once: bool) -> str:
    return f"A story for {level} readers.{STOP}" + (ONCE + STOP if once else "")


def person_cue(cards: Sequence[str]) -> str:
    return _cue(["child"], " + ".join(cards), "")


def turn_cue(
    cards: Sequence[str], voice: Voice, shape: Shape, unfinished: str, *, late: bool = False, hero: str = ""
) -> str:
    notes = [voice, hero and f"hero {hero}", "late" if late else "", _SHAPES[shape]]
    return _cue(notes, " + ".join(cards), unfinished)


def ending_cue(mood: Mood, voice: Voice, plot: str, unfinished: str) -> str:
    return _cue([voice, f"{mood} ending"], plot, unfinished)


def line(text: str) -> str:
    """The words that follow a cue."""
    return ("" if text[:1] in ",.!?" else " ") + _as_text(text) + STOP


def _cue(notes: Sequence[str], subject: str, unfinished: str) -> str:
    inside = ", ".join(filter(None, notes)) + (f": {subject}" if subject else "")
    return " ".join([f"[{_as_text(inside)}]", *_as_text(unfinished).split()[-_ECHO:]])


def _as_text(text: str) -> str:
    """Nobody's words can pass for a cue."""
    return " ".join(text.replace("[", "(").replace("]", ")").split())
