"""The class book, and each pupil's drafts across a term."""

from collections.abc import Iterable, Sequence

from narrator.classroom.marks import Mark
from narrator.classroom.report import render_page
from narrator.classroom.sheet import LABELS, Row, Sheet
from narrator.classroom.store import StoredClass
from rules import MOODS


def class_book_html(sheet: Sheet, marks: Sequence[Mark], *, names: bool = True) -> str:
    """One opening, and everyone's last ending. It has no verdict, and nothing worth a private look."""
    # What the judge turned away, such as keyboard mashing, gets in on the teacher's verdict.
    endings = (mark for mark in marks if mark.verdict != "not_judged" or mark.judged.model_failed)
    rows = [mark.row for mark in endings if mark.row.text and not mark.row.problem and not mark.neutral_slip]
    if not names:  # the register's order would give them away
        rows.sort(key=lambda row: row.text)
    stories = {row.story for row in sheet.rows}
    return render_page(
        "book.html",
        names=names,
        title=sheet.title.replace("_", " "),
        opening=stories.pop() if len(stories) == 1 else "",
        chapters={
            mood: [(row.name if names else "", row.text) for row in rows if row.card == mood]
            for mood in MOODS
        },
    )


def term_html(group: str, classes: Iterable[StoredClass]) -> str:
    """A page a pupil, from all the lessons of the class called `group`."""
    pupils: dict[str, list[tuple[StoredClass, Row]]] = {}
    for stored in sorted(classes, key=lambda each: each.added):
        if stored.lesson and stored.lesson.group.casefold() == group.casefold():
            for row in stored.sheet.rows:
                # A name corrected in one lesson still has its old spelling in the earlier ones.
                earlier = pupils.pop(row.as_read[0].casefold(), []) if row.as_read else []
                pupils.setdefault(row.name.casefold(), []).extend([*earlier, (stored, row)])
    return render_page(
        "term.html", title=group, pupils=[pupils[name] for name in sorted(pupils)], labels=LABELS
    )
