"""Ready-made words: lead-ins that repair a model's turn, and whole lines for when nothing else passes."""

from collections.abc import Sequence

from narrator.english.card_names import phrase
from narrator.telling.brief import Brief
from rules.cards import Card, Mood

_WHEN = ("Just then,", "Soon", "Next,", "All at once,", "Later,", "Before long,", "After that,", "Then")
_MEETS = {
    "character": ("met", "bumped into", "spotted", "waved to"),
    "place": ("came to", "reached", "found", "got to"),
    "thing": ("saw", "found", "spotted", "came upon"),
}
_HAND_OVERS = (
    "Then {} heard",
    "Soon {} noticed",
    "Next, {} tried to",
    "But {} knew that",
    "So {} looked for",
    "Then {} stopped, because",
    "Now {} wanted to",
    "Later, {} remembered",
    "So {} waited until",
    "Then {} bumped into",
)
_ENDINGS: dict[Mood, tuple[str, ...]] = {
    "happy": (
        "At last {} got home, and they all laughed and hugged.",
        "That night {} had a party with good friends.",
    ),
    "sad": (
        "In the end {} was left all alone, and cried.",
        "No friend came back, and {} went home in tears.",
    ),
    "scary": (
        "Then the light went out, and a cold hand grabbed {}.",
        "In the dark, two red eyes crept up on {}.",
    ),
    "surprise": (
        "Then {} gasped, for it was all a dream!",
        "To the shock of {}, it had been a trick all along!",
    ),
}


def _who(brief: Brief) -> str:
    return brief.hero or "they"


def break_off(brief: Brief) -> str:
    """Leave the open sentence behind."""
    return "... " + brief.chance("break").choice(("but just then", "but at that moment", "but all at once"))


def stock_opening(brief: Brief) -> str:
    return f"{'there' if brief.memory.unfinished else 'There'} was a child named {brief.hero}."


def lead_in(brief: Brief, cards: Sequence[Card], attempt: int = 0) -> str:
    """A sentence, without its full stop, that names the cards."""
    chance = brief.chance(f"lead-in {attempt}")
    things = [card for card in cards if card.kind != "action"]
    doing = " and ".join(card.name for card in cards if card.kind == "action")
    if not things:
        return f"{chance.choice(_WHEN)} someone was {doing}"
    meets = chance.choice(_MEETS.get(things[0].kind, _MEETS["thing"]))
    met = (
        phrase(things[0])
        + (f" who was {doing}" if doing else "")
        + "".join(f" and {phrase(c)}" for c in things[1:])
    )
    return f"{chance.choice(_WHEN)} {_who(brief)} {meets} {met}"


def stock_hand_over(brief: Brief, attempt: int = 0) -> str:
    return brief.chance(f"hand-over {attempt}").choice(_HAND_OVERS).format(_who(brief))


def stock_ending(brief: Brief, attempt: int = 0) -> str:
    ending = brief.chance(f"ending {attempt}").choice(_ENDINGS[brief.mood or "happy"])
    return ending.format(brief.hero or "our hero")


def stock_turn(brief: Brief, attempt: int = 0) -> str:
    """A whole turn with no model in it."""
    parts = []
    if brief.memory.is_new:
        parts.append(stock_opening(brief))
    elif brief.memory.unfinished or brief.memory.derailed:
        parts.append("... well, who can say?")
    if brief.cards:
        parts.append(f"{lead_in(brief, brief.cards, attempt)}.")
    if brief.shape == "open":
        parts.append(stock_hand_over(brief, attempt))
    elif brief.shape == "close":
        parts.append(stock_ending(brief, attempt))
    return " ".join(parts) or "And on they went."
