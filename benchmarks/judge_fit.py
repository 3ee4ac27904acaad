"""Fit the local judge's heads on the fitting parts, and write narrator/judging/heads.npz.

python benchmarks/judge_fit.py --alm FOLDER --cache FOLDER

Needs scikit-learn. It never reads a test part. Its figures are from cross-validation, for choosing settings.
"""

import argparse
import random
import re
import zlib
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from judge_cache import keep_features_in
from judge_data import Row, alm, child_style, forms
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.model_selection import GroupKFold

from narrator.judging import features, heads, local
from narrator.judging.features import Passage
from narrator.judging.heads import Features, Floats, Head, softmax
from narrator.judging.passages import last_part
from narrator.judging.verdict import LABELS
from narrator.models import Watcher
from narrator.models.local import LocalModel, entailment
from narrator.text import one_line
from rules.cards import MOODS

# Each feature's share of a head's attention. The models' own scores carry best to new kinds of text.
BOTH = {"answers": 1.0, "state": 1.0, "entailment": 0.7, "feelings": 0.8}
ALONE = {"entailment": 0.7, "feelings": 1.0, "text": 1.0}
MOST_OF_A_LABEL = {"unanimous": 90, "agreed": 30}
FORM = {"whole": 1.0, "last_word": 1.0}
FREEDOM = 3.0
NONE_WEIGHT = 0.6  # most of what the judge is given has a mood
FOLDS = 5

_NEEDS_MORE = re.compile(
    r"the|a|and|but|because|when|his|their|my|they|he|she|we|was|were|had|to|of|with|into|could|"
    r"little|old|big|very|never|suddenly|saw|found|heard|began|started"
)

Numbers = NDArray[np.int64]
Mask = NDArray[np.bool_]


def fitting_rows(folder: Path) -> list[Row]:
    rows = [{**row, "source": "child"} for row in child_style("fit")]
    for source, most in MOST_OF_A_LABEL.items():
        seen = Counter[str]()
        for row in sorted(alm(folder / f"alm_{source}.jsonl", "fit"), key=_shuffled):
            seen[row["label"]] += 1
            if seen[row["label"]] <= most:
                rows.append({**row, "source": source})
    return rows


def _shuffled(row: Row) -> int:
    return zlib.crc32(row["text"].encode())


def passage_of(row: Row) -> Passage:
    text = one_line(row["text"])
    ending = last_part(text, features.ENDING_WORDS)
    return Passage.of(ending, one_line(f"{row.get('story', '')} {text.removesuffix(ending)}"))


def stacked(found: Sequence[Features]) -> Features:
    return {name: np.stack([each[name] for each in found]) for name in found[0] if name != "words"}


def part(found: Features, rows: Mask | Numbers) -> Features:
    return {name: values[rows] for name, values in found.items()}


def fit(found: Features, labels: Numbers, shares: dict[str, float], freedom: float, last: float = 1) -> Head:
    """Ridge-penalised logistic regression, with the scaling of each feature folded into its weights.

    Every label weighs the same in all, but the last one's weight is multiplied by `last`.
    """
    weight = len(labels) / (labels.max() + 1) / np.bincount(labels)
    weight[-1] *= last
    means = {name: found[name].mean(axis=0) for name in shares}
    scales = {
        name: share / (found[name].std(axis=0) + 1e-6) / np.sqrt(found[name].shape[1])
        for name, share in shares.items()
    }
    table = np.hstack([(found[name] - means[name]) * scales[name] for name in shares])
    model = LogisticRegression(C=freedom, max_iter=500).fit(table, labels, weight[labels])
    blocks = np.split(model.coef_.T, np.cumsum([len(scale) for scale in scales.values()])[:-1])
    weights = {name: block * scales[name][:, None] for name, block in zip(shares, blocks, strict=True)}
    return Head(weights, model.intercept_ - sum(means[name] @ weights[name] for name in shares))


def held_out(
    fitter: Callable[[Numbers], Head], judge: Callable[[Head], Floats], groups: Sequence[str]
) -> Floats:
    """What `judge` makes of each row with a head that saw nothing of the row's group."""
    folds = list(GroupKFold(FOLDS).split(groups, groups=groups))
    results = np.concatenate([judge(fitter(seen))[unseen] for seen, unseen in folds])
    return results[np.argsort(np.concatenate([unseen for _, unseen in folds]))]


def macro_f1(labels: Numbers, scores: Floats, rows: Mask) -> str:
    rows = rows & (labels < len(MOODS))
    score = f1_score(labels[rows], scores[rows].argmax(axis=1), labels=range(len(MOODS)), average="macro")
    return f"{score:.3f}"


