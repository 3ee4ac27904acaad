import csv
import io
import re
import threading

import pytest

pytestmark = pytest.mark.browser

WORRYING = "My dad hits me every night."


def drop(page, text):
    dragged = page.evaluate_handle(
        """text => {
            const transfer = new DataTransfer();
            transfer.items.add(new File([text], "class.csv"));
            return transfer;
        }""",
        text,
    )
    page.dispatch_event("main", "drop", {"dataTransfer": dragged})


def open_desk(visit, *how):
    teacher = visit(*how)
    teacher.page.goto(f"{teacher.url}teacher")
    teacher.page.locator(".drop").wait_for()
    return teacher, teacher.page


def test_one_ending_on_a_phone(visit, model, endings):
    teacher = visit("phone", "touch")
    page = teacher.page
    page.goto(f"{teacher.url}teacher")
    teacher.type(page.get_by_label("The ending"), f"Then {endings['sad']}")
    teacher.press(teacher.button("Check it"))
    assert page.inner_text(".result .badge") == "Not yet"
    teacher.press(page.locator(".choice", has_text="Sad"))
    assert page.locator(".result").count() == 0
    teacher.press(teacher.button("Check it"))
    page.locator(".result .badge", has_text="Fits").wait_for()
    teacher.inspect("teacher")
    model.down = True
    page.get_by_label("The ending").fill(WORRYING)
    teacher.press(teacher.button("Check it"))
    assert WORRYING in page.inner_text(".private")


def test_a_class_from_the_sheet_to_the_slips_by_keyboard(visit, model, sheet):
    teacher = visit("desktop", "keyboard")
    page = teacher.page
    page.goto(f"{teacher.url}teacher")
    model.may_answer.clear()
    with page.expect_file_chooser() as chooser:
        teacher.press(page.get_by_label("Choose a file"))
    chooser.value.set_files({"name": "year-4.csv", "mimeType": "text/csv", "buffer": sheet})
    teacher.press(teacher.button("Mark 4 endings"))
    page.get_by_text("Marking: 0 of 4").wait_for()
    model.may_answer.set()
    page.get_by_text("For you to read: 1 unsure.").wait_for()
    slips = page.get_by_role("link", name="Print the slips").evaluate("link => link.href")
    assert "<b>Cleo</b>" in page.locator(".mark h3").all_inner_texts()

    ben = page.get_by_role("group", name="Your verdict for Ben")
    teacher.press(ben.get_by_role("button", name="Fits"))
    ben.get_by_role("button", name="Undo").wait_for()
    teacher.inspect("class")
    with page.expect_download() as download:
        teacher.press(page.get_by_role("link", name="Marks as CSV"))
    rows = list(csv.reader(io.StringIO(download.value.path().read_text(encoding="utf-8-sig"))))
    assert [row[0] for row in rows if "match" in row] == ["Ada", "Ben", "Dev"]

    for paper in ("slips", "report"):
        page.goto(slips.replace("slips", paper))
        assert all(name in page.inner_text("body") for name in ("Ada", "Ben", "<b>Cleo</b>", "Dev"))
        teacher.inspect(paper)


def test_what_was_read_is_shown_and_corrected_before_marking(visit, model, endings):
    teacher, page = open_desk(visit, "tablet", "touch")
    drop(
        page,
        "Class 3 stories\nLogin,Name,First draft,Revised ending,Anything else?\n"
        f"ada1,Ada,Then {endings['scary']},Then {endings['happy']},\n"
        f"ben2,Ben,Then {endings['sad']},Then {endings['happy']},{WORRYING}\n"
        "cy3,Cy,ABSENT - off sick,,\n",
    )
    teacher.button("They had different cards").wait_for()
    teacher.inspect("question")
    teacher.press(teacher.button("They had different cards"))
    assert "First draft" in page.inner_text("#reading .note >> nth=1")
    page.get_by_label("Name in row 3").fill("Ada Obi")
    page.get_by_label("Card in row 3").select_option("scary")
    page.get_by_role("combobox", name="Endings").select_option(label="C: First draft")
    page.get_by_text("endings from “First draft”").wait_for()
    teacher.inspect("reading")
    assert not model.asked.is_set()

    teacher.press(teacher.button("Mark 3 endings"))
    page.get_by_text("For you to read: 1 worth a private look and 2 not judged.").wait_for()
    assert page.locator(".mark", has_text="Ada Obi").locator(".badge").inner_text() == "Fits"
    assert page.inner_text(".private mark") == f"“{WORRYING}”"
    teacher.press(teacher.button("Correct Ben’s name or card"))
    page.get_by_label("End card").select_option("sad")
    teacher.press(teacher.button("Save"))
    page.locator(".mark", has_text="Ben").locator(".badge", has_text="Fits").wait_for()
    teacher.inspect("flagged")
    slips = teacher.url + page.get_by_role("link", name="Print the slips").get_attribute("href")[1:]
    assert "bitter tears" not in page.request.get(slips).text()
    teacher.press(teacher.button("Use the usual slip"))
    teacher.button("Use the neutral slip").wait_for()
    assert "bitter tears" in page.request.get(slips).text()
    teacher.press(teacher.button("Use the neutral slip"))
    teacher.button("Use the usual slip").wait_for()
    page.goto(slips)
    teacher.inspect("neutral-slip")
    page.goto(slips.replace("slips", "report"))
    assert WORRYING in page.inner_text(".private")
    teacher.inspect("flagged-report")
    page.evaluate("() => { window.print = () => { document.title = 'printed'; }; }")
    teacher.press(teacher.button("Print"))
    assert page.title() == "printed"


