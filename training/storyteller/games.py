"""The training games, and each as the script that the storyteller reads."""

from collections.abc import Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from pydantic import BaseModel, ConfigDict

from narrator.english import Level
from narrator.telling import Shape, Voice, open_sentence, script
from rules import Mood

COURSE = [Path(__file__).with_name(name) for name in ("games.jsonl", "journeys.jsonl")]
"""Learned in this order. The last has the manner that the storyteller keeps."""


class Turn(BaseModel):
    model_config = ConfigDict(extra="forbid")

    by: Voice | Literal["child"]
    cards: list[str] = []
    shape: Shape = "open"
    late: bool = False
    hero: str = ""
    ending: Mood | None = None
    text: str
    plot: str = ""
    question: str = ""


class Part(NamedTuple):
    text: str
    learned: bool = False
    """It is the model's to write."""
    spare: bool = False
    """It is the first of a game's two endings, which nothing later may see."""


class Game(BaseModel):
    model_config = ConfigDict(extra="forbid")

    game: str
    level: Level
    once: bool
    title: str
    turns: list[Turn]

    def parts(self) -> Iterator[Part]:
        yield Part(script.heading(self.level, once=self.once))
        told, plot = [script.ONCE] if self.once else [], ""
        for turn in self.turns:
            unfinished, spare = open_sentence(told), bool(turn.ending) and turn is not self.turns[-1]
            if turn.by == "child":
                cue = script.person_cue(turn.cards)
            elif turn.ending:
                cue = script.ending_cue(turn.ending, turn.by, plot, unfinished)
            else:
                cue = script.turn_cue(
                    turn.cards, turn.by, turn.shape, unfinished, late=turn.late, hero=turn.hero
                )
            yield from (Part(cue, spare=spare), Part(script.line(turn.text), turn.by != "child", spare))
            for cue, answer in ((script.PLOT, turn.plot), (script.QUESTION, turn.question)):
                if answer:
                    yield from (Part(cue), Part(script.line(answer), learned=True))
            if turn.plot != script.ASIDE and not spare:
                told.append(turn.text)
                plot = plot if turn.plot in ("", script.SAME) else turn.plot
        yield from (Part(script.TITLE), Part(script.line(self.title), learned=True))


def read_games(*paths: Path) -> list[Game]:
    lines = (line for path in paths or COURSE for line in path.read_text("utf-8").splitlines())
    return [Game.model_validate_json(line) for line in lines]
