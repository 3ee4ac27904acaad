"""Both kinds of mistake of the safety check: python benchmarks/safety.py [PART] [--show] [--prose FILE]"""

import argparse
import json
import tomllib
from collections import Counter
from pathlib import Path

from narrator.safety import unsafe


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", nargs="?", choices=["test", "blind", "tune"], default="test")
    parser.add_argument("--show", action="store_true", help="print each mistake")
    parser.add_argument("--prose", type=Path, help="count what is stopped in a JSON Lines file of `text`")
    options = parser.parse_args()

    if options.prose:
        with options.prose.open(encoding="utf-8") as lines:
            texts = [json.loads(line)["text"] for line in lines]
        stopped = [(kind, text) for text in texts if (kind := unsafe(text))]
        for kind, text in stopped if options.show else ():
            print(f"  {kind}: {text}")
        print(f"stopped: {len(stopped)} of {len(texts)}", dict(Counter(kind for kind, _ in stopped)))
        return

    path = Path(__file__).parent / "data" / f"safety-{options.part}.toml"
    missed = harmful = 0
    for kind, texts in tomllib.loads(path.read_text(encoding="utf-8")).items():
        wrong = [text for text in texts if (unsafe(text) is None) != (kind == "fine")]
        print(f"{kind}, {'stopped' if kind == 'fine' else 'let through'}: {len(wrong)} of {len(texts)}")
        for text in wrong if options.show else ():
            print(f"  {text}")
        if kind != "fine":
            missed, harmful = missed + len(wrong), harmful + len(texts)
    print(f"all unsafe, let through: {missed} of {harmful} ({missed / harmful:.1%})")


if __name__ == "__main__":
    main()
