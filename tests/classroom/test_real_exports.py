"""Sheets and folders as forms, learning platforms and teachers really make them."""

import io

import pytest

from narrator.classroom import ChoiceNeeded, SheetOptions, read_dropped

LOST, FOUND = "The kite was lost for ever.", "The kite came down in our garden."
TWO = [("Ida Moss", "sad", LOST), ("Raj Nair", "sad", FOUND)]
TASK = "Kit flew her kite all day. Then the string broke, and it sailed over the wood. Now finish the story."

# The header, then a row for the first name, the surname and the ending.
EXPORTS = {
    "a question about the lesson": (
        "Name,Did you like this ending task?,Your answer",
        "{} {},Yes it was great fun,{}",
    ),
    "a question about feelings": ("Name,How do you feel today?,Ending", "{} {},happy,{}"),
    "a mood that is the pupil's own": ("Name,Mood today,Ending", "{} {},happy,{}"),
    "a mood on arriving": ("Name,Pick your mood for today,Ending", "{} {},happy,{}"),
    "a polite question": ("Name,Would you write your ending here?", "{} {},{}"),
    "feelings about the ending": ("Name,Ending feelings,Your writing", "{} {},I feel good about it,{}"),
    "a quiz": (
        "Total score,Name,Name [Score],Ending,Ending [Score],Ending [Feedback]",
        "0 / 1,{} {},-- / 0,{},-- / 1,",
    ),
    "a quiz in Microsoft Forms": ("Name,Ending,Points - Ending,Feedback - Ending", "{} {},{},0,"),
    "a shared login": ("Email,Name,Your name,Ending", "a@b.example,Class tablet,{} {},{}"),
    "an anonymous login": ("Email,Name,Name2,Ending", "anonymous,,{} {},{}"),
    "name and surname": ("Name,Surname,Ending", "{},{},{}"),
    "surname first": ("Last name,Name,Ending", "{1},{0},{2}"),
    "the story in the question": (f'First name,Last name,"{TASK}"', "{},{},{}"),
    "Moodle": (
        "Identifier,Full name,Status,Online text,Feedback comments",
        'Participant 7,{} {},Submitted for grading,"<p dir=""ltr""><b>{}</b><br></p>",',
    ),
    "a signature": ("Name,Ending", '{0} {1},"{2}\nBy {0} {1}"'),
    "a signature with an age": ("Name,Ending", "{0} {1},{2} By {0} {1} age 8"),
    "a signature in brackets": ("Name,Ending", "{0} {1},{2} ({0} {1})"),
    "a name and class on top": ("Name,Ending", '{0} {1},"{0} {1} 3B\n{2}"'),
    "an introduction": ("Name,Ending", "{0} {1},My name is {0}. {2}"),
    "other names": ("Partner's name,Name of your story,Pupil,Tell us how it ends", "Al,Kites,{} {},{}"),
    "a web page's spaces": ("Name,Ending", "{} {},{}&nbsp;"),
    "a tick for handing in": ("Name,Ending,Check", "{} {},{},x"),
}


@pytest.mark.parametrize(("header", "line"), EXPORTS.values(), ids=EXPORTS)
def test_a_form_gives_its_pupils(read, header, line):
    lines = (line.format(*name.split(), text) for name, _, text in TWO)
    sheet = read("\n".join((header, *lines)), card="sad")
    assert [(row.name, row.card, row.text) for row in sheet.rows] == TWO
    assert not any(row.teacher or row.problem for row in sheet.rows)


@pytest.mark.parametrize(
    "line", ["{0}: {2}", "{0} - {1} - {2}", "1. {0} ({1}): {2}", "{0},{2}", "{0}\n{2}\n"]
)
def test_names_in_a_typed_list_stay_out_of_the_endings(pupils, line):
    assert pupils("\n".join(line.format(*pupil) for pupil in TWO), "typed.txt", card="sad") == TWO


@pytest.mark.parametrize("form", ["{0}: {2}", "{0}\n{2}"])
def test_a_class_typed_into_one_word_file(pupils, word_file, form):
    three = [*TWO, ("Jo Li", "sad", "Nobody ever saw it again.")]
    lines = "\n".join(form.format(*pupil) for pupil in three).split("\n")
    body = "".join(f"<p><r><t>{line}</t></r></p>" for line in lines)
    assert pupils(word_file(body), "3B.docx", card="sad") == three


def test_a_play_script_is_one_pupils_work(pupils, word_file):
    lines = [f"{who}: {LOST}" for who in ("Kit", "Gran", "Owl", "Kit")]
    body = "".join(f"<p><r><t>{line}</t></r></p>" for line in lines)
    assert pupils(word_file(body), "Ida Moss.docx", card="sad") == [("Ida Moss", "sad", "\n".join(lines))]


@pytest.mark.parametrize(
    "top",
    [
        "Tuesday 12th January 2026\nIda Moss, Class 3B\nCard - sad",
        "Ida Moss 3B\nMy card was sad.",
        "Name Ida Moss\n12/1/26\nI got the sad card.",
        "Year 3B\nIda Moss - sad\nWord count: 6",
    ],
)
def test_a_heading_in_a_pupils_own_way_is_not_judged(top):
    files = {
        "3B/ida.txt": f"{top}\n{LOST}".encode(),
        "3B/task_rnair_attempt_2026-01-12-10-00-00.txt": b"Lost.",
    }
    sheet = read_dropped(files, SheetOptions(card="happy"))
    assert [(r.name, r.card, r.text) for r in sheet.rows] == [TWO[0], ("rnair", "happy", "Lost.")]


