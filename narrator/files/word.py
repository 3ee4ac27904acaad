"""Word files, read as they are shown.

Not python-docx: it leaves out tracked insertions, text boxes and content controls, where pupils do write.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from xml.etree.ElementTree import Element

from defusedxml.ElementTree import fromstring

from narrator.errors import UserError
from narrator.files.disk import open_archive
from narrator.files.tables import MAX_ROWS, CellTable, TableRow, filled

MAIN_PART = re.compile(r"word/document\d*\.xml")
_MARGIN_PART = re.compile(r"word/(?:header|footer)\d*\.xml")
# Tracked deletions, the second copy that Word keeps of every text box, and a paragraph's tab stops.
_NOT_SHOWN = ("del", "moveFrom", "Fallback", "pPr")
_AFTER = {"p": "\n", "br": "\n", "cr": "\n", "tab": "\t", "ptab": "\t", "noBreakHyphen": "-"}


@dataclass(frozen=True)
class WordFile:
    text: str
    """A line for each paragraph or row of a table, with tabs between cells."""
    margins: str
    """The page headers and footers."""
    struck_out: str
    tables: list[CellTable]


def markup_size(data: bytes, name: str) -> int:
    """How many bytes `read_word` would parse. Each takes about fifteen in memory."""
    with open_archive(data, name) as archive:
        parts = archive.infolist()
    return sum(
        p.file_size for p in parts if MAIN_PART.fullmatch(p.filename) or _MARGIN_PART.fullmatch(p.filename)
    )


def read_word(data: bytes, name: str, *, max_rows: int = MAX_ROWS) -> WordFile:
    with open_archive(data, name) as archive:
        main = next(filter(MAIN_PART.fullmatch, sorted(archive.namelist())), None)
        if main is None:
            raise UserError(f"{name} is not a Word file.")
        body = fromstring(archive.read(main))
        margins = [
            fromstring(archive.read(part)) for part in filter(_MARGIN_PART.fullmatch, archive.namelist())
        ]
        tables = [
            CellTable(filled(_rows(table), name, max_rows), title=f"table {number}")
            for number, table in enumerate(_within(body, "tbl"), 1)
        ]
        struck = (run for run in body.iterfind(".//{*}r") if _is_struck(run))
        return WordFile(
            _text(body),
            "".join(map(_text, margins)),
            "".join(_text(t) for run in struck for t in run),
            tables,
        )


def _tag(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _within(element: Element, tag: str) -> Iterator[Element]:
    """The outermost elements of one kind, whatever they are wrapped in."""
    for child in element:
        if _tag(child) == tag:
            yield child
        elif _tag(child) not in _NOT_SHOWN:
            yield from _within(child, tag)


def _is_struck(run: Element) -> bool:
    lines = (style for style in run.iterfind("{*}rPr/*") if _tag(style) in ("strike", "dstrike", "vanish"))
    return any({"0", "false", "off"}.isdisjoint(style.attrib.values()) for style in lines)


def _text(element: Element) -> str:
    tag = _tag(element)
    if tag in _NOT_SHOWN or (tag == "r" and _is_struck(element)):
        return ""
    if tag == "sdt" and element.find("{*}sdtPr/{*}showingPlcHdr") is not None:  # "Click here to enter text"
        return ""
    if tag == "tr":
        return "\t".join(_text(cell).strip() for cell in _within(element, "tc")) + "\n"
    return (element.text or "") if tag == "t" else "".join(map(_text, element)) + _AFTER.get(tag, "")


def _rows(table: Element) -> Iterator[TableRow]:
    above: list[str] = []
    for number, row in enumerate(_within(table, "tr"), 1):
        cells: list[str] = []
        for cell in _within(row, "tc"):
            merge, span = cell.find("{*}tcPr/{*}vMerge"), cell.find("{*}tcPr/{*}gridSpan")
            continues = (
                merge is not None and "restart" not in merge.attrib.values() and len(cells) < len(above)
            )
            cells.append(above[len(cells)] if continues else _text(cell).strip())
            cells += [""] * (0 if span is None else min(int(next(iter(span.attrib.values()), 1)), 63) - 1)
        yield TableRow(number, tuple(cells))
        above = cells
