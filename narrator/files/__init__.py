"""The one reader of the text, tables and Word files that users bring, and writing without loss."""

from narrator.files.decoding import decode, encoding_note
from narrator.files.disk import MAX_FILE_BYTES, check_size, read_file, write_whole
from narrator.files.kinds import file_kind, read_tables
from narrator.files.separated import read_separated, regularity
from narrator.files.tables import (
    MAX_COLUMNS,
    MAX_ROWS,
    Cell,
    CellTable,
    TableRow,
    TooManyRows,
    UnsavedFormula,
    cell_text,
)
from narrator.files.word import WordFile, markup_size, read_word

__all__ = [
    "MAX_COLUMNS",
    "MAX_FILE_BYTES",
    "MAX_ROWS",
    "Cell",
    "CellTable",
    "TableRow",
    "TooManyRows",
    "UnsavedFormula",
    "WordFile",
    "cell_text",
    "check_size",
    "decode",
    "encoding_note",
    "file_kind",
    "markup_size",
    "read_file",
    "read_separated",
    "read_tables",
    "read_word",
    "regularity",
    "write_whole",
]
