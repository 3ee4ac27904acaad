"""Score the judge on the test parts, as `narrator eval` would, and on texts that are no ending.

python benchmarks/judge_accuracy.py --alm FOLDER --cache FOLDER [--model MODEL] [SET ...]
"""

import argparse
from collections import defaultdict
from pathlib import Path

from judge_cache import keep_features_in
from judge_data import ENDINGS, Row, alm, child_style

from narrator.judging import Judge
from narrator.judging.evaluation import Figure, score
from narrator.judging.labelled import Labelled
from narrator.models import open_model
from rules import MOODS

SETS = ("child", "unanimous", "agreed", "not-endings")


def shown(figure: Figure, form: str = ".1%") -> str:
    return (
        "-"
        if figure.value is None
        else f"{figure.value:{form}} ({figure.low:{form}} to {figure.high:{form}})"
    )


def report(judge: Judge, rows: list[Row], model: str) -> None:
    endings = [Labelled(r["text"], r["label"], r.get("story", ""), tuple(r.get("also", ()))) for r in rows]
    judged = [(ending, judge.check_every_card(ending.text, ending.story)) for ending in endings]
    result = score(judged, model)
    print(f"  endings {result.count}, not judged {result.not_judged}")
    print(f"  macro-F1 {shown(result.macro_f1, '.3f')}; calibration error {result.calibration_error}")
    for rate in ("false_mismatch", "false_match", "unsure", "unsure_wrong_card"):
        print(f"  {rate} {shown(getattr(result, rate))}")
    for label, mood in result.moods.items():
        if mood.count:
            read_as = list(result.confusion[label].values())
            print(f"  {label}: precision {shown(mood.precision)}, recall {shown(mood.recall)}, {read_as}")

    counts: dict[str, list[bool]] = defaultdict(list)
    for row, (ending, verdicts) in zip(rows, judged, strict=True):
        matched = {card for card in MOODS if verdicts[card].verdict == "match"}
        if ending.label == "none":
            counts["no mood, and no card matches"].append(not matched)
        elif "kind" in row:
            counts[f"{row['kind']}, read rightly"].append(
                verdicts["happy"].mood in (ending.label, *ending.also)
            )
        if ending.also:
            both = [verdicts[card].verdict for card in (ending.label, *ending.also)]
            counts["two moods, both match"].append(set(both) == {"match"})
            counts["two moods, neither a mismatch"].append("mismatch" not in both)
    for name, results in sorted(counts.items()):
        print(f"  {name}: {sum(results)} of {len(results)}")


def report_not_endings(judge: Judge) -> None:
    for part in ("tune", "test"):
        texts = (ENDINGS / f"not_endings_{part}.txt").read_text(encoding="utf-8").splitlines()
        matched = [t for t in texts if any(v.verdict == "match" for v in judge.check_every_card(t).values())]
        print(f"  {part}: {len(matched)} of {len(texts)} match a card {matched}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", metavar="SET", help=f"some of {', '.join(SETS)}")
    parser.add_argument("--alm", type=Path, required=True, help="holds alm_unanimous and alm_agreed.jsonl")
    parser.add_argument("--cache", type=Path, required=True)
    parser.add_argument("--model", default="local")
    options = parser.parse_args()
    if unknown := set(options.sets) - set(SETS):
        parser.error(f"there is no set called {unknown.pop()}")
    keep_features_in(options.cache)
    judge = Judge(open_model(options.model))
    for name in options.sets or SETS:
        print(f"{name}, {judge.identity}:", flush=True)
        if name == "not-endings":
            report_not_endings(judge)
        else:
            rows = child_style("test") if name == "child" else alm(options.alm / f"alm_{name}.jsonl", "test")
            report(judge, rows, options.model)


if __name__ == "__main__":
    main()
