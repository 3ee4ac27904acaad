"""The local reader's logic, with a stand-in for the model. The real one is in test_real_judge.py."""

import numpy as np
import pytest

from narrator.errors import ModelError
from narrator.judging import Judge, features
from narrator.judging.local import FORMS
from narrator.judging.passages import last_turn
from narrator.judging.verdict import LABELS
from narrator.models import open_model
from narrator.models.local import entailment, heads
from narrator.models.local.heads import Head

SMALL = "local:HuggingFaceTB/SmolLM2-135M-Instruct"
CUES = {"cheered": "happy", "died": "sad", "growled": "scary", "penguin": "surprise"}
SEQUEL_CUES = {"belongs": "Rex", "settles": "found"}


def cues_in(text):
    rows = [[CUES.get(word.strip(".,!")) == label for label in LABELS] for word in text.split()]
    return np.array(rows, np.float32)


@pytest.fixture
def asked(monkeypatch):
    """A model that knows a few words, under the card head that ships. Gives the passages shown to it."""
    passages = []
    mood = Head({"text": 12 * np.eye(5, dtype=np.float32)}, np.array([0, 0, 0, 0, 6], np.float32))
    each_mood = Head({"text": 8 * np.eye(5, 4, dtype=np.float32)}, np.full(4, -5, np.float32))
    fitted = heads.load("narrator.judging") | {
        "mood": mood,
        "each_mood": each_mood,
        "mood_in_story": mood,
        "each_mood_in_story": each_mood,
        "quote": mood,
        "form": Head({"form": 9 * np.eye(len(FORMS), dtype=np.float32)}, np.zeros(len(FORMS), np.float32)),
        **{name: Head({name: np.full((1, 1), 20.0)}, np.array([-10.0])) for name in SEQUEL_CUES},
    }

    def alone(entailer, passage):
        passages.append(passage)
        flaw = {"When": "unfinished", "All": "announces"}.get(passage.ending.split()[0])
        words = cues_in(passage.ending)
        words[:, LABELS.index("surprise")] += 0.5 * ("hatched" in passage.ending)
        return {
            "text": words.max(0),
            "words": words,
            "form": np.array([flaw == f for f in FORMS], np.float32),
        }

    def with_story(entailer, passage):
        both = f"{passage.story} {passage.ending}"
        moods = cues_in(passage.ending).max(0)
        moods[LABELS.index("surprise")] += "stone" in passage.story
        return {"text": moods} | {name: np.array([float(cue in both)]) for name, cue in SEQUEL_CUES.items()}

    monkeypatch.setattr(heads, "load", lambda _: fitted)
    monkeypatch.setattr(entailment, "load", lambda watcher: None)
    monkeypatch.setattr(features, "alone", alone)
    monkeypatch.setattr(features, "with_story", with_story)
    monkeypatch.setattr(features, "felt", lambda _, passage, mood: 5.0 * (f"felt {mood}" in passage.ending))
    return passages


def verdicts(text, story="", model="local"):
    return Judge(open_model(model)).check_every_card(text, story)


def matches(found):
    return {card for card, verdict in found.items() if verdict.verdict == "match"}


def test_the_models_get_mended_words_and_the_pupil_gets_their_own(asked):
    found = verdicts("the old dog dide. The End", "Rex was my frend.")
    assert (asked[0].ending, asked[0].story) == ("the old dog died", "Rex was my frend.")
    assert matches(found) == {"sad"}
    assert "“the old dog dide”" in found["sad"].reason
    assert (found["happy"].verdict, found["happy"].mood) == ("mismatch", "sad")


@pytest.mark.parametrize(
    ("text", "card", "quote"),
    [
        ("It was late. Then the wardrobe growled.", "scary", "Then the wardrobe growled"),
        ("It was Monday. My hamster died. Then we had our tea.", "sad", "My hamster died"),
    ],
)
def test_the_words_with_the_mood_are_quoted(asked, text, card, quote):
    found = verdicts("We sat on the wall. " * 5 + text)
    assert f"“{text[:-1]}”" in verdicts(text)[card].reason  # a short ending is quoted whole
    assert matches(found) == {card}
    assert f"“{quote}”" in found[card].reason


def test_a_surprise_can_also_be_happy(asked):
    assert matches(verdicts("We cheered for the penguin.")) == {"happy", "surprise"}


def test_the_story_decides_a_doubtful_surprise(asked):
    assert matches(verdicts("Then it hatched.", "Jo kept a stone.")) == {"surprise"}
    assert matches(verdicts("Then it hatched.", "Jo kept an egg.")) == set()


@pytest.mark.parametrize(
    ("text", "belongs", "settles", "step"),
    [
        ("We found Rex and cheered.", True, True, "speech"),
        ("Rex cheered.", True, False, "settle"),
        ("I found a coin and cheered.", False, False, "link"),
        ("They cheered.", None, False, "settle"),
    ],
)
def test_findings_choose_the_next_step(asked, text, belongs, settles, step):
    verdict = Judge(open_model("local")).check(text, "happy", "The dog was lost.")
    assert (verdict.verdict, verdict.belongs, verdict.settles) == ("match", belongs, settles)
    assert verdict.next_step == step


def test_only_a_text_about_its_ending_is_told_so(asked):
    assert verdicts("All of them died")["sad"].verdict == "match"
    assert verdicts("All my tale needs is that he died")["sad"].flaw == "describes"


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


@pytest.mark.parametrize("mood", ["happy", "sad"])
def test_what_is_felt_decides_a_close_call(asked, mood):
    assert verdicts(f"We cheered as he died and felt {mood}.")["sad"].mood == mood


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
    assert max(len(f"{each.story} {each.ending}".split()) for each in asked) <= 110


@pytest.mark.parametrize("name", ["local", SMALL])
def test_the_storyteller_is_neither_fetched_nor_asked(asked, name):
    judge = Judge(open_model(name))
    assert judge.check("The old dog died.", "sad").verdict == "match"
    assert [download.name for download in judge.downloads()] == [entailment.MODEL.repo]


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
            states, claim = (np.ones((5, size, 1024), np.float32) for size in (len(text.split()), 10))
            return entailment.Encoding(0.0, states[:, 0], states, claim, list(range(len(text.split()))))

    monkeypatch.setattr(entailment, "load", lambda watcher: Entailer())
    verdict = Judge(open_model("local")).check("We sat down. Then we had our tea.", "sad", "We went out.")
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