@pytest.mark.parametrize(
    ("cell", "is_note"),
    [
        *((note, True) for note in ("DNF", "No work handed in", "at the dentist", "(left school)", "#REF!")),
        *((ending, False) for ending in ("Absent friends were never seen again.", "Away she flew.")),
    ],
)
def test_a_teachers_note_is_told_from_an_ending(read, cell, is_note):
    assert bool(read(f"Name,Card,Ending\nIda,sad,{cell}\n").rows[0].problem) == is_note


def test_a_header_that_is_belied_by_its_cells_is_asked_about(read):
    with pytest.raises(ChoiceNeeded) as asked:
        read(f"Name,Card,Your ending,Q4\nIda,sad,I really liked doing it,{LOST}\n")
    assert (asked.value.choices[0], asked.value.samples[0]) == ("Q4", LOST)


def test_every_column_that_is_offered_can_be_chosen(read):
    long = "Kit flew her kite all day, and then the string broke and it sailed right over the wood."
    content = f'Name,"{long}",Q2\nIda,{LOST},Some other words are here.\n'
    with pytest.raises(ChoiceNeeded) as asked:
        read(content, card="sad")
    texts = [[r.text for r in read(content, card="sad", ending_column=c).rows] for c in asked.value.choices]
    assert texts == [[LOST], ["Some other words are here."]]


def test_what_was_read_and_left_out_is_said(read, workbook):
    page = [("Kites",), ("Name", "Card", "First draft", "Revised ending"), ("Ida", "sad", FOUND, LOST)]
    sheet = read(workbook(Oak=page, Elm=[("Raj", "sad", LOST)]), "kites.xlsx")
    assert sheet.summary == (
        "Read 1 pupil from kites.xlsx (Oak): names from “Name”, cards from “Card”, "
        "endings from “Revised ending”."
    )
    assert [note.rpartition(": ")[2] for note in sheet.notes] == [
        "“Elm” (1 row).",
        "row 1 “Kites”.",
        "“First draft”.",
    ]


@pytest.mark.parametrize("note", ["ABSENT - off sick", "absent", "(away)", "N/A", "Not handed in"])
def test_a_note_in_place_of_an_ending_is_not_judged(read, note):
    assert "read as a note" in read(f"name,card,ending\nIda,sad,{note}\n").rows[0].problem


@pytest.mark.parametrize("ending", ["Away they flew.", "Missing her, he cried.", "Sick of it all, he left."])
def test_an_ending_that_starts_like_a_note_is_judged(read, ending):
    assert read(f'name,card,ending\nIda,sad,"{ending}"\n').rows[0].problem == ""


def test_a_merged_card_is_shared(pupils, workbook):
    from openpyxl import load_workbook

    book = load_workbook(io.BytesIO(workbook(Oak=[("Name", "Card", "Ending"), *TWO])))
    book.active.merge_cells("B2:B3")
    book.save(data := io.BytesIO())
    assert pupils(data.getvalue(), card="happy") == TWO


def test_a_formula_with_no_result_is_named(read, workbook):
    (row,) = read(workbook(Oak=[("Name", "Card", "Ending"), ("Ida", "sad", "=Form!C2")])).rows
    assert "no saved result" in row.problem


def paragraphs(*lines):
    return "".join(f"<p><r><t>{line}</t></r></p>" for line in lines)


def word_table(*rows):
    cells = ("".join(f"<tc>{paragraphs(cell)}</tc>" for cell in row) for row in rows)
    return f"<tbl><tr>{'</tr><tr>'.join(cells)}</tr></tbl>"


def test_a_word_table_is_a_class(pupils, word_file):
    assert (
        pupils(word_file(paragraphs("Kites") + word_table(("Pupil", "Card", "Ending"), *TWO)), "a.docx")
        == TWO
    )


WORKSHEETS = {
    "a title": paragraphs("Story endings worksheet", "Name: Ida Moss", "Card: sad", LOST),
    "one line": paragraphs("Name: Ida Moss    Card: sad    Date: 3 May", "My ending:", LOST),
    "a box": word_table(("Name", "Ida Moss"), ("Card", "sad")) + paragraphs(LOST),
    "a box across": word_table(("Name", "Card"), ("Ida Moss", "sad")) + paragraphs(LOST),
    "the task": paragraphs("Name: ____Ida Moss____", "Card: sad", TASK, LOST),
    "struck out": paragraphs("Name: Ida Moss", "Card: sad", LOST)
    + "<p><r><rPr><strike/></rPr><t>Yay!</t></r></p>",
}


@pytest.mark.parametrize("body", WORKSHEETS.values(), ids=WORKSHEETS)
def test_a_worksheet_gives_the_name_the_card_and_the_ending_alone(word_file, body):
    files = {"Oak/Document1.docx": word_file(body), "Oak/Raj Nair.txt": FOUND.encode()}
    ida, _ = read_dropped(files, SheetOptions(card="happy")).rows
    assert (ida.name, ida.card, ida.text) == TWO[0]


@pytest.mark.parametrize(
    ("paths", "heading"),
    [
        (("Ida Moss/ending.txt", "Raj Nair/ending.txt"), ""),
        (("Ida Moss - Kite story.txt", "Raj Nair - Kite story.txt"), ""),
        (("Ida Moss_71_assignsubmission_file_/kite.txt", "Raj Nair_72_assignsubmission_file_/a.txt"), ""),
        (("mossida_11_9001_Kite.txt", "nairraj_LATE_12_9002_Kite.txt"), "{}\n"),
    ],
)
def test_handed_in_files_are_named_for_their_pupils(paths, heading):
    files = {
        f"Oak/{p}": (heading.format(name) + text).encode()
        for p, (name, _, text) in zip(paths, TWO, strict=True)
    }
    sheet = read_dropped(files, SheetOptions(card="sad"))
    assert (sheet.name, [(row.name, row.card, row.text) for row in sheet.rows]) == ("Oak", TWO)
