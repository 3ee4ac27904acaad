"""The recording route, with the mock listener."""

import io
import json
import wave

import numpy as np

from narrator.models import Download
from narrator.settings import home


def wav(loudness=0.3):
    """Half a second of quiet, and then half a second of a note."""
    at = np.arange(16_000) / 16_000
    with wave.open(data := io.BytesIO(), "wb") as file:
        file.setparams((1, 2, 16_000, 0, "NONE", ""))
        file.writeframes((32767 * loudness * np.sin(1400 * at) * (at > 0.5)).astype("<i2").tobytes())
    return data.getvalue()


def send(client, recording, **hints):
    return client.post("/api/hear", files={"recording": ("blob", recording)}, data=hints)


def test_the_mock_is_labelled_and_no_sound_is_kept(client):
    heard = send(client, wav(), cards=["dog", "key"]).json()
    assert heard == {"text": "along came the dog and the key and then", "source": "mock", "choice": None}
    assert not [path for path in home().rglob("*") if path.is_file()]


def test_silence_is_no_words(client):
    assert send(client, wav(0), cards=["dog"]).json()["text"] == ""


def test_one_of_the_choices_is_picked(client):
    client.app.state.room.speech.lines = ["It's a light house!"]
    assert send(client, wav(), choices=["mouse", "lighthouse", "owl"]).json()["choice"] == "lighthouse"


def test_a_damaged_or_huge_recording_gets_a_message(client):
    damaged, huge = send(client, b"not sound"), send(client, bytes(26_000_000))
    assert (damaged.status_code, huge.status_code) == (400, 413)
    assert "damaged" in damaged.json()["error"]
    assert "25 MB" in huge.json()["error"]


def test_the_download_is_offered_with_its_size_and_never_starts_unasked(client, monkeypatch):
    missing = [Download(name="ears", size=900)]
    monkeypatch.setattr(client.app.state.room.speech, "downloads", lambda: missing)
    assert client.get("/api/downloads/hear").json()["missing"][0]["size"] == 900
    assert not client.get("/api/downloads/play").json()["missing"]
    assert send(client, wav()).status_code == 409


def test_a_class_may_come_as_recordings_or_as_what_was_heard_of_them(client):
    client.app.state.room.speech.lines = ["They all cheered.", "The kite was lost."]
    heard = client.post("/api/classes/hear", files={"files": ("Ada.wav", wav())}).json()
    files = [("files", each) for each in (("3/Ada.wav", b""), ("3/Ben.wav", wav()), ("3/Cleo.mp3", b""))]
    form = {"card": "sad", "heard": json.dumps({0: heard, 2: "It is too long."})}
    rows = client.post("/api/classes/preview", files=files, data=form).json()["rows"]
    assert [(row["name"], row["text"], row["fault"], "mock" in row["heard"]) for row in rows] == [
        ("Ada", "They all cheered.", "", True),
        ("Ben", "The kite was lost.", "", True),
        ("Cleo", "", "It is too long.", False),
    ]
    client.app.state.room.speech.lines = ["The kite was lost."]
    key = client.post("/api/classes", files=files, data=form).json()["id"]
    stored = client.app.state.room.markings.store.load(key).sheet
    assert [bool(row.heard) for row in stored.rows] == [True, True, False]
