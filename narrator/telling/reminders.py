"""The one friendly reminder that a person gets. It is never about spelling."""

from collections.abc import Sequence

from narrator.english import is_meant, mention
from narrator.telling.story import open_sentence
from narrator.telling.style import Shape
from rules import Card


def reminder(text: str, cards: Sequence[Card], shape: Shape) -> str | None:
    notes = []
    if missing := [mention(card) for card in cards if card.is_picture and not is_meant(card, text)]:
        notes.append(f"Can you bring {' and '.join(missing)} into your part?")
    if shape == "open" and text.strip() and not open_sentence([text]):
        notes.append("Try stopping in the middle of a sentence, so that the next player can finish it.")
    return " ".join(notes) or None
