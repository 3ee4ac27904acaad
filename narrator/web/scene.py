"""What a page is told about a game. It is built from one seat's view, so it can hold no secret."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any
from urllib.parse import quote

from narrator.errors import UserError
from narrator.publish.pictures import card_tone
from narrator.table import Plan, Table, TableView, Turn, describe, result
from narrator.telling import picture_spans
from rules import GAMES, Action, Card, ContinueView, NeverEndingView, PizzaView, RememberView, View

Json = dict[str, Any]

_PIZZA_TURNS = 24  # enough for the last two calls


def viewer(view: TableView, asked: int | None) -> int | None:
    """Whose cards to show. Where people share a screen, a hand shows only when its owner asks for it."""
    plan, waiting = view.plan, view.waiting
    if len(plan.people) == 1:
        return plan.people[0]
    if plan.setup.game == "pizza" and asked in plan.people:
        return asked
    if waiting.kind != "move":
        return None
    no_secrets = plan.setup.game in ("remember", "pizza") or "face-up" in plan.setup.options
    return waiting.seats[0] if no_secrets or asked == waiting.seats[0] else None


def card_json(key: str, card: Card) -> Json:
    return {
        "name": card.name,
        "kind": card.kind,
        "tone": card_tone(card),
        "mood": card.mood,
        "picture": f"/games/{quote(key, safe='')}/card.svg?id={quote(card.id, safe='')}",
    }


def scene(key: str, table: Table, asked: int | None) -> Json:
    while True:
        # The computers may move at any moment. Start again if they did.
        everybody = table.view()
        try:
            built = _scene(key, table, table.view(viewer(everybody, asked)))
        except UserError:
            if table.version == everybody.version:
                raise
            continue
        if table.version == everybody.version:
            return built


def _scene(key: str, table: Table, view: TableView) -> Json:
    plan, game, setup = view.plan, view.game, view.plan.setup
    turns = view.turns[-_PIZZA_TURNS:] if setup.game == "pizza" else view.turns
    in_sight = {*_in_sight(game), *(card for turn in turns for card in turn.cards)}
    moves = game.moves if view.waiting.kind == "move" else ()
    return {
        "version": view.version,
        "game": setup.game,
        "title": GAMES[setup.game].title,
        "how_to_play": GAMES[setup.game].how_to_play,
        "options": {option: GAMES[setup.game].options[option] for option in setup.options},
        "players": [
            {"name": p.name, "person": p.is_person, "voice": p.voice, "animal": p.teller and p.teller.animal}
            for p in plan.players
        ],
        "board": setup.board and {"grid": setup.board.grid, "colours": setup.board.colours},
        "cards": {card: card_json(key, setup.deck[card]) for card in sorted(in_sight)},
        "view": {name: value for name, value in asdict(game).items() if name != "moves"},
        "moves": [_move(table, view, move) for move in moves],
        "waiting": asdict(view.waiting),
        "turns": [_turn(turn, plan) for turn in turns],
        "open_sentence": view.open_sentence,
        "opinion": view.opinion and view.opinion.model_dump(),
        "can_undo": view.can_undo,
        "result": game.outcome and result(game.outcome.winners, plan.players),
        "story_title": view.title,
        "game_number": view.game_number,
        "series": _series(view),
    }


def _in_sight(game: View) -> Iterator[str]:
    yield from game.hand
    yield from (card for move in game.moves for card in move.cards)
    if isinstance(game, NeverEndingView):
        yield from (card for _, card in game.board)
        yield from filter(None, [game.ending])
    if isinstance(game, ContinueView):
        yield from (card for hand in game.hands for card in hand)
    if isinstance(game, ContinueView | RememberView):
        yield from game.story
    if isinstance(game, RememberView | PizzaView):
        yield from filter(None, [game.top])


def _move(table: Table, view: TableView, move: Action) -> Json:
    task = table.task(move)
    return asdict(move) | {
        "risky": move in view.risky,
        "invents": table.needs_picture(move),
        "task": task and {"kind": task.kind, "shape": task.shape, "cards": [c.id for c in task.pictures]},
    }


def _turn(turn: Turn, plan: Plan) -> Json:
    shown = turn.model_dump(exclude={"reason", "judged"})
    return shown | {"deed": describe(turn, plan.players), "parts": list(_parts(turn, plan))}


def _parts(turn: Turn, plan: Plan) -> Iterator[Json]:
    """The words, cut where a card is named. Python and JavaScript count letters differently."""
    done = 0
    for start, end, card in picture_spans(turn.text, turn.pictures):
        yield {"text": turn.text[done:start]}
        yield {"text": turn.text[start:end], "tone": card_tone(plan.setup.deck[card.id])}
        done = end
    yield {"text": turn.text[done:]}


def _series(view: TableView) -> Json | None:
    series = view.series
    if series is None:
        return None
    champions = result(series.leaders, view.plan.players) if series.finished else None
    return series.model_dump() | {"standing": series.standing, "result": champions}
