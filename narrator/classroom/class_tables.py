"""From a table with a row for each pupil to a class."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise, starmap

from markupsafe import Markup

from narrator.classroom.columns import HOLDS, column_letter, find_columns
from narrator.classroom.headers import (
    FILE_HEADERS,
    OUR_HEADERS,
    TEACHER_HEADER,
    find_header,
    guess_headers,
    header_words,
    is_prose,
    is_sentence,
    meaning,
    mostly,
    our_columns,
)
from narrator.classroom.sheet import (
    MAX_TEXT_CHARS,
    Row,
    Sheet,
    SheetOptions,
    counted,
    in_quotes,
    left_out,
    read_verdict,
)
from narrator.errors import UserError
from narrator.files import MAX_ROWS, CellTable, TableRow, TooManyRows, UnsavedFormula, cell_text, regularity
from narrator.judging import read_mood, worrying_words
from rules import MOODS

FORMULA_START = r"\s*[=+\-@＝＋－＠]"
_GUARD = re.compile(rf"^'(?={FORMULA_START})")
_WEB_PAGE = re.compile(
    r"^<(?:p|div|span|h\d)\b.*>$|<br ?/?>|^[^<]*&(?:nbsp|amp|quot|[lr][sd]quo|#\d+);[^<]*$", re.I | re.DOTALL
)
_TYPED_LINE = re.compile(
    r"(?:\d+[.)] )?([^\W\d_a-z][\w'’.-]*(?: [^\W\d_a-z][\w'’.-]*){0,2})"
    rf"(?:[ ,(:–-]+((?i:{'|'.join(MOODS)}))\)?)?(?:: | [-–] )"
)
_NO_WORK = re.compile(
    r"\W*(?:(?:was )?(?:absent(?! \w+ (?:were|was|are|is|had)\b)|off (?:sick|ill|school|poorly)"
    r"|not (?:in school|(?:yet )?(?:handed in|submitted|completed|finished|started))"
    r"|no (?:ending|submission|response|work)|did ?n[o'’]?t (?:submit|hand (?:it )?in))\b(?:\W+\w+){0,5}"
    r"|(?:abs|away|ill|sick|poorly|unwell|missing(?: work)?|n/?a|dnf|tb[cd]|incomplete|unfinished"
    r"|not (?:here|done|in)|did ?n[o'’]?t (?:finish|do it|attend)|on holiday|left (?:the )?school"
    r"|(?:at (?:the )?)?(?:dentist|doctor)(?:['’]?s)?|(?:\w+ )?appointment"
    r"|#(?:ref|value|name|error)|open-ended response)"
    r"(?: today)?(?: ?[-–(:](?:\W*\b\w+){1,3})?)\W*",
    re.IGNORECASE,
)


def separator_fit(table: CellTable, options: SheetOptions) -> tuple[int, ...]:
    """Endings are full of commas, so the header decides; rows of one width only break a tie."""
    header = find_header(table.rows, options)
    later = [str(cell) for row in table.rows for cell in row.cells[1:]]
    # In a bare list of endings the commas are the pupils' own.
    punctuation = later and all(cell.startswith(" ") for cell in later)
    punctuation = punctuation and not any(t.lower() in MOODS for row in table.rows for t in row.texts)
    return header.roles if header else 0, -1 if punctuation else regularity(table)[0]


def has_class_header(table: CellTable, options: SheetOptions) -> bool:
    header = find_header(table.rows, options)
    return header is not None and header.roles > 1 and header.position < len(table.rows) - 1


def read_class_table(table: CellTable, name: str, options: SheetOptions) -> Sheet:
    notes = list(table.notes)
    if table.separator and not has_class_header(table, options):
        table = typed_list(table) or table
    headers, rows = _split_header(table, name, options, notes)
    if ours := our_columns(headers):
        notes.append(
            f"This sheet was marked before. Those marks are made afresh; “{TEACHER_HEADER}” is kept."
        )
        rows = list(map(_unguarded, rows))
        if OUR_HEADERS[-1] in headers and rows and not options.ending_column:
            marked = rows[0].text(headers.index(OUR_HEADERS[-1]))
            options = options.model_copy(
                update={"ending_column": marked if headers.count(marked) == 1 else ""}
            )
    columns = find_columns(headers, rows, options, name, notes)
    skipped = [*table.rows[: max(len(table.rows) - len(rows) - 1, 0)]]
    pupils: list[TableRow] = []
    for row in rows:
        (pupils if _is_pupil(row, headers, columns) else skipped).append(row)
    if not pupils:
        raise UserError(f"{name} has a header but no pupils below it.")
    if len(pupils) > MAX_ROWS:
        raise TooManyRows(name, MAX_ROWS)
    notes += left_out("row", "with no pupil", [f"{r.place} {in_quotes(' '.join(r.texts))}" for r in skipped])
    if table.separator:
        pupils = [_rejoined(row, len(headers), columns["ending"], table.separator, notes) for row in pupils]
    headers += [""] * (max(len(row.cells) for row in pupils) - len(headers))
    shown = [
        in_quotes(header) if header else f"column {column_letter(c)}" for c, header in enumerate(headers)
    ]
    theirs = [c for c in range(len(headers)) if c not in ours]
    unread = [c for c in theirs if c not in columns.values() and headers[c] not in FILE_HEADERS]
    unmarked = [shown[c] for c in unread if mostly(pupils, c, is_sentence)]
    notes += left_out("column", f"of other writing, as only {shown[columns['ending']]} is marked", unmarked)
    if "name" not in columns:
        notes.append("No column is headed as the names, so pupils are listed by row.")
    kept = [c for c in theirs if headers[c] or c in columns.values() or any(row.text(c) for row in pupils)]
    sources = (f"{HOLDS[role]} from {shown[columns[role]]}" for role in HOLDS if role in columns)
    source = f"{name} ({table.title})" if table.title else name
    return Sheet(
        name,
        tuple(headers[column] for column in kept),
        tuple(_row(row, columns, kept, options, notes) for row in pupils),
        {role: kept.index(column) for role, column in columns.items()},
        table.separator,
        f"Read {counted(len(pupils), 'pupil')} from {source}: {', '.join(sources)}.",
        tuple(notes),
        tuple(map(column_letter, kept)),
    )


def typed_list(table: CellTable) -> CellTable | None:
    """Lines such as "Ann: The kite fell." or "Ann - sad - The kite fell.", or a name above each ending."""
    lines = {row.number: table.separator.join(map(str, row.cells)).strip() for row in table.rows}
    names = [n for n, line in lines.items() if _is_name_line(line)]
    if len(names) > 1:
        spans = starmap(range, pairwise([*names, max(lines) + 1]))
        blocks = [[lines[n] for n in span if n in lines] for span in spans]
        if sum(len(block) > 1 and is_sentence(block[1]) for block in blocks) * 4 >= len(blocks) * 3:
            lines = {n: line for n, line in lines.items() if n < names[0]} | {
                n: f"{block[0].rstrip(':')}: " + "\n".join(block[1:])
                for n, block in zip(names, blocks, strict=True)
            }
    found = {number: m for number, line in lines.items() if (m := _TYPED_LINE.match(line[:200]))}
    if len(found) < 2 or 2 * len(found) <= len(lines):
        return None
    rows = (
        TableRow(n, (m[1], m[2] or "", line[m.end() :]) if (m := found.get(n)) else ("", "", line))
        for n, line in lines.items()
    )
    return replace(table, rows=list(rows), separator="")


def _is_name_line(line: str) -> bool:
    found = len(line) < 60 and _TYPED_LINE.fullmatch(f"{line.rstrip(':')}: ")
    return bool(found and not line.endswith(".") and not line.isupper() and not meaning(found[1])[0])


def _split_header(
    table: CellTable, name: str, options: SheetOptions, notes: list[str]
) -> tuple[list[str], list[TableRow]]:
    if not table.rows:
        raise UserError(f"{name} is empty.")
    header = find_header(table.rows, options)
    # Titles are narrower than the table below them.
    wide = next((at for at, row in enumerate(table.rows[:30]) if sum(map(bool, row.texts)) > 1), 0)
    if header is None or header.roles == 1:
        first = table.rows[wide].texts
        guessed = guess_headers(table.rows[wide:])
        if header and header.position < wide and len(table.rows[header.position].cells) < len(first):
            guessed = guessed if table.separator != "," or "Card" in (guessed or ()) else None
        if guessed or (header is None and any(map(is_prose, first)) and "Timestamp" not in first):
            notes.append("There is no header row, so each column was judged by what it holds.")
            return guessed or [""] * len(first), table.rows[wide:]
    position = header.position if header else wide
    return [_GUARD.sub("", text) for text in table.rows[position].texts], table.rows[position + 1 :]


def _unguarded(row: TableRow) -> TableRow:
    """Takes off the apostrophe that keeps a cell of a marked CSV file from being a formula."""
    return replace(row, cells=tuple(_GUARD.sub("", c) if isinstance(c, str) else c for c in row.cells))


def _name(row: TableRow, columns: dict[str, int]) -> str:
    name, surname = row.text(columns.get("name")), row.text(columns.get("surname"))
    if f" {surname.lower()} " in f" {name.lower()} ":
        surname = ""
    return " ".join(
        (surname if f"{surname} ".startswith(f"{name} ") and surname else f"{name} {surname}").split()
    )


def _is_pupil(row: TableRow, headers: Sequence[str], columns: dict[str, int]) -> bool:
    """Not a ruled line, a total, or the header again where two classes were pasted together."""
    name, ending = header_words(_name(row, columns)), row.text(columns["ending"])
    if row.problem:
        return True
    if ending and all(row.text(c) == headers[c] for role, c in columns.items() if role in ("name", "ending")):
        return False
    if read_mood(row.text(columns.get("card"))) or ending.strip("-`"):
        return not (name in ("total", "totals") and ending.isdigit())
    named = name not in ("", "total", "totals", "average") and not row.text(0).startswith(("```", "# "))
    return named or any(map(worrying_words, row.texts))


def _rejoined(row: TableRow, width: int, ending: int, separator: str, notes: list[str]) -> TableRow:
    """An ending typed without quotation marks spills into more cells than the header has."""
    if not any(map(cell_text, row.cells[width:])):
        return replace(row, cells=row.cells[:width])
    if ending != width - 1:
        advice = f"Put quotation marks round any cell that holds {separator!r}."
        return replace(row, problem=f"It has more cells than the header. {advice}")
    if width > 1:
        notes.append(
            f"{row.place.capitalize()} has more cells than the header. They were read as part of its ending."
        )
    text = separator.join(map(str, row.cells[width - 1 :])).rstrip(separator)
    return replace(row, cells=(*row.cells[: width - 1], text))


def plain_text(text: str) -> str:
    """Moodle and its like export what was typed as a web page."""
    if len(text) > 5 * MAX_TEXT_CHARS or not _WEB_PAGE.search(text):
        return text
    lines = re.split(r"(?i)<br ?/?>|</(?:p|div|li|h\d)>", re.sub(r"(?i)<(s|del|strike)>[^<]*</\1>", "", text))
    return cell_text("\n".join(filter(str.strip, (Markup(line).striptags() for line in lines))))


def unsigned(text: str, name: str) -> str:
    """Without the pupil's name above or below the writing, which must stay out of prompts."""
    if not name:
        return text
    whole, first = re.escape(name), re.escape((name.partition(", ")[2] or name).split()[0])
    own = rf"(?:(?:written )?by:? |from |name: ?)?(?:{whole}|{first})"
    own += r"(?:,? \(?(?:aged? |class |year |y)?\d{1,2}[a-z]{0,2}\)?)?"  # "Ann Lee, age 8"
    above = rf"\A{own}\.?\n|\A(?:{whole}|{first})(?: ?:| [-–]) |\Amy name is {own}[.!]\s"
    below = rf"(?:\n[-–~ ]*|(?<=[.!?]) [-–~] ?){own}\.?\Z|(?<=[.!?]) (?:{own}|\({own}\))\Z"
    byline = rf" (?:written )?by {own}$|(?<=[.!?]) (?:written )?by {own}\.$"
    return re.sub(f"{above}|{below}|{byline}", "", text, flags=re.IGNORECASE | re.MULTILINE).strip() or text


