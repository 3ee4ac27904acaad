"""Which column holds the names, the cards and the endings."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from narrator.classroom.grid import Line
from narrator.classroom.headers import ROLES, Role, is_prose, key, meaning, our_columns
from narrator.classroom.options import ChoiceNeeded, SheetOptions
from narrator.classroom.verdicts import read_verdict
from narrator.judging import read_mood

_SAMPLE_ROWS = 200
_HOLDS = {"card": "cards", "ending": "endings", "story": "story so far", "verdict": "teacher's verdicts"}
_GIVEN_NAME = re.compile(r"\b(?:first|given|fore|vor)(?:name)?\b|prenom|nombre")
_FAMILY_NAME = re.compile(r"\b(?:last|family|sur|nach)(?:name)?\b|apellido|^nom$|^name$")


@dataclass(frozen=True)
class Columns:
    names: tuple[int, ...]
    """Two when given and family names are apart."""
    card: int | None
    ending: int
    story: int | None
    verdict: int | None


def letter(column: int) -> str:
    return (letter(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


def find_columns(headers: Sequence[str], lines: Sequence[Line], options: SheetOptions, name: str) -> Columns:
    return _Finder(headers, lines, name).find(options)


def guess_headers(lines: Sequence[Line], *, one_card: bool) -> list[str] | None:
    """Headers for a sheet that starts straight in with a pupil, where the cells leave no doubt."""
    first = lines[0]
    columns = range(len(first.cells))
    cards = [column for column in columns if first.text(column).isascii() and _is_card(first.text(column))]
    prose = [column for column in columns if _mostly(lines, column, lambda text: len(text.split()) > 3)]
    if len(prose) != 1 or len(cards) > 1:
        return None
    if not cards and not (one_card and is_prose(first.text(prose[0]))):
        return None
    headers = ["Card" if column in cards else "Ending" if column in prose else "" for column in columns]
    names = [c for c in columns if not headers[c] and _mostly(lines, c, lambda text: text[0].isalpha())]
    if names:
        headers[names[0]] = "Name"
    return headers


def _is_card(text: str) -> bool:
    return len(text.split()) <= 3 and read_mood(text) is not None


def _values(lines: Sequence[Line], column: int) -> list[str]:
    return [text for line in lines[:_SAMPLE_ROWS] if (text := line.text(column))]


def _mostly(lines: Sequence[Line], column: int, test: Callable[[str], bool]) -> bool:
    values = _values(lines, column)
    return 2 * sum(map(test, values)) > len(values)


class _Finder:
    def __init__(self, headers: Sequence[str], lines: Sequence[Line], name: str) -> None:
        self.headers, self.lines, self.name = headers, lines, name
        ours = our_columns(headers)
        self.theirs = [column for column in range(len(headers)) if column not in ours]
        self.meanings = {column: meaning(headers[column]) for column in self.theirs}
        self.taken: dict[Role, int] = {}

    def find(self, options: SheetOptions) -> Columns:
        for role in ROLES:
            if wanted := getattr(options, f"{role}_column").strip():
                self.taken[role] = self._named(role, wanted)
        self._correct_by_contents()
        names = (self.taken["name"],) if "name" in self.taken else self._names()
        # A column called "Story" is the pupil's writing unless there is also one for the ending.
        ending = self._one(
            "ending", self._best("ending") or [c for c in self._best("story") if self.meanings[c][1]]
        )
        if ending is None:
            raise self._ask("ending", f"No column of {self.name} is headed as the endings.", self._free())
        card = self._one("card", self._best("card") or ([] if options.card else self._holding_cards()))
        return Columns(
            names,
            card,
            ending,
            self._one("story", self._best("story")),
            self._one("verdict", self._best("verdict")),
        )

    def _named(self, role: Role, wanted: str) -> int:
        found = (
            [c for c in self.theirs if self.headers[c] == wanted]
            or [c for c in self.theirs if key(wanted) and key(self.headers[c]) == key(wanted)]
            or [c for c in self.theirs if wanted.upper() in (letter(c), str(c + 1))]
        )
        if not found:
            raise self._ask(role, f"{self.name} has no column “{wanted}”.", self._free())
        if len(found) > 1:
            raise self._ask(role, f"{self.name} has more than one column “{wanted}”.", found)
        if found[0] in self.taken.values():
            raise self._ask(role, f"The column “{wanted}” cannot be used for two things.", self._free())
        return found[0]

    def _correct_by_contents(self) -> None:
        """A vague header counts only if the cells agree: "Teacher" may hold verdicts, or Ms Lee."""
        for column, (role, rank) in self.meanings.items():
            if role == "verdict" and rank:
                if not all(read_verdict(value, "happy") for value in _values(self.lines, column)):
                    self.meanings[column] = (None, 0)
            elif role == "card" and rank == 2 and not _mostly(self.lines, column, _is_card):
                self.meanings[column] = (None, 0)
        # "Ending" heads the cards when the writing is in another column.
        writing = [c for c in self._free() if self.meanings[c][0] in ("ending", "story")]
        cards = [c for c in writing if _mostly(self.lines, c, _is_card)]
        if len(cards) < len(writing) or "ending" in self.taken:
            self.meanings.update(dict.fromkeys(cards, ("card", 1)))

    def _free(self) -> list[int]:
        return [column for column in self.theirs if column not in self.taken.values()]

    def _best(self, role: Role) -> list[int]:
        columns = [column for column in self._free() if self.meanings[column][0] == role]
        columns = [c for c in columns if any(line.text(c) for line in self.lines)] or columns[:1]
        top = min((self.meanings[column][1] for column in columns), default=0)
        return [column for column in columns if self.meanings[column][1] == top]

    def _holding_cards(self) -> list[int]:
        return [c for c in self._free() if self.meanings[c][0] is None and _mostly(self.lines, c, _is_card)]

    def _names(self) -> tuple[int, ...]:
        columns = self._best("name")
        given = [c for c in columns if _GIVEN_NAME.search(key(self.headers[c]))]
        family = [c for c in columns if _FAMILY_NAME.search(key(self.headers[c])) and c not in given]
        return (given[0], family[0]) if given and family else tuple(columns[:1])

    def _one(self, role: Role, columns: list[int]) -> int | None:
        if role not in self.taken and columns:
            if len(columns) > 1:
                raise self._ask(
                    role, f"More than one column of {self.name} could be the {_HOLDS[role]}.", columns
                )
            self.taken[role] = columns[0]
        return self.taken.get(role)

    def _ask(self, role: Role, question: str, columns: list[int]) -> ChoiceNeeded:
        """Offers a column by its letter where its header would not tell it apart."""
        unique = [header if self.headers.count(header) == 1 else "" for header in self.headers]
        return ChoiceNeeded(question, f"{role}_column", (unique[c] or letter(c) for c in columns))
