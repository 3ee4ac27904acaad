"""Which column holds the names, the cards and the endings, by its header and by what is in it."""

import re
from collections.abc import Sequence

from narrator.classroom.headers import (
    ROLES,
    Role,
    header_words,
    is_card,
    is_sentence,
    meaning,
    mostly,
    our_columns,
    sample,
)
from narrator.classroom.sheet import ChoiceNeeded, SheetOptions, in_quotes, read_verdict
from narrator.files import TableRow

HOLDS = {
    "name": "names",
    "surname": "surnames",
    "card": "cards",
    "ending": "endings",
    "story": "story so far",
    "verdict": "teacher's verdicts",
}
_GIVEN_NAME = re.compile(r"\b(?:first|given|fore|vor)(?:name)?\b|prenom|nombre")
_FAMILY_NAME = re.compile(r"\b(?:last|family|sur|nach|second)(?:name)?\b|apellido|^nom$")
# What a child answers when asked about the lesson.
_OPINION = re.compile(
    r"(?:yes|yeah|yep|no(?! ?one)|nope|not really|maybe|kind of|sort of|a (?:bit|little))\b"
    r"|i (?:really |quite |did ?n[o'’]?t |do ?n[o'’]?t )?(?:liked?|loved?|enjoy(?:ed)?|found it|think it)\b"
    r"|it (?:was|is) (?:\w+ ){0,2}(?:fun|good|great|ok|okay|hard|easy|boring|tricky)\b",
    re.IGNORECASE,
)


