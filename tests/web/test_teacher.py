import csv
import io
import shutil
from pathlib import Path

import pytest

from narrator.settings import home


def drop(client, files, **options):
    return client.post("/api/classes", data=options, files=[("files", file) for file in files.items()])


@pytest.fixture
def marked(eventually):
    def wait(client, key):
        return eventually(
            lambda: not (reply := client.get(f"/api/classes/{key}").json())["running"] and reply
        )

    return wait


def verdicts(reply):
    return [mark["verdict"] for mark in reply["marks"]]


def test_one_ending(client, model, endings):
    ending = {"text": endings["sad"], "card": "sad"}
    assert client.post("/api/check", json=ending).json()["verdict"] == "match"
    model.down = True
    verdict = client.post("/api/check", json=ending).json()
    assert (verdict["verdict"], verdict["model_failed"]) == ("not_judged", True)


def test_a_teachers_verdict_reaches_the_marks_and_outlives_a_restart(start_server, sheet, marked):
    first = start_server()
    key = drop(first, {"class.csv": sheet}).json()["id"]
    assert verdicts(marked(first, key)) == ["match", "mismatch", "unsure", "match"]
    first.post(f"/api/classes/{key}/marks/2", json={"verdict": "match"}).raise_for_status()
    assert first.post(f"/api/classes/{key}/marks/-1", json={"verdict": "match"}).status_code == 400

    second = start_server()
    assert drop(second, {"class.csv": sheet}).json()["id"] == key
    assert verdicts(marked(second, key)) == ["match", "mismatch", "match", "match"]
    rows = list(csv.reader(io.StringIO(second.get(f"/classes/{key}/marks.csv").text)))
    assert "match" in rows[3]
    assert second.get(f"/classes/{key}/marks.xlsx").content.startswith(b"PK")
    assert "&lt;b&gt;Cleo" in second.get(f"/classes/{key}/slips").text


def test_the_first_stored_format_still_opens(client, sheet, marked):
    folder = home() / "classes" / "0123456789abcdef"
    (folder / "Class endings").mkdir(parents=True)
    (folder / "Class endings" / "class.csv").write_bytes(sheet)
    shutil.copy(Path(__file__).with_name("samples") / "class-1.json", folder / "class.json")
    assert verdicts(marked(client, folder.name)) == ["match", "match", "unsure", "match"]


def test_a_file_for_each_pupil_after_a_question_about_the_card(client, endings, marked):
    files = {"Ada.txt": endings["sad"].encode(), "Ben.txt": endings["happy"].encode()}
    question = drop(client, files).json()
    assert (question["option"], "sad" in question["choices"]) == ("card", True)
    assert client.get("/api/teacher").json()["classes"] == []
    reply = marked(client, drop(client, files, card="sad").json()["id"])
    assert [(mark["name"], mark["verdict"]) for mark in reply["marks"]] == [
        ("Ada", "match"),
        ("Ben", "mismatch"),
    ]


def test_progress_then_an_outage_then_a_retry(client, model, sheet, marked, monkeypatch):
    monkeypatch.setattr("narrator.web.markings.PATIENCE_SECONDS", 0)
    model.may_answer.clear()
    model.down = True
    key = drop(client, {"class.csv": sheet}).json()["id"]
    progress = client.get(f"/api/classes/{key}").json()
    assert (progress["done"], progress["pupils"], progress["running"]) == (0, 4, True)
    assert client.get(f"/classes/{key}/slips").status_code == 409

    model.may_answer.set()
    reply = marked(client, key)
    assert "not answering" in reply["error"]
    assert set(verdicts(reply)) == {"not_judged"}
    model.down = False
    client.post(f"/api/classes/{key}/retry")
    reply = marked(client, key)
    assert (reply["error"], verdicts(reply)[0]) == (None, "match")


def test_deleting_a_class_leaves_none_of_its_writing(client, sheet, marked):
    key = drop(client, {"class.csv": sheet}).json()["id"]
    marked(client, key)
    client.delete(f"/api/classes/{key}").raise_for_status()
    assert client.get(f"/api/classes/{key}").status_code == 404
    assert not [path for path in home().rglob("*") if path.is_file() and b"cheered" in path.read_bytes()]


def test_the_page_says_when_writing_would_leave_this_machine(client, model):
    assert client.get("/api/teacher").json()["privacy"] is None
    model.remote_host = "models.example"
    assert "models.example" in client.get("/api/teacher").json()["privacy"]
