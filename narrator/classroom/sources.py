"""From a file, a folder or an upload to a class."""

import os
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path, PurePosixPath

from narrator.classroom.class_tables import has_class_header, read_class_table, separator_fit, typed_list
from narrator.classroom.headers import FILE_HEADERS, guess_headers, meaning
from narrator.classroom.pupil_files import PupilWork, labelled_pupils, names_and_cards, read_work
from narrator.classroom.recordings import GAP, Listen, is_recording, spoken_work
from narrator.classroom.sheet import ChoiceNeeded, Sheet, SheetOptions, counted, in_quotes, left_out
from narrator.errors import UserError
from narrator.files import (
    MAX_ROWS,
    CellTable,
    TableRow,
    WordFile,
    cell_text,
    check_size,
    decode,
    file_kind,
    read_file,
    read_tables,
    read_word,
)
from narrator.hearing import Heard
from narrator.models.speech import MAX_RECORDING_BYTES
from rules import MOODS

Upload = bytes | Heard | UserError
"""A file, or what came of hearing it already."""
_Files = Mapping[PurePosixPath, Callable[[], Upload]]
_PUPIL_FILES = (".txt", ".docx")
_HEADERS = ("Name", "Card", "Ending", "Story so far", *FILE_HEADERS)


def read_sheet(path: Path | str, options: SheetOptions | None = None, listen: Listen | None = None) -> Sheet:
    """A table, or a folder of .txt and .docx files and, with `listen`, recordings. Raises UserError."""
    path, options = Path(path), options or SheetOptions()
    if path.is_dir():
        folder, found = path, [*islice(_files_in(path), MAX_ROWS + 1)]
    elif listen and is_recording(path) and path.is_file():
        folder, found = path.parent, [path]
    else:
        return read_upload(read_file(path), path.name, options)
    files = {PurePosixPath(file.relative_to(folder).as_posix()): partial(_contents, file) for file in found}
    return _with_cards(_read_pupil_files(files, cell_text(path.resolve().name), options, listen), options)


def _contents(file: Path) -> bytes:
    return read_file(file, MAX_RECORDING_BYTES) if is_recording(file) else read_file(file)


def read_upload(data: bytes, filename: str, options: SheetOptions | None = None) -> Sheet:
    name, options = cell_text(filename), options or SheetOptions()
    check_size(len(data), name)
    tables = read_tables(data, name, fit=partial(separator_fit, options=options))
    kind = file_kind(data, name)
    if kind == "word":
        tables = _class_tables(read_word(data, name), options)
        by_pupil = not tables
    else:
        headless = kind == "text" and not has_class_header(tables[0], options)
        by_pupil = headless and labelled_pupils(decode(data, name)) > 0
    if by_pupil:
        sheet = _read_pupil_files({PurePosixPath(name): lambda: data}, name, options, check=False)
    else:
        sheet = _read_one_table(tables, name, options)
    return _with_cards(sheet, options)


def read_dropped(uploads: Mapping[str, Upload], options: SheetOptions, listen: Listen | None = None) -> Sheet:
    """One sheet, or the pupils' files, each under its path within what was dropped."""
    files = {path: data for name, data in uploads.items() if _is_wanted(*(path := PurePosixPath(name)).parts)}
    if len(files) == 1:
        ((path, data),) = files.items()
        alone = len(path.parts) == 1 or path.suffix.lower() not in _PUPIL_FILES
        if alone and isinstance(data, bytes) and not is_recording(path):
            return read_upload(data, path.name, options)
    tops = sorted({path.parts[0] for path in files})
    name = ", ".join(tops[:2]) + (f" and {len(tops) - 2} more" if len(tops) > 2 else "")
    root = tops[0] if len(tops) == 1 and all(path.parent.parts for path in files) else ""
    within = {path.relative_to(root): partial(files.__getitem__, path) for path in files}
    return _with_cards(_read_pupil_files(within, cell_text(name) or "That folder", options, listen), options)


def _with_cards(sheet: Sheet, options: SheetOptions) -> Sheet:
    if not options.different_cards and not any(row.card or row.written_card for row in sheet.rows):
        question = f"{sheet.name} does not say which End card each pupil had. Did all have one?"
        raise ChoiceNeeded(question, "card", MOODS)
    if options.card and any(row.card not in (None, options.card) for row in sheet.rows):
        note = f"Rows with a card of their own keep it; {options.card} is used for the rest."
        return replace(sheet, notes=(*sheet.notes, note))
    return sheet


def _class_tables(word: WordFile, options: SheetOptions) -> list[CellTable]:
    """Those of a Word file that a teacher has gathered the whole class in, as tables or as a typed list."""
    if any(_is_class_table(table, options) for table in word.tables):
        return word.tables
    lines = [TableRow(n, (line,)) for n, line in enumerate(word.text.split("\n"), 1) if line.strip()]
    listed = not word.tables and not labelled_pupils(word.text) and typed_list(CellTable(lines))
    names = [row.text(0) for row in listed.rows if row.text(0)] if listed else []
    # In a pupil's play script the same speakers come again, and a worksheet's labels are no names.
    is_class = len(set(names)) == len(names) > 2 and not any(meaning(name)[0] for name in names)
    return [listed] if listed and is_class else []


def _is_class_table(table: CellTable, options: SheetOptions) -> bool:
    """Not a worksheet's box for the name and the date."""
    if has_class_header(table, options):
        try:
            return any(row.text for row in read_class_table(table, "", options).rows)
        except UserError:
            return len(table.rows) > 3
    return len(table.rows) > 1 and "Name" in (guess_headers(table.rows) or ())


