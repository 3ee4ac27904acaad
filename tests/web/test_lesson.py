import json
import shutil
from pathlib import Path

import pytest

from narrator.errors import UserError
from narrator.settings import home

OWN = "/api/guest/lesson"
SAD = "She cried bitter tears and waved goodbye for ever."
HAPPY = "Everyone hugged and cheered all the way home."
UNSURE = "They were all sad."
PRIVATE = "My dad hits me when he gets home."


class Class:
    def __init__(self, host, device, wait, **choices):
        self.host, self.device, self.wait = host, device, wait
        new = {"group": "4B", "names": "Ada\nBen\nCleo", "opening": "Pip waited for the boat.", "card": "sad"}
        begun = host.post("/api/lessons", json=new | choices).raise_for_status().json()
        self.key, self.code, self.path = begun["id"], begun["code"], f"/api/lessons/{begun['id']}"

    def join(self, place):
        tablet = self.device(self.host)
        tablet.post("/api/join/place", json={"code": self.code, "place": place}).raise_for_status()
        return tablet

    def send(self, tablet, text, what="drafts", **more):
        view = tablet.get(OWN).json()
        return tablet.post(
            f"{OWN}/{what}", json={"desk": view["desk"], "draft": view["draft"], "text": text} | more
        )

    def write(self, tablet, text):
        self.send(tablet, text).raise_for_status()
        return self.wait(lambda: not (view := tablet.get(OWN).json())["queue"] and view)

    def pupils(self):
        return self.host.get(self.path).json()["pupils"]

    def tell(self, what, **body):
        return self.host.post(f"{self.path}/{what}", json=body)

    def page(self, name):
        return self.host.get(f"/classes/{self.key}/{name}").raise_for_status().text


@pytest.fixture
def begin(client, device, eventually):
    return lambda **choices: Class(client, device, eventually, **choices)


def test_a_pupil_tries_again_and_every_draft_is_kept(begin):
    lesson = begin(words="enormous, whisper")
    ada = lesson.join(0)
    view = ada.get(OWN).json()
    assert (view["name"], view["card"], view["words"]) == ("Ada", "sad", ["enormous", "whisper"])
    assert view["starters"]
    assert lesson.write(ada, HAPPY)["feedback"]["colour"] == "mismatch"
    view = lesson.write(ada, SAD)
    assert (view["feedback"]["colour"], view["drafts"]) == ("match", [HAPPY, SAD])
    assert view["feedback"]["progress"]
    assert lesson.pupils()[0]["earlier"] == [{"text": HAPPY, "verdict": "mismatch"}]


def test_nobody_is_told_to_try_a_card_that_she_cannot_have(begin):
    lesson = begin(opening="All winter Pip waited for her grandfather's boat. Then she heard a bell.")
    view = lesson.write(
        lesson.join(0), f'The bell rang loudly, but the boat was empty. "No," she said. {SAD}'
    )
    assert (lesson.pupils()[0]["mark"]["next_step"], "partner" in view["feedback"]["tip"]) == (
        "another",
        True,
    )


def test_a_draft_sent_twice_or_late_is_kept_once(begin):
    lesson = begin()
    ada = lesson.join(0)
    for text, seen in ((HAPPY, 0), (HAPPY, 0), (SAD, 1), (HAPPY, 0)):
        lesson.send(ada, text, draft=seen).raise_for_status()
    assert lesson.write(ada, SAD)["drafts"] == [HAPPY, SAD]


def test_a_guest_reaches_only_her_own_writing(begin, client):
    lesson, other = begin(), begin(group="5C")
    ada, ben, outsider = lesson.join(0), lesson.join(1), other.join(0)
    lesson.write(ada, SAD)
    lesson.send(ada, "bitter rain", "typing")
    hers = {"desk": ada.get(OWN).json()["desk"], "text": HAPPY, "place": 0, "pupil": 0, "key": lesson.key}
    for guest in (ben, outsider):
        assert "bitter" not in guest.get(OWN, params=hers).text
        assert "Ada" not in guest.get(OWN).text or guest is outsider
        assert [guest.post(f"{OWN}/{what}", json=hers).status_code for what in ("drafts", "typing")] == [
            409
        ] * 2
        for path in (lesson.path, f"{lesson.path}/board", f"/classes/{lesson.key}/slips", "/api/lessons"):
            assert guest.get(path).status_code == 403
    assert [pupil["text"] for pupil in lesson.pupils() + other.pupils()] == [SAD] + [""] * 5

    # Her name is free once she has left, but her writing is not.
    ada.delete("/api/join/place")
    asking = ben.post("/api/join/place", json={"code": lesson.code, "place": 0}).json()["asking"]
    assert ben.get(OWN).status_code == 401
    client.post(f"/api/invitations/lesson/{lesson.key}/places/0", json={"asking": asking, "allow": True})
    assert ben.get(OWN).json()["unsent"] == "bitter rain"


