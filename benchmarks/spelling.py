"""How well children's spellings are read: python benchmarks/spelling.py FILE [--half tune|test] [--show]

FILE is a CSV with the columns `word` and `spelling`. Each word is made a card. Its misspelling should count
as that card, and neither spelling should count as any of the three other words most like it in the file.
"""

import argparse
import csv
import zlib
from collections.abc import Callable
from pathlib import Path

from rapidfuzz import process
from rapidfuzz.distance import OSA

from narrator.english import corrected_text, picture_spans
from narrator.judging.retelling import check_retelling
from narrator.telling.reminders import reminder
from rules import Card

USES: dict[str, Callable[[str, Card], bool]] = {
    "reminder": lambda text, card: reminder(text, [card], "sentence") is None,
    "highlight": lambda text, card: bool(picture_spans(text, [card])),
    "retelling": lambda text, card: check_retelling(text, [card]).passed,
    "correction": lambda text, card: corrected_text(text) == card.name,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--half", choices=["tune", "test"], default="test", help="split by the word meant")
    parser.add_argument("--show", action="store_true", help="print the highlights' mistakes")
    options = parser.parse_args()

    with options.file.open(encoding="utf-8-sig", newline="") as file:
        rows = {
            (row["spelling"].strip().lower(), row["word"].strip().lower()) for row in csv.DictReader(file)
        }
    words = sorted({word for _, word in rows})
    misspelt = sorted(
        (written, word)
        for written, word in rows
        if written != word and zlib.crc32(word.encode()) % 2 == (options.half == "test")
    )

    def lookalikes(written: str, meant: str) -> list[tuple[str, str]]:
        others = [word for word in words if word[:4] != meant[:4] and word != written]
        return [
            (written, word) for word, _, _ in process.extract(written, others, scorer=OSA.distance, limit=3)
        ]

    trials = {
        "misspellings recognised": misspelt,
        "misspellings taken for a lookalike": [pair for row in misspelt for pair in lookalikes(*row)],
        "right words taken for a lookalike": [
            pair for word in sorted({word for _, word in misspelt}) for pair in lookalikes(word, word)
        ],
    }
    for use, counts in USES.items():
        for trial, pairs in trials.items():
            taken = [pair for pair in pairs if counts(pair[0], Card(id=pair[1], name=pair[1]))]
            print(f"{use:11}{trial}: {len(taken)} of {len(pairs)} ({len(taken) / len(pairs):.1%})")
            if options.show and use == "highlight":
                wrong = sorted(set(pairs) - set(taken)) if pairs is misspelt else taken
                print(" ".join(f"{written}/{word}" for written, word in wrong))


if __name__ == "__main__":
    main()
