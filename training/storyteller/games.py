"""The training games, and each as the script that the storyteller reads."""

from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict

from narrator.english import Level
from narrator.telling import Shape, Voice, open_sentence, script
from rules import Mood

GAMES = Path(__file__).with_name("games.jsonl")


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


class Game(BaseModel):
    model_config = ConfigDict(extra="forbid")

    game: str
    level: Level
    once: bool
    title: str
    turns: list[Turn]

    def parts(self) -> Iterator[tuple[str, bool]]:
        """The script, and whether each part is the model's to write."""
        yield script.heading(self.level, once=self.once), False
        told, plot = [script.ONCE] if self.once else [], ""
        for turn in self.turns:
            unfinished = open_sentence(told)
            if turn.by == "child":
                cue = script.person_cue(turn.cards)
            elif turn.ending:
                cue = script.ending_cue(turn.ending, turn.by, plot, unfinished)
            else:
                cue = script.turn_cue(
                    turn.cards, turn.by, turn.shape, unfinished, late=turn.late, hero=turn.hero
                )
            yield from ((cue, False), (script.line(turn.text), turn.by != "child"))
            for cue, answer in ((script.PLOT, turn.plot), (script.QUESTION, turn.question)):
                if answer:
                    yield from ((cue, False), (script.line(answer), True))
            if turn.plot != script.ASIDE:
                told.append(turn.text)
                plot = plot if turn.plot in ("", script.SAME) else turn.plot
        yield from ((script.TITLE, False), (script.line(self.title), True))


def read_games(path: Path = GAMES) -> list[Game]:
    return [Game.model_validate_json(line) for line in path.read_text("utf-8").splitlines()]
