import json
from pathlib import Path

import numpy as np
import pytest
from typer.testing import CliRunner

from narrator.classroom import SheetOptions, read_sheet
from narrator.cli.app import app
from narrator.errors import ModelError

HAPPY = "They all cheered and hugged the bear."


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("class").mkdir()
    return Path("class")


def mark(file, *args):
    result = CliRunner().invoke(app, ["mark", file, "--model", "mock", "--json", *args])
    return result, {(each := json.loads(line))["name"]: each for line in result.stdout.splitlines()}


def test_a_folder_of_recordings_and_writing(folder, saved, script):
    (folder / "ada_obi.WAV").write_bytes(saved())
    (folder / "._ada_obi.WAV").write_bytes(b"left by a Mac")
    (folder / "Ben - sad.m4a").write_bytes(saved(None, "ipod", "aac"))
    (folder / "Cleo.mp3").write_bytes(b"not sound")
    (folder / "Dev.wav").write_bytes(saved(np.zeros(16_000)))
    (folder / "Eve.txt").write_text(HAPPY)
    script(HAPPY, HAPPY)
    result, marks = mark("class", "--card", "happy")
    assert result.exit_code == 0
    assert [(name, m["text"], m["verdict"], "heard" in m) for name, m in marks.items()] == [
        ("ada_obi", HAPPY, "match", True),
        ("Ben", HAPPY, "mismatch", True),
        ("Cleo", "", "not_judged", False),
        ("Dev", "", "not_judged", False),
        ("Eve", HAPPY, "match", False),
    ]
    assert "damaged" in marks["Cleo"]["reason"]
    assert "No words could be heard" in marks["Dev"]["reason"]
    assert "Left out" not in result.stderr


def test_the_warning_is_on_every_paper_and_survives_marking_the_marks(folder, saved, script):
    (folder / "Ada.wav").write_bytes(saved())
    script(HAPPY).source = "model"
    _, marks = mark("class/Ada.wav", "--card=happy", "--out=m.xlsx", "--out=r.html", "--slips=s.html")
    assert "may be wrong" in marks["Ada"]["heard"]
    assert marks["Ada"]["heard"] in Path("r.html").read_text(encoding="utf-8")
    assert "It may be wrong" in Path("s.html").read_text(encoding="utf-8")
    assert mark("m.xlsx")[1] == marks


def test_a_slip_has_no_rude_word_but_the_private_look_misses_nothing(folder, saved, script):
    for name in ("Ada", "Ben"):
        (folder / f"{name}.wav").write_bytes(saved())
    script("The bitch was sunny and they cheered.", "I think about suicide every day.")
    result, marks = mark("class", "--card=happy", "--slips=s.html")
    assert marks["Ada"]["text"] == "The […] was sunny and they cheered."
    assert "Listen to: Ada, Ben." in result.stderr
    assert (marks["Ada"]["private_look"], marks["Ben"]["private_look"]) == (False, True)
    slips = Path("s.html").read_text(encoding="utf-8").partition("<body>")[2]
    assert "bitch" not in slips
    assert "every day" not in slips


def test_a_missing_card_is_asked_about_before_anything_is_heard(folder, saved, script):
    (folder / "Ada.wav").write_bytes(saved())
    speech = script(HAPPY)
    assert (mark("class")[0].exit_code, speech.lines) == (2, [HAPPY])


def test_without_the_speech_model_the_writing_is_still_marked(folder, saved, script):
    def fail():
        raise ModelError("It could not be downloaded.")

    (folder / "Ada.wav").write_bytes(saved())
    (folder / "Ben.txt").write_text(HAPPY)
    script().prepare = fail
    result, marks = mark("class", "--card=happy")
    assert (result.exit_code, [each["verdict"] for each in marks.values()]) == (1, ["not_judged", "match"])
    assert "could not be downloaded" in result.stderr


def test_with_no_listener_recordings_are_left_out_as_in_the_first_release(folder, saved):
    (folder / "Ada.wav").write_bytes(saved())
    (folder / "Ben.txt").write_text(HAPPY)
    assert [row.name for row in read_sheet(folder, SheetOptions(card="happy")).rows] == ["Ben"]
