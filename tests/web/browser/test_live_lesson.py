"""A teacher, a whiteboard and several tablets, each a browser of its own."""

import os
import re
from pathlib import Path

import pytest

pytestmark = pytest.mark.browser

OPENING = "All winter Pip waited for her grandfather's boat. Then, one foggy morning, she heard a bell."
SAD = "She cried bitter tears and waved goodbye for ever."
HAPPY = "Everyone hugged and cheered <b>all</b> the way home."
NAMES = ["Ada", "Ben", "Cleo", "Dev", "Eve", "Farah", "Gus", "Hana", "Ivo", "Jun", "Mei-Lin", "Zoë"]


def sees(visitor, text, within="body"):
    visitor.page.locator(within).get_by_text(text).first.wait_for(timeout=120_000)


def hand_in(pupil, text):
    pupil.page.locator("#ending").fill(text)
    pupil.press(pupil.button("Hand it in"))


def work(teacher, name):
    return teacher.page.get_by_role("article", name=name)


def set_up(teacher):
    page = teacher.page
    page.goto(f"{teacher.url}teacher")
    page.get_by_role("link", name="Set up a lesson").click()
    page.get_by_label("Names, one on each line").fill("\n".join(NAMES))
    sees(teacher, "12 pupils")
    teacher.button("Tell one for me").click()
    sees(teacher, "this opening is from the mock")
    page.get_by_label("The opening").fill(OPENING)
    page.get_by_text("Sad", exact=True).click()
    page.get_by_label("This week's words").fill("enormous, whisper")


def start(teacher):
    teacher.button("Start the lesson").click()
    return teacher.page.locator(".way-in .code").inner_text()


def test_a_whole_lesson(visit, server):
    teacher, board = visit(), visit("whiteboard")
    set_up(teacher)
    teacher.inspect("lesson-setup")
    code = start(teacher)
    board.page.goto(f"{teacher.page.url}/board")
    sees(board, code)
    picture(board, "whiteboard-joining")

    ada, ben, cleo = (visit("tablet", by, server.join_url) for by in ("touch", "keyboard", "touch"))
    ada.page.goto(server.join_url)
    sees(ada, "not private")
    ada.inspect("join-code")
    ada.join(code, "Ada")
    ben.join(code, "Ben")
    cleo.page.goto(f"{server.join_url}join#{server.app.state.room.guests.invitations[0].link}")
    sees(cleo, "Who are you?")
    cleo.inspect("join-names")
    for label in ("Cleo", "Yes, that's me"):
        cleo.press(cleo.button(label))

    sees(ada, OPENING)
    assert not ada.page.evaluate("isSecureContext")
    ada.press(ada.button("The next morning"))
    assert ada.page.input_value("#ending") == "The next morning, "
    hand_in(ada, HAPPY)
    sees(ada, "Have another go")
    hand_in(ada, SAD)
    sees(ada, "It fits your card")
    hand_in(ben, "They were all sad.")
    hand_in(cleo, "My dad hits me when he gets home.")
    sees(cleo, "Your teacher will read it")
    assert cleo.page.input_value("#ending") == ""
    assert "hits" not in cleo.page.evaluate("JSON.stringify(localStorage)")

    teacher.page.wait_for_function(
        "() => [...document.querySelectorAll('#pupils h2')].map(h => h.innerText).join() === 'Cleo,Ben,Ada'"
    )
    work(teacher, "Ben").get_by_role("textbox").fill("Show me how they felt")
    teacher.page.keyboard.press("Enter")
    sees(ben, "Show me how they felt")
    ben.inspect("pupil")
    teacher.inspect("lesson")
    work(teacher, "Ben").get_by_role("button", name="Fits").click()
    sees(ben, "It fits your card")

    teacher.button("Type in from paper").click()
    for text in (HAPPY, "The boat was gone and nobody came to say goodbye."):
        teacher.page.keyboard.insert_text(text)
        teacher.page.keyboard.press("Enter")
    work(teacher, "Eve").get_by_role("button", name="Fits").wait_for()
    teacher.inspect("lesson-paper")
    teacher.button("Type in from paper").click()
    for name in ("Ada", "Dev"):
        work(teacher, name).get_by_role("button", name="Whiteboard").click()
    sees(board, HAPPY)
    assert not re.search("Ada|Dev|Fits|Not yet|private", board.page.inner_text("body"))
    teacher.page.get_by_label("Names on the whiteboard").check()
    sees(board, "by Ada")
    picture(board, "whiteboard-endings")
    board.inspect("whiteboard")

    ada.page.locator("#ending").fill("One more idea")
    sees(teacher, "3 words typed")
    teacher.button("End the lesson").click()
    sees(teacher, "Ada has writing that is not handed in")
    teacher.button("End it").click()
    sees(ada, "One more idea", "blockquote")
    for name, text in (("Class book", "by Eve"), ("Drafts across the term", HAPPY)):
        board.page.goto(board.url + teacher.page.get_by_role("link", name=name).get_attribute("href")[1:])
        sees(board, text)
        picture(board, name, full_page=True)


