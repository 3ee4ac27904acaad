import csv
import io
import json
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from narrator.classroom import ChoiceNeeded, read_sheet, read_upload
from narrator.errors import UserError
from narrator.files import MAX_FILE_BYTES, MAX_ROWS, disk

HEADER = ("Name", "Card", "Ending")
CLASS = [
    ("Chloé", "happy", "They cheered, clapped; and danced | all night."),
    ("Björn", "sad", 'She said "farewell", and\nthe train left.'),
    ("Björn", "scary", ""),
]


def separated(rows=(HEADER, *CLASS), **format):
    text = io.StringIO()
    csv.writer(text, **format).writerows(rows)
    return text.getvalue()


def json_lines(**format):
    return "\n".join(json.dumps(dict(zip(HEADER, row, strict=True)), **format) for row in CLASS)


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_any_separator_and_encoding(pupils, separator, encoding):
    assert pupils(separated(delimiter=separator).encode(encoding)) == CLASS


SAME_CLASS = {
    "title": "Story endings, by name and card: spring term for Year 3\n\n" + separated(),
    "details above": "Teacher:,Ms Lee\nCard:,sad\n,,\n" + separated(),
    "comment": "# name of the ending task\n" + separated(),
    "sep line": "sep=;\n" + separated(delimiter=";"),
    "empty rows": separated([HEADER, (), CLASS[0], ("", " ", ""), *CLASS[1:], ("", "", "")]),
    "fence": f"```csv\n{separated()}```\n",
    "total": separated([HEADER, *CLASS, ("Total", "", "3")]),
    "header again": separated([HEADER, CLASS[0], HEADER, *CLASS[1:]]),
    "reversed": separated([row[::-1] for row in (HEADER, *CLASS)]),
    "empty edges": separated([("", *row, "") for row in (HEADER, *CLASS)]),
    "all quoted": separated(quoting=csv.QUOTE_ALL).replace('","', '", "'),
    "old Mac": separated(lineterminator="\r"),
    "decomposed": unicodedata.normalize("NFD", separated()),
    "no-break spaces": separated().replace(" ", "\xa0"),
    "full width": separated().replace("sad", "ｓａｄ"),
    "card spellings": separated().replace("happy", " HAPPY ending.").replace("scary", "Scarey"),
    "no header": separated(CLASS),
    "JSON Lines": json_lines(),
    "JSON indented": json_lines(indent=2),
    "JSON array": "[" + json_lines().replace("}\n", "},") + "]",
    "JSON by hand": "// mine\n[\n" + json_lines().replace("}", ",},") + "\n]",
}


@pytest.mark.parametrize("content", SAME_CLASS.values(), ids=SAME_CLASS)
def test_layouts_give_the_same_class(pupils, content):
    assert pupils(content) == CLASS


@pytest.mark.parametrize(
    "header",
    [
        ("PUPIL", "END CARD", "STORY ENDING"),
        ("studentName", "target_mood", "text"),
        ("Child's name", "Type of ending", "Response"),
        ("Who are you?", "What card did you pick?", "How does your story end?"),
        ("Your name", "Which ending did you get?", "Write an ending that suits your card"),
        ("Author", "Ending", "Story"),
        ("Name", "Given", "Answer"),
        ("Prénom", "Carte", "Fin"),
    ],
)
def test_ordinary_headers(pupils, header):
    assert pupils(separated([header, *CLASS])) == CLASS


def test_other_columns_are_not_mistaken(read):
    sheet = read(
        "ID,Teacher,Class name,Surname,First name,Ending score,Story so far,Ending,Card,Mark,Ending notes\n"
        "17,Ms Lee,3B,Okafor,Ada,4,A fox got lost.,It came home.,happy,7,Lovely ending\n"
    )
    (row,) = sheet.rows
    assert (row.name, row.story, row.text, row.teacher) == (
        "Ada Okafor",
        "A fox got lost.",
        "It came home.",
        None,
    )
    assert sheet.notes == ()


@pytest.mark.parametrize("names", [("Q1", "q2", "Q3"), ("A", "b", "C"), ("1", "2", "3")])
def test_columns_can_be_named(pupils, names):
    options = dict(zip(("name_column", "card_column", "ending_column"), names, strict=True))
    assert pupils("My title\n" + separated([("Q1", "Q2", "Q3"), *CLASS]), **options) == CLASS


@pytest.mark.parametrize(
    ("content", "options", "option", "choices"),
    [
        ("name,card,Ending 1,Ending 2\nAl,sad,a,b", {}, "ending_column", ("Ending 1", "Ending 2")),
        ("name,card,ending,ending\nAl,sad,a,b", {}, "ending_column", ("C", "D")),
        (
            "name,card,notes\nAl,sad,He was away all of last week.",
            {},
            "ending_column",
            ("card", "notes"),
        ),
        ("name,card,mood card,ending\nAl,sad,happy,b", {}, "card_column", ("card", "mood card")),
        ("name,ending\nAl,It left.", {}, "card", ("happy", "sad", "scary", "surprise")),
        ("name,card,ending\nAl,sad,a", {"ending_column": "txt"}, "ending_column", ("name", "card", "ending")),
        ("a,b\nAl,x", {"name_column": "a", "ending_column": "a"}, "ending_column", ("b",)),
    ],
)
def test_real_doubt_is_asked_about(read, content, options, option, choices):
    with pytest.raises(ChoiceNeeded) as asked:
        read(content, **options)
    assert (asked.value.option, asked.value.choices) == (option, choices)
    assert f"--{option.replace('_', '-')}" in str(asked.value)


