import csv
import io
import os
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from narrator.errors import UserError
from narrator.files import UnsavedFormula, decode, read_file, read_tables, read_word, write_whole

ROWS = [
    ("Name", "Card", "Ending"),
    ("Zoë", "happy", "They didn’t stop; they cheered, and danced."),
    ("José", "sad", 'She said "farewell", and\nthe café shut.'),
]


def separated(rows=ROWS, **format):
    text = io.StringIO()
    csv.writer(text, **format).writerows(rows)
    return text.getvalue()


def texts(data, name="a.csv", **options):
    (table,) = read_tables(data.encode() if isinstance(data, str) else data, name, **options)
    return [row.texts for row in table.rows]


def zipped(parts):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return data.getvalue()


def workbook(cells, merged=(), edit=lambda part: part):
    book, data = Workbook(), io.BytesIO()
    for place, value in cells.items():
        book.active[place] = value
    for cells in merged:
        book.active.merge_cells(cells)
    book.save(data)
    with zipfile.ZipFile(data) as archive:
        return zipped({name: edit(archive.read(name)) for name in archive.namelist()})


def word(body, part="word/document.xml"):
    return zipped({part: f'<document xmlns="urn:w" xmlns:w="urn:w"><body>{body}</body></document>'})


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252", "mac_roman"])
def test_separators_line_ends_and_encodings(separator, line_end, encoding):
    text = separated(delimiter=separator, lineterminator="\n").replace("\n", line_end)
    assert texts(text.encode(encoding)) == ROWS


@pytest.mark.parametrize("text", ["BMX\nkite\n", "MZ,sad,Zoë left.\n", "a\n" * 200_000 + "é"], ids=range(3))
def test_text_is_never_mistaken_for_another_kind_of_file(text):
    assert decode(text.encode(), "a.txt") == text


def test_a_guessed_encoding_is_mentioned():
    assert "not saved as UTF-8" in read_tables(separated().encode("cp1252"), "a.csv")[0].notes[0]
    assert read_tables(separated().encode("utf-16"), "a.csv")[0].notes == ()


@pytest.mark.parametrize(
    "lines",
    [
        ['Al,sad,"Go he said', "Bo,sad,It left.", 'Cy,happy,They said yes"'],
        ['Al,sad,"Go he said', 'Cy,happy,They said yes"'],
        ['sad,"Go he said', "sad,It left.", 'happy,They said yes"'],
        ['sad,"Go he said', "sad,It left."],
    ],
)
def test_stray_quotation_marks_swallow_no_rows(lines):
    assert texts("\n".join(lines)) == [tuple(line.split(",")) for line in lines]


@pytest.mark.parametrize("ending", ["It ran.\nThen, at last, it hid.", "It ran\nand ran,and ran,and hid"])
def test_a_quoted_cell_of_several_lines_stays_one(ending):
    assert texts(separated([ROWS[0], ("Al", "sad", ending)]))[1] == ("Al", "sad", ending)


@settings(max_examples=60, deadline=None)
@given(st.lists(st.text('ab ,;\t|"\n', max_size=12).map("It {} ends".format), min_size=1))
def test_whatever_a_spreadsheet_quotes_is_read_back(endings):
    (table,) = read_tables(f"sep=,\n{separated([('Al', 'sad', e) for e in endings])}".encode(), "a.csv")
    assert [row.cells[2] for row in table.rows] == endings


def test_rows_are_numbered_as_the_user_sees_them():
    for data in (b"\n\n,a\n,,\n,b", workbook({"B3": "a", "B5": "b"})):
        (table,) = read_tables(data, "a")
        assert [(row.place, row.texts) for row in table.rows] == [("row 3", ("", "a")), ("row 5", ("", "b"))]


def test_cells_merged_downwards_share_their_value():
    data = workbook({"A1": "Title", "A2": "Al", "B2": "sad", "A3": "Bo", "A4": 7}, ["A1:B1", "B2:B3"])
    assert texts(data) == [("Title", ""), ("Al", "sad"), ("Bo", "sad"), ("7", "")]


def test_a_formula_with_no_saved_result_is_told_from_writing():
    (table,) = read_tables(workbook({"A1": "=C9", "B1": '=IF(A1,"","")', "C1": "=2 was all <she> had"}), "a")
    assert [isinstance(cell, UnsavedFormula) for cell in table.rows[0].cells] == [True, True, False]
    assert table.rows[0].texts == ("", "", "=2 was all <she> had")


