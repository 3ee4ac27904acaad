import pytest

from narrator.errors import UserError
from narrator.table import Slap, Table, new_plan


def race(*, matching=True, rival=True, **choices):
    """A first call, with no model at all, and the name of Ada's card."""
    for seed in range(500):
        table = Table.begin(new_plan("pizza", people=["Ada"], first=1, seed=seed, **choices), None)
        table.step()
        view = table.view(0).game
        rivals = [reaction for reaction in table.reactions() if reaction.action.named]
        if (len(view.moves) > 1) == matching and bool(rivals) == rival and view.hand != ("jolly",):
            return table, table.plan.setup.deck[view.hand[0]].name
    raise AssertionError("no such deal")


@pytest.mark.parametrize(
    ("seconds", "word", "accepted", "scores"),
    [
        (0.1, None, False, (3, 0, 0)),
        (9.0, None, False, (0, 0, 3)),
        (0.1, "", True, (0, 0, 3)),
        (0.1, "zzzz", False, (0, 0, 3)),
        (0.1, "zzzz", True, (3, 0, 0)),
    ],
)
def test_the_quickest_who_names_their_card_takes_the_pile(seconds, word, accepted, scores):
    table, name = race()
    table.race({0: Slap(seconds, name.upper() if word is None else word, accepted)})
    assert table.view().game.scores == scores


def test_with_no_clock_a_person_can_take_their_time():
    table, name = race(options=["untimed"])
    table.race({0: Slap(600, name)})
    assert table.view().game.scores == (3, 0, 0)


def test_the_wrong_colour_goes_back_to_its_owner():
    table, name = race(matching=False, rival=False)
    hand = table.view(0).game.hand
    table.race({0: Slap(0.1, name)})
    assert (table.view(0).game.hand, table.view().game.scores) == (hand, (0, 0, 0))


def test_nobody_can_slap_for_a_computer_or_rerun_a_race():
    table, name = race()
    with pytest.raises(UserError, match="not in this race"):
        table.race({2: Slap(0.1, name)})
    table.race({0: Slap(9, name)})
    assert not table.view().can_undo


@pytest.mark.parametrize(
    ("made", "winner"), [({0: 9, 1: 4}, 1), ({0: 4, 1: 9}, 0), ({1: 0, 0: 0}, 1), ({0: 0, 1: 0}, 0)]
)
def test_with_no_clock_claims_count_in_the_order_made(made, winner):
    winners = []
    for seed in range(150):
        plan = new_plan("pizza", people=["Ada", "Ben"], first=2, seed=seed, options=["untimed"])
        table = Table.begin(plan, None)
        table.step()
        if all(len(table.view(seat).game.moves) > 1 for seat in made):
            table.race({seat: Slap(seconds, "thing", accepted=True) for seat, seconds in made.items()})
            winners.append(table.view().game.last_round.winner)
    assert len(winners) > 5 and set(winners) == {winner}
