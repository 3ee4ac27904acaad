"""The classes kept on this machine, each a folder with one `class.json`, and bringing one up to date."""

import json
import re
import secrets
import shutil
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field

from narrator.classroom.lesson import Lesson
from narrator.classroom.sheet import LABELS, ChoiceNeeded, Row, Sheet, SheetOptions, counted, in_quotes
from narrator.classroom.sources import read_sheet
from narrator.classroom.verdict_cache import forget
from narrator.errors import UserError
from narrator.files import write_whole
from narrator.judging import VerdictKind
from narrator.settings import home

_RECORD = "class.json"
_FIRST_FORMAT_FILES = "Class endings"


class StoredClass(BaseModel):
    """The pupils as they were read, with the teacher's changes. It needs no file to have come from."""

    format: Literal[3] = 3
    added: datetime = Field(default_factory=lambda: datetime.now(UTC))
    revision: int = 1
    """Rises when rows may have moved, so that a verdict from an old page cannot land on another pupil."""
    sheet: Sheet
    lesson: Lesson | None = None


class ClassStore:
    def __init__(self) -> None:
        self._root = home() / "classes"

    def __contains__(self, key: str) -> bool:
        return re.fullmatch("[0-9a-f]{16}", key) is not None and (self._root / key / _RECORD).is_file()

    def load(self, key: str) -> StoredClass:
        path = self._root / key / _RECORD
        data = path.read_bytes()
        try:
            record = json.loads(data)
            if record["format"] in (2, 3):  # 3 only adds fields
                return StoredClass.model_validate(record | {"format": 3})
            stored = _from_first_format(_FirstFormat.model_validate_json(data), path.parent)
        except (ValueError, KeyError, TypeError) as error:
            raise UserError(f"{path} is damaged, or is from a newer Story Narrator.") from error
        write_whole(path.with_name("class-1.json"), data)
        self.save(stored, key)
        return stored

    def save(self, stored: StoredClass, key: str | None = None) -> str:
        key = key or secrets.token_hex(8)
        self._root.mkdir(parents=True, exist_ok=True, mode=0o700)
        write_whole(self._root / key / _RECORD, stored.model_dump_json())
        return key

    def update(self, key: str, sheet: Sheet) -> None:
        """Take in a newer sheet, and keep all that the teacher did to the class."""
        old = self.load(key)
        if old.lesson:
            raise UserError("A lesson cannot be updated from a file. Mark the file as a new class.")
        merged = _merged(old.sheet, sheet)
        kept = {(each.text, each.story) for row in merged.rows for each in (row, *row.drafts)}
        # Delete could no longer find what is remembered of these.
        before = (replace(each, drafts=()) for row in old.sheet.rows for each in (row, *row.drafts))
        forget(row for row in before if (row.text, row.story) not in kept)
        self.save(StoredClass(added=old.added, revision=old.revision + 1, sheet=merged), key)

    def listed(self) -> dict[str, StoredClass]:
        """Newest first. One that cannot be opened has no pupils, and is listed so that it can be deleted."""
        classes = {}
        for key in (path.name for path in self._root.glob("*") if path.name in self):
            try:
                classes[key] = self.load(key)
            except (UserError, OSError):
                classes[key] = StoredClass(sheet=Sheet("A class that cannot be opened", (), ()))
        return dict(sorted(classes.items(), key=lambda item: item[1].added, reverse=True))

    def earlier_version(self, sheet: Sheet) -> str | None:
        """The class that this sheet updates. Next week's has the same names, but none of the same endings."""
        work = {(row.name, row.text) for row in sheet.rows if row.text and not row.fault}
        shares = {}
        for key, stored in self.listed().items():
            rows = [row for row in stored.sheet.rows if row.text and not row.fault]
            same = sum(any((name, row.text) in work for name in _names(row)) for row in rows)
            if (
                same
                and not stored.lesson
                and same >= len(rows) / (4 if stored.sheet.name == sheet.name else 2)
            ):
                shares[key] = same
        return max(shares, key=shares.__getitem__, default=None)

    def delete(self, key: str) -> None:
        rows: tuple[Row, ...] = ()
        with suppress(UserError, OSError):
            rows = self.load(key).sheet.rows
        forget(rows, first_release=(self._root / key / _FIRST_FORMAT_FILES).exists())
        shutil.rmtree(self._root / key)


def _names(row: Row) -> list[str]:
    return [row.name, *(row.as_read or ())[:1]]


