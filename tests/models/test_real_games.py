"""Whole games on real models. docs/development.md says how to run these."""

import json
import os
import subprocess
import sys
from collections import Counter

import pytest

from narrator import Judge, open_model, tell_stories
from narrator.english import is_named
from narrator.telling import Piece, Storyteller, open_sentence

SMALLEST = "local:HuggingFaceTB/SmolLM2-135M-Instruct"


def check_games(model, count, most_fallback, most_repaired, **options):
    games = list(tell_stories(model, count=count, seed=1, **options))
    for game in games:  # for reading, with -s
        print(game.text, Counter((turn.kind, turn.source) for turn in game.turns), sep="\n")
    told = [turn for game in games for turn in game.turns if turn.kind == "lay"]
    assert all(game.finished for game in games)
    assert len(told) >= 5 * count
    for turn in told:
        assert all(is_named(card, turn.text) for card in turn.pictures), turn
        assert open_sentence([turn.text]), turn
    sources = Counter(turn.source for turn in told)
    assert sources["fallback"] <= most_fallback * len(told)
    assert sources["repaired"] <= most_repaired * len(told)
    return games


@pytest.fixture(scope="module")
def default_model():
    return open_model("local")


@pytest.mark.real_model
def test_the_default_models_play_a_game_that_a_child_began(default_model):
    opening = "a hejhog calld Pickle wonted to find his sistur so he"
    (game,) = check_games(default_model, 1, 0, 0.15, players=2, opening=opening)
    told = game.text.partition(opening)[2]
    assert "Pickle" in told
    assert "sister" in told
    assert not any(slip in told for slip in ("hejhog", "calld", "wonted", "sistur"))
    assert any(turn.verdict and turn.verdict.verdict == "match" for turn in game.turns)


@pytest.mark.real_model
def test_the_default_judge_accepts_the_storytellers_endings_for_their_own_card_alone(default_model):
    story = [
        "Once upon a time",
        Piece("a seal named Una wanted to find her pup. She dived until", voice="gentle"),
    ]
    judge, moods = Judge(default_model), ("happy", "sad", "scary", "surprise")
    endings = {mood: Storyteller(default_model).end(story, mood, seed=1).text for mood in moods}

    def accepts(mood, card):
        return judge.check(endings[mood], card, story[1].text).verdict == "match"

    assert sum(accepts(mood, mood) for mood in moods) >= 3, endings
    assert not accepts("happy", "sad")
    assert not accepts("sad", "happy")


@pytest.mark.real_model
def test_an_untrained_model_plays_a_whole_game():
    check_games(open_model(SMALLEST), 1, most_fallback=0.1, most_repaired=0.7, players=2)


@pytest.fixture
def ollama():
    if not (name := os.environ.get("NARRATOR_TEST_OLLAMA")):
        pytest.skip("Set NARRATOR_TEST_OLLAMA to the name of a model.")
    return f"ollama:{name}", os.environ.get("NARRATOR_TEST_OLLAMA_URL", "http://127.0.0.1:11434/v1")


@pytest.mark.ollama
def test_ollama_plays_whole_games(ollama):
    check_games(open_model(*ollama), 2, most_fallback=0.05, most_repaired=0.7)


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
