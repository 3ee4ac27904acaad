"""Fit the local judge's heads, and write narrator/judging/heads.npz.

python -m training.judge.fit --corpora FOLDER --cache FOLDER

It never reads a test part. Its figures are from cross-validation, for choosing settings.
"""

import argparse
import random
import re
import zlib
from collections import Counter
from functools import cache
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score

from narrator.judging import features, local
from narrator.judging.features import Passage
from narrator.judging.passages import last_part
from narrator.judging.verdict import LABELS
from narrator.models import Watcher
from narrator.models.local import entailment
from narrator.models.local.heads import Features, Head, sigmoid, softmax
from narrator.text import one_line
from rules import MOODS
from training.fitting import Numbers, fit, held_out, part, save, stacked
from training.judge.corpora import Row, alm, written
from training.states import keep_states_in

# Each feature's share in a head.
MOOD = {"named": 0.3, "moods": 1.3, "claim": 0.4, "text": 0.6, "wording": 0.6, "closing": 0.4}
SEQUEL = {"sequel": 1.0, "story": 0.5, "summary": 0.7, "echo": 0.3}
FORM = {"wording": 1.0, "text": 1.0, "last_word": 1.0}
MOOD_FREEDOM, FREEDOM = 2.0, 10.0
MOST_OF_A_LABEL = 80
MOST_WORDS = 40
STRAYS = 90
CUT_SHORT = 70

_NEEDS_MORE = re.compile(
    r"the|a|and|but|because|when|his|their|my|they|he|she|we|was|were|had|to|of|with|into|could|"
    r"little|old|big|very|never|suddenly|saw|found|heard|began|started"
)


def passage_of(row: Row) -> Passage:
    text = one_line(row["text"])
    ending = last_part(text, features.ENDING_WORDS)
    return Passage.of(ending, one_line(f"{row.get('story', '')} {text.removesuffix(ending)}"))


def mood_rows(corpora: Path) -> list[Row]:
    rows = [{**row, "source": "stories", "group": row["story"]} for row in written("stories")]
    rows += [{**row, "source": "endings", "group": row["text"]} for row in written("endings")]
    seen = Counter[str]()
    for row in sorted(alm(corpora, "unanimous", "fit"), key=lambda row: zlib.crc32(row["text"].encode())):
        if len(row["text"].split()) <= MOST_WORDS and seen[row["label"]] < MOST_OF_A_LABEL:
            seen[row["label"]] += 1
            rows.append({**row, "source": "Alm", "group": row["tale"]})
    # Surprise is the rarest mood in the tales, so the less certain labels are taken too.
    rare = (row for row in alm(corpora, "agreed", "fit") if row["label"] == "surprise")
    return rows + [
        {**row, "source": "Alm, agreed", "group": row["tale"]}
        for row in rare
        if len(row["text"].split()) <= MOST_WORDS
    ]


def story_rows() -> list[Row]:
    """The endings with their own stories, and some with another's."""
    rows, chance = written("stories"), random.Random(0)
    # An ending that names nothing, such as "they were scared", would go with the other story too.
    particular = [row for row in rows if row["belongs"] and len(row["text"].split()) > 10]
    strays = []
    for row in chance.sample(particular, STRAYS):
        story = chance.choice([other["story"] for other in rows if other["story"] != row["story"]])
        strays.append({**row, "story": story, "belongs": False, "settles": False})
    return [{**row, "twist": "surprise" in (row["label"], *row.get("also", ()))} for row in rows + strays]


def form_rows(endings: list[Row]) -> list[Row]:
    """The written examples, whole endings, and some of those cut short."""
    rows = [{**row, "group": row["text"]} for row in written("forms")]
    rows += [{**row, "form": "ending"} for row in endings if row["label"] != "none"]
    chance = random.Random(0)
    for row in chance.sample(
        [row for row in endings if row["source"] == "endings" and row["kind"] != "felt"], CUT_SHORT
    ):
        words = row["text"].split()
        # Only after these words is a cut sure to leave a fragment.
        if cuts := [place for place in range(3, len(words)) if _NEEDS_MORE.fullmatch(words[place - 1])]:
            rows.append({**row, "text": " ".join(words[: chance.choice(cuts)]), "form": "unfinished"})
    return rows


