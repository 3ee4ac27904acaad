"""Fit the choice among drafts. A round is `draw`, then labelling the new drafts by reading, then `fit`."""

from dataclasses import replace
from pathlib import Path
from random import Random

import numpy as np
import typer
from numpy.typing import NDArray
from pydantic import BaseModel

from narrator.english import Level
from narrator.judging import Judge
from narrator.models import Watcher
from narrator.models.local import LocalModel
from narrator.safety import SafetyCheck
from narrator.telling import Piece, Shape, Storyteller, Voice, script, sense
from narrator.telling.brief import Brief
from narrator.telling.continuing import FIRST_BATCH, Continuing
from narrator.telling.sampling import Line
from narrator.telling.style import LEVELS, VOICES
from rules import MOODS, Mood, standard_deck
from training.storyteller.games import COURSE, read_games

DRAFTS = Path(__file__).with_name("drafts.jsonl")
WORK = Path("build/storyteller")
_BATCH = replace(FIRST_BATCH, width=12)
_FOLDS = 5
_CARDS = {
    card.name: card
    for family in ("cards", "board")
    for card in standard_deck(family).cards
    if card.is_picture
}

Floats = NDArray[np.float32]
app = typer.Typer()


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

    def brief(self, model: LocalModel) -> Brief:
        pieces = [Piece(text, tuple(_CARDS[name] for name in cards), by) for text, cards, by in self.story]
        so_far, cards = (
            Storyteller(model, self.level).follow(pieces),
            tuple(_CARDS[name] for name in self.cards),
        )
        return Brief(so_far, cards, self.shape, self.level, self.voice, self.seed, self.ending, self.late)

    def features_file(self, work: Path) -> Path:
        return work / f"drafts-{self.seed}-{len(self.story)}.npy"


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


@app.command()
def draw(first: int, stories: int, out: Path = DRAFTS, work: Path = WORK) -> None:
    """Tell new deals, and keep every turn's drafts. Stories that OUT has are skipped."""
    model, done = (
        LocalModel(None, Watcher()),
        {choice.seed for choice in read_choices(out)} if out.exists() else (),
    )
    firsts = (game.turns[0] for game in read_games(COURSE[0]) if game.once)
    openings = [turn.text for turn in firsts if turn.by == "child"]
    work.mkdir(parents=True, exist_ok=True)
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
            np.save(choice.features_file(work), [sense.features(line) for line in lines])
            choices.append(choice.model_copy(update={"drafts": [line.text for line in lines]}))
            story = [*story, (max(lines, key=sense.soundness).text, choice.cards, choice.voice)]
        with out.open("a", encoding="utf-8") as file:
            file.writelines(f"{choice.model_dump_json()}\n" for choice in choices)


def _features(choice: Choice, model: LocalModel, work: Path) -> Floats:
    """As `draw` left them, or else from reading the drafts again. Delete them when the adapter changes."""
    if not choice.features_file(work).exists():
        rows = []
        with model.continuing(_writer(model).turn_script(choice.brief(model))) as drafts:
            for text in choice.drafts:
                draft, scores, states = drafts.root, [], []
                for token in drafts.tokens(script.line(text)):
                    scores.append(float(draft.scores[token]))
                    (draft,) = drafts.extend([(draft, token)])
                    states += [] if draft.state is None else [draft.state]
                rows.append(sense.features(Line(text, tuple(scores), tuple(states[:-1]))))
        work.mkdir(parents=True, exist_ok=True)
        np.save(choice.features_file(work), rows)
    return np.asarray(np.load(choice.features_file(work)), np.float32)


def _fitted(features: list[Floats], labels: list[Floats], penalty: float) -> Floats:
    """Ridge regression on how each draft differs from the others of its turn."""
    rows = np.concatenate([turn - turn.mean(0) for turn in features])
    wanted = np.concatenate([turn - turn.mean() for turn in labels])
    spread = rows.std(0) + 1e-6
    spread[: sense.LIKELIHOODS] /= 8  # a few strong features are shrunk less than thousands of weak ones
    rows /= spread
    dual = np.linalg.solve(rows @ rows.T + penalty * np.eye(len(rows)), wanted)
    return np.asarray(rows.T @ dual / spread, np.float32)


@app.command()
def fit(drafts: Path = DRAFTS, work: Path = WORK, penalty: float = 5000) -> None:
    """Write the weights, and say how they choose in stories that they were not fitted on."""
    model, choices = LocalModel(None, Watcher()), [choice for choice in read_choices(drafts) if choice.labels]
    features = [_features(choice, model, work) for choice in choices]
    labels = [np.array(choice.labels, np.float32) for choice in choices]
    worth = [(turn > 0) + turn / 4 for turn in labels]
    chosen = []
    for fold in range(_FOLDS):
        kept = [n for n, choice in enumerate(choices) if choice.seed % _FOLDS != fold]
        weights = _fitted([features[n] for n in kept], [worth[n] for n in kept], penalty)
        chosen += [labels[n][np.argmax(features[n] @ weights)] for n in set(range(len(choices))) - set(kept)]
    print(f"{sum(map(len, labels))} drafts of {len(choices)} turns. The share that is sound, of:")
    print(f"  any draft {np.mean([np.mean(turn > 0) for turn in labels]):.1%}")
    likeliest = [
        turn[np.argmax(rows[:, 0] / rows[:, 1])] for rows, turn in zip(features, labels, strict=True)
    ]
    print(f"  the likeliest {np.mean(np.array(likeliest) > 0):.1%}")
    print(f"  the one chosen {np.mean(np.array(chosen) > 0):.1%}")
    print(f"  the best {np.mean([turn.max() > 0 for turn in labels]):.1%}")
    np.save(sense.WEIGHTS, _fitted(features, worth, penalty))


if __name__ == "__main__":
    app()
