"""Finding the words in a list or a table, by its headings or else by what each column holds."""

import re
from collections.abc import Callable, Iterator
from pathlib import PurePath

from narrator.decks.listed_words import EMOJI, MAX_WORDS, field, group, is_unused, too_many_words
from narrator.decks.typed_lines import (
    Rows,
    one_entry_a_line,
    sift,
    split_lines,
    without_comments,
    word_fields,
)
from narrator.english import base_forms
from narrator.errors import UserError
from narrator.files import MAX_COLUMNS, CellTable, WordFile, read_separated

_IMAGE = re.compile(r"data:.*|.*\.(?:png|jpe?g|gif|webp|svg)", re.IGNORECASE)
MAX_ROWS = 3 * MAX_WORDS


class ListReader:
    def __init__(self, file: PurePath) -> None:
        self.file = file
        self.title = ""
        self.found: list[tuple[str, dict[str, str]]] = []
        """Where each word is, and its fields."""
        self.notes: list[str] = []
        self._unit = "row"

    def read_text(self, text: str) -> None:
        self.title, lines = without_comments(text)
        lines = one_entry_a_line("\n".join(lines)).split("\n")
        is_table = self.file.suffix.lower() in (".csv", ".tsv")
        self._unit = "row" if is_table else "line"
        if max(len(re.findall(r"[,;\t]\s*\w", line)) for line in lines) < MAX_COLUMNS:
            table = read_separated("\n".join(lines), self.file.name, max_rows=MAX_ROWS)
            at = _heading_row(rows := _rows(table))
            is_headed = at is not None and sum(map(bool, rows[at][1])) > 1
            if (
                is_headed
                or re.search(r'(?m)(^|[,;\t])"[^"\n]+"([,;\t]|$)', text)
                or (is_table and _is_even(table))
            ):
                return self.read_table(table)
        return self._read(split_lines(lines))

    def read_word(self, word: WordFile) -> None:
        """Its text is read as if typed, unless a cell holds a list of its own."""
        mats = [table for table in word.tables if _is_word_mat(_rows(table))]
        for table in mats:
            self.read_table(table)
        if not mats:
            return self.read_text(word.text.rstrip())
        cells = {
            line for table in mats for row in table.rows for cell in row.texts for line in cell.split("\n")
        }
        lines = filter(None, (" ".join(line.split()) for line in re.split(r"[\t\n]", word.text)))
        self.notes += [f"Left out, as it is not in the table: “{x[:60]}”" for x in lines if x not in cells]
        return None

    def read_workbook(self, sheets: list[CellTable]) -> None:
        """Where a sheet has the words under a heading, a sheet of a few bare lines is about the file."""
        sheets = [sheet for sheet in sheets if sheet.rows and not sheet.hidden]
        bare = [sheet for sheet in sheets if _heading_row(_rows(sheet)) is None]
        for sheet in sheets:
            if len(bare) < len(sheets) and sheet in bare and len(sheet.rows) < 4 and not group(sheet.title):
                self.notes.append(f"Left out the sheet “{sheet.title}”.")
            else:
                self.read_table(sheet)

    def read_table(self, table: CellTable) -> None:
        self.notes += table.notes
        rows = _rows(table)
        self._read(
            [(0, [f"{table.title}:"]), *rows] if group(table.title) and _heading_row(rows) is None else rows
        )

    def _read(self, rows: Rows) -> None:
        if (cells := sum(len(_filled(row)) for _, row in rows)) > 40 * MAX_WORDS:
            raise too_many_words(self.file.name, cells)
        at = _heading_row(rows)
        if at is not None and len(_filled(rows[at][1])) > 1:
            left_out = [(number, " ".join(_filled(row))) for number, row in rows[:at]]
            found = list(self._under_headings(rows[at][1], rows[at + 1 :]))
        else:
            kept, left_out = sift([row for n, row in enumerate(rows) if n != at])
            found = list(self._without_headings(kept))
            self.notes += _doubts([fields["name"] for _, fields in found])
        if left_out and not self.title and left_out[0][0] == rows[0][0] and "__" not in left_out[0][1]:
            self.title = left_out.pop(0)[1].rstrip(":")
        self.notes += [f"Left out {self._unit} {number}: “{text[:60]}”" for number, text in left_out]
        self.found += [(f"{self.file.name}, {self._unit} {number}", fields) for number, fields in found]

    def _under_headings(self, headings: list[str], rows: Rows) -> Iterator[tuple[int, dict[str, str]]]:
        if _are_groups(_filled(headings)):
            self.notes += [f"Left out the column “{h[:60]}”." for h in _filled(headings) if not group(h)]
            for number, row in rows:
                for heading, cell in zip(headings, row, strict=False):
                    for word in _filled(re.split(r"\n|,(?![^()]*\))", cell) if _is_many(cell) else [cell]):
                        if group(heading):
                            yield number, {**group(heading), **word_fields(word.strip())}
            return
        fields = [field(heading) for heading in headings]
        unknown = [n for n, heading in enumerate(headings) if not fields[n] and not is_unused(heading)]
        if "name" not in fields and len(unknown) != 1:
            raise UserError(
                f"{self.file.name} needs a column headed 'word'. Add that heading above the words."
            )
        words = fields.index("name") if "name" in fields else unknown[0]
        # The heading beside "English" is a language.
        if "meaning" not in fields and unknown and "english" in map(str.lower, headings):
            fields[min(unknown, key=lambda column: abs(column - words))] = "meaning"
        fields = [None if name == "name" else name for name in fields]
        # A long list may go on in a second set of the same columns.
        starts = [n for n, heading in enumerate(headings) if heading == headings[words]]
        width = starts[1] - words if starts[1:] else len(headings)
        label: dict[str, str] = {}
        for number, row in rows:
            if row == headings or re.fullmatch(r"total:?(?: [\d.]+)+", " ".join(_filled(row)), re.IGNORECASE):
                continue
            if (
                len(cells := _filled(row)) == 1
                and cells[0].lower().endswith(("s", ":"))
                and "part_of_speech" in group(cells[0])
            ):
                label = group(cells[0])
                continue
            for start in starts:
                part = row[start - words :][:width]
                given = {
                    name: cell for name, cell in reversed([*zip(fields, part, strict=False)]) if name and cell
                }
                if EMOJI.fullmatch(given.get("image", "")):  # a column called "picture" may hold either
                    given["emoji"] = given.pop("image")
                if (cell := "".join(part[words : words + 1])) or given.keys() - {"meaning"}:
                    yield number, {**label, **word_fields(cell), **given}

    def _without_headings(self, rows: Rows) -> Iterator[tuple[int, dict[str, str]]]:
        columns, wordy = _columns([row for _, row in rows if not row[0].endswith(":")])
        if len(wordy) == 2 and len(rows) > 3 and not any(row[0].endswith(":") for _, row in rows):
            self.notes.append(
                "Both columns were read as words. If one holds meanings, head them “word” and “meaning”."
            )
        label: dict[str, str] = {}
        for number, row in rows:
            is_labelled = row[0].endswith(":")
            if is_labelled:
                label = group(row[0])
            beside = {
                name: row[at] for name, at in columns.items() if at < len(row) and row[at] and not is_labelled
            }
            for cell in _filled(row[1:] if is_labelled else [row[at] for at in wordy if at < len(row)]):
                if (fields := word_fields(cell))["name"]:
                    yield number, {**label, **(beside if len(wordy) == 1 else {}), **fields}


