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


def kept_anywhere(words):
    return any(path.is_file() and words in path.read_bytes() for path in home().rglob("*"))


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


def test_the_level_and_the_weeks_words_reach_the_feedback_and_can_be_changed(client, marked):
    sheet = b"name,card,ending\nAda,happy,They laughed and whispered all the way home.\n"
    key = drop(client, {"class.csv": sheet}, level="early", words="whisper, enormous").json()["id"]
    assert marked(client, key)["marks"][0]["praise"] == "You used “whisper” from our words."
    (listed,) = client.get("/api/teacher").json()["classes"]
    assert (listed["level"], listed["words"]) == ("early", "whisper, enormous")
    assert drop(client, {"class.csv": sheet}, level="fluent", words="home").json()["id"] == key
    assert marked(client, key)["marks"][0]["praise"] == "You worked in “home” from this week's words."
    assert drop(client, {"class.csv": sheet}, level="hard").is_client_error


def test_the_first_stored_format_still_opens(client, sheet, marked):
    folder = home() / "classes" / "0123456789abcdef"
    (folder / "Class endings").mkdir(parents=True)
    (folder / "Class endings" / "class.csv").write_bytes(sheet)
    shutil.copy(Path(__file__).with_name("samples") / "class-1.json", folder / "class.json")
    assert verdicts(marked(client, folder.name)) == ["match", "match", "unsure", "match"]


def test_verdicts_that_fit_no_row_of_a_first_format_class_are_still_shown(client, sheet, marked):
    folder = home() / "classes" / "0123456789abcdef"
    (folder / "Class endings").mkdir(parents=True)
    (folder / "Class endings" / "class.csv").write_bytes(sheet + b"Eve,sad,She cried alone.\n")
    shutil.copy(Path(__file__).with_name("samples") / "class-1.json", folder / "class.json")
    reply = marked(client, folder.name)
    assert not any(mark["teacher_verdict"] for mark in reply["marks"])
    assert "pupil 2, Fits" in reply["notes"][-1]


def test_the_second_stored_format_opens(client, marked):
    folder = home() / "classes" / "0123456789abcdef"
    folder.mkdir(parents=True)
    shutil.copy(Path(__file__).with_name("samples") / "class-2.json", folder / "class.json")
    ada, ben = marked(client, folder.name)["marks"]
    assert (ada["name"], ada["teacher_verdict"]) == ("Ada Obi", "mismatch")
    assert ben["drafts"][0]["text"] == "The kite flew."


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
    assert kept_anywhere(b"cheered")
    client.delete(f"/api/classes/{key}").raise_for_status()
    assert client.get(f"/api/classes/{key}").status_code == 404
    assert not kept_anywhere(b"cheered")


def test_the_page_says_when_writing_would_leave_this_machine(client, model):
    assert client.get("/api/teacher").json()["privacy"] is None
    model.remote_host = "models.example"
    assert "models.example" in client.get("/api/teacher").json()["privacy"]


def test_deleting_a_class_while_it_is_marked_leaves_none_of_its_writing(client, model, sheet, eventually):
    model.may_answer.clear()
    key = drop(client, {"class.csv": sheet}).json()["id"]
    marking = client.app.state.room.markings.get(key)
    assert model.asked.wait(60)
    client.delete(f"/api/classes/{key}").raise_for_status()
    model.may_answer.set()
    eventually(lambda: not marking.running)
    assert not kept_anywhere(b"cheered")


def test_after_a_restart_an_open_page_can_go_straight_on(start_server, sheet, marked):
    first = start_server()
    key = drop(first, {"class.csv": sheet}).json()["id"]
    marked(first, key)
    assert (
        start_server().post(f"/api/classes/{key}/marks/3", json={"verdict": "unsure"}).json()["name"] == "Dev"
    )
    assert "unsure" in start_server().get(f"/classes/{key}/marks.csv").text.splitlines()[4]
    assert "Dev" in start_server().get(f"/classes/{key}/slips").text


def test_a_newer_sheet_updates_its_class_and_keeps_the_teachers_changes(client, sheet, marked):
    key = drop(client, {"class.csv": sheet}, story="It rained.").json()["id"]
    for index, change in enumerate([{"name": "Ada Obi"}, {"verdict": "match"}, {"verdict": "mismatch"}]):
        client.post(f"/api/classes/{key}/marks/{index}", json=change).raise_for_status()
    header, ada, ben, cleo, _ = sheet.splitlines()
    newer = b"\n".join([header, b"Abe,sad,She cried alone.", ben, ada, cleo + b" They laughed and hugged."])
    assert drop(client, {"class (1).csv": newer}).json()["id"] == key
    reply = marked(client, key)
    found = [(mark["name"], mark["teacher_verdict"]) for mark in reply["marks"]]
    assert found == [("Abe", None), ("Ben", "match"), ("Ada Obi", None), ("<b>Cleo</b>", None)]
    assert reply["marks"][3]["drafts"][0]["teacher_verdict"] == "mismatch"
    assert {mark["story"] for mark in reply["marks"]} == {"It rained."}
    assert "taken out: Dev." in reply["notes"][-1]
    stale = client.post(f"/api/classes/{key}/marks/0", json={"verdict": "match", "revision": 1})
    assert stale.status_code == 409
    client.delete(f"/api/classes/{key}")
    assert not kept_anywhere(b"began to scream")
    assert not kept_anywhere(b"were all happy")


def test_next_weeks_sheet_is_another_class(client, sheet):
    key = drop(client, {"class.csv": sheet}).json()["id"]
    assert (
        drop(client, {"class.csv": sheet.replace(b"Then ", b"At last ").replace(b"all", b"so")}).json()["id"]
        != key
    )
    assert drop(client, {"class.csv": sheet}, updates="none").json()["id"] != key


def test_a_preview_keeps_nothing_and_asks_no_model(client, model, sheet):
    reply = client.post("/api/classes/preview", files=[("files", ("class.csv", sheet))]).json()
    assert (reply["columns"], reply["rows"][1]["name"]) == ({"name": "A", "card": "B", "ending": "C"}, "Ben")
    assert not model.asked.is_set()
    assert not kept_anywhere(b"cheered")


def test_two_sheets_at_once_are_refused_in_the_teachers_own_words(client, sheet):
    error = drop(client, {"oak.csv": sheet, "elm.csv": sheet}).json()["error"]
    assert error.endswith("in elm.csv, oak.csv. To mark spreadsheets, give one at a time.")


def test_a_change_that_cannot_be_saved_is_not_shown_as_made(client, sheet, marked, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    key = drop(client, {"class.csv": sheet}).json()["id"]
    monkeypatch.setattr("os.fsync", full)
    assert (
        "No space left"
        in client.post(f"/api/classes/{key}/marks/1", json={"verdict": "match"}).json()["error"]
    )
    assert verdicts(marked(client, key))[1] == "mismatch"
