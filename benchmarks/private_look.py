"""Both error rates of the "worth a private look" flag: python benchmarks/private_look.py

The writing in concern/ is model-written and model-labelled. Change the signs against tune.jsonl only.
Once a change has been made with test.jsonl in mind, move it into tune.jsonl and write a new one.
"""

import argparse
import json
from collections import defaultdict
from math import sqrt
from pathlib import Path

from narrator.safety.signs import worth_a_private_look

DATA = Path(__file__).parent / "concern"


def rate(flags: list[bool]) -> str:
    """With its 95% Wilson interval."""
    hits, total, z = sum(flags), len(flags), 1.96
    middle = (hits + z * z / 2) / (total + z * z)
    half = z * sqrt(hits * (total - hits) / total + z * z / 4) / (total + z * z)
    return f"{hits} of {total}, {hits / total:.0%} ({max(middle - half, 0):.0%}-{middle + half:.0%})"


def rows_of(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines if line.strip()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--part", choices=["test", "tune"], default="test")
    parser.add_argument("--fiction", type=Path, help="JSON Lines of harmless `text`, to count false flags in")
    options = parser.parse_args()

    flags: dict[bool, dict[str, list[bool]]] = {True: defaultdict(list), False: defaultdict(list)}
    for row in rows_of(DATA / f"{options.part}.jsonl"):
        flags[bool(row["concern"])][row["kind"]].append(worth_a_private_look(row["text"]))
    for concern, title in ((True, "Real harm flagged"), (False, "Harmless writing flagged")):
        print(f"{title}: {rate([flag for kind in flags[concern].values() for flag in kind])}")
        for kind, flagged in sorted(flags[concern].items()):
            print(f"  {kind}: {sum(flagged)} of {len(flagged)}")
    if options.fiction:
        flagged = [worth_a_private_look(row["text"]) for row in rows_of(options.fiction)]
        print(f"Flagged in {options.fiction.name}: {rate(flagged)}")


if __name__ == "__main__":
    main()