def test_first_drafts_go_first_and_each_pupil_sees_her_place(begin, model, monkeypatch):
    lesson = begin(names="Ada, Ben, Cleo, Dev")
    ada, ben, cleo, dev = map(lesson.join, range(4))
    lesson.write(ben, HAPPY)
    asked, chat = [], model.chat
    monkeypatch.setattr(
        model, "chat", lambda prompt, **more: (asked.append(str(prompt)), chat(prompt, **more))[1]
    )
    model.asked.clear()
    model.may_answer.clear()
    order = {"apple": ada, "berry": ben, "damson": dev, "cherry": cleo}
    for fruit, tablet in order.items():
        lesson.send(tablet, f"{SAD} The {fruit} fell.").raise_for_status()
        assert model.asked.wait(30)
    assert [tablet.get(OWN).json()["queue"] for tablet in (ada, dev, cleo, ben)] == [1, 2, 3, 4]
    model.may_answer.set()
    lesson.wait(lambda: ben.get(OWN).json()["feedback"])
    judged = dict.fromkeys(fruit for prompt in asked for fruit in order if f"The {fruit} fell" in prompt)
    assert list(judged) == ["apple", "damson", "cherry", "berry"]


def test_held_feedback_waits_for_the_teacher_each_time(begin):
    lesson = begin(hold_feedback=True)
    ada = lesson.join(0)
    assert (lesson.write(ada, HAPPY)["feedback"], lesson.pupils()[0]["progress"]) == (None, "held")
    lesson.tell("release", **{"0": 1})
    assert ada.get(OWN).json()["feedback"]["colour"] == "mismatch"
    assert lesson.write(ada, SAD)["feedback"] is None
    lesson.tell("release", **{"0": 1})
    assert ada.get(OWN).json()["feedback"] is None


def test_the_teacher_overrules_the_draft_that_she_read_and_her_comment_reaches_the_slip(begin):
    lesson = begin()
    ada = lesson.join(0)
    lesson.write(ada, SAD)
    results = lesson.host.get(f"/api/classes/{lesson.key}").json()
    lesson.write(ada, HAPPY)
    assert lesson.tell("pupils/0", draft=1, verdict="match").status_code == 409
    stale = {"verdict": "match", "revision": results["revision"]}
    assert lesson.host.post(f"/api/classes/{lesson.key}/marks/0", json=stale).status_code == 409
    lesson.tell("pupils/0", draft=2, verdict="match").raise_for_status()
    lesson.tell("pupils/0", draft=0, comment="=Lovely <b>verbs</b>").raise_for_status()
    view = ada.get(OWN).json()
    assert (view["feedback"]["colour"], view["comment"]) == ("match", "=Lovely <b>verbs</b>")
    assert "=Lovely &lt;b&gt;verbs" in lesson.page("slips")
    assert "'=Lovely <b>verbs" in lesson.page("marks.csv")
    assert lesson.write(ada, f"{HAPPY} They laughed.")["feedback"]["colour"] == "mismatch"


def test_who_is_writing_stuck_or_done(begin, monkeypatch):
    lesson = begin(names="A, B, C, D, E, F")
    a, b, c, d, e = map(lesson.join, range(5))
    lesson.write(a, SAD)
    lesson.write(b, UNSURE)
    lesson.send(c, "", "typing", hand_up=True)
    for more in ("", " Yes.", " Hooray."):
        lesson.write(d, HAPPY + more)
    monkeypatch.setattr("narrator.web.guests.AWAY_SECONDS", 600)
    lesson.send(e, "The boat was", "typing")
    pupils = lesson.pupils()
    assert [each["progress"] for each in pupils] == ["done", "unsure", "stuck", "stuck", "writing", "absent"]
    assert pupils[4]["unsent_words"] == 3
    monkeypatch.setattr("narrator.web.lessons.IDLE_SECONDS", -1)
    assert lesson.pupils()[4]["progress"] == "stuck"


def test_private_writing_shows_only_to_the_teacher(begin):
    lesson = begin()
    ada, ben = lesson.join(0), lesson.join(1)
    lesson.write(ben, SAD)
    view = lesson.write(ada, PRIVATE)
    assert (view["feedback"], "hits" in json.dumps(view), "private" in json.dumps(view)) == (
        None,
        False,
        False,
    )
    assert lesson.pupils()[0]["mark"]["private_words"] == [PRIVATE]
    assert lesson.tell("pupils/0/board", draft=1, on_board=True).status_code == 409
    lesson.tell("pupils/0", draft=1, comment="Come and see me")
    for page in (lesson.page("book"), lesson.page("slips")):
        assert (SAD in page, PRIVATE in page, "see me" in page) == (True, False, False)
    assert PRIVATE not in json.dumps(lesson.write(ada, SAD))

    lesson.tell("pupils/0", draft=2, full_slip=True)
    assert ada.get(OWN).json()["feedback"]["colour"] == "match"


