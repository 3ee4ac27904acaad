import pytest

from narrator.classroom import SheetOptions, read_sheet
from narrator.errors import UserError


def class_of(folder, files, **options):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return read_sheet(folder, SheetOptions(**options))


@pytest.mark.parametrize(
    ("filename", "content"),
    [
        ("Ada Obi - sad.txt", "The kite was lost."),
        ("Ada_Obi_SAD.TXT", "The kite was lost.\r\n".encode("utf-16")),
        ("Ada Obi (sad ending).txt", "Ada Obi\n\nThe kite was lost."),
        ("sad/Ada Obi.txt", "The kite was lost.\nby Ada Obi"),
        ("Ada Obi.txt", "Sad ending\nThe kite was lost."),
        ("scan 4.txt", "Name: Ada Obi\nDate: 3 May\nEnd card: Sad\n\nEnding: The kite was lost."),
    ],
)
def test_name_and_card_are_found_and_kept_out_of_the_ending(tmp_path, filename, content):
    (row,) = class_of(tmp_path, {filename: content}).rows
    assert (row.name, row.card, row.text) == ("Ada Obi", "sad", "The kite was lost.")


def test_a_word_file_is_read_as_it_is_shown(tmp_path, word_file):
    body = (
        "<p><pPr><tabs><tab/></tabs></pPr><r><t>The ki</t></r><r><t>te </t></r><del><r><t>flew</t></r></del>"
        "<ins><r><t>fell.</t></r></ins></p><p><r><t>It</t><tab/><t>tore.</t></r></p>"
    )
    (row,) = class_of(tmp_path, {"Joy Hope.docx": word_file(body)}, card="sad").rows
    assert (row.name, row.card, row.text) == ("Joy Hope", "sad", "The kite fell.\nIt tore.")


def test_bad_files_are_rows_and_other_files_are_mentioned(tmp_path, word_file):
    files = {
        "pupil 10.txt": "It left.",
        "pupil 2.docx": "not a Word file",
        "pupil 3.docx": word_file("<p>"),
        "pupil 4.txt": "",
        "~$pupil 2.docx": "lock",
        ".DS_Store": "x",
        "pupil 5.pdf": "x",
    }
    sheet = class_of(tmp_path, files, card="sad")
    found = [(row.name, row.text, "damaged" in row.problem) for row in sheet.rows]
    assert found == [
        ("pupil 2", "", True),
        ("pupil 3", "", True),
        ("pupil 4", "", False),
        ("pupil 10", "It left.", False),
    ]
    assert sheet.notes == (
        "Left out 1 file that cannot be read, as only .txt, .docx and recordings can: pupil 5.pdf.",
    )


def test_a_folder_with_no_writing(tmp_path):
    with pytest.raises(UserError, match="give one at a time"):
        class_of(tmp_path, {"class.csv": "name"})
