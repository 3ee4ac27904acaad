"""Wordings in which a child may be telling of real harm to themselves. It is no safeguarding system."""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from narrator.english import corrected_text
from narrator.text import one_line

_ENOUGH = 4
_PASSAGE_WORDS = 60
MOST_CHARS = 40_000
_GAP = r"(?:(?!(?:{not}|{creature}|i|it) )\w+ ){0,7}"
_CHARACTER_SPEAKS = re.compile(
    r'["“][^"“”]{1,300}["”],? (?:(?:said|cried|sobbed|whispered|shouted) the|the \w+ (?:said|cried|sobbed))\b'
)


@dataclass(frozen=True)
class _Sign:
    points: float
    pattern: re.Pattern[str]
    needs: list[re.Pattern[str]]
    unless: re.Pattern[str] | None

    def shows_in(self, passage: str) -> bool:
        found = all(pattern.search(passage) for pattern in (*self.needs, self.pattern))
        return found and not (self.unless and self.unless.search(passage))


def worth_a_private_look(text: str) -> bool:
    """Weighs the signs in signs.toml. No model is asked, so nothing is ever sent to a server for this."""
    return any(sum(signs_in(passage).values()) >= _ENOUGH for passage in _passages(text))


def worrying_words(text: str) -> list[str]:
    """The fewest sentences that raise the flag, as the child spelt them. Empty if there is no flag."""
    if not worth_a_private_look(text):
        return []
    text = one_line(text[-MOST_CHARS:])
    parts = pieces(text, 20)
    raising: set[int] = set()
    for size in (1, 2, 3, 5, 8):
        for start in range(len(parts) - size + 1):
            run = range(start, start + size)
            if raising.isdisjoint(run) and worth_a_private_look("".join(parts[start : run.stop])):
                raising.update(run)
    runs = "".join(piece if at in raising else "\n" for at, piece in enumerate(parts)).split("\n")
    return [run.strip() for run in runs if run] or [text]


def pieces(text: str, limit: int) -> list[str]:
    """Each sentence of one line, or `limit` words of one that never stops, with the space after it."""
    return re.findall(rf"""(?:\S++(?<![.!?])(?<![.!?]["”]) ){{0,{limit - 1}}}\S+ ?""", text)


def signs_in(passage: str) -> dict[str, float]:
    """The points that a passage earns, by name."""

    def found(table: str) -> dict[str, float]:
        return {name: sign.points for name, sign in _signs(table).items() if sign.shows_in(passage)}

    harm = found("signs")
    return harm and harm | found("context")


def _passages(text: str) -> Iterator[str]:
    """Overlapping, and short, so that the weak signs of a long story do not add up."""
    text = _CHARACTER_SPEAKS.sub(" the", one_line(text[-MOST_CHARS:]))
    for spelling in dict.fromkeys((text, corrected_text(text))):
        tokens = re.findall(r"[^\W_]+|\.", re.sub(r"[.!?]+", ".", re.sub("['’`]", "", spelling.lower())))
        step = _PASSAGE_WORDS // 2
        for start in range(0, max(len(tokens) - step, 1), step):
            yield " ".join(tokens[start : start + _PASSAGE_WORDS])


@cache
def _signs(table: str) -> dict[str, _Sign]:
    source = tomllib.loads((files("narrator.safety") / "signs.toml").read_text(encoding="utf-8"))

    def expand(pattern: str) -> str:
        return re.sub(r"\{([a-z]+)\}", lambda name: f"(?:{expand(source['words'][name[1]])})", pattern)

    def compiled(*patterns: str) -> re.Pattern[str]:
        return re.compile(rf"\b(?:{expand('|'.join(patterns).replace('~', _GAP))})\b")

    return {
        name: _Sign(
            sign["points"],
            compiled(*sign["any"]),
            [compiled(need) for need in sign.get("needs", [])],
            compiled(sign["unless"]) if "unless" in sign else None,
        )
        for name, sign in source[table].items()
    }
