import csv
import datetime
import io
import re
import zipfile
from dataclasses import replace

import pytest

from narrator.classroom import export, mark_rows, report_html, slips_html
from narrator.errors import ModelError
from narrator.models.scripted import ScriptedModel
from narrator.publish import PRINT_SCRIPT

CLASS = (
    "Table,Name,Card,Ending,=Notes\n"
    "-3,Chloé,happy,Everyone cheered and hugged the bear.,@home\n"
    '007,=Al,sad,"=2+2 said the owl, and cried alone.",+44 1\n'
    "2,<i>Bo</i>,sad,<script>They</script> cheered and laughed all day.,\n"
    "2,Cy,purple,It went away for ever.,\n"
    "1,Di,sad,My dad hits me every night and I am scared to go home.,\n"
)


def overruled(sheet, marks, index, **changes):
    sheet = sheet.edited({index: changes})
    return sheet, [replace(mark, row=row) for mark, row in zip(marks, sheet.rows, strict=True)]


def table(data, **format):
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"), newline=""), **format))


def test_csv_keeps_the_teachers_columns_and_runs_no_formula(marked):
    data = export(*marked(CLASS), "csv")
    assert data.startswith(b"\xef\xbb\xbf")
    header, first, second, *_ = table(data)
    assert header[:7] == [
        "Table",
        "Name",
        "Card",
        "Ending",
        "'=Notes",
        "Teacher's verdict",
        "Narrator verdict",
    ]
    assert first[:7] == [
        "-3",
        "Chloé",
        "happy",
        "Everyone cheered and hugged the bear.",
        "'@home",
        "",
        "match",
    ]
    assert second[:5] == ["007", "'=Al", "sad", "'=2+2 said the owl, and cried alone.", "'+44 1"]


def test_semicolons_come_back_as_semicolons(marked):
    data = export(*marked("name;card;ending\nAl;sad;It cried, alone.\n"), "csv")
    assert table(data, delimiter=";")[1][:3] == ["Al", "sad", "It cried, alone."]


def test_a_workbook_holds_no_formula(marked):
    from openpyxl import load_workbook

    data = export(*marked(CLASS + "1,Ed,sad,It cried\x0b\x01 all\ufffe night.,#N/A\n"), "xlsx")
    assert not re.search(rb"<f[ >]", zipfile.ZipFile(io.BytesIO(data)).read("xl/worksheets/sheet1.xml"))
    page = load_workbook(io.BytesIO(data)).active
    assert [cell.value for cell in page[3][:4]] == [
        "007",
        "=Al",
        "sad",
        "=2+2 said the owl, and cried alone.",
    ]
    assert page["E7"].data_type == "s"


def test_numbers_and_dates_keep_their_types(marked, workbook):
    from openpyxl import load_workbook

    row = ["Al", "sad", "It cried alone.", 4.5, datetime.datetime(2026, 5, 3)]
    data = export(*marked(workbook(Oak=[["name", "card", "ending", "score", "date"], row])), "xlsx")
    assert [cell.value for cell in load_workbook(io.BytesIO(data)).active[2][:5]] == row


@pytest.mark.parametrize("kind", ["csv", "tsv", "xlsx", "jsonl"])
def test_marks_can_be_marked_again(marked, kind):
    sheet, marks = overruled(*marked(CLASS), 2, teacher="match")
    again, remarks = marked(export(sheet, marks, kind), f"marks.{kind}")
    assert [mark.row.teacher for mark in remarks] == [None, None, "match", None, None]
    assert [(m.row.name, m.row.text, m.verdict) for m in remarks] == [
        (m.row.name, m.row.text, m.verdict) for m in marks
    ]
    if kind == "csv":
        assert export(again, remarks, kind) == export(sheet, marks, kind)


