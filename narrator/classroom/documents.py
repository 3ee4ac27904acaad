"""A folder with one .txt or .docx file for each pupil."""

import os
import re
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path, PurePath
from xml.etree.ElementTree import Element, ParseError

from defusedxml.ElementTree import fromstring

from narrator.classroom import limits
from narrator.classroom.grid import Grid, Line, tidy
from narrator.errors import UserError
from narrator.files.text import decode
from narrator.judging import read_mood
from narrator.text import words

HEADER = Line("the folder", ("Name", "Card", "Ending", "File"))
_LABELLED = re.compile(
    r"(?:(?P<name>(?:(?:my|pupil|student)(?:'s)? )?name|pupil|student|by|author)"
    r"|(?P<card>(?:end(?:ing)? )?card|mood)"
    r"|(?P<ending>(?:my )?ending)|date|class) ?[:=] ?(?P<value>.*)",
    re.IGNORECASE,
)
_SYSTEM_FILES = ("thumbs.db", "desktop.ini", "__macosx")
# Struck-out words, and the second copy that Word keeps of every text box.
_NOT_SHOWN = ("del", "moveFrom", "Fallback", "pPr")


def read_folder(folder: Path) -> Grid:
    documents: list[Path] = []
    others: list[str] = []
    for path in _files(folder):
        if path.suffix.lower() in (".txt", ".docx") and path.is_file():
            documents.append(path)
        else:
            others.append(tidy(path.name))
        if len(documents) + len(others) > limits.MAX_ROWS:
            raise UserError(f"{folder} holds more than the limit of {limits.MAX_ROWS:,} files.")
    if not documents:
        raise UserError(
            f"{folder} holds no .txt or .docx files. To mark a spreadsheet, name the file itself."
        )
    lines, size = [HEADER], 0
    for path in sorted(documents, key=_natural_order):
        lines.append(_read_file(path, path.relative_to(folder)))
        size += len(lines[-1].text(2))
        limits.check_size(size, f"The writing in {folder}")
    shown = ", ".join(sorted(others)[:5]) + (" and more" if len(others) > 5 else "")
    return Grid(
        lines, notes=(f"Left out, as only .txt and .docx files are read: {shown}.",) if others else ()
    )


def _files(folder: Path) -> Iterator[Path]:
    def wanted(name: str) -> bool:
        return not name.startswith((".", "~$")) and name.lower() not in _SYSTEM_FILES

    for parent, folders, files in os.walk(folder):
        folders[:] = filter(wanted, folders)
        yield from (Path(parent, name) for name in files if wanted(name))


def _natural_order(path: Path) -> list[str]:
    return [
        part.zfill(12) if part.isdigit() else part for part in re.split(r"(\d+)", tidy(str(path)).lower())
    ]


def _read_file(path: Path, shown: PurePath) -> Line:
    try:
        limits.check_size(path.stat().st_size, path.name)
        data = path.read_bytes()
        return pupil_line(
            shown, word_text(data, path.name) if data[:2] == b"PK" and _is_word(path) else _plain(data, path)
        )
    except (UserError, OSError) as error:
        problem = f"The file cannot be read: {error.strerror}." if isinstance(error, OSError) else str(error)
        line = pupil_line(shown, "")
        return Line(line.place, line.cells, tidy(problem))


def _is_word(path: Path) -> bool:
    return path.suffix.lower() == ".docx"


def _plain(data: bytes, path: Path) -> str:
    if _is_word(path) and data:
        raise UserError(f"{path.name} is damaged, locked with a password, or not a Word file.")
    if data.startswith(b"{\\rtf"):
        raise UserError(f"{path.name} is rich text. Save it as plain text or .docx.")
    return decode(data, path.name) if data else ""


def pupil_line(path: PurePath, text: str) -> Line:
    """Name and card come from lines such as "Card: sad", or else from the file's name or folder."""
    name, card = _from_file_name(path)
    lines = [line for line in tidy(text).split("\n") if line]
    # A name above or below the writing is not part of the ending, and must stay out of prompts.
    own_name = {tuple(words(name)), tuple(words(name)[:1]), ("by", *words(name))} - {()}
    while lines:
        if labelled := _LABELLED.fullmatch(lines[0]):
            if labelled["ending"]:
                lines[0] = labelled["value"]
                break
            name = (labelled["name"] and labelled["value"]) or name
            card = (labelled["card"] and labelled["value"]) or card
        elif (
            len(lines) > 1
            and len(words(lines[0])) <= 3
            and (mood := read_mood(lines[0]))
            and "end" in lines[0].lower()
        ):
            card = card or mood
        elif tuple(words(lines[0])) not in own_name:
            break
        del lines[0]
    if len(lines) > 1 and tuple(words(lines[-1])) in own_name:
        del lines[-1]
    place = tidy(path.as_posix())
    return Line(place, (name, card, "\n".join(lines).strip(), place))


def _from_file_name(path: PurePath) -> tuple[str, str]:
    stem = tidy(path.stem).replace("_", " ")
    # Only the cards' printed names: Joy and Hope are pupils.
    mood = r"(?P<card>happy|sad|scary|surprise)(?:[ -]end(?:ing)?)?"
    for pattern in (rf"(?P<name>.+?)[ ,(–-]+{mood}\)?", rf"{mood}[ ,–-]+(?P<name>.+)"):
        if found := re.fullmatch(pattern, stem, re.IGNORECASE):
            return found["name"], found["card"].lower()
    folder = re.fullmatch(mood + "s?", path.parent.name, re.IGNORECASE)
    return stem, folder["card"].lower() if folder else ""


def word_text(data: bytes, name: str) -> str:
    with limits.open_archive(data, name) as archive:
        try:
            return "".join(_shown_text(fromstring(archive.read("word/document.xml"))))
        except (
            KeyError,
            ValueError,
            RuntimeError,
            EOFError,
            ParseError,
            zipfile.BadZipFile,
            zlib.error,
        ) as error:
            raise UserError(f"{name} is damaged, or is not a Word file.") from error


def _shown_text(element: Element) -> Iterator[str]:
    tag = element.tag.rpartition("}")[2]
    if tag in _NOT_SHOWN:
        return
    if tag == "t":
        yield element.text or ""
    for child in element:
        yield from _shown_text(child)
    yield {"p": "\n", "br": "\n", "cr": "\n", "tab": " ", "noBreakHyphen": "-"}.get(tag, "")
