"""Class sheets in; marks, reports and slips out."""

from narrator.classroom.marks import (
    PRIVATE_LOOK,
    PRIVATE_LOOK_ADVICE,
    Mark,
    mark_rows,
    privacy_notice,
)
from narrator.classroom.report import report_html, slips_html
from narrator.classroom.saving import check_target, export
from narrator.classroom.sheet import LABELS, MAX_TEXT_CHARS, ChoiceNeeded, Row, Sheet, SheetOptions
from narrator.classroom.sources import Upload, read_dropped, read_sheet, read_upload
from narrator.classroom.store import ClassStore, StoredClass
from narrator.classroom.verdict_cache import forget

__all__ = [
    "LABELS",
    "MAX_TEXT_CHARS",
    "PRIVATE_LOOK",
    "PRIVATE_LOOK_ADVICE",
    "ChoiceNeeded",
    "ClassStore",
    "Mark",
    "Row",
    "Sheet",
    "SheetOptions",
    "StoredClass",
    "Upload",
    "check_target",
    "export",
    "forget",
    "mark_rows",
    "privacy_notice",
    "read_dropped",
    "read_sheet",
    "read_upload",
    "report_html",
    "slips_html",
]
