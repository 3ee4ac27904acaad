"""Forgetting in Remember the Story, and reacting in Pizza!"""

from dataclasses import replace
from random import Random
from statistics import median

from narrator.games import Reaction
from narrator.games.pizza import Pizza
from narrator.games.remember import recall
from rules import CHANCE, Action, new_setup, start

DIFFICULTIES = ("easy", "normal", "hard")
PIZZA = Pizza(new_setup("pizza", 4))


def recalls(length, level, **seen):
    view, rng = replace(start(new_setup("remember")).view(0), length=length, **seen), Random(1)
    return [recall(view, level, rng) for _ in range(300)]


def slips(length, level, **seen):
    return sum(order != tuple(range(length)) for order in recalls(length, level, **seen))


def test_longer_stories_and_easier_players_bring_more_slips():
    assert slips(2, "easy") == 0
    assert slips(8, "easy") > slips(8, "normal") > slips(8, "hard")
    assert slips(8, "hard") < slips(14, "hard") < slips(25, "hard")
    assert slips(8, "normal", story=("frog",) * 8) < slips(8, "normal")


def test_a_slip_drops_one_picture_or_swaps_two_and_never_loses_the_beginning():
    wrong = set(recalls(6, "easy")) - {tuple(range(6))}
    assert {len(order) for order in wrong} == {5, 6}
    assert all(order[0] == 0 and len(set(order)) == len(order) for order in wrong)


def called(hands="glasses whale frog"):
    state = start(new_setup("pizza", 4))
    for action in Action(CHANCE, "draw", tuple(hands.split())), Action(CHANCE, "draw", ("pizza",)):
        state = state.play(action)
    return state.play(Action(0, "call", ("pizza",)))


def reactions(state, seat, level):
    rng = Random(1)
    return [PIZZA.react(state.view(seat), level, rng) for _ in range(300)]


def test_harder_players_are_quicker_and_all_sometimes_forget_to_name():
    easy, normal, hard = tries = [reactions(called(), 1, level) for level in DIFFICULTIES]
    assert (
        median(r.seconds for r in easy) > median(r.seconds for r in normal) > median(r.seconds for r in hard)
    )
    for answers in tries:
        assert all(0.5 <= answer.seconds <= 5 for answer in answers)
        assert {answer.action.named for answer in answers} >= {True, False}


def test_another_colour_is_held_and_hard_saves_the_jolly_for_a_bigger_pile():
    assert {r.action.kind for r in reactions(called(), 3, "easy")} == {"hold"}
    assert {r.action.kind for r in reactions(called("jolly whale frog"), 1, "hard")} == {"hold"}


def slap(state, seat, seconds):
    return Reaction(Action(seat, "slap", state.hands[seat], named=True), seconds)


def test_claims_go_by_time_and_ties_by_chance():
    state = called()
    assert [a.seat for a in PIZZA.settle(state, [slap(state, 1, 2), slap(state, 2, 1)], Random(1))] == [
        2,
        1,
        3,
    ]
    tied = [slap(state, 1, 1), slap(state, 2, 1)]
    assert {PIZZA.settle(state, tied, Random(seed))[0].seat for seed in range(20)} == {1, 2}


def test_an_early_slap_or_a_wrong_colour_costs_nothing():
    state = called()
    answers = PIZZA.settle(state, [slap(state, 1, -0.1), slap(state, 3, 1)], Random(1))
    assert answers == [Action(seat, "hold") for seat in (1, 2, 3)]
