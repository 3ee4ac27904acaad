"""The habits of a typed word list: titles, instructions, headings, bullets and meanings."""

import re

from narrator.decks.listed_words import group

Rows = list[tuple[int, list[str]]]
"""The cells of each row that has any, with its number."""

TITLE = re.compile(
    r"(?=.* ).*\b(?:words|word list|vocab\w*|spellings?|(?:week|unit|year|grade|class|list|group|set|term) "
    r"(?:\d+\w?|[a-f]))\b.*|spellings|vocabulary",
    re.IGNORECASE,
)
# Word's bullets are pasted as private-use characters, or as an "o" and a tab.
_BULLET = re.compile(
    r"^(?:(?:[-*+•·–—◦‣⁃▪●○■□☐☑✓✔➢➤→>§\ue000-\uf8ff]|\[[ x]\])\s*"
    r"|[(#]?\d+(?:\s*[.):]+\s*|\s*[-–—]\s+|[-–—](?=[^\W\d])(?!year)|\s*$)|\(?[a-z][.)]\s+|[oØü]\t)+"
)
_SKIPPED = re.compile(r"\s*(?:#(?![,;\t\d])|//|```).*|[\s|:]*[-=_*]{3}[-=_*\s|:]*")
_MEANING = re.compile(r"\s+[-–=]+>?\s*|[-–:]\s+|\s*[—=→]\s*|\s+/\s+")
_PRONUNCIATION = re.compile(r"\s+/[^\s/][^/]*/(?=\s|$)")
_BRACKETS = re.compile(r"\s*[(\[]([^()\[\]]*)[)\]]")
_FORM_FIELD = re.compile(
    r"(?:name|date|class|teacher|score|due|test(?: date| day)?)(?::.*|\s*_{2}.*)", re.IGNORECASE
)
_INSTRUCTION = re.compile(
    r".*(?:\b(?:(?:mon|tues|wednes|thurs|fri)day|tests?|homework|please|practi[cs]e|learn|due)\b|\d\w*\b).*"
    r"|(?:\S+ ){4}.*|.*[!?]|(?:\S+ ){2}.*\.|(?:mrs?|ms|miss|dr)\.? .+",
    re.IGNORECASE,
)
_DAY = re.compile(r"(?:mon|tues|wednes|thurs|fri)day", re.IGNORECASE)
_SECTION = re.compile(r"bonus|challenge|extension|extra|revision|core|easy|medium|hard(?:er)?", re.IGNORECASE)
_LINKING = re.compile(r"\b(?:an?|the|of|and|in|is|to)\b", re.IGNORECASE)


def without_comments(text: str) -> tuple[str, list[str]]:
    """A title that is marked with "# " or underlined, and the lines. Their numbers stay."""
    title, lines = "", re.sub(r"\*\*|`(?!`)(?<!``)|(?<=\w)__\b|\b__(?=[^\W_])", "", text).split("\n")
    for at, (line, below) in enumerate(zip(lines, [*lines[1:], ""], strict=True)):
        underlined = re.fullmatch(r"[-=]{3,}\s*", below) and not re.search(r"[,;|\t]", line)
        if line.strip() and (underlined or re.match("#+ ", line)):
            label = line.strip("#: ")
            is_title = not group(label) and not title and not any(map(str.strip, lines[:at]))
            title, lines[at] = label if is_title else title, f"{label}:" if group(label) else ""
    return title, ["" if _SKIPPED.fullmatch(line) else line for line in lines]


def one_entry_a_line(text: str) -> str:
    """Flash cards are exported all on one line, and copied with each meaning below its word."""
    lines = [line.strip() for line in text.split("\n") if line.strip()]
    entries = lines[0].strip(";").split(";") if len(lines) == 1 else []
    pairs = [re.split(r",|\t| - ", entry, maxsplit=1) for entry in entries]
    if len(pairs) > 3 and all(pair[1:] for pair in pairs) and _mostly_phrases([pair[1] for pair in pairs]):
        return "\n".join(map("\t".join, pairs))
    title, terms, meanings = (
        lines[: len(lines) % 2],
        lines[len(lines) % 2 :: 2],
        lines[len(lines) % 2 + 1 :: 2],
    )
    is_plain = not any(re.search(r"[,;:\t]| - ", term) or group(term) for term in terms)
    if len(terms) > 3 and is_plain and _mostly_phrases(meanings) and not _mostly_phrases(terms, 0.25):
        return "\n".join([*title, *map("{}\t{}".format, terms, meanings)])
    return text