def fit_moods(
    rows: list[Row], whole: Features, closing: Features, shares: dict[str, float]
) -> tuple[Head, Head]:
    """The head that reads the mood, and the one that turns its reading into each card's chance of fitting."""
    labels = np.array([LABELS.index(row["label"]) for row in rows])
    sources = np.array([row["source"] for row in rows])
    splits = np.array([passage_of(row).closing != passage_of(row) for row in rows])
    # The label of an ending that turns belongs to its closing words.
    turns = np.array([row.get("kind") == "turn" for row in rows])
    taught = {name: np.where(turns[:, None], closing[name], whole[name]) for name in shares}

    def fitter(seen: Mask | Numbers) -> Head:
        return fit(part(taught, seen), labels[seen], shares, FREEDOM, NONE_WEIGHT)

    def judge(head: Head) -> Floats:
        last, overall = softmax(head.scores(closing)), softmax(head.scores(whole))
        return np.where(splits[:, None], list(map(local.closing_first, last, overall)), overall)

    chances = held_out(fitter, judge, [row.get("tale", row["text"]) for row in rows])
    cards = np.stack([local.card_features(each)["card"] for each in chances])
    fits = np.array([[card in (row["label"], *row.get("also", ())) for card in MOODS] for row in rows])
    model = LogisticRegression(max_iter=500).fit(np.concatenate(cards), fits.ravel())
    card_head = Head({"card": model.coef_.T}, model.intercept_)

    fitting = model.predict_proba(np.concatenate(cards))[:, 1].reshape(fits.shape)
    calls = np.array(
        [
            [local.call(chance, card, LABELS[best]) for card, chance in zip(MOODS, row, strict=True)]
            for row, best in zip(fitting, chances.argmax(axis=1), strict=True)
        ]
    )
    child = sources == "child"
    across = np.where(child[:, None], judge(fitter(~child)), judge(fitter(child)))[:, : len(MOODS)]
    for source in dict.fromkeys(sources):
        own = sources == source
        right, wrong = calls[own][fits[own]], calls[own][~fits[own]]
        print(
            f"  {source:10} macro-F1 {macro_f1(labels, chances, own)},"
            f" fitted on the other writer only {macro_f1(labels, across, own)};"
            f" false mismatch {np.mean(right == 'mismatch'):.1%},"
            f" false match {np.mean(wrong == 'match'):.1%},"
            f" unsure {np.mean(right == 'unsure'):.1%} (wrong card {np.mean(wrong == 'unsure'):.1%})"
        )
    return fitter(np.arange(len(rows))), card_head


def form_rows(endings: list[Row]) -> list[Row]:
    """The written examples, real endings, and the same endings cut short or with an order added."""
    rows = [{**row, "group": row["text"]} for row in forms()]
    orders = [row["text"] for row in rows if row["form"] == "instruction"]
    for row in endings:
        chance, words = random.Random(row["text"]), row["text"].split()
        if row["label"] == "none" or len(words) > 30 or chance.random() < 0.3:
            continue
        whole = {**row, "group": row["text"], "form": "ending"}
        rows.append(whole)
        # Only after these words is a cut sure to leave a fragment.
        cuts = [place for place in range(3, len(words)) if _NEEDS_MORE.fullmatch(words[place - 1])]
        draw = chance.random()
        if cuts and draw < 0.4:
            rows.append({**whole, "text": " ".join(words[: chance.choice(cuts)]), "form": "unfinished"})
        elif draw > 0.92:
            order = chance.choice(orders)
            text = " ".join(chance.sample([row["text"], order], 2))
            rows.append({**whole, "text": text, "form": "instruction", "group": order})
    return rows


def fit_forms(rows: list[Row], found: Features) -> Head:
    flaws = {"instruction": "message", "no_answer": "message", "ending": None}
    labels = np.array([local.FORMS.index(flaws.get(row["form"], row["form"])) for row in rows])

    def fitter(seen: Numbers) -> Head:
        return fit(part(found, seen), labels[seen], FORM, 10.0)

    scores = held_out(fitter, lambda head: head.scores(found), [row["group"] for row in rows])
    flagged = np.array([local.flaw_in(each) is not None for each in scores])
    for number, form in enumerate(local.FORMS):
        print(f"  {form or 'ending':10} {flagged[labels == number].mean():.1%} of {sum(labels == number)}")
    return fitter(np.arange(len(rows)))


def save(fitted: dict[str, Head]) -> None:
    arrays = {
        f"{name}.{feature}": np.asarray(values, np.float32)
        for name, head in fitted.items()
        for feature, values in {**head.weights, heads.BIAS: head.bias}.items()
    }
    np.savez_compressed(str(heads.FILE), **arrays)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--alm", type=Path, required=True, help="holds alm_unanimous and alm_agreed.jsonl")
    parser.add_argument("--cache", type=Path, required=True)
    options = parser.parse_args()
    keep_features_in(options.cache)
    model, entailer = LocalModel(None, Watcher()), entailment.load(Watcher())

    rows = fitting_rows(options.alm)

    def read(passage: Passage) -> Features:
        return {**features.shown(model, passage), **features.named(entailer, passage.ending)}

    whole = stacked([read(passage_of(row)) for row in rows])
    closing = stacked([read(passage_of(row).closing) for row in rows])
    fitted = {}
    for kind, shares in (("both", BOTH), ("alone", ALONE)):
        print(f"Moods, {kind}:")
        fitted[f"mood_{kind}"], fitted[f"card_{kind}"] = fit_moods(rows, whole, closing, shares)
    # Fitted on the mean of the tokens' states, so each word's own state gives its share of the score.
    fitted["quote"] = fit(whole, np.array([LABELS.index(row["label"]) for row in rows]), {"text": 1.0}, 5.0)
    print("Held back from a match:")
    rows = form_rows(rows)
    fitted["form"] = fit_forms(rows, stacked([features.form(entailer, passage_of(row)) for row in rows]))
    save(fitted)


if __name__ == "__main__":
    main()