def test_a_formula_gives_its_saved_result():
    def with_result(part):
        return part.replace(b'<c r="A1"><f>C9</f><v></v>', b'<c r="A1" t="str"><f>C9</f><v>It left.</v>')

    assert texts(workbook({"A1": "=C9"}, edit=lambda p: with_result(p.replace(b"<v />", b"<v></v>")))) == [
        ("It left.",)
    ]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (b"schemas.openxmlformats.org/spreadsheetml/2006/main", b"purl.oclc.org/ooxml/spreadsheetml/main"),
        (b"</fills>", b"<fill/></fills>"),
    ],
)
def test_workbooks_from_other_programs(old, new):
    assert texts(workbook({"A1": "Zoë"}, edit=lambda part: part.replace(old, new))) == [("Zoë",)]


def test_an_opendocument_workbook():
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    cell = '<table:table-cell office:value-type="string"><text:p>Zoë</text:p></table:table-cell>'
    table = f'<table:table table:name="Oak"><table:table-row>{cell}</table:table-row></table:table>'
    parts = {"mimetype": kind, "META-INF/manifest.xml": "<m/>", "content.xml": f"<d>{table}</d>"}
    assert texts(zipped(parts)) == [("Zoë",)]


@pytest.mark.parametrize("part", ["word/document.xml", "word/document2.xml"])
def test_a_word_file_is_read_as_it_is_shown(part):
    body = (
        "<p><r><t>The ki</t></r><r><t>te </t></r><del><r><t>flew</t></r></del>"
        "<r><rPr><strike/></rPr><t>rose</t></r>"
        '<ins><r><rPr><strike w:val="0"/></rPr><t>fell.</t></r></ins></p>'
        "<sdt><sdtPr><showingPlcHdr/></sdtPr><p><r><t>Click here</t></r></p></sdt>"
    )
    found = read_word(word(body, part), "a.docx")
    assert (found.text, found.struck_out) == ("The kite fell.\n", "rose")


def test_a_word_table():
    def cell(text, style=""):
        return f"<tc><tcPr>{style}</tcPr><p><r><t>{text}</t></r></p></tc>"

    first = cell("Al") + cell("sad", '<vMerge w:val="restart"/>')
    data = word(f"<tbl><tr>{first}</tr><tr>{cell('Bo')}{cell('', '<vMerge/>')}</tr></tbl>")
    assert texts(data) == [("Al", "sad"), ("Bo", "sad")]


@pytest.mark.parametrize(
    ("data", "complaint"),
    [
        (b"PK\x03\x04 cut short", "damaged"),
        (word("<p>"), "damaged"),
        (zipped({"xl/workbook.xml": "<"}), "damaged"),
        (zipped({"photo.png": ""}), "not a workbook"),
        (b"\xd0\xcf\x11\xe0 old", "Save it as .xlsx"),
        (b"%PDF-1.7", "is a PDF"),
        (bytes(range(32)) * 9, "not a plain text file"),
        (b"a\n" * 200, "limit of 100 rows"),
        (b'{"text": "a"}\n' * 101, "limit of 100 rows"),
        (b"x," * 300, "200 columns"),
        (workbook({"A1": "a", "XFD900000": "b"}), "column XFD and row 900,000"),
        (zipped({"xl/a": " " * 50_000_001}), "unpacks to more"),
    ],
    ids=range(12),
)
def test_a_file_that_cannot_be_read_is_refused_with_the_cause(data, complaint):
    with pytest.raises(UserError, match=f"^mine .*{complaint}"):
        read_tables(data, "mine", max_rows=100)


def test_a_file_over_the_limit_is_refused(tmp_path):
    (tmp_path / "big").write_bytes(b"a" * 1_000_001)
    with pytest.raises(UserError, match="limit of 1 MB"):
        read_file(tmp_path / "big", 1_000_000)


def test_a_full_disk_leaves_the_earlier_file_whole(tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    target = tmp_path / "new" / "marks.csv"
    write_whole(target, "Zoë")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(UserError, match="No space left"):
        write_whole(target, b"other")
    assert [(path.name, path.read_bytes()) for path in target.parent.iterdir()] == [
        ("marks.csv", b"Zo\xc3\xab")
    ]