def _mostly_phrases(texts: list[str], share: float = 0.7) -> bool:
    return sum(" " in _BULLET.sub("", text.strip()) for text in texts) > share * len(texts)


def split_lines(lines: list[str]) -> Rows:
    """A word's bullet and its meaning stay in its cell."""
    filled = [line.strip() for line in lines if line.strip()]

    def most(pattern: str) -> bool:
        return sum(bool(re.search(pattern, line)) for line in filled) * 2 > len(filled)

    bare_numbers, in_columns, glossary = (
        most(r"^\d+ +\w"),
        most(r"\w {2,}\w"),
        sum(": " in x for x in filled) >= 8,
    )
    rows = []
    for number, line in enumerate(lines, 1):
        line = (
            re.sub(r"(?<!\S)(\d+) +(?=\w)", r"\1. ", line)
            if bare_numbers and re.match(r"\s*\d", line)
            else line
        )
        bullet = _BULLET.match(
            line := line.lstrip(" ") if "\t" in line.strip() and line[0] == "\t" else line.strip()
        )
        line = line[bullet.end() :] if bullet else line
        if bullet and bullet[0][0].isdigit():
            line = re.sub(r"\s+\d+[.)]\s+", "\t", line)
        line = re.sub(r"(?<=\w) {2,}(?=\w)", "\t", line) if in_columns else line
        cells = [" ".join(cell.split()) for cell in _cells(line, glossary, len(filled) < 8)]
        if any(cells):
            rows.append((number, [f"• {cells[0]}" if bullet else cells[0], *cells[1:]]))
    return rows


def _cells(line: str, glossary: bool, few_lines: bool) -> list[str]:
    if "\t" in line:
        return line.split("\t")
    # "Animals: cat, dog, hen" is three words, where "cat: a small pet" is one.
    label, colon, rest = line.partition(": ")
    first, *dashed = re.split(r" [-–—/] ", line)
    if dashed and "part_of_speech" in group(first) and not glossary:
        label, colon, rest = first, ":", ", ".join(dashed)
    elif few_lines and len(dashed) > 2 and not colon:
        return [first, *dashed]
    items = re.split("[,;]", rest)
    listed = len(items) > 2 and all(len(item.split()) <= 3 for item in items)
    if colon and (("," not in label and listed and not glossary) or (group(label) and not glossary)):
        return [f"{label}:", *_cells(rest, True, few_lines)]
    items = re.split(r"[,;|•](?![^()]*\))", line)
    if _MEANING.search(_BRACKETS.sub("", items[0])) or (len(items) == 2 and TITLE.fullmatch(line[:200])):
        return [line]
    if len(items) == 1:
        is_spaced_out = few_lines and len(line.split()) > 3 and not _LINKING.search(line)
        return line.split() if is_spaced_out and not _is_remark(line) else items
    if (
        line[0].isupper()
        and max(len(item.split()) for item in items[:2]) > 1
        and _is_remark(items[0] + items[1])
    ):
        return [line] if line.endswith(tuple(".!?")) or TITLE.fullmatch(items[0]) else items
    # "cat, dog and hen" is three words, but "ice cream, fish and chips" is left alone.
    *others, last = items
    if len(others) > 1 and (last.startswith(" and ") or all(len(item.split()) == 1 for item in others)):
        return [*others, *re.split(r" (?:and|&) (?=\S+\s*$)|^ and ", last)]
    return items


def _is_remark(text: str) -> bool:
    return bool(
        TITLE.fullmatch(text[:200])
        or (" " in text and text[0].isupper() and _INSTRUCTION.fullmatch(text[:200]))
    )


def word_fields(cell: str) -> dict[str, str]:
    """ "2. lava (noun) - melted rock" gives the name, the part of speech and the meaning."""
    cell = _PRONUNCIATION.sub("", cell)
    cell = re.sub(r"(?<=\w) (n|v|adj|adv)\.(?: +[-–:]? *(?=\w)|$)", r" (\1) - ", cell)  # as in a dictionary
    name, *rest = _MEANING.split(_BULLET.sub("", cell), maxsplit=1)
    if "(" in name and ")" not in name:
        name, rest = _BULLET.sub("", cell), []
    # Spelling lists give two words at once: "accident(ally)", "eight/eighth".
    if (ending := re.fullmatch(r"(\w{3,})\((s|es|e?d|ing|(?:al)?ly|ion|ful|er)\)", name)) is not None:
        name = f"{ending[1]}/{ending[1]}{ending[2]}"
    name, *asides = _BRACKETS.split(name)
    fields = {"name": re.sub(r"\s*(?:_{2,}|\.{4,}).*", "", name)}
    if pair := re.fullmatch(r"([a-z]{2,})/([a-z/]{2,})\s*", name, re.IGNORECASE):
        fields = {"name": pair[1], "other_names": pair[2]}
    for aside in filter(None, map(str.strip, [*asides, *rest])):
        said = group(aside)
        fields |= said if said and "kind" not in said else {"meaning": aside, **said}
    return fields


