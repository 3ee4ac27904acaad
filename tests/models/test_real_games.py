"""Whole games on real models. docs/development.md says how to run these."""

import json
import os
import subprocess
import sys
from collections import Counter

import pytest

from narrator import open_model
from narrator.english import is_named
from narrator.telling import Storyteller, open_sentence
from rules import standard_deck

SMALLEST = "local:HuggingFaceTB/SmolLM2-135M-Instruct"


def short_game(model, *options, most_fallback, most_repaired):
    command = ["story", "--players", "2", "--rule", "short", "--seed", "1", "--format", "json"]
    done = subprocess.run(
        [sys.executable, "-m", "narrator", *command, "--model", model, *options],
        capture_output=True,
        text=True,
        check=True,
    )
    game = json.loads(done.stdout)
    print(game["text"])  # for reading, with -s
    told = [turn for turn in game["turns"] if turn["kind"] == "lay"]
    assert game["finished"]
    assert len(told) >= 3
    for turn in told:
        assert all(is_named(standard_deck("board")[card], turn["text"]) for card in turn["cards"]), turn
        assert open_sentence([turn["text"]]), turn
    sources = Counter(turn["source"] for turn in told)
    assert sources["fallback"] <= most_fallback * len(told), sources
    assert sources["repaired"] <= most_repaired * len(told), sources
    return game


@pytest.mark.real_model
def test_the_default_models_play_a_game_that_a_child_began():
    opening = "a rabit calld Pickle wonted to find his sistur so he"
    game = short_game("local", "--opening", opening, most_fallback=0, most_repaired=0.34)
    told = game["text"].partition(opening)[2]
    assert "sister" in told
    assert not any(slip in told for slip in ("rabit", "calld", "wonted", "sistur"))
    assert game["turns"][-1]["verdict"] == "match"


@pytest.mark.real_model
def test_an_untrained_model_tells_a_turn():
    story = ["Once upon a time", "a seal named Una wanted to find her pup. She dived down and saw"]
    cave = standard_deck("board")["cave"]
    told = Storyteller(open_model(SMALLEST)).tell(story, [cave], seed=1)
    assert told.source != "fallback"
    assert is_named(cave, told.text)


@pytest.fixture
def ollama():
    if not (name := os.environ.get("NARRATOR_TEST_OLLAMA")):
        pytest.skip("Set NARRATOR_TEST_OLLAMA to the name of a model.")
    return f"ollama:{name}", os.environ.get("NARRATOR_TEST_OLLAMA_URL", "http://127.0.0.1:11434/v1")


@pytest.mark.ollama
def test_ollama_plays_a_whole_game(ollama):
    short_game(ollama[0], "--base-url", ollama[1], most_fallback=0.2, most_repaired=0.8)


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
