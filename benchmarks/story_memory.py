"""Peak memory of `narrator story --out` for ten times as many mock stories. Not on Windows.

python benchmarks/story_memory.py
"""

import argparse
import os
import sys
import tempfile
from pathlib import Path


def peak(game: str, players: int, count: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        story = f"story {game} --players {players} --count {count} --seed 1 --format json --model mock"
        command = [sys.executable, "-m", "narrator", *story.split(), "--out", folder]
        _, status, usage = os.wait4(os.posix_spawn(sys.executable, command, os.environ), 0)
        if status or sum(1 for _ in Path(folder).glob("*.json")) != count:
            raise SystemExit("Not every story was written.")
    megabytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
    print(f"{count:,} games: {megabytes:.1f} MB at the peak, {usage.ru_utime:.0f} s of processor time")
    return megabytes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--game", default="continue", help="the default is the quickest to play")
    parser.add_argument("--players", type=int, default=2)
    parser.add_argument("--count", type=int, default=1000, help="the smaller run")
    options = parser.parse_args()
    small, large = (peak(options.game, options.players, n) for n in (options.count, 10 * options.count))
    print(f"10 times the stories: {large / small:.2f} times the memory")


if __name__ == "__main__":
    main()
