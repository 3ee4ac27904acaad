"""Write the words of the training games, which a child's misspelling most likely stands for."""

import re
from importlib.resources import files
from pathlib import Path

from training.storyteller.games import read_games

if __name__ == "__main__":
    told = " ".join(turn.text for game in read_games() for turn in game.turns if turn.by != "child")
    found = sorted(set(re.findall(r"(?<![\w'])[a-z]+(?:'t)?(?![\w'])", told)))
    Path(str(files("narrator.english") / "story_words.txt")).write_text("\n".join([*found, ""]), "utf-8")
