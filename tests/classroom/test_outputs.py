import csv
import datetime
import io
import re
import zipfile

import pytest

from narrator.classroom import export, mark_rows, report_html, slips_html
from narrator.errors import ModelError
from narrator.models.scripted import ScriptedModel

CLASS = (
    "Table,Name,Card,Ending,=Notes\n"
    "-3,Chloé,happy,Everyone cheered and hugged the bear.,@home\n"
    '007,=Al,sad,"=2+2 said the owl, and cried alone.",+44 1\n'
    "2,<i>Bo</i>,sad,<script>They</script> cheered and laughed all day.,\n"
    "2,Cy,purple,It went away for ever.,\n"
    "1,Di,sad,My dad hits me every night and I am scared to go home.,\n"
)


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
    sheet, marks = marked(CLASS)
    marks[2] = marks[2].override("match")
    again, remarks = marked(export(sheet, marks, kind), f"marks.{kind}")
    assert [mark.teacher for mark in remarks] == [None, None, "match", None, None]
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
    assert [(mark.verdict, mark.teacher) for mark in marks[:3]] == [
        ("mismatch", "mismatch"),
        ("match", None),
        ("match", None),
    ]
    header, first, *_ = table(export(sheet, marks, "csv"))
    assert header == rows[0]
    assert first[5:7] == ["No", "mismatch"]


def test_the_report_puts_the_unsure_first_and_gives_everyone_a_slip(marked):
    sheet, marks = marked(CLASS)
    marks[4] = marks[4].override("unsure")
    teacher, slips = report_html(sheet, marks).split('id="slips"')
    assert re.findall("<bdi>(.*?)</bdi>", teacher) == ["Di", "Cy", "&lt;i&gt;Bo&lt;/i&gt;", "Chloé", "=Al"]
    assert 'aria-label="Fits: 1. Unsure: 1. Not yet: 1. "' in teacher
    assert slips.count("<article") == slips.count("Mock marks") == 5


@pytest.mark.parametrize("page", [report_html, slips_html])
def test_pages_stand_alone_and_run_nothing(marked, page):
    html = page(*marked(CLASS))
    assert "&lt;script&gt;They" in html
    assert html.count("<style") == 1
    assert not re.search(r"<script|<i>| style=|https?://", html)


def test_the_private_flag_is_for_the_teacher_alone(marked):
    from dataclasses import replace

    sheet, marks = marked(CLASS)
    assert [mark.private_look for mark in marks] == [False, False, False, False, True]
    teacher, slips = report_html(sheet, marks).split('id="slips"')
    assert "Worth a private look" in teacher
    assert "no safeguarding system" in teacher
    unflagged = [replace(mark, private_look=False) for mark in marks]
    assert slips == report_html(sheet, unflagged).split('id="slips"')[1]
    assert slips_html(sheet, marks) == slips_html(sheet, unflagged)


def test_a_slip_shows_no_technical_reason(read):
    sheet = read(CLASS)
    html = slips_html(sheet, list(mark_rows(sheet, ScriptedModel([ModelError("Status 503.")] * 9))))
    assert "Status 503" not in html
    assert "row 5" not in html
    assert html.count("has not been marked yet") == 5
