"""What holds for every game, checked along seeded games of arbitrary legal moves."""

import json
import os
from dataclasses import asdict, replace
from functools import cache
from itertools import pairwise
from pathlib import Path
from random import Random

import pytest
from pydantic import TypeAdapter

import rules
from rules import (
    CHANCE,
    COLOURS,
    GAMES,
    JUDGE,
    Action,
    IllegalMove,
    Setup,
    SetupError,
    new_setup,
    next_setup,
    start,
)

ACTION = TypeAdapter(Action)
KINDS = "draw verdict lay pass trade open wild swap discard end give-up lead retell tell call slap hold dance"
PLAYTHROUGHS = Path(__file__).parent / "playthroughs"
RENAMED = {f"echo{number}": replace(game, name=f"echo{number}") for number, game in enumerate(GAMES.values())}
TABLES = [
    (game.name, players, options)
    for game in (GAMES | RENAMED).values()
    for players in range(game.min_players, game.max_players + 1)
    for options in [(), tuple(game.options)]
    if game.name in GAMES or players == game.default_players
]
every_table = pytest.mark.parametrize(
    "table", TABLES, ids=lambda table: "-".join(map(str, (*table[:2], *table[2])))
)


@pytest.fixture(autouse=True)
def every_game_under_another_name_too(monkeypatch):
    for name, game in RENAMED.items():
        monkeypatch.setitem(GAMES, name, game)


def arbitrary(state, rng):
    if draw := state.draw():
        return Action(CHANCE, "draw", tuple(rng.sample(draw.pool, draw.count)))
    moves = [move for move in state.legal_moves(rng.choice(state.to_act)) if move.kind != "give-up"]
    return moves[0] if moves[0].seat == JUDGE and rng.random() < 0.6 else rng.choice(moves)


def play_out(setup, rng):
    states, actions = [start(setup)], []
    while states[-1].to_act:
        assert len(actions) < 2000, "the game does not end"
        actions.append(arbitrary(states[-1], rng))
        states.append(states[-1].play(actions[-1]))
    return states, actions


@cache
def series(table):
    """Three games in a row, so that carried stacks are covered too."""
    setup, rng, games = new_setup(table[0], table[1], options=table[2]), Random(str(table)), []
    for _ in range(3):
        games.append(play_out(setup, rng))
        setup = next_setup(games[-1][0][-1])
    return games


def states_of(table):
    return [state for states, _ in series(table) for state in states]


@every_table
def test_cards_are_conserved(table):
    for state in states_of(table):
        assert sorted(state.all_cards()) == sorted(state.deck.ids)


@every_table
def test_a_game_has_an_outcome_exactly_when_nobody_is_to_act(table):
    for state in states_of(table):
        assert (state.outcome() is None) == bool(state.to_act)
        assert all(seat == CHANCE or state.legal_moves(seat) for seat in state.to_act)
        if outcome := state.outcome():
            assert {outcome.scores[seat] for seat in outcome.winners} == {max(outcome.scores)}
            assert GAMES[table[0]].home != "continue_story" or sum(outcome.scores) == 5 * table[1]


def near_misses(state, move, rng):
    spaces = [*(state.setup.board.spaces if state.setup.board else ()), "z9"]
    cards = [*state.deck.ids, "nothing", *(card for hand in state.hands for card in hand * 4)]
    yield replace(move, seat=rng.choice([*range(-1, 7), CHANCE, JUDGE]))
    yield replace(move, kind=rng.choice(KINDS.split()))
    yield replace(move, cards=(rng.choice(cards), *move.cards[1:]))
    yield replace(move, cards=(*move.cards, rng.choice(cards)))
    yield replace(move, cards=())
    yield replace(move, spaces=(*move.spaces[:-1], rng.choice(spaces)))
    yield replace(move, link=rng.choice(spaces))
    yield replace(move, colour=rng.choice(COLOURS))
    yield replace(move, named=None, verdict="unsure")


