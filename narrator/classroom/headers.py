"""What a header says its column holds, and which row is the header."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, get_args

from narrator.classroom import limits
from narrator.classroom.grid import Line, tidy
from narrator.classroom.options import SheetOptions
from rules.cards import MOODS

Role = Literal["name", "card", "ending", "story", "verdict"]
ROLES: tuple[Role, ...] = get_args(Role)

TEACHER_HEADER = "Teacher's verdict"
OUR_HEADERS = (
    "Narrator verdict",
    "Narrator mood",
    "Narrator confidence",
    "Narrator reason",
    "Narrator tip",
    "Narrator marked by",
    "Narrator private note",
)
_OUR_KEYS = {"verdict", "mood", "confidence", "reason", "tip", "model"}
_OUR_OTHER_KEYS = {"judge verdict", "private look"}

_ABOUT = (
    r"notes?|comments?|feedback|remarks?|scores?|points?|grades?|marks?|count|length|time|date|title|level"
)
_PUPIL = (
    r"pupils?|students?|child|children|learners?|kids?|authors?|writers?|eleve|alumn[oa]|schuler|leerling"
)
_NAME = r"names?|(?:first|last|full|sur|fore|nick|vor|nach)name|nom|prenom|nombre|apellidos?|nome|naam"
# The first pattern that a header matches gives its role. Among columns of one role, the lowest rank wins.
_MEANINGS: tuple[tuple[str, Role | None, int], ...] = (
    (r"verdicts?|overr?ides?|overrule|(?:teacher|my)(?: s)? (?:judge?ment|decision)", "verdict", 0),
    (r"^(?:(?:teacher|my)(?: s)? )?(?:mark|result|check|says|correct|match)$|^teacher$", "verdict", 1),
    (rf"^(?!write|type|finish).*\b(?:{_ABOUT})$|^(?:{_ABOUT})", None, 0),
    (r"^(?:write|type|finish|continue)(?! of\b)(?!.*\bname\b).*\b(?:end|ending|story)", "ending", 0),
    (r"^how (?:does|did|will) .*\b(?:end|finish)|what happen(?:s|ed) (?:next|at the end)", "ending", 0),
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
    (r"id|number|no|e ?mail|username|user|initials", "name", 2),
    (r"story|stories", "story", 1),
    (_NAME, "name", 0),
    (rf"{_PUPIL}|^who|^(?:first|last)$", "name", 1),
    (r"^(?:label|type|kind|target|genre)$", "card", 2),
)
_PATTERNS = [(re.compile(rf"\b(?:{pattern})\b"), role, rank) for pattern, role, rank in _MEANINGS]


@dataclass(frozen=True)
class Header:
    index: int
    roles: int
    """How many kinds of column it names."""


def key(header: str) -> str:
    """Lower-case words without accents or punctuation: "pupilName" and "Pupil_name" are one header."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", unicodedata.normalize("NFKD", header[:300]))
    bare = "".join(letter for letter in spaced if not unicodedata.combining(letter))
    return " ".join(re.findall(r"[^\W\d_]+|\d+", bare.casefold()))


def meaning(header: str) -> tuple[Role | None, int]:
    words = key(header)
    return next(((role, rank) for pattern, role, rank in _PATTERNS if pattern.search(words)), (None, 0))


def our_columns(headers: Sequence[str]) -> set[int]:
    """The columns that an earlier marking added, whether to a sheet or as JSON."""
    keys = [key(header) for header in headers]
    ours = set(map(key, OUR_HEADERS))
    if _OUR_KEYS.issubset(keys):
        ours |= _OUR_KEYS | _OUR_OTHER_KEYS
    return {column for column, words in enumerate(keys) if words in ours}


def find_header(lines: Sequence[Line], options: SheetOptions) -> Header | None:
    """The row near the top that names the most kinds of column. A title names one at most."""
    chosen = {key(getattr(options, f"{role}_column")): role for role in ROLES}
    chosen.pop("", None)
    best, best_rank = None, (0, 0, 0)
    for index, line in enumerate(lines[: limits.HEADER_WITHIN_ROWS]):
        cells = [text for cell in line.cells if (text := tidy(cell))]
        if not cells or cells[0].startswith("# ") or any(key(cell) in MOODS for cell in cells):
            continue
        roles = {chosen.get(key(cell)) or meaning(cell)[0] for cell in cells if not is_prose(cell)} - {None}
        named = sum(key(cell) in chosen for cell in cells)
        length = max(len(cell.split()) for cell in cells)
        if len(roles) == 1 and not named and length > 4 and not cells[-1].endswith(("?", ":", "here")):
            continue
        rank = (named, len(roles), -length if len(roles) == 1 else 0)
        if roles and (best is None or rank > best_rank):
            best, best_rank = Header(index, len(roles)), rank
    return best


def is_prose(cell: str) -> bool:
    asks = re.match(
        r"(?:please|write|type|finish|continue|what|which|how|now|choose|pick|your)\b", cell.lower()
    )
    return len(cell.split()) > (2 if cell.endswith((".", "!")) else 6) and not asks