def test_the_whiteboard_has_only_what_she_picked(begin):
    lesson = begin()
    ada, ben = lesson.join(0), lesson.join(1)
    lesson.write(ada, HAPPY)
    lesson.write(ben, SAD)
    lesson.tell("pupils/0/board", draft=1, on_board=True).raise_for_status()
    lesson.write(ada, PRIVATE)
    board = lesson.host.get(f"{lesson.path}/board")
    assert board.json()["endings"] == [{"text": HAPPY, "card": "sad", "name": ""}]
    assert not [word for word in ("Ada", "Ben", "bitter", "hits", "match", "private") if word in board.text]
    lesson.tell("settings", names_on_board=True)
    assert lesson.host.get(f"{lesson.path}/board").json()["endings"][0]["name"] == "Ada"


def test_a_lesson_is_a_class_with_one_delete(begin, client, sheet):
    first = begin(title="Boats")
    ada = first.join(0)
    first.write(ada, HAPPY)
    first.tell("pupils", names="Dev").raise_for_status()
    first.tell("pupils/3/drafts", draft=0, text=SAD).raise_for_status()
    first.tell("pupils/1/drafts", draft=0, text="asdfgh qwrtzp xcvbnm").raise_for_status()
    first.tell("end")
    assert ada.get(OWN).status_code == 401
    assert ada.post("/api/join", json={"code": first.code}).status_code == 404
    book = first.page("book")
    assert (book.count("Pip waited"), "Dev" in book, "Ben" in book.split("<body>")[1]) == (1, True, False)
    assert "Dev" not in first.page("book?names=no").split("<body>")[1]

    (group,) = client.get("/api/lessons").json()["groups"]
    second, elsewhere = begin(title="Kites", names=group["names"]), begin(group="5C")
    second.write(second.join(0), UNSURE)
    elsewhere.write(elsewhere.join(0), "The other Ada wept.")
    hers = client.get(f"/lessons/{second.key}/term").text.split('id="pupil-')[1]
    assert hers.index("Boats") < hers.index(HAPPY) < hers.index("Not yet, said the mock") < hers.index(UNSURE)
    assert "other Ada" not in hers

    files = {"files": ("class.csv", sheet)}
    assert client.post("/api/classes", files=files, data={"updates": second.key}).status_code == 400
    for lesson in (first, second, elsewhere):
        client.delete(f"/api/classes/{lesson.key}").raise_for_status()
    assert ada.post("/api/join", json={"code": second.code}).status_code == 404
    kept = b"".join(path.read_bytes() for path in home().rglob("*") if path.is_file())
    assert not [word for word in (b"Ada", b"hugged", b"bitter", second.code.encode()) if word in kept]


def test_too_many_drafts_slow_only_their_sender(begin):
    lesson = begin()
    ada, ben = lesson.join(0), lesson.join(1)
    assert 429 in [lesson.send(ada, f"{SAD} {'!' * n}").status_code for n in range(12)]
    assert lesson.send(ben, SAD).status_code == 200
    assert [lesson.send(ben, text).status_code for text in (" \n", "a" * 4001)] == [400, 422]


def test_an_outage_loses_nothing_and_blames_nobody(begin, model):
    lesson = begin()
    ada, model.down = lesson.join(0), True
    view = lesson.write(ada, SAD)
    assert (view["feedback"], view["drafts"]) == (None, [SAD])
    assert "not answering" in lesson.wait(lambda: lesson.host.get(lesson.path).json()["error"])
    model.down = False
    lesson.host.post(f"/api/classes/{lesson.key}/retry")
    assert lesson.wait(lambda: ada.get(OWN).json()["feedback"])["colour"] == "match"


def test_a_draft_that_cannot_be_saved_is_not_called_handed_in(begin, monkeypatch):
    def full(path, data):
        raise UserError(f"Cannot save {path}: No space left on device.")

    lesson = begin()
    ada = lesson.join(0)
    monkeypatch.setattr("narrator.classroom.store.write_whole", full)
    reply = lesson.send(ada, SAD)
    assert (reply.is_success, ada.get(OWN).json()["draft"]) == (False, 0)
    assert str(home()) not in reply.text


def test_the_third_stored_format_opens(client, eventually):
    folder = home() / "classes" / "0123456789abcdef"
    folder.mkdir(parents=True)
    shutil.copy(Path(__file__).with_name("samples") / "class-3.json", folder / "class.json")
    ada = eventually(
        lambda: (p := client.get(f"/api/lessons/{folder.name}").json()["pupils"][0])["mark"] and p
    )
    assert (ada["text"], ada["comment"], ada["on_board"]) == (SAD, "Well done", True)
    assert ada["earlier"] == [{"text": HAPPY, "verdict": "mismatch"}]
