"""Write what play knows of the training games: their words, and their long sentences' fingerprints."""

import re
from importlib.resources import files
from pathlib import Path

import numpy as np

from narrator.telling import habits, join_story
from training.storyteller.games import read_games

if __name__ == "__main__":
    games = read_games()
    told = " ".join(turn.text for game in games for turn in game.turns if turn.by != "child")
    found = sorted(set(re.findall(r"(?<![\w'])[a-z]+(?:'t)?(?![\w'])", told)))
    Path(str(files("narrator.english") / "story_words.txt")).write_text("\n".join([*found, ""]), "utf-8")
    stories = (join_story([turn.text for turn in game.turns]) for game in games)
    taught = {each for story in stories for each in habits.fingerprints(story)}
    np.save(habits.TAUGHT, np.array(sorted(taught), np.uint32))