def _doubts(names: list[str]) -> list[str]:
    """What cannot be told from the list itself."""
    if len(names) > 3 and len({len(name.split()) for name in names}) == 1 and " " in names[0]:
        return [f"Each line made one card, such as “{names[0]}”. Put commas between separate words."]
    capitals = [name for name in names if name.istitle() and base_forms(name.lower())]
    if len(names) > 7 and capitals == names[:1] and all(name.islower() for name in names[1:]):
        return [f"“{names[0]}” was read as a word. If it is the title, remove its card."]
    return []


def _rows(table: CellTable) -> Rows:
    return [(row.number, list(row.texts)) for row in table.rows if any(row.texts)]


def _filled(row: list[str]) -> list[str]:
    return [cell for cell in row if cell]


def _is_many(cell: str) -> bool:
    """A word mat has all its nouns in one cell."""
    return "\n" in cell or "meaning" not in word_fields(cell)


def _is_even(table: CellTable) -> bool:
    """A typed list may be saved as .csv too."""
    return not any("meaning" in word_fields(row.text(0)) and len(row.cells) > 1 for row in table.rows)


def _are_groups(cells: list[str]) -> bool:
    """Headings like "Nouns, Verbs", each over a column of words."""
    said = list(filter(None, map(group, cells)))
    is_mostly = (
        len(said) == len(cells) or sum("part_of_speech" in each for each in said) * 3 >= len(cells) * 2
    )
    return len(said) > 1 and is_mostly and len({"colour" in each for each in said}) == 1


