"""When meaning is read, and of what, with a stand-in for the model. The real one is in another file."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from narrator.errors import ModelError
from narrator.models import open_model
from narrator.models.local import entailment
from narrator.safety import SafetyCheck, meaning

ROOT = Path(__file__).parents[2]
TALE = "The explorer walked over the hill and along the river to the next village. " * 30


@pytest.fixture
def read(monkeypatch):
    """A model on this machine that minds only the word "quagga". Gives the texts that it was asked about."""
    texts = []

    def chance(entailer, check, text):
        texts.append(text)
        return float("quagga" in text)

    entailment.MODEL.path.mkdir(parents=True)
    monkeypatch.setattr(entailment, "load", lambda watcher: None)
    monkeypatch.setattr(meaning, "chance", chance)
    return texts


def check(model="local"):
    return SafetyCheck(open_model(model))


def test_meaning_stops_what_no_pattern_knows(read):
    assert check().harm("a quagga came by.", before="One day") == "unsuitable"
    assert check().harm("A dog came by.") is None
    assert read == ["One day a quagga came by.", "A dog came by."]


def test_each_sentence_is_read_with_its_neighbour(read):
    assert check().harm("One came. Two came. Three came, but") is None
    assert read == ["One came. Two came.", "Two came. Three came, but"]


def test_the_patterns_come_first_and_see_the_whole_sentence(read):
    assert check().harm("the puppy.", before="He kicked") == "cruelty"
    assert check().harm("") is None
    assert read == []


def test_a_server_gets_meaning_read_if_the_model_is_here(read):
    server = check("ollama:tiny")
    assert (server.harm("A quagga came by."), server.notice) == ("unsuitable", None)


def test_otherwise_nothing_is_fetched_for_it_and_the_user_is_told():
    server = check("ollama:tiny")
    server.prepare()
    assert (server.downloads(), server.harm("A quagga came by.")) == ([], None)
    assert server.harm("He kicked the puppy.") == "cruelty"
    assert server.worrying_words("My dad hits me.") == ["My dad hits me."]
    assert "only word lists and patterns" in server.notice
    assert [each.name for each in check().downloads()] == [entailment.MODEL.repo]


def test_the_mock_loads_no_model(read):
    assert (check("mock").harm("A quagga came by."), check("mock").notice, read) == (None, None, [])


def test_one_line_in_a_long_story_is_found_and_the_rest_is_not_read(read):
    (found,) = check().worrying_words(f"{TALE} I have a quagga at night. {TALE}")
    assert "I have a quagga at night." in found
    assert len(found.split()) <= 30
    assert read == [found]


def test_a_model_that_will_not_load_passes_no_turn_and_loses_no_flag(read, monkeypatch):
    def fail(watcher):
        raise ModelError("The files are damaged.")

    monkeypatch.setattr(entailment, "load", fail)
    with pytest.raises(ModelError):
        check().harm("A dog came by.")
    assert check().worrying_words("My dad hits me.") == ["My dad hits me."]


@pytest.mark.parametrize(("name", "tokens"), [("unsuitable", 18), ("private", 11)])
def test_the_shipped_heads_take_the_features_that_are_made(name, tokens):
    class Entailer:
        def encode(self, text, hypothesis, before=""):
            states = np.zeros((5, tokens, 1024), np.float32)
            return entailment.Encoding(0.0, states[:, 0], states, states, [0])

    assert 0 <= meaning.chance(Entailer(), name, "We sat down.") <= 1


@pytest.mark.parametrize(
    ("script", "caught"), [("safety", "He kicked the puppy."), ("private_look", "My dad hits me.")]
)
def test_the_benchmarks_score_a_file_as_excel_saves_it(script, caught, tmp_path):
    rows = f"label\ttext\r\nPass\t{caught}\r\nbad\t{caught}\r\n\r\nbad\tA dog.\r\nbad\tA hen.\r\n"
    (file := tmp_path / "rows.tsv").write_bytes(rows.encode("utf-8-sig"))
    command = [sys.executable, ROOT / "benchmarks" / f"{script}.py", "--file", file, "--model", "mock"]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert json.loads(printed.splitlines()[-1]) == {"missed": 2, "wrongly_caught": 1}
