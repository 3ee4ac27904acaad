"""What a header says its column holds, and which row is the header."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from narrator.classroom.sheet import SheetOptions
from narrator.files import TableRow
from narrator.judging import read_mood
from rules import MOODS

Role = Literal["name", "card", "ending", "story", "verdict", "opinion"]
ROLES: tuple[Role, ...] = ("name", "card", "ending", "story", "verdict")

TEACHER_HEADER = "Teacher's verdict"
OUR_HEADERS = (
    "Narrator verdict",
    "Narrator mood",
    "Narrator confidence",
    "Narrator reason",
    "Narrator tip",
    "Narrator praise",
    "Narrator progress",
    "Narrator next step",
    "Narrator keeps to story",
    "Narrator settles problem",
    "Narrator feeling",
    "Narrator words used",
    "Narrator marked by",
    "Narrator private note",
    "Narrator ending column",
)
FILE_HEADERS = ("File", "Rest of the file", "Recording")
"""The columns that are added to a class of pupils' own files."""
_OUR_KEYS = {"verdict", "mood", "confidence", "reason", "tip", "model"}
_OUR_OTHER_KEYS = {
    "judge verdict",
    "private look",
    "private words",
    "praise",
    "progress",
    "next step",
    "belongs",
    "settles",
    "feeling",
    "words used",
}
_HEADER_WITHIN_ROWS = 30

_ABOUT = (
    r"notes?|comments?|feedback|remarks?|scores?|points?|grades?|marks?|count|length|time|date|title|level"
    r"|status|last modified"
)
_PUPIL = (
    r"pupils?|students?|child|children|learners?|kids?|authors?|writers?|eleve|alumn[oa]|schuler|leerling"
)
_NAME = r"names?|(?:first|last|full|sur|fore|nick|vor|nach)name|nom|prenom|nombre|apellidos?|nome|naam"
_NOT_THE_PUPIL = r"partner|buddy|friend|hero|heroine|villain|pet|device|story|book"
_TASK = (
    r"(?<!you )(?:write|finish|continue|complete)\b(?!.*\bname\b).*\b(?:end|ending|story)"
    r"|^(?:can you write|type(?! of\b))\b(?!.*\bname\b).*\b(?:end|ending|story)"
    r"|how (?:does|did|will|do you think) (?!you ).*\b(?:ends?|finish)|happen(?:s|ed)? (?:next|at the end)"
    r"|how (?:it|(?:the|your) story) (?:ends|finishes)"
)
_OPINION = (
    r"^(?:did|do|does|was|were|is|are|would|have|why)|enjoy(?:ed)?|you (?:like|think|find|learn)|favou?rite"
    r"|best (?:part|bit|thing)|hard(?:est)?|easy|difficult|proud|rate|rating|improve|reflection"
    r"|you (?:feel|feeling)|i (?:feel|felt|am feeling)|how are you"
    r"|(?:mood|feelings?) (?:\w+ )?(?:today|now|morning|check)|today s mood"
)
# The first pattern that a header matches gives its role. Among columns of one role, the lowest rank wins.
_MEANINGS: tuple[tuple[str, Role | None, int], ...] = (
    # A quiz adds a score and a feedback column for every question.
    (r"(?<!\d )(?:score|feedback|points)$|^(?:score|feedback|points)", None, 0),
    (r"verdicts?|overr?ides?|overrule|(?:teacher|my)(?: s)? (?:judge?ment|decision)", "verdict", 0),
    (r"^(?:teacher|my)(?: s)? (?:mark|result|check|says|correct|match)$|^teacher$", "verdict", 1),
    (r"^(?:mark|result|check|says|correct|match)$", "verdict", 2),
    (_TASK, "ending", 0),
    (rf"(?:{_ABOUT})$|^(?:{_ABOUT})", None, 0),
    (_OPINION, "opinion", 0),
    (r"cards?|carte|carta|karte|kaart|tarjeta", "card", 0),
    (r"moods?|emotions?|feelings?|(?:type|kind|sort) of ending|ending (?:type|kind)|which ending", "card", 1),
    (r"story so far|so far|beginning|opening|starter|story start|context", "story", 0),
    (r"endings?|^(?:the |story )?end$|^(?:fin|final|finale|ende|schluss|einde)$", "ending", 0),
    (
        r"text|texte|texto|writing|answers?|responses?(?! id)|sentences?|submission|^work$|^content$",
        "ending",
        1,
    ),
    (r"teacher|parent|guardian|school|class|group|file|character|team|table|age|year|gender", None, 0),
    (rf"name of (?:the |your )?(?:{_NOT_THE_PUPIL})|(?:{_NOT_THE_PUPIL})(?: s)? name", None, 0),
    (r"id|number|no|e ?mail|username|user|initials", "name", 2),
    (r"story|stories", "story", 1),
    (_NAME, "name", 0),
    (rf"{_PUPIL}|^who|^(?:first|last)$", "name", 1),
    (r"^(?:label|type|kind|target|genre)$", "card", 2),
)
_PATTERNS = [(re.compile(rf"\b(?:{pattern})\b"), role, rank) for pattern, role, rank in _MEANINGS]


