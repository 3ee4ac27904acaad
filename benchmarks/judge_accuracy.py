"""Score the judge on the test parts, as `narrator eval` would, and its findings beside the verdict.

python benchmarks/judge_accuracy.py --corpora FOLDER [--cache FOLDER] [--model MODEL] [SET ...]

FOLDER holds alm_unanimous.jsonl and pupils_unlabelled.jsonl (`id` and `text` of the ASAP essays, set 7).
"""

import argparse
import json
import sys
from collections import Counter
from pathlib import Path

from narrator.judging import Judge
from narrator.judging.evaluation import Figure, score
from narrator.judging.labelled import Labelled
from narrator.models import open_model

sys.path.insert(0, str(Path(__file__).parents[1]))
from training.judge.corpora import Row, alm, rows_of
from training.states import keep_states_in

ENDINGS = Path(__file__).parent / "endings"
SETS = ("pupils", "adults", "mixed", "child-style", "feedback", "not-endings")
TUNING_SETS = ("pupils-tune", "feedback-tune")


def pupils(folder: Path, part: str) -> list[Row]:
    """The essays have no licence, so only the places of their endings are kept here."""
    essays = {row["id"]: row["text"] for row in rows_of(folder / "pupils_unlabelled.jsonl")}
    return [
        row
        | {"story": essays[row["id"]][: row["start"]], "text": essays[row["id"]][row["start"] : row["end"]]}
        for row in rows_of(ENDINGS / "pupil_labels.jsonl")
        if row["part"] == part
    ]


def shown(figure: Figure, form: str = ".1%") -> str:
    if figure.value is None:
        return "-"
    return f"{figure.value:{form}} ({figure.low:{form}} to {figure.high:{form}})"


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
    two = [{found[card].verdict for card in (each.label, *each.also)} for each, found in judged if each.also]
    print(f"  two moods: both match in {two.count({'match'})} of {len(two)}")


def report_findings(judge: Judge, rows: list[Row], out: Path | None) -> None:
    verdicts = [judge.check(row["text"], row["card"], row["story"], level=row["level"]) for row in rows]
    for finding in ("belongs", "settles", "feeling"):
        pairs = Counter((row[finding], getattr(v, finding)) for row, v in zip(rows, verdicts, strict=True))
        right = sum(count for (label, found), count in pairs.items() if label == found)
        untold = sum(count for (_, found), count in pairs.items() if found is None)
        print(f"  {finding}: right {right}, wrong {len(rows) - right - untold}, not told {untold}")
    if out:
        given = ({name: row[name] for name in ("story", "text", "card", "level")} for row in rows)
        said = (verdict.model_dump(include={"verdict", "praise", "reason", "tip"}) for verdict in verdicts)
        out.write_text("".join(f"{json.dumps(a | b)}\n" for a, b in zip(given, said, strict=True)), "utf-8")


def report_not_endings(judge: Judge) -> None:
    texts = (ENDINGS / "not_endings_test.txt").read_text(encoding="utf-8").splitlines()
    matched = [t for t in texts if any(v.verdict == "match" for v in judge.check_every_card(t).values())]
    print(f"  {len(matched)} of {len(texts)} match a card {matched}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", metavar="SET", help=f"some of {', '.join(SETS + TUNING_SETS)}")
    parser.add_argument("--corpora", type=Path, required=True)
    parser.add_argument("--cache", type=Path, help="a folder in which to keep the model's states")
    parser.add_argument("--feedback", type=Path, help="write the feedback here, for a blind reading")
    parser.add_argument("--model", default="local")
    options = parser.parse_args()
    if unknown := set(options.sets) - {*SETS, *TUNING_SETS}:
        parser.error(f"there is no set called {unknown.pop()}")
    if options.cache:
        keep_states_in(options.cache)
    judge = Judge(open_model(options.model))
    for name in options.sets or SETS:
        print(f"{name}, {judge.identity}:", flush=True)
        part = "tune" if name in TUNING_SETS else "test"
        if name == "not-endings":
            report_not_endings(judge)
        elif name.startswith("pupils"):
            report(judge, pupils(options.corpora, part), options.model)
        elif name == "adults":
            report(judge, alm(options.corpora, "unanimous", "test"), options.model)
        elif name == "mixed":
            rows = rows_of(ENDINGS / "mixed-test.jsonl")
            for writer in sorted({row["writer"] for row in rows}):
                print(f" in the style of: {writer}")
                report(judge, [row for row in rows if row["writer"] == writer], options.model)
        elif name == "child-style":
            report(judge, rows_of(ENDINGS / "test.jsonl"), options.model)
        else:
            report(judge, rows := rows_of(ENDINGS / f"feedback-{part}.jsonl"), options.model)
            report_findings(judge, rows, options.feedback)


if __name__ == "__main__":
    main()
