"""The story so far as a storyteller follows it: what was told, by whom, and what the hero wants."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import takewhile
from typing import ClassVar
from weakref import WeakKeyDictionary

from narrator.english import SMALL_WORDS, is_meant
from narrator.models import Model
from narrator.safety import unsafe
from narrator.telling.script import ASIDE, ONCE
from narrator.telling.story import join_story, split_sentences
from narrator.telling.style import Voice
from narrator.text import one_line, words
from rules import Card

RESUMED = "... "
"""Begins a computer's turn that goes on from before the words just said."""

_TITLES = ("Mr", "Mrs", "Miss", "Dr")
_MOST_NOTES = 2000
_RECENT = 70  # words
_LONGEST = 600  # characters kept of one piece, from its two ends
_PLOT = re.compile(r"(?:[^.]+\. )?(?P<hero>[^.]{1,60}?) wants? (?P<want>.{2,}?)(?:, but (?P<obstacle>.+))?\.")


@dataclass(frozen=True)
class Piece:
    """One turn's words."""

    text: str
    cards: tuple[Card, ...] = ()
    voice: Voice | None = None
    """The computer that told it. None for a person."""


@dataclass(frozen=True)
class Plot:
    sentence: str
    hero: str
    want: str
    obstacle: str

    @classmethod
    def read(cls, sentence: str) -> "Plot | None":
        """From "Rex the dog wants a bone, but the shop is shut."."""
        found = _PLOT.fullmatch(sentence)
        if found is None or unsafe(sentence):
            return None
        return cls(sentence, found["hero"], found["want"], found["obstacle"] or "")


@dataclass(frozen=True)
class SoFar:
    once: bool = False
    """It began with the Once upon a time card."""
    pieces: tuple[Piece, ...] = ()
    """Without asides, or sentences that are unfit for children."""
    notes: tuple[str, ...] = ()
    """For each piece, the plot line that was read from it, if any."""
    interrupted: bool = False
    """The last words said were left out."""

    def after(self, piece: Piece, note: str) -> "SoFar":
        return SoFar(self.once, (*self.pieces, piece), (*self.notes, note))

    @cached_property
    def text(self) -> str:
        return join_story([ONCE if self.once else "", *(piece.text for piece in self.pieces)])

    @cached_property
    def unfinished(self) -> str:
        return split_sentences(self.text)[1]

    @property
    def in_brief(self) -> str:
        """The beginning and the latest words, for a prompt."""
        said = self.text.split()
        return " ".join(
            said if len(said) <= 3 * _RECENT else [*said[:_RECENT], "[...]", *said[-2 * _RECENT :]]
        )

    @property
    def is_unread(self) -> bool:
        """Whether the plot is unknown, or a person has spoken since it was read."""
        since = takewhile(lambda pair: not pair[1], zip(self.pieces[::-1], self.notes[::-1], strict=True))
        return any(self.plot is None or piece.voice is None for piece, _ in since)

    @property
    def may_end_in_aside(self) -> bool:
        """The last words are a person's, and name neither their card nor anyone in the story."""
        last, before = self.pieces[-1], replace(self, pieces=self.pieces[:-1], notes=self.notes[:-1])
        known = set(words(" ".join(before.names))) & set(words(last.text))
        return not (last.voice or known or any(is_meant(card, last.text) for card in last.cards))

    @cached_property
    def plot(self) -> Plot | None:
        return next(filter(None, map(Plot.read, reversed(self.notes))), None)

    @cached_property
    def names(self) -> tuple[str, ...]:
        """Words with a capital in mid-sentence, and the hero's name, which may always come first."""
        texts = [self.text, *(f"so {note}" for note in self.notes)]
        found = (name for text in texts for name in re.findall(r"(?<=[a-z,] )[^\W\d_]{2,}", text))
        said = set(words(self.text)) - SMALL_WORDS
        return tuple(dict.fromkeys(name for name in found if name.istitle() and name.lower() in said))

    @property
    def present(self) -> tuple[str, ...]:
        """Who and what is there."""
        pictures = (card.name for piece in self.pieces for card in piece.cards if card.kind != "action")
        return tuple(dict.fromkeys([*self.names, *pictures]))

    @property
    def hero(self) -> str:
        """What a sentence can call them: "Rex", "the dog", "I"."""
        if self.plot is None:
            return next((name for name in self.names if name not in _TITLES), "")
        named = [word for word in self.plot.hero.split() if word in self.names or word == "I"]
        return " ".join(named) or re.sub(r"^(an?|the) ", "the ", self.plot.hero.lower())

    def resume(self, turn: str) -> str:
        """The next turn, after what a reader needs to find the place again."""
        return (
            turn if not self.interrupted or turn[0] == "." else RESUMED + join_story([self.said_again, turn])
        )

    @property
    def said_again(self) -> str:
        """The open sentence, unless a person's words are in it: they may be misspelt."""
        last = self.pieces[-1] if self.pieces else Piece(ONCE, voice="gentle")
        return self.unfinished if last.voice and self.unfinished in last.text else ""


class PlotNotes:
    """The plot lines that one model has read lately, so that each piece is read once."""

    _by_model: ClassVar[WeakKeyDictionary[Model, "PlotNotes"]] = WeakKeyDictionary()

    def __init__(self) -> None:
        self._notes: dict[int, str] = {}

    @classmethod
    def of(cls, model: Model) -> "PlotNotes":
        return cls._by_model.setdefault(model, cls())

    def get(self, heard: SoFar) -> str | None:
        return self._notes.get(hash(heard.pieces))

    def keep(self, heard: SoFar, note: str) -> None:
        if len(self._notes) > _MOST_NOTES:
            self._notes = {}
        self._notes[hash(heard.pieces)] = note


def follow(story: Sequence[Piece | str], read_plot: Callable[[SoFar], str]) -> SoFar:
    """`read_plot` gives the plot line for the last piece. A bare text counts as a person's piece."""
    pieces = [piece if isinstance(piece, Piece) else Piece(piece) for piece in story]
    pieces = [replace(piece, text=_shortened(one_line(piece.text))) for piece in pieces if piece.text.strip()]
    so_far = SoFar(once=bool(pieces) and pieces[0].text == ONCE)
    pieces = pieces[so_far.once :]
    for piece, following in zip(pieces, [*pieces[1:], None], strict=False):
        text = piece.text.removeprefix(RESUMED + so_far.said_again if piece.voice else "").lstrip(". ")
        fit = _fit_part(so_far.unfinished, text)
        heard = so_far.after(replace(piece, text=fit), "")
        passed_over = following and following.voice and following.text.startswith(RESUMED + so_far.said_again)
        if not fit or (passed_over and fit == text and not piece.voice and so_far.said_again):
            note = ASIDE
        else:
            note = read_plot(heard) if heard.is_unread else ""
        if note == ASIDE and (piece.voice is None or not fit):
            so_far = replace(so_far, interrupted=True)
        else:
            so_far = replace(so_far.after(heard.pieces[-1], note), interrupted=not text.endswith(fit[-20:]))
    return so_far


def _shortened(text: str) -> str:
    if len(text) <= _LONGEST:
        return text
    return f"{text[: _LONGEST // 2].rsplit(' ', 1)[0]} {text[-_LONGEST // 2 :].split(' ', 1)[-1]}"


def _fit_part(unfinished: str, text: str) -> str:
    if not unsafe(join_story([unfinished, text])):
        return text
    finished, rest = split_sentences(text)
    first, *others = [*finished, rest]
    kept = [] if unsafe(join_story([unfinished, first])) else [first]
    return join_story([*kept, *(sentence for sentence in others if not unsafe(sentence))])
