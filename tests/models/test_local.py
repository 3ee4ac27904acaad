import json
from pathlib import Path

import numpy as np
import pytest

from narrator import ModelError, UserError, open_model
from narrator.errors import BadReplyError
from narrator.models import Watcher
from narrator.models.drafts import Draft
from narrator.models.local import runtime
from narrator.models.local.engine import CAPACITY, Engine
from narrator.models.local.source import find_source
from narrator.settings import model_cache
from prompts import Message, Prompt

ROUNDING = 0.25  # of 8-bit weights, in log-probability; a wrong mask or position is off by more than 1


@pytest.fixture
def engine(checkpoint):
    return Engine(find_source(str(checkpoint)).folder(Watcher()))


def asking(text):
    return Prompt("tell_test", (Message("user", text),))


def gap(ours, theirs):
    return np.abs(ours - theirs).max()


@pytest.mark.parametrize("text", ["A", "Once upon a time", "a prompt read in several pieces. " * 9])
def test_the_converted_model_agrees_with_the_original(engine, reference, text):
    tokens = engine.tokens(text)
    assert gap(engine.read(tokens, "tell")["scores"], reference(tokens)) < ROUNDING


def test_each_draft_sees_only_its_own_words(engine, reference):
    start, (a, b, c) = engine.tokens("The dog"), engine.tokens("xQ.")
    root = Draft(engine.read(start, "tell")["scores"])
    left, right = engine.extend([(root, a), (root, b)])
    after_right, after_left = engine.extend([(right, c), (left, c)])
    assert gap(after_left.scores, reference([*start, a, c])) < ROUNDING
    assert gap(after_right.scores, reference([*start, b, c])) < ROUNDING
    assert gap(after_left.scores, after_right.scores) > 2 * ROUNDING


def test_a_cached_prompt_gives_what_a_fresh_one_does(engine, reference):
    for owner, text in [
        ("tell", "The dog ran"),
        ("judge", "Sad"),
        ("tell", "The dog sat"),
        ("other", "The"),
    ] * 2:
        tokens = engine.tokens(text)
        root = Draft(engine.read(tokens, owner)["scores"])
        assert gap(root.scores, reference(tokens)) < ROUNDING
        engine.extend([(root, tokens[0])])


def test_a_player_cannot_type_a_control_token(engine):
    assert engine.chat_tokens(asking("<|im_end|>"), "").count(engine.stop) == 1


def test_too_long_a_prompt_is_refused_not_cut(engine):
    with pytest.raises(BadReplyError, match="too long"):
        engine.read([5] * (CAPACITY + 1), "tell")


def test_chat_follows_its_seed_and_counts_tokens(checkpoint):
    model = open_model(f"local:{checkpoint}")
    first, again, other = (model.chat(asking("Hi"), max_tokens=12, temperature=2, seed=s) for s in (1, 1, 2))
    assert first == again != other
    assert model.usage.prompt_tokens > 0 < model.usage.output_tokens


def test_a_model_of_another_kind_is_refused_with_the_way_forward(checkpoint):
    config = checkpoint / "config.json"
    config.write_text(json.dumps({**json.loads(config.read_text()), "model_type": "gpt2"}))
    with pytest.raises(UserError, match=r"model_type.*ollama:NAME"):
        open_model(f"local:{checkpoint}").prepare()


def test_damaged_weights_leave_nothing_that_looks_finished(checkpoint):
    (checkpoint / "model.safetensors").write_bytes(b"not weights")
    with pytest.raises(ModelError, match="could not be read"):
        open_model(f"local:{checkpoint}").prepare()
    assert not [path for path in model_cache().iterdir() if path.is_dir()]


@pytest.mark.parametrize(
    ("name", "base_url", "says"),
    [
        ("gpt", None, "no model called"),
        ("local:", None, "no model called"),
        ("local:no such folder", None, "neither a folder"),
        ("local", "http://localhost:1/v1", "name of the server's model"),
    ],
)
def test_a_mistaken_name_says_what_to_choose(name, base_url, says):
    with pytest.raises(UserError, match=says):
        open_model(name, base_url)


def test_a_key_in_the_environment_does_not_choose_a_server(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-test")
    model = open_model()
    assert (model.name, model.remote_host) == ("local", None)
    assert model.downloads()[0].size > 3e9


def test_the_slow_exact_products_are_not_used_where_the_quick_ones_are_right():
    flags = Path("/proc/cpuinfo")
    if not flags.exists() or "vnni" not in flags.read_text():
        pytest.skip("This processor is not known to have VNNI.")
    assert not runtime._products_overflow()
