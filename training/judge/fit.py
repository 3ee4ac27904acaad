"""Fit the local judge's heads, and write narrator/judging/heads.npz.

python -m training.judge.fit --corpora FOLDER --cache FOLDER

It never reads a test part. Its figures are from cross-validation, for choosing settings.
"""

import argparse
import random
import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score

from narrator.judging import features, local
from narrator.judging.features import Passage
from narrator.judging.passages import last_part
from narrator.judging.verdict import LABELS
from narrator.models import Watcher
from narrator.models.local import entailment
from narrator.models.local.heads import Features, Floats, Head, sigmoid, softmax
from narrator.text import one_line
from rules import MOODS
from training.fitting import Numbers, fit, held_out, part, save, stacked
from training.judge.corpora import Row, alm, written
from training.states import keep_states_in

# Each feature's share in a head.
MOOD = {"named": 0.3, "moods": 1.3, "claim": 0.4, "text": 0.6, "wording": 0.6, "closing": 0.4}
SEQUEL = {"sequel": 1.0, "story": 0.5, "summary": 0.7, "echo": 0.3}
FORM = {"wording": 1.0, "text": 1.0, "last_word": 1.0}
MOOD_FREEDOM, FREEDOM = 1.5, 10.0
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
    rows = [
        {**row, "source": row.get("kind", "stories"), "group": row["story"]} for row in written("stories")
    ]
    rows += [{**row, "source": "endings", "group": row["text"]} for row in written("endings")]
    tales = [{**row, "source": "Alm"} for row in alm(corpora, "unanimous", "fit")]
    # Surprise is the rarest mood in the tales, so the less certain labels are taken too.
    tales += [
        {**row, "source": "agreed"} for row in alm(corpora, "agreed", "fit") if row["label"] == "surprise"
    ]
    return rows + [
        {**row, "group": row["tale"]} for row in tales if len(row["text"].split()) <= features.ENDING_WORDS
    ]


def story_rows() -> list[Row]:
    """The endings with their own stories, and some with another's."""
    # The adults' everyday stories often set no problem, and would blur what it is to settle one.
    rows, chance = [row for row in written("stories") if row.get("kind") != "adult"], random.Random(0)
    # An ending that names nothing, such as "they were scared", would go with the other story too.
    particular = [row for row in rows if row["belongs"] and len(row["text"].split()) > 10]
    strays = []
    for row in chance.sample(particular, STRAYS):
        story = chance.choice([other["story"] for other in rows if other["story"] != row["story"]])
        strays.append({**row, "story": story, "belongs": False, "settles": False})
    return rows + strays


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


def fitting_cards(rows: list[Row]) -> NDArray[np.bool_]:
    return np.array([[card in (row["label"], *row.get("also", ())) for card in MOODS] for row in rows])


def fit_moods(rows: list[Row], found: Features, shares: Mapping[str, float]) -> tuple[Head, Head, Floats]:
    """The head that picks a mood, the one with a yes or no for each, and their held-out scores."""
    labels, fits = np.array([LABELS.index(row["label"]) for row in rows]), fitting_cards(rows)
    weights = fits.sum(axis=1).astype(np.float32).clip(1) ** 2  # endings with two moods are few

    def fitter(seen: Numbers) -> Head:
        return fit(part(found, seen), labels[seen], shares, MOOD_FREEDOM)

    def each_fitter(seen: Numbers) -> Head:
        each = [fit(part(found, seen), own[seen], shares, MOOD_FREEDOM, weights[seen]) for own in fits.T]
        joined = {name: np.hstack([head.weights[name] for head in each]) for name in shares}
        return Head(joined, np.concatenate([head.bias for head in each]))

    groups, everything = [row["group"] for row in rows], np.arange(len(rows))
    scores = np.hstack([held_out(each, found, groups) for each in (fitter, each_fitter)])
    return fitter(everything), each_fitter(everything), scores


def fit_cards(rows: list[Row], scores: Floats) -> Head:
    """The head that turns the moods' held-out scores into each card's chance of fitting."""
    labels, fits = np.array([LABELS.index(row["label"]) for row in rows]), fitting_cards(rows)
    weights = fits.sum(axis=1).clip(1)
    chances, each_mood = softmax(scores[:, : len(LABELS)]), scores[:, len(LABELS) :]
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
    both = ((calls == "match") | ~fits).all(axis=1)[fits.sum(axis=1) > 1]
    print(f"  two moods: both match in {both.sum()} of {len(both)}")
    return Head({"card": model.coef_.T}, model.intercept_)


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
    with_story = cache(lambda passage: features.with_story(entailer, passage))
    passages, fitted = [passage_of(row) for row in endings], dict[str, Head]()
    found = stacked([alone(passage) for passage in passages], MOOD)
    fitted["mood"], fitted["each_mood"], scores = fit_moods(endings, found, MOOD)
    # Fitted on the mean of the words' states, so each word's own state gives its share of the score.
    fitted["quote"] = fit(
        found, np.array([LABELS.index(row["label"]) for row in endings]), {"text": 1.0}, 5.0
    )
    told = [at for at, passage in enumerate(passages) if passage.story]
    found = stacked([with_story(passages[at]) for at in told], SEQUEL)
    fitted["mood_in_story"], fitted["each_mood_in_story"], in_story = fit_moods(
        [endings[at] for at in told], found, SEQUEL
    )
    scores[told] += local.STORY_SHARE * (in_story - scores[told])
    print("Moods:")
    fitted["card"] = fit_cards(endings, scores)
    print("With the story:")
    found = stacked([with_story(passage_of(row)) for row in sequels], SEQUEL)
    fitted |= {name: fit_finding(name, sequels, found) for name in ("belongs", "settles")}
    print("Held back from a match:")
    fitted["form"] = fit_forms(forms, stacked([alone(passage_of(row)) for row in forms], FORM))
    save(fitted, "narrator.judging")


if __name__ == "__main__":
    main()