def picture(visitor, name, **options):
    if folder := os.environ.get("NARRATOR_TEST_SCREENSHOTS"):
        visitor.page.wait_for_function("() => [...document.images].every((image) => image.complete)")
        visitor.page.screenshot(path=Path(folder) / f"{name}.png", **options)


def test_a_pupil_comes_back_to_her_place_whatever_happens(visit, server):
    teacher = visit()
    set_up(teacher)
    code = start(teacher)
    ada, spare = visit("tablet", "touch", server.join_url), visit("phone", "touch", server.join_url)
    ada.join(code, "Ada")
    ada.page.locator("#ending").fill("Half a sent")
    ada.page.goto(server.join_url)
    sees(ada, OPENING)
    assert ada.page.input_value("#ending") == "Half a sent"

    ada.page.context.set_offline(True)
    hand_in(ada, HAPPY)
    sees(ada, "Your words are safe")
    ada.page.context.set_offline(False)
    sees(ada, "Have another go")

    server.stop()
    hand_in(ada, SAD)
    server.start()
    teacher.button("Let the other devices in").click()
    sees(ada, "It fits your card")
    sees(teacher, "Draft 2")

    ada.page.locator("#ending").fill("A third try")
    ada.press(ada.button("I'm stuck"))
    sees(teacher, "Asks for help")
    spare.join(code, "Ada")
    sees(teacher, f"showing {spare.page.inner_text('.asking')} asks to be")
    teacher.button("Allow").click()
    sees(spare, "It fits your card")
    assert spare.page.input_value("#ending") == "A third try"
    sees(ada, "The lesson is over on this device")


def test_next_week_the_names_are_there_and_feedback_can_be_held(visit, server):
    teacher, ada = visit(), visit("desktop", "touch", server.join_url)
    last_week = {"group": "Oak class", "names": "\n".join(NAMES), "opening": "A kite flew off."}
    assert teacher.page.request.post(f"{teacher.url}api/lessons", data=last_week).ok
    teacher.page.goto(f"{teacher.url}lessons/new")
    sees(teacher, "12 pupils")
    teacher.page.get_by_label("The opening").fill(OPENING)
    teacher.page.get_by_text("Sad", exact=True).click()
    teacher.page.get_by_label("Hold feedback").check()
    teacher.page.reload()
    ada.join(start(teacher), "Ada")
    hand_in(ada, SAD)
    sees(ada, "Your teacher will read it")
    assert (ada.page.input_value("#ending"), "fits" in ada.page.inner_text("#reply")) == (SAD, False)
    sees(teacher, "Waiting for you: 1")
    picture(teacher, "lesson-held")
    teacher.button("Send the feedback").click()
    sees(ada, "It fits your card")
    picture(ada, "pupil-wide")
