"""What a page is told about a game. It is built from one seat's view, so it can hold no secret."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any
from urllib.parse import quote

from narrator.english import mention, picture_spans
from narrator.games import Turn
from narrator.publish import card_tone
from narrator.table import RACE_SECONDS, Offer, Plan, Screen, TableView, slap_keys
from rules import Card

Json = dict[str, Any]

_TRAITS = ("tells_story", "hides_story", "collects_cards", "races")
_RECENT_TURNS = 24
"""All that is sent of a game that has no story to show."""


def card_json(key: str, card: Card) -> Json:
    return {
        "name": card.name,
        "mention": mention(card),
        "kind": card.kind,
        "tone": card_tone(card),
        "mood": card.mood,
        "picture": f"/games/{quote(key, safe='')}/card.svg?id={quote(card.id, safe='')}",
    }


def scene(key: str, view: TableView, screen: Screen) -> Json:
    plan, game, setup, prompt, series = view.plan, view.game, view.plan.setup, view.prompt, view.series
    turns = view.turns if plan.game.tells_story else view.turns[-_RECENT_TURNS:]
    in_sight = {*game.cards_in_sight(), *(card for turn in turns for card in turn.cards)}
    return {
        "version": view.version,
        "game": setup.game,
        "title": plan.game.title,
        "traits": {trait: getattr(plan.game, trait) for trait in _TRAITS},
        "how_to_play": plan.game.how_to_play,
        "options": {option: plan.game.options[option] for option in setup.options},
        "players": [
            {
                "name": p.name,
                "person": p.is_person,
                "voice": p.voice,
                "greeting": p.greeting,
                "animal": p.teller and p.teller.animal,
            }
            for p in plan.players
        ],
        "board": setup.board and {"grid": setup.board.grid, "colours": setup.board.colours},
        "cards": {card: card_json(key, setup.deck[card]) for card in sorted(in_sight)},
        "view": {name: value for name, value in asdict(game).items() if name != "moves"},
        "moves": [_move(offer) for offer in prompt.offers] if prompt else [],
        "prompt": prompt and {"question": prompt.question, "why_not": prompt.why_not},
        "race": {"seconds": plan.timed and RACE_SECONDS, "keys": slap_keys(screen.seats)}
        if plan.game.races
        else None,
        "waiting": asdict(view.waiting),
        "screen": asdict(screen)
        | {"alone": screen.alone, "overlooked": screen.overlooked, "asked": screen.is_asked(view)},
        "turns": [_turn(turn, plan) for turn in turns],
        "open_sentence": view.open_sentence,
        "pieces": view.pieces,
        "moment": f"{view.game_number}/{view.turns_taken}",
        "returned": _returned(view),
        "judging": view.judging,
        "tellings_left": view.tellings_left,
        "opinion": view.opinion and view.opinion.model_dump(),
        "can_undo": screen.may_undo(view),
        "result": game.outcome and view.result,
        "explanation": plan.gameplay.explanation(game),
        "story_title": view.title,
        "game_number": view.game_number,
        "series": series
        and series.model_dump() | {"standing": series.standing, "result": view.series_result or None},
    }


def _returned(view: TableView) -> Json | None:
    if not (view.returned and view.prompt):
        return None
    move, offered = view.returned.move, [offer.move for offer in view.prompt.offers]
    index = offered.index(move) if move in offered else None
    return {"move": index, "text": view.returned.text, "picture": move.picture, "tip": view.returned.tip}


def _move(offer: Offer) -> Json:
    task = offer.task
    return asdict(offer.move) | {
        "risky": offer.risky,
        "invents": offer.invents,
        "task": task and {"kind": task.kind, "shape": task.shape, "cards": [c.id for c in task.pictures]},
    }


def _turn(turn: Turn, plan: Plan) -> Json:
    shown = turn.model_dump(exclude={"reason", "judged"})
    return shown | {"deed": plan.describe(turn), "parts": list(_parts(turn, plan))}


def _parts(turn: Turn, plan: Plan) -> Iterator[Json]:
    """The words, cut where a card is named. Python and JavaScript count letters differently."""
    done = 0
    for start, end, card in picture_spans(turn.text, turn.pictures):
        yield {"text": turn.text[done:start]}
        yield {"text": turn.text[start:end], "tone": card_tone(plan.setup.deck[card.id])}
        done = end
    yield {"text": turn.text[done:]}
