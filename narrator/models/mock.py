"""A stand-in for a model: seeded, instant and offline. All that it writes is labelled `mock`."""

import json
import re
from random import Random

from pydantic import BaseModel

from narrator.models import mock_judge
from narrator.models.base import Model
from prompts import Prompt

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
_SHOWS = {"verb": "was", "adjective": "saw something", "adverb": "went on"}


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
        asked = prompt.messages[-1].content
        if prompt.name == "tell_turn":
            return _turn(asked, Random(seed))
        if prompt.name == "tell_title":
            return f"The Big Day of {_hero(asked) or 'All'}"
        if prompt.name == "tell_question":
            return f"Where might {_hero(asked) or 'they'} go next?"
        return "This is the mock model."


def _found(pattern: str, text: str) -> str:
    return match[1] if (match := re.search(pattern, text, re.MULTILINE)) else ""


def _hero(asked: str) -> str:
    return _found(r"^Begin a story about someone called (\w+)", asked) or _found(
        r"(?:named|called) ([A-Z][a-z]+)", asked
    )


def _turn(asked: str, chance: Random) -> str:
    *_, task, reply, start = asked.split("\n\n")
    start, hero = start.partition(": ")[2], _hero(asked) or "they"
    if task.startswith("Begin"):
        sentences = [f"{start}{'' if start == 'There was' else ' there was'} a child named {hero}"]
    else:
        sentences = [start[:-1] if start.endswith(".") else f"{start} {_finish(start, chance)}"]
    for part, phrase in re.findall(r'\((noun|verb|adjective|adverb), as in "(.+?)"\)', task):
        sentences.append(
            f"{chance.choice(_WHEN)} {hero} {_SHOWS.get(part) or chance.choice(_MEETS)} {phrase}"
        )
    mood = _found(r"^Write a (\w+) ending", task) or ("happy" if "Finish the story" in task else "")
    if mood or "middle of your last sentence" in task:
        sentences.append(
            f"{chance.choice(_WHEN)} {hero} {chance.choice(_ENDINGS[mood] if mood else _GOES_ON)}"
        )
    plot = {"plot": f"{hero.title()} wants a big day out."} if '"plot"' in reply else {}
    return json.dumps({**plot, "story": ". ".join(sentences) + "."})


def _finish(unfinished: str, chance: Random) -> str:
    thing = f"the {chance.choice(_LOOKS)} {chance.choice(_THINGS)}"
    last = unfinished.split()[-1].lower().strip(",")
    if last in _BEFORE_A_CLAUSE:
        return f"{thing} {chance.choice(('fell', 'moved', 'shook', 'was gone'))}"
    if last == "to":
        return f"{chance.choice(_DEEDS)} by {thing}"
    return thing.removeprefix("the ") if last in ("a", "the", "his", "her", "my") else thing
