"""From a file, a folder or an upload to a class sheet. A file's contents say what it is, not its name."""

from pathlib import Path, PurePath

from narrator.classroom import documents, limits
from narrator.classroom.grid import Grid, tidy
from narrator.classroom.headers import find_header
from narrator.classroom.jsonlines import looks_like_json, read_json_lines
from narrator.classroom.options import ChoiceNeeded, SheetOptions
from narrator.classroom.separated import read_separated
from narrator.classroom.sheet import Sheet, make_sheet
from narrator.classroom.workbook import read_workbook
from narrator.errors import UserError
from narrator.files.text import decode

_SAVE_AS = "Save it as .xlsx or .csv."
_OTHER_FORMATS = {
    b"\xd0\xcf\x11\xe0": f"is an old Office file, or is locked with a password. {_SAVE_AS}",
    b"%PDF": "is a PDF. Use the spreadsheet that it was made from.",
    b"{\\rtf": "is rich text. Save it as plain text.",
}


def read_sheet(path: Path | str, options: SheetOptions | None = None) -> Sheet:
    """A CSV, TSV, xlsx or JSON Lines file, or a folder of .txt and .docx files. Raises UserError."""
    path = Path(path)
    try:
        if path.is_dir():
            return make_sheet(
                documents.read_folder(path), tidy(path.resolve().name), options or SheetOptions()
            )
        with path.open("rb") as file:
            data = file.read(limits.MAX_FILE_BYTES + 1)
    except FileNotFoundError as error:
        raise UserError(f"There is no file or folder {path}.") from error
    except OSError as error:
        raise UserError(f"{path} cannot be read: {error.strerror}.") from error
    return read_upload(data, path.name, options)


def read_upload(data: bytes, filename: str, options: SheetOptions | None = None) -> Sheet:
    name, options = tidy(filename), options or SheetOptions()
    limits.check_size(len(data), name)
    return make_sheet(_grid(data, name, options), name, options)


def _grid(data: bytes, name: str, options: SheetOptions) -> Grid:
    if not data.strip():
        raise UserError(f"{name} is empty.")
    for start, complaint in _OTHER_FORMATS.items():
        if data.startswith(start):
            raise UserError(f"{name} {complaint}")
    if data.startswith(b"PK\x03\x04"):
        with limits.open_archive(data, name) as archive:
            parts = archive.namelist()
        if "word/document.xml" in parts:
            return Grid(
                [documents.HEADER, documents.pupil_line(PurePath(name), documents.word_text(data, name))]
            )
        if not any(part.startswith("xl/") for part in parts):
            advice = "Unzip it and mark the folder." if name.lower().endswith(".zip") else _SAVE_AS
            raise UserError(f"{name} is not an Excel workbook. {advice}")
        return _class_worksheet(read_workbook(data, name), name, options)
    text = decode(data, name)
    if looks_like_json(text) or name.lower().endswith((".jsonl", ".ndjson", ".json")):
        return read_json_lines(text, name)
    return read_separated(text, name, options)


def _class_worksheet(grids: list[Grid], name: str, options: SheetOptions) -> Grid:
    if options.worksheet:
        for grid in grids:
            if grid.title.strip().lower() == options.worksheet.strip().lower():
                return grid
        raise ChoiceNeeded(
            f"{name} has no worksheet “{options.worksheet}”.", "worksheet", (g.title for g in grids)
        )
    grids = [grid for grid in grids if grid.lines]
    classes = [grid for grid in grids if _holds_a_class(grid, options)] or grids
    if len(classes) > 1:
        raise ChoiceNeeded(
            f"{name} has more than one worksheet to mark.", "worksheet", (g.title for g in classes)
        )
    return classes[0] if classes else Grid([])


def _holds_a_class(grid: Grid, options: SheetOptions) -> bool:
    header = find_header(grid.lines, options)
    return header is not None and header.roles > 1 and header.index < len(grid.lines) - 1