@every_table
def test_every_listed_move_is_accepted_and_every_other_refused(table):
    rng = Random(1)
    for state in series(table)[0][0]:
        listed = [move for seat in state.to_act for move in state.legal_moves(seat)]
        for move in listed:
            assert len(state.play(move).all_cards()) == len(state.deck.ids)
        assert len(listed) == len(set(listed))
        for move in near_misses(state, rng.choice(listed), rng) if listed else ():
            if move not in listed:
                with pytest.raises(IllegalMove, match=r"^\w+ "):
                    state.play(move)


@every_table
def test_replay_through_json_gives_the_same_states(table):
    states, actions = series(table)[-1]
    state = start(Setup.model_validate_json(states[0].setup.model_dump_json()))
    for action in actions:
        state = state.play(ACTION.validate_json(ACTION.dump_json(action)))
    assert state == states[-1]


def on_show(state, seat):
    """Worked out from the rules, without the view."""
    own = state.hands[seat] if seat is not None else ()
    match GAMES[state.setup.game].home:
        case "never_ending" | "solo":
            retold = state.hand if state.phase == "retell" else ()
            return {*own, *dict(state.laid).values(), *state.gone, *retold, state.ending}
        case "continue_story":
            hands = sum(state.hands, ()) if "face-up" in state.setup.options else own
            return {*hands, *state.story, *(card for story in state.stories for card in story.cards)}
        case "remember":
            cards = state.story + state.waiting
            return set(cards if "side-by-side" in state.setup.options or not state.to_act else cards[-1:])
    return {*own, *state.pile, *sum(state.won, ())}


def strings(value):
    if isinstance(value, dict):
        return strings([item for key, item in value.items() if key not in ("game", "kind")])
    if isinstance(value, list | tuple):
        return {text for item in value for text in strings(item)}
    return {value}


@every_table
def test_no_view_shows_a_hidden_card(table):
    for state in series(table)[0][0]:
        for seat in (0, table[1] - 1, None):
            assert strings(asdict(state.view(seat))) & set(state.deck.ids) <= on_show(state, seat)


@every_table
def test_playing_leaves_the_old_state_as_it_was(table):
    states, actions = series(table)[0]
    assert all(
        before.play(action) == after
        for (before, after), action in zip(pairwise(states), actions, strict=True)
    )


@pytest.mark.parametrize("game", GAMES)
def test_the_stored_playthrough(game):
    """After a deliberate change to the rules, write new ones with UPDATE_PLAYTHROUGHS=1."""
    path, setup = PLAYTHROUGHS / f"{game}.jsonl", new_setup(game)
    update = os.environ.get("UPDATE_PLAYTHROUGHS")
    stored = [] if update else [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
    actions = (
        play_out(setup, Random(4))[1]
        if update
        else [ACTION.validate_python(line["action"]) for line in stored[:-1]]
    )
    state, lines = start(setup), []
    for action in actions:
        choices = len(state.legal_moves(action.seat))
        state = state.play(action)
        lines.append(
            {
                "action": ACTION.dump_python(action, mode="json", exclude_defaults=True),
                "choices": choices,
                "next": list(state.to_act),
            }
        )
    lines.append({"winners": list(state.outcome().winners), "scores": list(state.outcome().scores)})
    if update:
        path.write_text("".join(json.dumps(line) + "\n" for line in lines), encoding="utf-8")
        pytest.skip("written afresh")
    assert lines == stored


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"options": ("shed",)}, "no rule called 'shed'"),
        ({"first": 3}, "first player"),
        ({"stack": ("frog", "frog")}, "not in the deck"),
        ({"deck": rules.standard_deck("board")}, "another game"),
    ],
)
def test_a_setup_that_cannot_be_played_is_refused(change, message):
    with pytest.raises(SetupError, match=message):
        start(new_setup("continue", 3).model_copy(update=change))


def test_the_example_in_the_recipe_plays_a_game(capsys):
    page = (Path(__file__).parents[2] / "docs" / "adding-a-game.md").read_text(encoding="utf-8")
    exec(page.split("```python\n")[1].split("```")[0], {})
    assert "most-cards" in capsys.readouterr().out
