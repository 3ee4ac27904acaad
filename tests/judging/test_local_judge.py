"""The local reader's logic, with stand-ins for both models. The real ones are in test_real_judge.py."""

import numpy as np
import pytest

from narrator.errors import ModelError
from narrator.judging import Judge, features
from narrator.judging.local import FORMS
from narrator.judging.passages import last_turn
from narrator.judging.verdict import LABELS
from narrator.models import Watcher, open_model
from narrator.models.local import LocalModel, PromptReading, entailment, heads
from narrator.models.local.heads import Head

SMALL = "local:HuggingFaceTB/SmolLM2-135M-Instruct"
CUES = {"cheered": "happy", "died": "sad", "growled": "scary", "penguin": "surprise"}


def cues_in(text):
    rows = [[CUES.get(word.strip(".,!")) == label for label in LABELS] for word in text.split()]
    return np.array(rows, np.float32)


@pytest.fixture
def asked(monkeypatch):
    """Models that know four words, under the card head that ships. Gives the passages shown to them."""
    passages = []
    plain = np.array([0, 0, 0, 0, 6], np.float32)
    mood = Head({"text": 12 * np.eye(5, dtype=np.float32)}, plain)
    fitted = heads.load("narrator.judging") | {
        "mood_both": mood,
        "mood_alone": mood,
        "quote": mood,
        "form": Head({"form": 9 * np.eye(len(FORMS), dtype=np.float32)}, np.zeros(len(FORMS), np.float32)),
    }

    def shown(model, passage):
        passages.append(passage)
        return {}

    def form(entailer, passage):
        flaw = "unfinished" if passage.ending.startswith("When") else None
        return {"form": np.array([flaw == each for each in FORMS], np.float32)}

    monkeypatch.setattr(heads, "load", lambda _: fitted)
    monkeypatch.setattr(entailment, "load", lambda watcher: None)
    monkeypatch.setattr(features, "shown", shown)
    monkeypatch.setattr(features, "form", form)
    monkeypatch.setattr(features, "surprising", lambda _, text: "penguin" in text)
    monkeypatch.setattr(
        features, "named", lambda _, text: {"text": cues_in(text).max(0), "words": cues_in(text)}
    )
    return passages


def verdicts(text, story="", model="local"):
    return Judge(open_model(model)).check_every_card(text, story)


def matches(found):
    return {card for card, verdict in found.items() if verdict.verdict == "match"}


def test_the_models_get_mended_words_and_the_pupil_gets_their_own(asked):
    found = verdicts("the old dog dide. The End", "Rex was my frend.")
    assert (asked[0].ending, asked[0].story) == ("the old dog died.", "Rex was my friend.")
    assert matches(found) == {"sad"}
    assert "“the old dog dide”" in found["sad"].reason
    assert (found["happy"].verdict, found["happy"].mood) == ("mismatch", "sad")


@pytest.mark.parametrize(
    ("text", "card", "quote"),
    [
        ("We all cheered. Then the wardrobe growled.", "scary", "Then the wardrobe growled"),
        ("we all cheerd but my hamster dide", "sad", "but my hamster dide"),
        ("It was Monday. My hamster died. Then we had our tea.", "sad", "My hamster died"),
    ],
)
def test_the_last_words_with_a_mood_decide_and_are_quoted(asked, text, card, quote):
    found = verdicts(text)
    assert matches(found) == {card}
    assert f"“{quote}”" in found[card].reason


def test_a_surprise_can_also_be_happy(asked):
    assert matches(verdicts("We cheered for the penguin.")) == {"happy", "surprise"}


def test_a_surprise_is_not_undone_by_what_follows(asked):
    assert verdicts("Out came a penguin. Then we all cheered.")["surprise"].verdict == "unsure"
    assert verdicts("Out came the team. Then we all cheered.")["surprise"].verdict == "mismatch"


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ("and then we all cheered the end", "and then we all cheered"),
        ("we all cheered, THE END!", "we all cheered"),
        ("we all cheered in the end", "we all cheered in the end"),
        ("he growled that it wasn't the end", "he growled that it wasn't the end"),
    ],
)
def test_a_sign_off_is_left_out_even_with_no_full_stop(asked, text, read):
    verdicts(text)
    assert asked[0].ending == read


def test_two_rival_moods_are_no_mismatch(asked):
    found = verdicts("We cheered as he died.")
    assert "mismatch" not in (found["happy"].verdict, found["sad"].verdict)
    assert found["scary"].verdict == "mismatch"


def test_a_plain_statement_matches_nothing(asked):
    found = verdicts("The cup is on the shelf.")
    assert (matches(found), found["sad"].mood) == (set(), "none")


def test_a_fragment_keeps_its_mood_but_is_no_match(asked):
    verdict = verdicts("When the old dog died.")["sad"]
    assert (verdict.verdict, verdict.mood) == ("unsure", "sad")
    assert "finished" in verdict.reason


def test_a_long_text_is_read_from_its_end_and_says_so(asked):
    verdict = verdicts("They cheered all day long. " * 500 + "Then the old dog died.")["sad"]
    assert verdict.verdict == "match"
    assert "long text" in verdict.reason
    assert max(len(f"{each.story} {each.ending}".split()) for each in asked) <= 100


def test_another_local_model_is_neither_fetched_nor_asked(asked):
    judge = Judge(open_model(SMALL))
    assert judge.check("The old dog died.", "sad").verdict == "match"
    assert not asked
    assert [download.name for download in judge.downloads()] == [entailment.MODEL.repo]
    assert judge.identity != Judge(open_model("local")).identity


def test_a_model_that_cannot_load_is_not_judged(asked, monkeypatch):
    def fail(watcher):
        raise ModelError("The disk is full.")

    monkeypatch.setattr(entailment, "load", fail)
    verdict = verdicts("The old dog died.")["happy"]
    assert (verdict.verdict, verdict.model_failed, verdict.reason) == (
        "not_judged",
        True,
        "The disk is full.",
    )


def test_the_shipped_heads_take_the_features_that_are_made(monkeypatch):
    class Entailer:
        def encode(self, text, hypothesis, before=""):
            states = np.zeros((5, len(text.split()), 1024), np.float32)
            return entailment.Encoding(0.0, states[:, 0], states, states, list(range(len(text.split()))))

    model, state = LocalModel(None, Watcher()), np.zeros(2048, np.float32)
    monkeypatch.setattr(model, "read", lambda *_: PromptReading([0.0] * len(LABELS), state, state))
    monkeypatch.setattr(entailment, "load", lambda watcher: Entailer())
    verdict = Judge(model).check("We sat down. Then we had our tea.", "sad")
    assert verdict.mood in LABELS
    assert 0 <= verdict.confidence <= 1


@pytest.mark.parametrize(
    ("text", "last"),
    [
        ("We ran home. It was locked. Oh no!", "It was locked. Oh no!"),
        ("we ran and then we fell over", "and then we fell over"),
        ("We ran, but the door was locked.", "We ran, but the door was locked."),
        ("Rex died.", "Rex died."),
    ],
)
def test_last_turn(text, last):
    assert last_turn(text) == last