def _is_word_mat(rows: Rows) -> bool:
    return len(rows) > 1 and _are_groups(_filled(rows[0][1])) and any("\n" in cell for cell in rows[1][1])


def _heading_row(rows: Rows) -> int | None:
    for at, (_, row) in enumerate(rows[:10]):
        cells = _filled(row)
        if len(cells) == 1:
            # Further down a plain list, "name" or "card" is one of the words.
            if re.fullmatch(r"[a-z ]+", cells[0], re.IGNORECASE) and field(cells[0]) == "name":
                if any(len(_filled(row)) > 1 and field(row[0]) == "name" for _, row in rows[at + 1 : 10]):
                    continue  # it is the title over a table
                return at if sum(number < rows[at][0] for number, _ in sift(rows)[1]) == at else None
        elif any(cell.isdigit() or EMOJI.fullmatch(cell) for cell in cells):
            continue
        elif len(rows) > at + 1 or all(map(field, cells)):
            fields = [name for cell in cells if (name := field(cell))]
            known = len(fields) + sum(map(is_unused, cells))
            on_top = all(len(_filled(above)) == 1 or ":" in "".join(above) for _, above in rows[:at])
            if fields and known >= 2 and known * 2 >= len(cells) and (on_top or len(fields) >= 2):
                return at
            # Over a long table, one sure heading is enough.
            is_sure = "name" in fields or (at == 0 and bool({"colour", "emoji", "other_names"} & set(fields)))
            if on_top and (_are_groups(cells) or (len(rows) > 8 and is_sure and row[0][:1] != "•")):
                return at
    return None


def _columns(rows: list[list[str]]) -> tuple[dict[str, int], list[int]]:
    """Each column is known by what it holds. Gives those with a card's other fields, and those with words."""
    columns: dict[str, int] = {}
    wordy: list[int] = []
    for column in range(max(map(len, rows), default=0)):
        cells = [row[column] for row in rows if column < len(row) and row[column]]
        if any(word_fields(cell)["name"] for cell in cells):
            if held := _field_held(cells, may_describe=len(rows) > 3 and bool(wordy)):
                columns.setdefault(held, column)
            else:
                wordy.append(column)
    return columns, wordy


def _field_held(cells: list[str], *, may_describe: bool) -> str | None:
    def most(test: Callable[[str], object]) -> bool:
        return sum(bool(test(cell)) for cell in cells) * 2 > len(cells)

    if all(map(EMOJI.fullmatch, cells)):
        return "emoji"
    if all(map(_IMAGE.fullmatch, cells)):
        return "image"
    if (may_describe or len(cells) > 3) and all(group(cell).keys() - {"colour"} for cell in cells):
        return "kind"
    if not may_describe:
        return None
    if most(lambda cell: "colour" in group(cell)):
        return "colour"
    # A description, a category that comes again and again, or another language.
    cells = [word_fields(cell)["name"].lower() for cell in cells]
    is_meaning = most(lambda name: " " in name) or len(set(cells)) * 2 <= len(cells)
    return "meaning" if is_meaning or (len(cells) > 3 and most(lambda name: not base_forms(name))) else None