def _row(
    row: TableRow, columns: dict[str, int], kept: list[int], options: SheetOptions, notes: list[str]
) -> Row:
    name, written, verdict = (
        _name(row, columns),
        row.text(columns.get("card")),
        row.text(columns.get("verdict")),
    )
    card = read_mood(written) if written else options.card
    text = unsigned(plain_text(row.text(columns["ending"])), name[:100])
    story = plain_text(row.text(columns.get("story"))) or cell_text(options.story)
    teacher = read_verdict(verdict, card)
    if verdict.strip("-") and teacher is None:
        notes.append(
            f"Your verdict {in_quotes(verdict)} in {row.place} was not used. Write match, mismatch or unsure."
        )
    fault = row.problem
    if any(isinstance(cell, UnsavedFormula) for c, cell in enumerate(row.cells) if c in columns.values()):
        advice = "A formula has no saved result. Open the workbook in Excel, save it, and mark it again."
        notes += [advice] * (advice not in notes)
        needed = (columns["ending"], columns.get("card"))
        if any(isinstance(cell, UnsavedFormula) for c, cell in enumerate(row.cells) if c in needed):
            fault = advice
    elif max(len(text), len(story)) > MAX_TEXT_CHARS:
        fault = f"The writing is longer than the limit of {MAX_TEXT_CHARS:,} characters."
    elif len(text) < 80 and _NO_WORK.fullmatch(text):
        fault = f"{in_quotes(text)} was read as a note, not an ending."
    cells = tuple(row.cells[column] if column < len(row.cells) else "" for column in kept)
    return Row(row.place, name, card, text, story, teacher, fault, "" if card else written, cells)
