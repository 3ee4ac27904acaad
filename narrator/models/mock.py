"""A stand-in for a model: seeded, instant and offline. All that it writes is labelled `mock`."""

from collections.abc import Mapping
from random import Random

from pydantic import BaseModel

from narrator.models import mock_judge
from narrator.models.base import Model
from prompts import Prompt
from rules.cards import Card

_LOOKS = ("big", "small", "red", "blue", "old", "wet", "soft", "funny", "tiny", "green", "gold", "round")
_THINGS = ("hat", "box", "cake", "bell", "ball", "drum", "shoe", "kite", "cup", "nest", "rope", "leaf")
_DEEDS = ("rest", "hide", "run", "sing", "wait", "look", "dance", "jump")
_WHEN = ("Then", "Soon", "Next", "Later", "Now", "At once", "At last", "After that")
_MEETS = ("saw", "found", "spotted", "came upon", "ran past", "stopped by", "looked at")
_GOES_ON = (
    "heard a bell",
    "found a path",
    "tried to run",
    "wanted to sing",
    "looked for help",
    "knew that it was late",
    "smiled because it was fun",
    "waited until dark",
    "bumped into a tree",
    "waved, but no one came",
)
_BEFORE_A_CLAUSE = {
    "because", "but", "when", "until", "so", "that", "if", "where", "and", "then", "time", "suddenly",
}  # fmt: skip
_ENDINGS = {
    "happy": ("laughed and hugged a friend", "smiled at a happy party"),
    "sad": ("cried sad tears alone", "was lonely and cried"),
    "scary": ("screamed at a scary ghost", "screamed at a creepy monster"),
    "surprise": ("gasped, for it was a dream", "gasped at the big surprise"),
}
_FATES = {
    "happy": "every day was full of joy",
    "sad": "every day was lonely",
    "scary": "every night was full of fear",
    "surprise": "nothing was what it seemed",
}


class MockModel(Model):
    source = "mock"

    def __init__(self) -> None:
        super().__init__("mock")

    def chat(
        self,
        prompt: Prompt,
        *,
        max_tokens: int = 80,
        temperature: float = 0.0,
        seed: int = 0,
        schema: type[BaseModel] | None = None,
    ) -> str:
        if prompt.name.startswith("judge"):
            return mock_judge.answer(prompt)
        if prompt.name.startswith("tell_steps"):
            return _turn(prompt.values, Random(seed))
        if prompt.name == "tell_title":
            return f"The Big Day of {prompt.values['hero'].title() or 'All'}"
        return "This is the mock model."


def _turn(values: Mapping[str, str], chance: Random) -> str:
    hero, unfinished = values["hero"] or "they", values["unfinished"]
    cards = [Card.model_validate_json(line) for line in values["cards"].split("\n") if line]
    sentences = []
    if values["is_new"]:
        sentences.append(f"{unfinished + ' there' if unfinished else 'There'} was a child named {hero}")
    elif unfinished:
        sentences.append(f"{unfinished} {_finish(unfinished, chance)}")
    for card in cards:
        if card.kind == "action" and sentences:
            sentences[-1] += f" who was {card.name}"
        else:
            picture = card.phrase or f"the {card.name}"
            sentences.append(f"{chance.choice(_WHEN)} {hero} {chance.choice(_MEETS)} {picture}")
    last = chance.choice(_ENDINGS[values["ending"]] if values["ending"] else _GOES_ON)
    sentences.append(f"{chance.choice(_WHEN)} {hero} {last}")
    if line := values["last_line"]:
        sentences.append(f"{line}{'' if line.endswith(' that') else ','} {_FATES[values['ending']]}")
    return ". ".join(sentences) + "."


def _finish(unfinished: str, chance: Random) -> str:
    thing = f"the {chance.choice(_LOOKS)} {chance.choice(_THINGS)}"
    last = unfinished.split()[-1].lower().strip(",")
    if last in _BEFORE_A_CLAUSE:
        return f"{thing} {chance.choice(('fell', 'moved', 'shook', 'was gone'))}"
    if last == "to":
        return f"{chance.choice(_DEEDS)} by {thing}"
    return thing.removeprefix("the ") if last in ("a", "the", "his", "her", "my") else thing
