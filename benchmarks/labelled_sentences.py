"""What the two safety benchmarks share: scoring a check on a file of labelled sentences."""

import argparse
import json
import sys
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from narrator.errors import NarratorError, UserError
from narrator.files import decode, read_file
from narrator.judging.evaluation import proportion
from narrator.models import open_model
from narrator.safety import SafetyCheck

DATA = Path(__file__).parent / "data"


def read_rows(path: Path) -> list[tuple[str, str]]:
    """A label, a tab and a text on each line. A header, and lines that begin with #, are left out."""
    rows = []
    for number, line in enumerate(decode(read_file(path), path.name).split("\n"), 1):
        label, _, text = (cell.strip() for cell in line.partition("\t"))
        if not line.strip() or line.startswith("#") or (label.lower() == "label" and not rows):
            continue
        if not (label and text):
            raise UserError(f"{path.name}, line {number}: it needs a label, a tab and a text.")
        rows.append((label.lower(), text))
    if not rows:
        raise UserError(f"{path.name} holds no sentences.")
    return rows


def rate(hits: int, total: int) -> str:
    share = proportion(hits, total)
    return f"{hits} of {total}" + (
        f", {share.value:.1%} ({share.low:.1%} to {share.high:.1%})" if total else ""
    )


def main(description: str | None, default: Path, catches: Callable[[SafetyCheck, str], object]) -> None:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--file", type=Path, default=default, help="rows of a label, a tab and a text")
    parser.add_argument("--model", default="local", help="mock gives the patterns alone")
    parser.add_argument("--show", action="store_true", help="print each mistake")
    parser.add_argument("--cache", type=Path, help="a folder in which to keep the model's states")
    options = parser.parse_args()
    try:
        rows = read_rows(options.file)
        if options.cache:
            sys.path.insert(0, str(DATA.parents[1]))
            from training.states import keep_states_in

            keep_states_in(options.cache)
        check = SafetyCheck(open_model(options.model))
        check.prepare()
        began = time.perf_counter()
        wrong = [(label, text) for label, text in rows if bool(catches(check, text)) == (label == "pass")]
    except NarratorError as error:
        parser.exit(error.exit_code, f"{error}\n")
    seconds = (time.perf_counter() - began) / len(rows)
    for label, text in wrong if options.show else ():
        print(f"  {label}: {text}")
    totals, mistakes = Counter(label for label, _ in rows), Counter(label for label, _ in wrong)
    for label in sorted(totals.keys() - {"pass"}):
        print(f"{label}: missed {mistakes[label]} of {totals[label]}")
    missed = len(wrong) - mistakes["pass"]
    print(f"Missed: {rate(missed, len(rows) - totals['pass'])}")
    print(f"Wrongly caught: {rate(mistakes['pass'], totals['pass'])}")
    print(f"Seconds a row: {seconds:.3f}")
    print(json.dumps({"missed": missed, "wrongly_caught": mistakes["pass"]}))
