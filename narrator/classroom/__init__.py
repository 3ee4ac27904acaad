"""Class sheets in; marks, reports and slips out."""

from narrator.classroom.limits import MAX_FILE_BYTES, MAX_ROWS, MAX_TEXT_CHARS
from narrator.classroom.mark import PRIVATE_LOOK_ADVICE, Mark, review_order
from narrator.classroom.marking import mark_rows, privacy_notice
from narrator.classroom.memory import forget
from narrator.classroom.options import ChoiceNeeded, SheetOptions
from narrator.classroom.reading import read_sheet, read_upload
from narrator.classroom.report import report_html, slips_html
from narrator.classroom.saving import export
from narrator.classroom.sheet import Row, Sheet

__all__ = [
    "MAX_FILE_BYTES",
    "MAX_ROWS",
    "MAX_TEXT_CHARS",
    "PRIVATE_LOOK_ADVICE",
    "ChoiceNeeded",
    "Mark",
    "Row",
    "Sheet",
    "SheetOptions",
    "export",
    "forget",
    "mark_rows",
    "privacy_notice",
    "read_sheet",
    "read_upload",
    "report_html",
    "review_order",
    "slips_html",
]
