"""Class sheets and lessons in; marks, reports and slips out."""

from narrator.classroom.keepsakes import class_book_html, term_html
from narrator.classroom.lesson import (
    MAX_DRAFT_CHARS,
    STARTERS,
    Lesson,
    lesson_sheet,
    read_names,
    tell_opening,
    typed_words,
    with_draft,
    with_pupils,
)
from narrator.classroom.marks import (
    PRIVATE_LOOK,
    PRIVATE_LOOK_ADVICE,
    Mark,
    mark_rows,
    privacy_notice,
)
from narrator.classroom.report import report_html, slip_for, slips_html
from narrator.classroom.saving import check_target, export
from narrator.classroom.sheet import LABELS, MAX_TEXT_CHARS, ChoiceNeeded, Row, Sheet, SheetOptions
from narrator.classroom.sources import Upload, read_dropped, read_sheet, read_upload
from narrator.classroom.store import ClassStore, StoredClass
from narrator.classroom.verdict_cache import forget

__all__ = [
    "LABELS",
    "MAX_DRAFT_CHARS",
    "MAX_TEXT_CHARS",
    "PRIVATE_LOOK",
    "PRIVATE_LOOK_ADVICE",
    "STARTERS",
    "ChoiceNeeded",
    "ClassStore",
    "Lesson",
    "Mark",
    "Row",
    "Sheet",
    "SheetOptions",
    "StoredClass",
    "Upload",
    "check_target",
    "class_book_html",
    "export",
    "forget",
    "lesson_sheet",
    "mark_rows",
    "privacy_notice",
    "read_dropped",
    "read_names",
    "read_sheet",
    "read_upload",
    "report_html",
    "slip_for",
    "slips_html",
    "tell_opening",
    "term_html",
    "typed_words",
    "with_draft",
    "with_pupils",
]
