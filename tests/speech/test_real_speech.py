"""The real speech model, on speech made with espeak-ng. The first run downloads it."""

import json
import subprocess

import numpy as np
import pytest
from rapidfuzz.distance import Levenshtein
from typer.testing import CliRunner

from narrator.cli.app import app
from narrator.hearing import Hints, chosen, hear
from narrator.models import Watcher
from narrator.models.speech.sound import RATE, decode
from narrator.models.speech.whisper import Whisper
from narrator.text import words

pytestmark = pytest.mark.real_model

TURN = "the little dog ran down to the river and found a golden key under the bridge"
HINTS = Hints("A pirate rowed across the lagoon, but", ("monkey", "spider"), ("Oliver",))


@pytest.fixture(scope="module")
def whisper():
    return Whisper(Watcher())


def spoken(text):
    return decode(subprocess.check_output(["espeak-ng", "-s", "140", "--stdout", text]))


def errors(said, heard):
    return Levenshtein.distance(words(said), words(heard))


def test_a_browsers_turn_is_heard_without_the_hints_that_were_not_said(whisper, saved):
    quiet = np.zeros(3 * RATE)
    recording = saved(np.concatenate([quiet, spoken(TURN), quiet]), "webm", "libopus", 48_000)
    heard = hear(whisper, recording, HINTS)
    assert heard.source == "model"
    assert errors(TURN, heard.text) <= 2
    assert not {"pirate", "lagoon", "monkey", "spider", "oliver"} & set(words(heard.text))


def test_the_storys_spelling_of_a_name_is_used(whisper, saved):
    recording = saved(spoken("and then Katie opened the door"))
    assert "Kaytie" not in hear(whisper, recording).text
    assert "Kaytie" in hear(whisper, recording, Hints("Kaytie found a key", names=("Kaytie",))).text


def test_a_card_named_in_one_word(whisper, saved):
    names = ("castle", "elephant", "rainbow")
    hints = Hints(cards=names, choosing=True)
    heard = [hear(whisper, saved(spoken(word)), hints).text for word in (*names, "window", "potato")]
    assert [chosen(text, names) for text in heard] == [*names, None, None], heard


def test_noise_that_comes_and_goes_is_no_words(whisper, saved, notes):
    time = np.arange(3 * RATE) / RATE
    claps = np.random.default_rng(1).normal(0, 0.3, len(time)) * np.exp(-30 * (time % 0.6))
    assert [hear(whisper, saved(noise), HINTS).text for noise in (claps, notes(3))] == ["", ""]


def test_marking_a_phones_recording_longer_than_the_model_takes_at_once(saved, tmp_path, monkeypatch):
    last = "in the end they all went home and had a wonderful party"
    sound = np.concatenate([spoken(TURN), np.zeros(25 * RATE), spoken(last)])
    (tmp_path / "Ada.m4a").write_bytes(saved(sound, "ipod", "aac", 44_100))
    monkeypatch.setenv("NARRATOR_SPEECH", "local")
    result = CliRunner().invoke(app, ["mark", str(tmp_path), "--card=happy", "--model=mock", "--json"])
    mark = json.loads(result.stdout)
    assert mark["name"] == "Ada"
    assert errors(f"{TURN} {last}", mark["text"]) <= 3
    assert "may be wrong" in mark["heard"]
