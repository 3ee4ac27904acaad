import itertools
import threading

import pytest

from narrator.errors import ModelError, UserError
from narrator.table import new_plan
from narrator.table.batch import Batch, tell_stories


def test_a_seed_gives_the_same_game_wherever_it_falls_and_however_many_jobs(model):
    games = list(tell_stories(model, "solo", count=4, seed=10, jobs=3))
    assert [game.seed for game in games] == [10, 11, 12, 13]
    assert games[2:] == list(tell_stories(model, "solo", count=2, seed=12))
    assert len({game.text for game in games}) == 4


def test_jobs_are_really_in_flight_together(model):
    together, met = threading.Barrier(4, timeout=20), set()

    def meet_once():
        if threading.get_ident() not in met:
            met.add(threading.get_ident())
            together.wait()

    model.before_reply = meet_once
    assert len(list(tell_stories(model, "solo", count=6, jobs=4))) == 6
    assert len(met) == 4


def test_only_a_few_games_are_begun_ahead():
    seeds = itertools.count()
    games = Batch(new_plan("pizza"), None).tell(seeds, jobs=2)
    assert next(games).seed == 0
    games.close()
    assert next(seeds) == 8


@pytest.mark.parametrize("jobs", [1, 3])
def test_an_outage_is_an_error_and_not_a_story(jobs, model):
    model.down = True
    with pytest.raises(ModelError):
        next(tell_stories(model, count=5, jobs=jobs))


@pytest.mark.parametrize(
    ("game", "ending", "cards"),
    [
        ("never-ending", "scary", ["robber", "key", "lost"]),
        ("solo", "sad", ["boat"]),
        ("continue", None, ["whale", "crown"]),
        (
            "remember",
            None,
            ["whale", "crown", "frog", "cake", "robot", "moon", "tent", "bell", "lion", "tree"],
        ),
        ("pizza", None, ["whale"]),
    ],
)
def test_the_ending_and_cards_asked_for_are_told(game, ending, cards, model):
    for told in tell_stories(model, game, count=2, seed=1, ending=ending, cards=cards):
        assert told.finished and (told.ending and told.ending.card) == ending
        assert set(cards) <= {card for turn in told.turns for card in turn.cards}


def test_a_given_ending_outlasts_three_refusals(model):
    model.readings = ["happy"] * 4
    (game,) = tell_stories(model, seed=1, ending="sad")
    assert not model.readings
    assert (game.ending.card, game.ending.verdict) == ("sad", "match")
    assert {turn.seat for turn in game.turns if turn.kind == "end"} == set(game.winners)


def test_an_unknown_card_is_refused(model):
    with pytest.raises(UserError, match="no picture card called 'teapot'"):
        next(tell_stories(model, cards=["teapot"]))