def fit_moods(rows: list[Row], found: Features) -> dict[str, Head]:
    """The heads that read the mood, and the one that turns it into each card's chance of fitting."""
    labels = np.array([LABELS.index(row["label"]) for row in rows])
    fits = np.array([[card in (row["label"], *row.get("also", ())) for card in MOODS] for row in rows])
    groups, everything = [row["group"] for row in rows], np.arange(len(rows))

    def fitter(seen: Numbers) -> Head:
        return fit(part(found, seen), labels[seen], MOOD, MOOD_FREEDOM)

    def each_fitter(seen: Numbers) -> Head:
        """A yes or no for each card, so that two moods need not compete."""
        each = [fit(part(found, seen), own[seen], MOOD, MOOD_FREEDOM, weights[seen] ** 2) for own in fits.T]
        joined = {name: np.hstack([head.weights[name] for head in each]) for name in MOOD}
        return Head(joined, np.concatenate([head.bias for head in each]))

    weights = fits.sum(axis=1).clip(1).astype(np.float32)  # endings with two moods are few
    chances, each_mood = softmax(held_out(fitter, found, groups)), held_out(each_fitter, found, groups)
    cards = np.concatenate(
        [local.card_features(*each)["card"] for each in zip(chances, each_mood, strict=True)]
    )
    model = LogisticRegression(max_iter=500).fit(cards, fits.ravel(), weights.repeat(len(MOODS)))
    fitting = model.predict_proba(cards)[:, 1].reshape(fits.shape)
    calls = np.array(
        [
            [local.call(chance, card, LABELS[best]) for card, chance in zip(MOODS, row, strict=True)]
            for row, best in zip(fitting, chances.argmax(axis=1), strict=True)
        ]
    )
    sources = np.array([row["source"] for row in rows])
    for source in dict.fromkeys(sources):
        own = sources == source
        score = f1_score(labels[own], chances[own].argmax(axis=1), labels=range(len(MOODS)), average="macro")
        right, wrong = calls[own][fits[own]], calls[own][~fits[own]]
        print(
            f"  {source:8} macro-F1 {score:.3f}, right card refused {np.mean(right == 'mismatch'):.1%},"
            f" wrong card accepted {np.mean(wrong == 'match'):.1%},"
            f" unsure {np.mean(right == 'unsure'):.1%} (wrong card {np.mean(wrong == 'unsure'):.1%})"
        )
    return {
        "mood": fitter(everything),
        "each_mood": each_fitter(everything),
        "card": Head({"card": model.coef_.T}, model.intercept_),
        # Fitted on the mean of the words' states, so each word's own state gives its share of the score.
        "quote": fit(found, labels, {"text": 1.0}, 5.0),
    }


def fit_finding(name: str, rows: list[Row], found: Features) -> Head:
    labels = np.array([row[name] for row in rows], np.int64)

    def fitter(seen: Numbers) -> Head:
        return fit(part(found, seen), labels[seen], SEQUEL, FREEDOM)

    chances = sigmoid(held_out(fitter, found, [row["story"] for row in rows]))[:, 0]
    for label in (1, 0):
        counts = np.histogram(chances[labels == label], np.linspace(0, 1, 11))[0]
        print(f"  {name} is {bool(label)}, by tenths of chance: {counts}")
    return fitter(np.arange(len(rows)))


def fit_forms(rows: list[Row], found: Features) -> Head:
    flaws = {"instruction": "message", "no_answer": "message", "ending": None}
    labels = np.array([local.FORMS.index(flaws.get(row["form"], row["form"])) for row in rows])

    def fitter(seen: Numbers) -> Head:
        return fit(part(found, seen), labels[seen], FORM, FREEDOM)

    scores = held_out(fitter, found, [row["group"] for row in rows])
    flagged = np.array([local.flaw_in(each) is not None for each in scores])
    for number, form in enumerate(local.FORMS):
        print(f"  {form or 'ending':10} {flagged[labels == number].mean():.1%} of {sum(labels == number)}")
    return fitter(np.arange(len(rows)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--corpora", type=Path, required=True, help="holds alm_unanimous and alm_agreed.jsonl"
    )
    parser.add_argument("--cache", type=Path, required=True, help="where the model's states are kept")
    options = parser.parse_args()
    keep_states_in(options.cache)
    entailer = entailment.load(Watcher())

    endings, sequels = mood_rows(options.corpora), story_rows()
    forms = form_rows(endings)
    alone = cache(lambda passage: features.alone(entailer, passage))
    print("Moods:")
    fitted = fit_moods(endings, stacked([alone(passage_of(row)) for row in endings], MOOD))
    print("With the story:")
    found = stacked([features.with_story(entailer, passage_of(row)) for row in sequels], SEQUEL)
    fitted |= {name: fit_finding(name, sequels, found) for name in ("belongs", "settles", "twist")}
    print("Held back from a match:")
    fitted["form"] = fit_forms(forms, stacked([alone(passage_of(row)) for row in forms], FORM))
    save(fitted, "narrator.judging")


if __name__ == "__main__":
    main()
