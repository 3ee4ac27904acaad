"""Both kinds of mistake of the retelling check: python benchmarks/retelling.py [PART] [--show]"""

import argparse
import tomllib
from pathlib import Path

from narrator.judging.retelling import check_retelling
from rules import Card, standard_deck


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", nargs="?", choices=["test", "blind", "tune"], default="test")
    parser.add_argument("--show", action="store_true", help="print each mistake")
    options = parser.parse_args()

    path = Path(__file__).parent / "data" / f"retellings-{options.part}.toml"
    stories = tomllib.loads(path.read_text(encoding="utf-8"))["stories"]
    deck = {card.name: card for card in standard_deck("cards").cards}
    for label, mistake in (("good", "failed"), ("bad", "passed")):
        wrong = total = 0
        for story in stories:
            pictures = [deck.get(name) or Card(id=name, name=name) for name in story["pictures"]]
            for text in story[label]:
                result = check_retelling(text, pictures, story["pieces"])
                total += 1
                if result.passed != (label == "good"):
                    wrong += 1
                    if options.show:
                        print(f"  {text}\n    {result.reason}")
        print(f"{label} retellings {mistake}: {wrong} of {total} ({wrong / total:.1%})")


if __name__ == "__main__":
    main()