def _merged(old: Sheet, new: Sheet) -> Sheet:
    """The new sheet, with all that the teacher did to the old one."""
    unclaimed, partners = dict(enumerate(old.rows)), {}
    for by_name, by_text in ((True, True), (True, False), (False, True)):
        waiting: dict[tuple[str, str], list[int]] = defaultdict(list)
        for at, row in unclaimed.items():
            for name in set(_names(row)):
                waiting[name * by_name, row.text * by_text].append(at)
        for index, row in enumerate(new.rows):
            key = (row.name * by_name, row.text * by_text)
            if index not in partners and any(key):
                for at in [at for at in waiting[key] if at in unclaimed][:1]:
                    partners[index] = unclaimed.pop(at)
    rows = [_carried(partners[i], row) if i in partners else row for i, row in enumerate(new.rows)]
    if len(stories := {row.story for row in old.rows}) == 1:  # it was given once for the class
        rows = [row if row.story else replace(row, story=min(stories)) for row in rows]
    gone = [row for row in unclaimed.values() if row.as_read or row.teacher or row.drafts]
    for row in gone:
        cells = dict(zip(old.headers, row.cells, strict=False))
        moved = [cells.get(header, "") for header in new.headers]
        for role in new.columns.keys() & old.columns.keys():
            moved[new.columns[role]] = row.cells[old.columns[role]]
        rows.append(replace(row, cells=tuple(moved), place="an earlier sheet"))
    changed = [rows[i] for i, was in partners.items() if was.teacher and not rows[i].teacher]
    dropped = [row for row in unclaimed.values() if row not in gone]
    notes = [
        f"{what}: {', '.join(row.name or row.place for row in pupils)}."
        for what, pupils in (
            ("The ending or card has changed, so your verdict stays with the earlier one", changed),
            ("No longer in the sheet, but kept with your changes", gone),
            ("No longer in the sheet, so taken out", dropped),
        )
        if pupils
    ]
    return replace(new, rows=tuple(rows), notes=(*new.notes, *notes))


def _carried(old: Row, new: Row) -> Row:
    """The teacher's word stands, except where the sheet itself now says something else."""
    name, card, teacher = old.as_read or (old.name, old.card, old.teacher)
    row = new.edited(
        name=old.name if new.name in (name, "") else new.name,
        card=old.card if new.card in (card, None) else new.card,
    )
    versions = {(each.text, each.card): replace(each, drafts=()) for each in (*old.drafts, old)}
    same = versions.pop((row.text, row.card), None)
    if same and new.teacher in (teacher, None):
        row = replace(row, teacher=same.teacher)
    # Leave for a usual slip was given for the words that she read, and for no others.
    full_slip = old.full_slip and set(new.cells) <= {*old.cells, "", old.name, old.card, old.teacher}
    drafts = tuple(
        each for each in versions.values() if each.text and (each.teacher or each.text != row.text)
    )
    changed = full_slip or (row.name, row.card, row.teacher) != row.as_read
    return replace(row, drafts=drafts, full_slip=full_slip, as_read=row.as_read if changed else None)


class _FirstFormat(BaseModel):
    """It kept the files themselves, and the teacher's verdicts by position."""

    name: str
    pupils: int
    added: datetime
    options: SheetOptions
    overrides: dict[int, VerdictKind | None] = {}


def _from_first_format(record: _FirstFormat, folder: Path) -> StoredClass:
    files = list((folder / _FIRST_FORMAT_FILES).iterdir())
    options, notes = record.options.model_copy(update={"different_cards": True}), []
    while True:
        try:
            sheet = read_sheet(files[0] if len(files) == 1 else folder / _FIRST_FORMAT_FILES, options)
            break
        except ChoiceNeeded as doubt:
            # Nobody was asked then, and the class must open now.
            if getattr(options, doubt.option) or not doubt.choices:
                raise
            lengths = dict(zip(doubt.choices, map(len, doubt.samples), strict=False))
            choice = max(doubt.choices, key=lambda each: lengths.get(each, 0))
            options = options.model_copy(update={doubt.option: choice})
            notes.append(
                f"{doubt.question} {in_quotes(choice)} was taken. To change it, drop the sheet in again."
            )
    if len(sheet.rows) == record.pupils:
        sheet = sheet.edited({index: {"teacher": verdict} for index, verdict in record.overrides.items()})
    elif verdicts := [f"pupil {i + 1}, {LABELS[v]}" for i, v in sorted(record.overrides.items()) if v]:
        notes.append(
            f"This class was first read as {counted(record.pupils, 'pupil')}, so your verdicts could not be "
            f"placed. They were: {'; '.join(verdicts)}."
        )
    return StoredClass(
        added=record.added, sheet=replace(sheet, name=record.name, notes=(*sheet.notes, *notes))
    )