def sift(rows: Rows) -> tuple[Rows, list[tuple[int, str]]]:
    """The rows of words and headings, which now end in a colon; and the lines that are neither."""
    firsts = [next(filter(None, cells)) for _, cells in rows]
    bulleted = [bool(_BULLET.match(first)) for first in firsts]
    names = [word_fields(first)["name"] for first in firsts]
    in_lower_case = sum(name[:1].islower() for name in names) * 2 > len(rows)
    after_gap = [at == 0 or rows[at][0] > rows[at - 1][0] + 1 for at in range(len(rows))] + [False]
    is_compact = sum(after_gap) * 2 < len(rows)
    is_table = sum(sum(map(bool, cells)) > 1 for _, cells in rows) * 3 > len(rows) * 2 > 8
    is_list = sum(len(cells) == 1 for _, cells in rows) * 3 > len(rows) * 2
    # "Food" over one block of words and "Toys" over the next.
    topics = {
        at
        for at, name in enumerate(names)
        if in_lower_case and is_compact and after_gap[at] and not after_gap[at + 1] and name[:1].isupper()
    }
    topics = topics if 0 in topics and len(topics) > 1 else set()
    # Days that are to be spelt stand together, and days that are headings stand apart.
    days = {at for at, name in enumerate(names) if _DAY.fullmatch(name)}
    if len(days) > 2 and min(days) < 3 and not any({at + 1, at + 2} & days for at in days):
        topics |= days
    if in_lower_case:
        topics |= {at for at, name in enumerate(names) if name[:1].isupper() and _SECTION.fullmatch(name)}
    kept: Rows = []
    left_out = []
    for at, ((number, cells), first, name) in enumerate(zip(rows, firsts, names, strict=True)):
        filled = list(filter(None, cells))
        is_alone = len(filled) == 1 and not bulleted[at]
        heads_bullets = sum(bulleted) * 2 > len(rows) and (not kept or any(bulleted[at + 1 : at + 2]))
        stands_out = (name[:1].isupper() and in_lower_case) or (name.isupper() and not names[-1].isupper())
        heads_block = is_compact and after_gap[at] and (stands_out or "colour" not in group(first))
        if is_alone and (
            first.endswith(":") or _is_heading(first, heads_bullets or stands_out or heads_block)
        ):
            kept += [(number, [first.rstrip(":") + ":"])]
            is_left_out = not group(first) and len(kept) == 1
        elif is_alone:
            is_top = not any(not cells[0].endswith(":") for _, cells in kept)
            is_set_apart = is_compact and after_gap[at + 1] and (stands_out or " " in name)
            is_left_out = bool(
                (_FORM_FIELD.fullmatch(first) and (is_top or "__" in first or stands_out))
                or _is_remark(name)
                or at in topics
                or (heads_bullets and (first[0].isupper() or not any(bulleted[:at])))
                or (is_top and (is_set_apart or (stands_out and (" " in name or is_table))))
            )  # fmt: skip
            kept += [(number, [":"] if is_left_out else cells)]
        else:
            is_sentence = is_list and stands_out and filled[-1].endswith(tuple(".!"))  # "Look, cover, write."
            is_remark = all(_is_remark(cell) or _FORM_FIELD.fullmatch(cell) for cell in filled)
            is_left_out = not bulleted[at] and (is_sentence or is_remark)
            kept += [] if is_left_out else [(number, cells)]
        if is_left_out:
            left_out.append((number, " ".join(filled)))
    return kept, left_out


def _is_heading(text: str, stands_out: bool) -> bool:
    """ "Verbs" is always a heading, but "people" and "blue" may be words."""
    said = group(text) if word_fields(text)["name"] == text or "(" in text else {}
    return bool(said) and (stands_out or ("part_of_speech" in said and text.lower().endswith("s")))