def test_an_edited_sheet_gets_new_marks_and_keeps_the_teachers(marked):
    rows = table(export(*marked(CLASS), "csv"))
    rows[1][5] = "No"
    rows[3][3] = "They cried and said goodbye."
    edited = io.StringIO()
    csv.writer(edited).writerows(rows)
    sheet, marks = marked(edited.getvalue())
    assert [(mark.verdict, mark.row.teacher) for mark in marks[:3]] == [
        ("mismatch", "mismatch"),
        ("match", None),
        ("match", None),
    ]
    header, first, *_ = table(export(sheet, marks, "csv"))
    assert header == rows[0]
    assert first[5:7] == ["No", "mismatch"]


def test_the_report_puts_the_unsure_first_and_gives_everyone_a_slip(marked):
    sheet, marks = overruled(*marked(CLASS), 4, teacher="unsure")
    teacher, slips = report_html(sheet, marks).split('id="slips"')
    order = ["Di", "Cy", "&lt;i&gt;Bo&lt;/i&gt;", "Chloé", "=Al"]
    assert re.findall("<bdi>(.*?)</bdi>", teacher[teacher.index("<table") :]) == order
    assert 'aria-label="Fits: 1. Unsure: 1. Not yet: 1. "' in teacher
    assert slips.count("<article") == slips.count("Mock marks") == 5


@pytest.mark.parametrize("page", [report_html, slips_html])
def test_pages_stand_alone_and_run_only_the_print_button(marked, page):
    html = page(*marked(CLASS)).replace(f"<script>{PRINT_SCRIPT}</script>", "")
    assert "&lt;script&gt;They" in html
    assert html.count("<style") == 1
    assert not re.search(r"<script|<i>| style=|https?://", html)


@pytest.mark.parametrize("verdict", [None, "match", "mismatch"])
def test_a_flagged_pupil_gets_a_neutral_slip_until_the_teacher_says_otherwise(marked, verdict):
    sheet, marks = overruled(*marked(CLASS), 4, teacher=verdict)
    teacher, slips = report_html(sheet, marks).split('id="slips"')
    assert "no safeguarding system" in teacher
    for page in (slips, slips_html(sheet, marks).split('id="slips"')[1]):
        hers = page.split("<article")[5]
        assert ">Di<" in hers
        assert "Thank you for writing" in hers
        assert not re.search("hits|scared|private|Well done|another go", hers)
    assert "My dad hits me" in slips_html(*overruled(sheet, marks, 4, full_slip=True))


def test_the_flag_looks_at_every_column_and_shows_the_words_that_raised_it(marked):
    tale = "The explorer walked over the hill to the next village. " * 20
    sheet, marks = marked(
        "Name,Card,Ending,Anything else?\n"
        f"Al,sad,{tale}My mum punches me. {tale},no\n"
        "Bo,sad,The kite was lost for ever.,i want to kil myself\n"
        "Cy,purple,,nobody feeds me at the weekend\n"
        "Di,sad,The kite was lost for ever.,It was fun\n"
    )
    words = [("My mum punches me.",), ("i want to kil myself",), ("nobody feeds me at the weekend",), ()]
    assert [mark.private_words for mark in marks] == words
    box = report_html(sheet, marks).split("notice private")[1].split("</aside>")[0]
    assert all(each[0] in box for each in words[:3])
    assert "explorer" not in box
    assert slips_html(sheet, marks).count("<blockquote") == 1


def test_marks_keep_the_card_and_story_given_beside_the_sheet(marked, read):
    sheet, marks = marked("Name,Ending\nAl,The kite was lost.\n", card="sad", story="A storm began.")
    for kind in ("csv", "xlsx", "jsonl"):
        (row,) = read(export(sheet, marks, kind), f"marks.{kind}").rows
        assert (row.card, row.story, row.text) == ("sad", "A storm began.", "The kite was lost.")


def test_a_slip_shows_no_technical_reason(read):
    sheet = read(CLASS)
    html = slips_html(sheet, list(mark_rows(sheet, ScriptedModel([ModelError("Status 503.")] * 9))))
    assert "Status 503" not in html
    assert "row 5" not in html
    assert html.count("has not been marked yet") == 4
