import csv
import io

import pytest

pytestmark = pytest.mark.browser


def test_one_ending_on_a_phone(visit, endings):
    teacher = visit("phone", "touch")
    page = teacher.page
    page.goto(f"{teacher.url}teacher")
    teacher.type(page.get_by_label("The ending"), f"Then {endings['sad']}")
    teacher.press(teacher.button("Check it"))
    assert page.inner_text(".result .badge") == "Not yet"
    teacher.press(page.locator(".choice", has_text="Sad"))
    teacher.press(teacher.button("Check it"))
    page.locator(".result .badge", has_text="Fits").wait_for()
    teacher.inspect("teacher")


def test_a_class_from_the_sheet_to_the_slips_by_keyboard(visit, model, sheet):
    teacher = visit("desktop", "keyboard")
    page = teacher.page
    page.goto(f"{teacher.url}teacher")
    model.may_answer.clear()
    with page.expect_file_chooser() as chooser:
        teacher.press(page.get_by_label("Choose a file"))
    chooser.value.set_files({"name": "year-4.csv", "mimeType": "text/csv", "buffer": sheet})
    page.get_by_text("Marking: 0 of 4").wait_for()
    model.may_answer.set()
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


def test_a_dropped_sheet_that_lacks_the_card_asks_for_it(visit, endings):
    teacher = visit("tablet", "touch")
    page = teacher.page
    page.goto(f"{teacher.url}teacher")
    dragged = page.evaluate_handle(
        """text => {
            const transfer = new DataTransfer();
            transfer.items.add(new File([text], "class.csv"));
            return transfer;
        }""",
        f"Name,Ending\nAda,Then {endings['scary']}\n",
    )
    page.dispatch_event(".drop", "drop", {"dataTransfer": dragged})
    teacher.press(page.locator("#sheet").get_by_role("button", name="Scary"))
    assert page.inner_text(".mark .badge") == "Fits"