def column_letter(column: int) -> str:
    return (column_letter(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


def find_columns(
    headers: Sequence[str], rows: Sequence[TableRow], options: SheetOptions, name: str, notes: list[str]
) -> dict[str, int]:
    """The column for each of HOLDS that the sheet has. Raises ChoiceNeeded where two could be meant."""
    return _ColumnFinder(headers, rows, name, notes).find(options)


class _ColumnFinder:
    def __init__(self, headers: Sequence[str], rows: Sequence[TableRow], name: str, notes: list[str]) -> None:
        self.headers, self.rows, self.name, self.notes = headers, rows, name, notes
        ours = our_columns(headers)
        self.meanings = {c: meaning(header) for c, header in enumerate(headers) if c not in ours}
        self.taken: dict[str, int] = {}
        self.settled: set[Role] = set()

    def find(self, options: SheetOptions) -> dict[str, int]:
        for role in ROLES:
            if wanted := getattr(options, f"{role}_column").strip():
                self._take_named(role, wanted)
        self._correct_by_contents()
        if "name" not in self.settled:
            self._take_names()
        if "ending" not in self.taken:
            self._take_ending()
        unheaded = [c for c in self._free(None) if not options.card and mostly(self.rows, c, is_card)]
        self._take("card", self._best(self._free("card")) or unheaded)
        self._take("story", self._best(self._free("story")))
        self._take("verdict", self._best(self._free("verdict")))
        return self.taken

    def _take_named(self, role: Role, wanted: str) -> None:
        self.settled.add(role)
        words = header_words(wanted)
        found = (
            [c for c in self.meanings if wanted == f"${column_letter(c)}"]
            or [c for c in self.meanings if self.headers[c] == wanted]
            or [c for c in self.meanings if words and header_words(self.headers[c]) == words]
            or [c for c in self.meanings if wanted.upper() in (column_letter(c), str(c + 1))]
            # A long header is offered cut short.
            or [c for c in self.meanings if len(words) > 30 and in_quotes(self.headers[c]) == f"“{wanted}”"]
        )
        if not found and words == "none" and role != "ending":
            return
        if not found:
            raise self._ask(role, f"{self.name} has no column {in_quotes(wanted)}.", self._unused())
        if len(found) > 1:
            raise self._ask(role, f"{self.name} has more than one column {in_quotes(wanted)}.", found)
        if found[0] in self.taken.values():
            raise self._ask(
                role, f"The column {in_quotes(wanted)} cannot be used for two things.", self._unused()
            )
        self.taken[role] = found[0]

    def _correct_by_contents(self) -> None:
        """A vague header counts only if the cells agree: "Teacher" may hold verdicts, or Ms Lee."""
        for column in self._unused():
            role, rank = self.meanings[column]
            if role == "verdict" and rank and not self._holds_verdicts(column, hers=rank == 1):
                self.meanings[column] = (None, 0)
            elif role == "card" and not mostly(self.rows, column, is_card):
                # "An ending for your card" heads the writing.
                if mostly(self.rows, column, is_sentence) and "ending" in header_words(self.headers[column]):
                    self.meanings[column] = ("ending", 2)
                elif rank == 2:
                    self.meanings[column] = (None, 0)
            elif role == "opinion" and "card" in header_words(self.headers[column]).split():
                self.meanings[column] = ("card", 1) if mostly(self.rows, column, is_card) else (role, rank)
        # "Ending" heads the cards when the writing is in another column.
        writing = self._free("ending", "story")
        cards = [c for c in writing if mostly(self.rows, c, is_card)]
        if len(cards) < len(writing) or "ending" in self.taken:
            self.meanings.update(dict.fromkeys(cards, ("card", 1)))

    def _holds_verdicts(self, column: int, *, hers: bool) -> bool:
        values = {value.lower() for value in sample(self.rows, column)}
        verdicts = {read_verdict(value, "happy") for value in values}
        if None in verdicts:
            return False
        # With nothing to set it against, an x or a tick may only mean "seen" or "handed in".
        if len(verdicts) == 1 and values <= {"x", "×", "1", "0", *(() if hers else ("y", "yes", *"✓✔✅☑"))}:
            if "verdict" not in self.settled:
                self.notes.append(
                    f"{in_quotes(self.headers[column])} was not taken for your verdicts. If it holds them, "
                    "choose it as the verdict column."
                )
            return False
        return True

    def _take_names(self) -> None:
        def doubt(column: int) -> tuple[bool, bool, int]:
            """A login that the class shares is the same in many rows, or has a number in it."""
            values, rank = sample(self.rows, column), self.meanings[column][1]
            shared = 2 * len(set(values)) <= len(values) or mostly(
                self.rows, column, re.compile(r"[\d@]").search
            )
            return not values or rank == 2, shared, rank

        columns = {c: header_words(self.headers[c]) for c in sorted(self._free("name"), key=doubt)}
        family = [
            c for c, words in columns.items() if _FAMILY_NAME.search(words) and not _GIVEN_NAME.search(words)
        ]
        given = [c for c, words in columns.items() if _GIVEN_NAME.search(words)]
        if given and not family:
            family = [c for c, words in columns.items() if words == "name" and not doubt(c)[1]]
        others = [c for c in columns if c not in family and not doubt(c)[0]]
        if best := (family and given) or others or family or [*columns]:
            self.taken["name"] = best[0]
        if family and self.taken["name"] != family[0]:
            self.taken["surname"] = family[0]

    def _take_ending(self) -> None:
        # A column called "Story" is the pupil's writing unless there is also one for the ending.
        headed = self._free("ending") or [c for c in self._free("story") if self.meanings[c][1]]
        writing = [c for c in self._free(None, "opinion") if self._holds_endings(c)]
        if not headed and len(writing) == 1 and "ending" in header_words(self.headers[writing[0]]):
            headed = writing  # "Would you write your ending here?"
        if not headed:
            raise self._ask("ending", f"No column of {self.name} is headed as the endings.", self._unused())
        best = self._best([c for c in headed if self._holds_endings(c)] or headed)
        others = [c for c in self._free(None, "story", "opinion") if c not in best and self._holds_endings(c)]
        opinions = mostly(self.rows, best[0], _OPINION.match)
        if others and (opinions or mostly(self.rows, best[0], lambda text: len(text.split()) == 1)):
            raise self._ask(
                "ending", f"{in_quotes(self.headers[best[0]])} does not seem to hold endings.", others + best
            )
        if opinions:
            self.notes.append(
                f"{in_quotes(self.headers[best[0]])} seems to hold opinions, not endings. Check it."
            )
        self._take("ending", best)

    def _holds_endings(self, column: int) -> bool:
        return mostly(self.rows, column, lambda text: is_sentence(text) and not _OPINION.match(text))

    def _unused(self) -> list[int]:
        return [column for column in self.meanings if column not in self.taken.values()]

    def _free(self, *roles: Role | None) -> list[int]:
        return [column for column in self._unused() if self.meanings[column][0] in roles]

    def _best(self, columns: list[int]) -> list[int]:
        columns = [c for c in columns if any(row.text(c) for row in self.rows)] or columns[:1]
        top = min((self.meanings[column][1] for column in columns), default=0)
        return [column for column in columns if self.meanings[column][1] == top]

    def _take(self, role: Role, columns: list[int]) -> None:
        if role not in self.settled and columns:
            if len(columns) > 1:
                raise self._ask(
                    role, f"More than one column of {self.name} could be the {HOLDS[role]}.", columns
                )
            self.taken[role] = columns[0]

    def _ask(self, role: Role, question: str, columns: list[int]) -> ChoiceNeeded:
        """Offers a column by its letter where its header would not tell it apart."""
        shown = list(map(in_quotes, self.headers))
        return ChoiceNeeded(
            question,
            f"{role}_column",
            ((shown.count(shown[c]) == 1 and self.headers[c]) or column_letter(c) for c in columns),
            ("".join(sample(self.rows, c)[:1]) for c in columns),
        )
