"""The one friendly reminder that a person gets (GN-26)."""

from collections.abc import Sequence

from rapidfuzz.distance import OSA

from narrator.english.card_names import picture_spans, printed_forms
from narrator.telling.story import open_sentence
from narrator.telling.style import Shape
from narrator.text import words
from rules.cards import Card


def _is_attempted(card: Card, text: str) -> bool:
    """Spelling is never what a child is reminded about."""
    if picture_spans(text, [card]):
        return True
    targets = {word for form in printed_forms(card) for word in words(form) if len(word) > 2}
    return any(
        told[0] == target[0] and OSA.distance(told, target) <= (len(target) + 1) // 3
        for told in words(text)
        for target in targets
    )


def reminder(text: str, cards: Sequence[Card], shape: Shape) -> str | None:
    missing = [card for card in cards if card.is_picture and not _is_attempted(card, text)]
    notes = []
    if missing:
        names = " and ".join(
            f"“{card.name}”" if card.kind == "action" else f"the {card.name}" for card in missing
        )
        notes.append(f"Can you bring {names} into your part?")
    if shape == "open" and text.strip() and not open_sentence([text]):
        notes.append("Try stopping in the middle of a sentence, so that the next player can finish it.")
    return " ".join(notes) or None
