"""Draw drafts to be labelled by reading. sense.py fits the choice on them."""

from functools import partial
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
import typer
from pydantic import BaseModel

from narrator.english import Level
from narrator.judging import Judge
from narrator.models import Draft, Watcher
from narrator.models.local import LocalModel
from narrator.safety import SafetyCheck
from narrator.telling import Piece, Shape, Storyteller, Voice, join_story, script, sense
from narrator.telling.brief import Brief
from narrator.telling.continuing import Continuing
from narrator.telling.sampling import Batch, Line
from narrator.telling.style import LEVELS, VOICES
from rules import MOODS, Mood, standard_deck
from training.storyteller.games import COURSE, read_games

DRAFTS = Path(__file__).with_name("drafts.jsonl")
WORK = Path("build/storyteller")
_BATCH = Batch(10, 0.6)  # not weeded, as drafts that begin alike teach little
_CARDS = {
    card.name: card
    for family in ("cards", "board")
    for card in standard_deck(family).cards
    if card.is_picture
}


class Choice(BaseModel):
    """One turn's drafts."""

    seed: int
    level: Level
    voice: Voice
    story: list[tuple[str, list[str], Voice | None]]
    cards: list[str]
    shape: Shape
    late: bool
    ending: Mood | None
    drafts: list[str] = []
    labels: list[int] = []
    """For each draft: 0 for a slip of sense or grammar, 1 if it is sound, 2 if it also serves the plot."""
    slips: list[str] = []
    """For each draft: a few of its words, ending on the first that is wrong. Empty if none is."""

    @property
    def text(self) -> str:
        return join_story([text for text, _, _ in self.story])

    def brief(self, model: LocalModel) -> Brief:
        pieces = [Piece(text, tuple(_CARDS[name] for name in cards), by) for text, cards, by in self.story]
        so_far, cards = (
            Storyteller(model, self.level).follow(pieces),
            tuple(_CARDS[name] for name in self.cards),
        )
        return Brief(so_far, cards, self.shape, self.level, self.voice, self.seed, self.ending, self.late)

    def lines_file(self, work: Path) -> Path:
        return work / f"drafts-{self.seed}-{len(self.story)}.npz"


def _writer(model: LocalModel) -> Continuing:
    return Continuing(model, SafetyCheck(model), Judge(model))


def _hands(chance: Random) -> list[list[str]]:
    """The cards of each turn. Now and then an action comes with a picture."""
    deck = standard_deck(chance.choice(("board", "board", "board", "board", "cards")))
    actions = [card.name for card in deck.cards if card.kind == "action"]
    others = [card.name for card in deck.cards if card.is_picture and card.kind != "action"]
    return [
        [name, *(chance.sample(actions, 1) if actions and chance.random() < 0.25 else ())]
        for name in chance.sample(others, chance.randint(3, 6))
    ]


def read_choices(path: Path) -> list[Choice]:
    return [Choice.model_validate_json(line) for line in path.read_text("utf-8").splitlines()]


def draw(first: int, stories: int, out: Path = DRAFTS, work: Path = WORK) -> None:
    """Tell new deals, and keep every turn's drafts. Stories that OUT has are skipped."""
    model, done = (
        LocalModel(None, Watcher()),
        {choice.seed for choice in read_choices(out)} if out.exists() else (),
    )
    firsts = (game.turns[0] for game in read_games(COURSE[0]) if game.once)
    openings = [turn.text for turn in firsts if turn.by == "child"]
    for seed in (seed for seed in range(first, first + stories) if seed not in done):
        chance, choices = Random(seed), []
        hands, level = _hands(chance), chance.choice((*LEVELS, "middle"))
        story: list[tuple[str, list[str], Voice | None]] = [(script.ONCE, [], None)]
        story += [(chance.choice(openings), [], None)] * (seed % 2)
        for number, names in enumerate([*hands, []]):
            choice = Choice(
                seed=seed,
                level=level,
                voice=chance.choice(VOICES),
                story=story,
                cards=names,
                shape="open" if names else "close",
                late=bool(names) and number >= len(hands) - 2,
                ending=None if names else chance.choice(MOODS),
            )
            if not (lines := _writer(model).drafts(choice.brief(model), _BATCH)):
                break
            _keep(lines, choice.lines_file(work))
            choices.append(choice.model_copy(update={"drafts": [line.text for line in lines]}))
            best = max(lines, key=partial(sense.proofread_soundness, story=choice.text))
            story = [*story, (best.text, choice.cards, choice.voice)]
        with out.open("a", encoding="utf-8") as file:
            file.writelines(f"{choice.model_dump_json()}\n" for choice in choices)


def lines_of(choice: Choice, model: LocalModel, work: Path) -> list[Line]:
    """As `draw` left them, or else from reading the drafts again. Delete them when the adapter changes."""
    if not choice.lines_file(work).exists():
        with model.continuing(_writer(model).turn_script(choice.brief(model))) as drafts:
            tokens = [drafts.tokens(script.line(text)) for text in choice.drafts]
            grown: dict[tuple[int, ...], Draft] = {(): drafts.root}
            for length in range(1, max(map(len, tokens))):
                starts = list({tuple(own[:length]) for own in tokens if len(own) > length})
                steps = [(grown[start[:-1]], start[-1]) for start in starts]
                grown.update(zip(starts, drafts.extend(steps), strict=True))
        lines = []
        for text, own in zip(choice.drafts, tokens, strict=True):
            path = [grown[tuple(own[:length])] for length in range(len(own))]
            scores = (float(draft.scores[token]) for draft, token in zip(path, own, strict=True))
            states = (draft.state for draft in path if draft.state is not None)
            lines.append(Line(text, tuple(scores), tuple(states)))
        _keep(lines, choice.lines_file(work))
    with np.load(choice.lines_file(work)) as kept:
        return [
            Line(text, tuple(kept[f"scores{n}"]), tuple(kept[f"states{n}"].astype(np.float32)))
            for n, text in enumerate(choice.drafts)
        ]


def _keep(lines: list[Line], file: Path) -> None:
    arrays: dict[str, Any] = {f"scores{n}": line.scores for n, line in enumerate(lines)}
    arrays |= {f"states{n}": np.array(line.states, np.float16) for n, line in enumerate(lines)}
    file.parent.mkdir(parents=True, exist_ok=True)
    np.savez(file, **arrays)


if __name__ == "__main__":
    typer.run(draw)