class HeaderRow(NamedTuple):
    position: int
    roles: int
    """How many kinds of column it names."""


def header_words(header: str) -> str:
    """Lower-case words without accents or punctuation: "pupilName" and "Pupil_name" are one header."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", unicodedata.normalize("NFKD", header[-400:]))
    bare = "".join(letter for letter in spaced if not unicodedata.combining(letter))
    return " ".join(re.findall(r"[^\W\d_]+|\d+", bare.casefold()))


def meaning(header: str) -> tuple[Role | None, int]:
    words = header_words(header)
    return next(((role, rank) for pattern, role, rank in _PATTERNS if pattern.search(words)), (None, 0))


def sets_the_task(text: str) -> bool:
    """Whether it asks for an ending, perhaps after telling the story so far."""
    asks = r"(?:^|[.!?:]\W*\s)(?:(?:now|please),? )?(?:write|finish|continue|complete|type|how|what)\b"
    return bool(re.search(asks, text[-400:], re.IGNORECASE) and re.search(_TASK, header_words(text)))


def our_columns(headers: Sequence[str]) -> set[int]:
    """The columns that an earlier marking added, whether to a sheet or as JSON."""
    keys = list(map(header_words, headers))
    ours = set(map(header_words, OUR_HEADERS))
    if _OUR_KEYS.issubset(keys):
        ours |= _OUR_KEYS | _OUR_OTHER_KEYS
    return {column for column, words in enumerate(keys) if words in ours}


def find_header(rows: Sequence[TableRow], options: SheetOptions) -> HeaderRow | None:
    """The row near the top that names the most kinds of column. A title names one at most."""
    wanted = {role: getattr(options, f"{role}_column") for role in ROLES}
    chosen = {header_words(header): role for role, header in wanted.items() if header[:1] != "$"}
    best, best_rank = None, (0, 0, 0)
    for position, row in enumerate(rows[:_HEADER_WITHIN_ROWS]):
        cells = {cell: words for cell in row.texts if (words := header_words(cell))}
        if row.text(0).startswith("# ") or any(words in MOODS for words in cells.values()):
            continue
        named = {cell: chosen[words] for cell, words in cells.items() if words in chosen}
        found = {cell: meaning(cell)[0] for cell in cells if not is_prose(cell) or sets_the_task(cell)}
        labels = {cell: role for cell, role in found.items() if role in ROLES} | named
        roles = len(set(labels.values()))
        length = min((len(cell.split()) for cell in labels), default=0)
        if roles == 1 and not named and length > 4 and not [*cells][-1].endswith(("?", ":", "here")):
            continue
        rank = (len(named), roles, -length if roles == 1 else 0)
        if roles and (best is None or rank > best_rank):
            best, best_rank = HeaderRow(position, roles), rank
    return best


def guess_headers(rows: Sequence[TableRow]) -> list[str] | None:
    """Headers for a sheet that starts straight in with a pupil, where the cells leave no doubt."""
    first = rows[0].texts
    columns = range(len(first))
    cards = [c for c in columns if first[c].isascii() and is_card(first[c])]
    prose = [c for c in columns if c not in cards and mostly(rows, c, is_sentence)]
    if len(prose) != 1 or len(cards) > 1 or any(meaning(c) == ("name", 0) for c in first if not is_prose(c)):
        return None
    if not cards and (not is_prose(first[prose[0]]) or sets_the_task(first[prose[0]])):
        return None
    headers = ["Card" if c in cards else "Ending" if c in prose else "" for c in columns]
    for column in [c for c in columns if not headers[c] and mostly(rows, c, _starts_with_letter)][:1]:
        headers[column] = "Name"
    return headers


def _starts_with_letter(text: str) -> bool:
    return text[0].isalpha()


def is_prose(cell: str) -> bool:
    asks = re.match(
        r"(?:please|write|type|finish|continue|what|which|how|now|choose|pick|your)\b", cell.lower()
    )
    return len(cell.split()) > (2 if cell.endswith((".", "!")) else 6) and not asks


def is_sentence(cell: str) -> bool:
    """Several words, and not a date written out."""
    return len(cell.split()) > 3 and not re.search(
        r"\d:\d\d(?::\d\d)?(?: ?[ap]m)?(?: [A-Z]{3}\S*)?$", cell, re.I
    )


def is_card(cell: str) -> bool:
    return len(cell.split()) <= 3 and read_mood(cell) is not None


def sample(rows: Sequence[TableRow], column: int) -> list[str]:
    return [text for row in rows[:200] if (text := row.text(column))]


def mostly(rows: Sequence[TableRow], column: int, test: Callable[[str], object]) -> bool:
    values = sample(rows, column)
    return 2 * sum(1 for value in values if test(value)) > len(values)
