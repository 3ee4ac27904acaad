"""Holding the jolly back in Continue the Story looks just like holding no card of the colour."""

import pytest

from narrator.table import Table, new_plan
from rules import CHANCE, Action


def after_the_lead(ada, rival, other):
    """All that Ada is shown from her lead until she is next asked."""
    script = [Action(CHANCE, "draw", tuple(hand.split())) for hand in (ada, rival, other)]
    table = Table.begin(new_plan("continue", people=["Ada"], seed=1), None, script=script)
    table.play(Action(0, "lead", ("candy",)), "There was some candy.")
    view = table.view(0)
    return view.waiting, view.game, view.turns, view.turns_taken, table.transcript().turns


def test_a_computer_that_keeps_the_jolly_is_skipped_like_any_other():
    deck = new_plan("continue").setup.deck
    others = [card.id for card in deck.cards if card.colour not in (None, deck["candy"].colour)]
    ada, rival, other = (
        " ".join(["candy", "lion", *others[:3]]),
        " ".join(others[3:7]),
        " ".join(others[8:13]),
    )
    kept = after_the_lead(ada, f"jolly {rival}", other)
    assert kept == after_the_lead(ada, f"{others[7]} {rival}", other)
    assert [turn.kind for turn in kept[2]] == ["lead", "skip", "skip"]
    assert kept[1].skipped == (1, 2)


@pytest.mark.parametrize("phase", ["follow", "last-call"])
def test_a_person_who_keeps_the_jolly_is_never_said_to_pass(phase, begin, play_until):
    def may_pass(table):
        game = table.view(0).game
        return game.phase == phase and any(move.kind == "pass" for move in game.moves)

    tables = (begin("continue", seed=seed) for seed in range(300))
    holding = (table for table in tables if "jolly" in table.view(0).game.hand)
    stopped = (play_until(table, lambda t: may_pass(t) or t.waiting.kind == "over") for table in holding)
    table = next(filter(may_pass, stopped))
    before = table.view().turns_taken
    table.play(Action(0, "pass"))
    said = table.plan.describe(table.view().turns[before])
    assert said == "Ada had no card of this colour" if phase == "follow" else "collected" in said
