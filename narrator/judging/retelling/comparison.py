"""The verdict on a retelling."""

import re
from collections.abc import Iterator, Sequence

from pydantic import BaseModel, ConfigDict

from narrator.english import mention
from narrator.judging.retelling.mentions import Finder, Mention
from narrator.judging.retelling.names import plain
from rules import Card

_WISH = re.compile(
    r"\b(want|wish|hop(e|ing)|dream|need|search|(look(ed|ing|s)?|hungry|wait(ed|ing)) for|plan(ned|s)|promis)"
)
_SECOND_THOUGHTS = re.compile(r"\b(no wait|wait no|oh no i|oops|sorry|i mean|actually|no first|hang on)\b")
_EARLIER = r"(?:but |oh |and )*(?:before that|but first|earlier)\b"
_PAST = r"(?:he|she|they|it|we|i|the \w+ had|\w+ing)\b"
_CLAUSE = r"[^.!?,]{1,200}"
# Ways of telling two things in the opposite order to that in which they happened.
# The first words may be the subject of both, and then stay where they are.
_FLASHBACKS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        *(
            rf"(?<![^.!?,])(\s*(?:\w+ ){{{subject}}})({_CLAUSE}[.!?,]?) {turn}({_CLAUSE})"
            for turn in (_EARLIER, rf"after (?={_PAST})")
            for subject in (0, 2, 3)
        ),
        rf"()\bbefore (?!that|long)({_CLAUSE}),({_CLAUSE})",
        rf"()\bbefore (?!that|long)(\w+ {_CLAUSE}?) ((?:he|she|they) {_CLAUSE})",
    )
]


class Retelling(BaseModel):
    model_config = ConfigDict(frozen=True)

    passed: bool
    missed: tuple[Card, ...] = ()
    swapped: tuple[tuple[Card, Card], ...] = ()
    """Pairs told the wrong way round, each in the story's own order."""
    reason: str


def check_retelling(text: str, pictures: Sequence[Card], pieces: Sequence[str] = ()) -> Retelling:
    """Whether `text` has every picture in order. `pieces[i]` is what was told for `pictures[i]`."""
    remembered = Retelling(passed=True, reason="Every picture is there, in the right order.")
    if _word_for_word(text, pieces[: len(pictures)], len(pictures)):
        return remembered
    finder = Finder(pictures, pieces)
    faults = []
    for reading in _readings(text):
        words = plain(reading)
        mentions = finder.find(words)
        missed = [card for card, found in zip(pictures, mentions, strict=True) if not found]
        swapped = [(pictures[a], pictures[b]) for a, b in _out_of_order(words, mentions, finder.told_early)]
        if not missed and not swapped:
            return remembered
        faults.append((missed, swapped))
    missed, swapped = faults[0]
    return Retelling(passed=False, missed=tuple(missed), swapped=tuple(swapped), reason=_why(missed, swapped))


def _word_for_word(text: str, pieces: Sequence[str], count: int) -> bool:
    """The pieces as they were told always pass, whatever they say."""
    told = ["".join(plain(piece)) or "".join(piece.split()) for piece in pieces]
    retold = "".join(plain(text))
    return len(pieces) == count and (
        "".join(text.split()) == "".join("".join(pieces).split())
        or (all(told) and retold.startswith("".join(told)))
        or (bool(retold) and retold == "".join(plain(" ".join(pieces))))
    )


def _readings(text: str) -> Iterator[str]:
    yield text
    if len(text) < 10_000 and re.search("before|after|first|earlier", text, re.IGNORECASE):
        for flashback in _FLASHBACKS:
            if (straightened := flashback.sub(r"\1 \3 \2 ", text)) != text:
                yield straightened


def _out_of_order(
    words: Sequence[str], mentions: Sequence[Sequence[Mention]], told_early: set[int]
) -> list[tuple[int, int]]:
    """A picture comes in where it is first named. Naming it again later is free."""
    places: dict[int, list[int]] = {}
    for picture, found in enumerate(mentions):
        places[picture] = []
        for at, sure in found:
            places[picture].append(at)
            if sure and picture not in told_early and not _looks_ahead(words, at):
                break

    # The longest run of pictures in order: whatever it leaves out has moved.
    runs: list[list[tuple[int, int]]] = [[]]
    for picture, options in places.items():
        for run in runs[::-1]:
            at = next((at for at in options if not run or at > run[-1][1]), -1)
            if at < 0:
                continue
            if len(run) + 1 == len(runs):
                runs.append([*run, (picture, at)])
            elif at < runs[len(run) + 1][-1][1]:
                runs[len(run) + 1] = [*run, (picture, at)]
    kept = dict(runs[-1])

    pairs = []
    for picture, options in places.items():
        if options and picture not in kept:
            crossed = [other for other, at in kept.items() if (other - picture) * (at - options[-1]) <= 0]
            other = min(crossed or kept, key=lambda other: abs(other - picture))
            pairs.append((min(picture, other), max(picture, other)))
    return pairs


def _looks_ahead(words: Sequence[str], at: int) -> bool:
    """Wishing for a thing, or naming it and taking that back, does not bring it in."""
    before, after = " ".join(words[max(at - 5, 0) : at]), " ".join(words[at + 1 : at + 6])
    return bool(_WISH.search(before) or _SECOND_THOUGHTS.search(after))


def _why(missed: Sequence[Card], swapped: Sequence[tuple[Card, Card]]) -> str:
    sentences = []
    if missed:
        *others, last = (mention(card) for card in missed)
        listed = f"{', '.join(others)} and {last}" if others else last
        sentences.append(f"The retelling left out {listed}.")
    sentences += [
        f"{mention(first)} came before {mention(second)} in the story." for first, second in swapped
    ]
    return " ".join(sentence[0].upper() + sentence[1:] for sentence in sentences)
