"""Ready-made words: those that repair a model's turn, and whole lines for when nothing else passes."""

from collections.abc import Sequence

from narrator.english import missing_from, part_of_speech, phrase
from narrator.telling.brief import Brief
from narrator.telling.checks import fault
from narrator.telling.story import join_story
from rules import Card, Mood, PartOfSpeech

_WHEN = ("Just then,", "Soon", "Next,", "Later,", "Before long,", "After that,")
_BRINGS_IN: dict[PartOfSpeech, str] = {
    "noun": "thought about {}",
    "verb": "thought about {}",
    "adjective": "saw something {}",
    "adverb": "went on {}",
}
_HAND_OVERS = (
    "Then {} heard",
    "Next, {} tried to",
    "But {} knew that",
    "So {} looked for",
    "Now {} wanted to",
)
_ENDINGS: dict[Mood, str] = {
    "happy": "At last {} got home, and they all laughed and hugged.",
    "sad": "In the end {} was left all alone, and cried.",
    "scary": "Then the light went out, and two red eyes crept up on {}.",
    "surprise": "Then {} gasped, for it had been a trick all along!",
}
_ATTEMPTS = 6


def lead_in(brief: Brief, cards: Sequence[Card], attempt: int = 0) -> str:
    """A sentence, without its full stop, that names the cards."""
    deeds = (
        ("saw {}" if card.emoji and card.kind != "action" else _BRINGS_IN[part_of_speech(card)]).format(
            phrase(card)
        )
        for card in cards
    )
    return f"{brief.chance(f'lead-in {attempt}').choice(_WHEN)} {brief.hero or 'they'} {' and '.join(deeds)}"


def repaired(told: str, brief: Brief) -> str | None:
    """Whole sentences, with what they lack added."""
    # "She opened the box, but" keeps to the model's own thread, as a stock hand-over cannot.
    turns = [f"{told[:-1]}, but", *(_completed(told, brief, attempt) for attempt in range(_ATTEMPTS))]
    return next((turn for turn in turns if not fault(turn, brief)), None)


def stock_turn(brief: Brief) -> str:
    """A whole turn with no model in it."""
    start = "... well, who can say?" if brief.so_far.unfinished else ""
    if brief.new_hero:
        start = f"{'there' if brief.so_far.once else 'There'} was a child named {brief.new_hero}."
    lines = [_completed(start, brief, attempt) or "And on they went." for attempt in range(_ATTEMPTS)]
    return next((line for line in lines if not fault(line, brief)), lines[0])


def _completed(told: str, brief: Brief, attempt: int) -> str:
    parts = [told]
    if missing := missing_from(told, brief.cards):
        parts.append(f"{lead_in(brief, missing, attempt)}.")
    if brief.shape == "open":
        parts.append(brief.chance(f"hand-over {attempt}").choice(_HAND_OVERS).format(brief.hero or "they"))
    elif brief.shape == "close":
        parts.append(_ENDINGS[brief.ending or "happy"].format(brief.hero or "our hero"))
    return join_story(parts)
