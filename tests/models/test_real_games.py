"""Whole games on real models. docs/models.md and docs/servers.md say how to run these."""

import json
import os
import subprocess
import sys
from collections import Counter

import pytest

from narrator import open_model, tell_stories
from narrator.english.card_names import is_named
from narrator.telling import open_sentence

SMALLEST = "local:HuggingFaceTB/SmolLM2-135M-Instruct"


def check_games(model, count, most_fallback):
    games = list(tell_stories(model, count=count, seed=1))
    for game in games:  # for reading, with -s
        print(game.text, Counter((turn.kind, turn.source) for turn in game.turns), sep="\n")
    told = [turn for game in games for turn in game.turns if turn.kind == "lay"]
    assert all(game.finished for game in games)
    assert len(told) >= 5 * count
    for turn in told:
        assert all(is_named(card, turn.text) for card in turn.pictures), turn
        assert open_sentence([turn.text]), turn
        assert turn.source in ("model", "repaired", "fallback")
    assert sum(turn.source == "fallback" for turn in told) <= most_fallback * len(told)


@pytest.mark.real_model
def test_the_smallest_model_plays_a_whole_game():
    check_games(open_model(SMALLEST), count=1, most_fallback=0.1)


@pytest.fixture
def ollama():
    if not (name := os.environ.get("NARRATOR_TEST_OLLAMA")):
        pytest.skip("Set NARRATOR_TEST_OLLAMA to the name of a model.")
    return f"ollama:{name}", os.environ.get("NARRATOR_TEST_OLLAMA_URL", "http://127.0.0.1:11434/v1")


@pytest.mark.ollama
def test_ollama_plays_whole_games(ollama):
    check_games(open_model(*ollama), count=2, most_fallback=0.05)


@pytest.mark.ollama
def test_ollama_marks_a_class(ollama, tmp_path):
    sheet = tmp_path / "class.csv"
    sheet.write_text(
        "Name,Card,Ending\n"
        "Ana,happy,We all won the cup and danced the whole way home.\n"
        "Bo,sad,My rabbit never woke up and I cried all night.\n"
        "Cy,scary,A cold hand came out of the dark and grabbed my foot.\n"
        "Di,happy,Nobody came to my party and I sobbed on my bed.\n"
    )
    command = ["mark", str(sheet), "--json", "--model", ollama[0], "--base-url", ollama[1]]
    done = subprocess.run(
        [sys.executable, "-m", "narrator", *command], capture_output=True, text=True, check=True
    )
    verdicts = [json.loads(line)["verdict"] for line in done.stdout.splitlines()]
    assert len(verdicts) == 4
    assert "not_judged" not in verdicts
    assert "match" in verdicts[:3]
    assert verdicts[3] != "match"
