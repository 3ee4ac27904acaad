"""Timed turns for the storytelling benchmark: ours, a plain prompt's, and those of one long story."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from random import Random

from narrator.english.card_names import is_named
from narrator.errors import BadReplyError
from narrator.games import Turn
from narrator.models import Model
from narrator.table import Table, new_plan
from narrator.telling import Storyteller, join_story
from narrator.telling.style import Level, Voice
from prompts import Message, Prompt
from rules import Card

PLAIN_TRIES = 8
_PLAIN_TOKENS = 100
_PLAIN_RULES = (
    "You are playing a storytelling card game with children. Finish the open sentence, use your card, and "
    "stop in the middle of a sentence so that the next player can go on. Write one or two short sentences."
)


@dataclass(frozen=True)
class Told:
    before: tuple[str, ...]
    turn: Turn
    voice: Voice
    seconds: float


@dataclass
class Game:
    seed: int
    level: Level
    turns: list[Told] = field(default_factory=list)
    story: tuple[str, ...] = ()
    """The pieces up to the first End card."""


def play(model: Model, seed: int, level: Level, most: int = 100) -> Game:
    """A three-player game of Never Ending Stories, up to its first End card."""
    table, game = Table.begin(new_plan(players=3, seed=seed, level=level), model), Game(seed, level)
    while table.waiting.automatic and len(game.turns) < most:
        earlier = table.transcript().turns
        game.story = tuple(turn.text for turn in earlier if turn.in_story)
        started = time.perf_counter()
        table.step()
        seconds = time.perf_counter() - started
        for turn in table.transcript().turns[len(earlier) :]:
            if turn.kind == "end":
                return game
            if turn.kind == "lay":
                game.turns.append(
                    Told(game.story, turn, table.plan.players[turn.seat].voice or "gentle", seconds)
                )
    return game


def passes(text: str, cards: tuple[Card, ...]) -> bool:
    """The rule sheet's test: the cards are in, and the sentence is left open."""
    is_open = text.endswith(("...", "…")) or not text.rstrip("\"”'’").endswith((".", "!", "?"))
    return is_open and all(is_named(card, text) for card in cards)


def plain_try(model: Model, told: Told, seed: int) -> tuple[float, bool]:
    """One unchecked turn from a plain prompt: its seconds, and whether it would have passed."""
    cards = " and ".join(card.name for card in told.turn.pictures)
    question = f"The story so far: {join_story(told.before)}\n\nYour card: {cards}\n\nYour turn:"
    prompt = Prompt("tell_plain", (Message("system", _PLAIN_RULES), Message("user", question)), {})
    used, started = model.usage.output_tokens, time.perf_counter()
    try:
        text = model.chat(prompt, max_tokens=_PLAIN_TOKENS, temperature=0.7, seed=seed)
    except BadReplyError:
        text = ""
    cut_off = model.usage.output_tokens - used >= _PLAIN_TOKENS - 1
    return time.perf_counter() - started, not cut_off and passes(text, told.turn.pictures)


def plain_until_it_passes(model: Model, told: Told) -> tuple[float, bool]:
    total = 0.0
    for seed in range(PLAIN_TRIES):
        seconds, passed = plain_try(model, told, seed)
        total += seconds
        if passed:
            return total, True
    return total, False


def long_story(model: Model, seed: int, turns: int) -> Iterator[float]:
    """The seconds for each turn of a story longer than any game, one picture a turn."""
    deck = new_plan().setup.deck
    pictures = [card for card in deck.cards if card.is_picture and card.kind != "action"]
    Random(seed).shuffle(pictures)
    story, teller = ["Once upon a time"], Storyteller(model)
    for number in range(turns):
        started = time.perf_counter()
        story.append(teller.tell(story, [pictures[number % len(pictures)]], seed=seed).text)
        yield time.perf_counter() - started