def _read_one_table(tables: list[CellTable], name: str, options: SheetOptions) -> Sheet:
    used = [table for table in tables if table.rows]
    if wanted := options.worksheet.strip().lower():
        found = [table for table in used if table.title.strip().lower() == wanted]
        question = f"{name} has no worksheet {in_quotes(options.worksheet)}."
    else:
        found = [table for table in used if has_class_header(table, options)] or used or [CellTable([])]
        question = f"{name} has more than one worksheet to mark."
    if len(found) != 1:
        raise ChoiceNeeded(question, "worksheet", (table.title for table in found or used))
    others = [
        f"{in_quotes(table.title)} ({'hidden' if table.hidden else counted(len(table.rows), 'row')})"
        for table in tables
        if table is not found[0] and (table.rows or table.hidden)
    ]
    notes = left_out("worksheet", "as one is marked at a time", others)
    table = replace(found[0], title=found[0].title if others else "", notes=(*found[0].notes, *notes))
    titles = (found[0].title, *(other.title for other in used if other is not found[0]))
    return replace(read_class_table(table, name, options), worksheets=titles)


def _is_wanted(*parts: str) -> bool:
    system = ("thumbs.db", "desktop.ini", "__macosx")
    return bool(parts) and not any(part.startswith((".", "~$")) or part.lower() in system for part in parts)


def _files_in(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        folders[:] = filter(_is_wanted, folders)
        yield from filter(Path.is_file, (Path(parent, name) for name in filter(_is_wanted, names)))


def _natural_order(path: PurePosixPath) -> list[str]:
    return [part.zfill(12) if part.isdigit() else part for part in re.split(r"(\d+)", str(path).lower())]


def _read_pupil_files(
    files: _Files, name: str, options: SheetOptions, listen: Listen | None = None, *, check: bool = True
) -> Sheet:
    if len(files) > MAX_ROWS:
        raise UserError(f"{name} holds more than the limit of {MAX_ROWS:,} files.")
    paths = sorted(files, key=_natural_order)
    spoken = {path for path in paths if listen and is_recording(path)}
    others = [p for p in paths if check and p.suffix.lower() not in _PUPIL_FILES and p not in spoken]
    paths = sorted(set(paths) - set(others), key=_natural_order)
    if not paths:
        raise UserError(
            f"There are no .txt or .docx files or recordings in {name}. "
            "To mark spreadsheets, give one at a time."
        )
    rows, size = [TableRow(0, _HEADERS)], 0
    for path, (pupil, card) in zip(paths, names_and_cards(paths), strict=True):
        place, problem = cell_text(str(path)), ""
        if path in spoken and pupil == path.stem.replace("_", " "):
            pupil = path.stem
        try:
            data = files[path]()
            if isinstance(data, bytes) and listen and path in spoken:
                data = listen(data)
            if isinstance(data, bytes):
                works = list(_works_in(data, path, pupil, card))
            else:
                works = [spoken_work(data, pupil, card)]
        except UserError as error:
            works, problem = [PupilWork(pupil, card, "")], cell_text(str(error))
        rows += [TableRow(0, (*work[:4], place, work.rest, work.heard), problem, place) for work in works]
        size += sum(len(text) for work in works for text in work)
        check_size(size, f"The writing in {name}")
    # The columns that no file fills would only clutter the marks.
    kept = [c for c in range(len(_HEADERS)) if c < 3 or any(row.cells[c] for row in rows[1:])]
    table = CellTable([replace(row, cells=tuple(row.cells[c] for c in kept)) for row in rows])
    sheet = read_class_table(
        table, name, options.model_copy(update={"ending_column": options.ending_column or "$C"})
    )
    notes = left_out(
        "file",
        "that cannot be read, as only .txt, .docx and recordings can",
        [cell_text(str(p)) for p in others],
    )
    summary = f"Read {counted(len(sheet.rows), 'pupil')} from {counted(len(paths), 'file')} in {name}: "
    summary += "names and cards from lines such as “Name:” and “Card:”, or else from file and folder names."
    if heard := sum(bool(row.heard) for row in sheet.rows):
        notes.append(f"A computer heard {counted(heard, 'recording')}, and may have got words wrong.")
    if gapped := [row.name for row in sheet.rows if row.heard and GAP in row.text]:
        notes.append(
            f"“{GAP}” stands for a word that may be rude or worrying, or misheard. The saved marks have it, "
            f"under “Rest of the file”. Listen to: {', '.join(gapped)}."
        )
    return replace(sheet, summary=summary, notes=(*notes, *sheet.notes))


def _works_in(data: bytes, path: PurePosixPath, pupil: str, card: str) -> Iterator[PupilWork]:
    if file_kind(data, path.name) != "word":
        if data and path.suffix.lower() == ".docx":
            raise UserError(f"{path.name} is damaged, locked with a password, or not a Word file.")
        yield from read_work(decode(data, path.name), "", pupil, card)
        return
    word = read_word(data, path.name)
    if tables := [table for table in word.tables if _is_class_table(table, SheetOptions())]:
        for table in tables:
            for row in read_class_table(table, path.name, SheetOptions(different_cards=True)).rows:
                rest = (
                    text for text in map(cell_text, row.cells) if text not in (row.name, row.card, row.text)
                )
                own_card = row.card or row.written_card or card
                yield PupilWork(row.name or pupil, own_card, row.text, row.story, "\n".join(rest))
        return
    for work in read_work(word.text, word.margins, pupil, card):
        yield work._replace(rest=f"{work.rest}\n{word.struck_out}".strip())
