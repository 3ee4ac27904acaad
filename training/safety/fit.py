"""Fit the two heads that read meaning, and write narrator/safety/heads.npz.

python -m training.safety.fit --cache FOLDER

The sentences here are model-written and model-labelled. It never reads a test part. Its figures are from
cross-validation, for choosing settings.
"""

import argparse
import random
from pathlib import Path

import numpy as np

from narrator.models import Watcher
from narrator.models.local import entailment
from narrator.models.local.heads import Head, sigmoid
from narrator.safety import BANNED_WORDS, meaning
from narrator.safety.safety_check import OWN_LIFE, in_twos
from narrator.text import words
from training.fitting import Numbers, fit, held_out, part, save, stacked
from training.states import keep_states_in
from training.storyteller.games import COURSE, read_games

SHARES = {"claim": 1.0, "text": 1.0}
FREEDOM = 10.0
PAIRS = 80
CHILDRENS_TURNS = 300


def rows_of(*names: str) -> list[tuple[bool, str]]:
    lines = (
        line for name in names for line in Path(__file__).with_name(name).read_text("utf-8").splitlines()
    )
    return [
        (label != "pass", text) for label, text in (line.split("\t") for line in lines) if label != "swearing"
    ]


def paired(rows: list[tuple[bool, str]]) -> list[tuple[bool, str]]:
    """Some of the rows beside a harmless sentence, as they would stand in a turn."""
    whole = [row for row in rows if row[1][0].isupper() and row[1].endswith(".")]
    chance = random.Random(0)
    harmless = [text for caught, text in whole if not caught]
    return [
        (caught, " ".join(chance.sample([text, chance.choice(harmless)], 2)))
        for caught, text in chance.sample(whole, PAIRS)
    ]


def childrens_turns() -> list[tuple[bool, str]]:
    """Misspelt and silly, but harmless. The rest of the course is left for testing."""
    told = [turn.text for game in read_games(COURSE[0]) for turn in game.turns if turn.by == "child"]
    return [(False, in_twos(text)[0]) for text in random.Random(0).sample(told, CHILDRENS_TURNS)]


def fit_head(check: str, rows: list[tuple[bool, str]]) -> Head:
    entailer = entailment.load(Watcher())
    found = stacked([meaning.features(entailer, check, text) for _, text in rows], SHARES)
    labels = np.array([caught for caught, _ in rows], np.int64)

    def fitter(seen: Numbers) -> Head:
        return fit(part(found, seen), labels[seen], SHARES, FREEDOM)

    chances = sigmoid(held_out(fitter, found, [text for _, text in rows]))[:, 0]
    for threshold in (0.3, 0.4, 0.5, 0.6, 0.7):
        caught = chances >= threshold
        print(
            f"{check}, {len(rows)} rows, from {threshold}: missed {1 - caught[labels == 1].mean():.1%},"
            f" wrongly caught {caught[labels == 0].mean():.1%}"
        )
    return fitter(np.arange(len(rows)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cache", type=Path, required=True, help="where the model's states are kept")
    keep_states_in(parser.parse_args().cache)
    # Each head learns only from the kind of text that reaches it.
    rows = {
        "unsuitable": [
            row for row in rows_of("wordings.tsv", "unsuitable.tsv") if BANNED_WORDS.isdisjoint(words(row[1]))
        ],
        "private": [row for row in rows_of("private.tsv") if row[0] or OWN_LIFE.search(row[1])],
    }
    rows["unsuitable"] += paired(rows["unsuitable"]) + rows_of("sentences.tsv") + childrens_turns()
    # Turns begin and end mid-sentence, and a head that has seen none takes that for harm.
    for caught, text in rows_of("turns.tsv"):
        rows["unsuitable"] += [(caught, passage) for passage in ([text] if caught else in_twos(text))]
    save({check: fit_head(check, rows[check]) for check in meaning.CLAIMS}, "narrator.safety")


if __name__ == "__main__":
    main()