def test_an_outage_is_in_the_headline_and_can_be_tried_again(visit, model, sheet):
    teacher, page = open_desk(visit)
    model.down = True
    drop(page, sheet.decode())
    teacher.press(teacher.button("Mark 4 endings"))
    page.get_by_text("For you to read: 4 not judged.").wait_for()
    model.down = False
    teacher.press(teacher.button("Try those again"))
    page.get_by_text("For you to read: 1 unsure.").wait_for()
    page.locator("#failure").wait_for(state="hidden")
    assert sorted(page.locator(".mark .badge").all_inner_texts()) == ["Fits", "Fits", "Not yet", "Unsure"]


def test_dropped_folders_are_read_whole_and_give_the_class_its_name(visit, tmp_path, endings):
    for path in ("Oak/Ann Lee/ending.txt", "Oak/late/Bo Ray.txt", "Elm/Cy Fox.txt"):
        (tmp_path / path).parent.mkdir(parents=True)
        (tmp_path / path).write_text(f"Then {endings['sad']}")
    teacher, page = open_desk(visit)
    browser = page.context.new_cdp_session(page)
    folders = {"items": [], "files": [str(tmp_path / "Oak"), str(tmp_path / "Elm")], "dragOperationsMask": 1}
    for step in ("dragEnter", "dragOver", "drop"):
        browser.send("Input.dispatchDragEvent", {"type": step, "x": 300, "y": 300, "data": folders})
    teacher.press(page.locator("#reading").get_by_role("button", name="Sad"))
    teacher.press(teacher.button("Mark 3 endings"))
    page.get_by_text("Every one has a verdict.").wait_for()
    assert page.inner_text("#summary h2") == "Elm, Oak"
    assert page.locator(".mark h3").all_inner_texts() == ["Cy Fox", "Ann Lee", "Bo Ray"]


def test_a_verdict_outlives_redraws_a_restart_and_a_newer_sheet(visit, server, model, sheet, monkeypatch):
    answers, chat = threading.Semaphore(2), model.chat
    monkeypatch.setattr(model, "chat", lambda *a, **k: answers.acquire(timeout=60) and chat(*a, **k))
    teacher, page = open_desk(visit)
    drop(page, sheet.decode())
    teacher.press(teacher.button("Mark 4 endings"))
    ben = page.get_by_role("group", name="Your verdict for Ben")
    ben.get_by_role("button", name="Fits").hover()
    page.mouse.down()
    answers.release(50)
    page.get_by_text("For you to read").wait_for()
    page.mouse.up()
    ben.get_by_role("button", name="Undo").wait_for()

    server.stop()
    ada = page.get_by_role("group", name="Your verdict for Ada")
    teacher.press(ada.get_by_role("button", name="Not yet"))
    assert re.fullmatch(r"Not saved\.(?!.*saved).*", page.inner_text(".mark .problem"))
    server.start()
    teacher.press(ada.get_by_role("button", name="Not yet"))
    ada.get_by_role("button", name="Undo").wait_for()

    address = page.url
    drop(page, sheet.decode() + "Eve,sad,The kite was lost and she cried.\n")
    page.get_by_label("Keep it as").wait_for()
    teacher.press(teacher.button("Mark 5 endings"))
    page.get_by_text("5 pupils. For you").wait_for()
    assert (page.url, page.locator(".mark .tag").count()) == (address, 2)
