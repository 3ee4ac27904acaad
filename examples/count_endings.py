"""Play a few Solo games, keep them as JSON Lines, and count how they ended."""

from collections import Counter
from pathlib import Path

import narrator

endings: Counter[str] = Counter()
with Path("stories.jsonl").open("w", encoding="utf-8") as kept:
    for game in narrator.tell_stories(narrator.open_model(), "solo", count=3, seed=1):
        print(game.model_dump_json(), file=kept)
        endings[game.ending.card if game.winners and game.ending else "unfinished"] += 1

for card, games in endings.most_common():
    print(f"{card}: {games} of {endings.total()}")
