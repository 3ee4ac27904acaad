"""Taking the typing habits out of a word list: titles, bullets, meanings and labels. Line numbers stay."""

import re

from narrator.decks.headings import field, group
from rules import COLOURS

TITLE = re.compile(
    r".*:|(?=.* ).*\b(?:words|word list|vocab\w*|spellings?|(?:week|unit|year|grade|class|list) \d+\w?)\b.*",
    re.IGNORECASE,
)
BULLET = re.compile(r"^(?:(?:[-*+•·–—◦▪●○■□☐☑✓>]|\[[ x]\])\s*|\(?\d+[.):]\s*|\(?[a-z][.)]\s+)+")
_COMMENT = re.compile(r"\s*(?:#(?![,;\t])|//|```)")
_RULE = re.compile(r"[\s|:]*[-=_*]{3}[-=_*\s|:]*")
_MEANING = re.compile(r"\s+[-–—=]\s(.*)|:\s(.*)|\s+\((.*)\)$")
_LINKING = re.compile(r"\b(?:an?|the|of|and|in|is|to)\b", re.IGNORECASE)
_LONG_LINE = 500


def without_comments(lines: list[str]) -> list[str]:
    return ["" if _COMMENT.match(line) or _RULE.fullmatch(line) else line for line in lines]


def take_title(lines: list[str]) -> tuple[str, list[str]]:
    """A first line is a title if it is marked as one, reads like one, or stands apart from a list."""
    filled = [n for n, line in enumerate(lines) if line.strip()]
    if len(filled) < 2 or len(first := lines[filled[0]].strip()) > 100 or group(first):
        return "", lines
    at, rest = filled[0], [lines[n].strip() for n in filled[1:]]
    plain = not re.search(r"[,;|\t]", first)
    unlike = (first[0].isupper() and not any(line[0].isupper() for line in rest)) or " " in first
    marked = first.startswith("# ") or (plain and _RULE.fullmatch(lines[at + 1]))
    reads = TITLE.fullmatch(first) and not field(first) and not re.search(r"[;|\t]|: .*,|,.*,", first)
    apart = plain and filled[1] > at + 1 and filled[-1] - filled[1] < len(rest) and unlike
    unbulleted = plain and not BULLET.match(first) and all(map(BULLET.match, rest))
    if marked or (reads and (plain or "," not in rest[0])) or apart or unbulleted:
        return first.strip("#*: "), [*lines[:at], "", *lines[at + 1 :]]
    return "", lines


def plain_lines(lines: list[str]) -> list[str]:
    filled = [line for line in lines if line.strip()]
    if all(re.match(r"\s*\d+ +\w", line) for line in filled):
        lines = [re.sub(r"^\s*\d+ +", "", line) for line in lines]
    elif len(filled) < 8 and all(_is_spaced_out(line) for line in filled):
        return [",".join(line.split()) for line in lines]
    glossary = sum(": " in line for line in filled) >= 8
    return [_plain(re.sub(r"\*\*|__|`", "", line), glossary) for line in lines]


def _is_spaced_out(line: str) -> bool:
    """Words with only spaces between them, and not a sentence or a longer name."""
    return len(line.split()) > 3 and not _LINKING.search(line) and not re.search(r"[,;:|.\t]", line)


def _plain(line: str, glossary: bool) -> str:
    """A line like "Animals: cat, dog, hen" is three words, where "cat: a small pet" is one."""
    line = BULLET.sub("", line.strip(" ")) if "\t" not in line else line
    label, colon, rest = line.partition(": ")
    items = rest.split(",")
    listed = len(items) > 2 and all(len(item.split()) <= 3 for item in items)
    if colon and not glossary and (listed or group(label)):
        return f"{label}:,{_without_and(rest)}"
    if "\t" in line or len(line) > _LONG_LINE:
        return line
    if re.search(r"\)\s*,", line):  # several words on a line, each with its own note
        line = re.sub(r" \([^()]*\)", "", line)
    if meaning := _MEANING.search(line):
        said = "".join(meaning.groups("")).strip()
        return line[: meaning.start()] + (f",{said}" if said.lower() in COLOURS else "")
    return _without_and(line)


def _without_and(line: str) -> str:
    """The line "cat, dog and hen" is three words, but "ice cream, fish and chips" is left alone."""
    *items, last = line.split(",")
    if len(items) > 1 and (last.startswith(" and ") or all(len(item.split()) == 1 for item in items)):
        last = re.sub(r" (?:and|&) (?=\S+\s*$)|^ and ", ",", last)
    return ",".join([*items, last])