def test_one_card_fills_the_gaps_only(read):
    sheet = read("name,card,ending\nAl,,It left.\nBo,happy,It came.", card="sad")
    assert [row.card for row in sheet.rows] == ["sad", "happy"]
    assert "card of their own" in sheet.notes[0]


@pytest.mark.parametrize("header", ["", "Ending\n"])
def test_a_bare_list_of_endings_keeps_its_commas(pupils, header):
    endings = ["It rained, and the kite was lost.", "At last, the boat sank with the gold."]
    assert pupils(header + "\n".join(endings), card="sad") == [("", "sad", ending) for ending in endings]


@pytest.mark.parametrize(
    "ending",
    ['"Run, he said', '"Help!" she cried.', "It rained, and rained, and rained.", 'A 6" worm, she said'],
)
def test_an_ending_typed_without_quoting_is_read_whole(pupils, ending):
    found = pupils(f'name,card,ending\nAl,sad,{ending}\nBo,happy,"Hello, sun."\nCy,sad,Gone.\n')
    assert found == [("Al", "sad", ending), ("Bo", "happy", "Hello, sun."), ("Cy", "sad", "Gone.")]


@pytest.mark.parametrize(
    ("bad", "complaint"),
    [
        ("Al,It left.,purple", "“purple” is not an End card"),
        ("Al,It left.,happy or sad", "is not an End card"),
        ("Al,It left.", "no End card"),
        ("Al,It left, at last.,sad", "more cells than the header"),
        (f"Al,{'la ' * 70_000},sad", "limit of 20,000 characters"),
    ],
    ids=range(5),
)
def test_a_bad_row_is_named_and_the_rest_go_on(read, bad, complaint):
    first, second = read(f"name,ending,card\n\n{bad}\nBo,It came.,happy\n").rows
    assert complaint in first.problem
    assert "row 3" in first.problem
    assert (second.text, second.problem) == ("It came.", "")


@pytest.mark.parametrize(
    "bad", ['{"name": "Al", "card": "sa', "oops", "[1, 2]", "{" + '"a":[' * 5000], ids=range(4)
)
def test_a_bad_json_line_is_one_bad_row(read, bad):
    good = '{"name": "Bo", "card": "sad", "text": "It\u2028left."}'
    rows = read(f"{good}\n{bad}\n{good.replace('name', 'Name')}\n", "class.jsonl").rows
    assert [(row.name, "line 2" in row.problem) for row in rows] == [("Bo", False), ("", True), ("Bo", False)]


def test_the_class_is_found_among_other_worksheets(pupils, workbook):
    data = workbook(
        About=[["Story endings"], ["Spring"]], Year3=[[], *([None, *row] for row in (HEADER, *CLASS))]
    )
    assert pupils(data, "misnamed.csv") == CLASS


def test_two_classes_in_a_workbook_need_a_choice(pupils, workbook):
    data = workbook(Oak=[HEADER, CLASS[0]], Elm=[HEADER, CLASS[1]])
    with pytest.raises(ChoiceNeeded, match=r"Oak.*Elm"):
        pupils(data)
    assert pupils(data, worksheet="elm") == [CLASS[1]]


def test_writing_stored_as_a_formula_is_still_writing(pupils, workbook):
    data = workbook(Oak=[HEADER, (12, "sad", "=2 was all she had left"), ("Al", "sad", '=IF(A1,"","")')])
    assert pupils(data) == [("12", "sad", "=2 was all she had left"), ("Al", "sad", "")]


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (b"", "is empty"),
        (b"name,card,ending\n", "no pupils"),
        (b"PK\x03\x04 cut short", "damaged"),
        (b"\xd0\xcf\x11\xe0 old", "Save it as .xlsx"),
        (b"%PDF-1.7", "is a PDF"),
        (bytes(range(32)) * 9, "not a plain text file"),
        (b"name,card,ending\n" + b"a,sad,b\n" * (MAX_ROWS + 1), "20,000 rows"),
        (b'{"text": "a"}\n' * (MAX_ROWS + 1), "20,000 rows"),
        (b"name,card,ending" + b",x" * 300, "200 columns"),
        (b"a" * (MAX_FILE_BYTES + 1), "20 MB"),
    ],
    ids=range(10),
)
def test_a_file_that_cannot_be_used_is_refused_by_name(read, content, complaint):
    with pytest.raises(UserError, match=rf"class\.csv.*{complaint}"):
        read(content)


def test_the_unpacked_size_is_limited(read, workbook, monkeypatch):
    data = workbook(Oak=[HEADER, ("Al", "sad", "a" * 30_000)])
    monkeypatch.setattr(disk, "MAX_UNPACKED_BYTES", 2 * len(data))
    with pytest.raises(UserError, match="unpacks to more"):
        read(data)


def test_a_missing_file(tmp_path):
    with pytest.raises(UserError, match="no file or folder"):
        read_sheet(tmp_path / "gone.csv")


@settings(max_examples=60, deadline=None)
@given(
    st.lists(st.text('ab ,;\t|"\n', max_size=12).map("It {} ends".format), min_size=1),
    st.sampled_from(",;\t"),
)
def test_whatever_a_spreadsheet_quotes_is_read_back(endings, separator):
    content = separated([HEADER, *(("Al", "sad", ending) for ending in endings)], delimiter=separator)
    assert [row.cells[2] for row in read_upload(content.encode(), "class.csv").rows] == endings
