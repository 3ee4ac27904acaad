"""Three tellings, the people's say, and a judge that is down."""

import json

import pytest

from narrator.errors import ModelError
from narrator.table import Table, read_transcripts


def unsure(mood):
    return json.dumps({"quote": "", "mood": mood, "second_mood": "none", "sure": False})


def tell(table, move, text, fits=None):
    table.play(move, text)
    assert table.run().kind == "ruling"
    opinion = table.view().opinion
    table.rule(fits)
    return opinion.judged


def test_a_match_wins(at_ending):
    table, move, right, _ = at_ending()
    assert tell(table, move, right) == "match"
    game = table.transcript()
    assert (game.winners, game.ending.verdict) == ((0,), "match")
    assert game.text.endswith(right)


def test_three_tellings_then_the_turn_passes_and_none_is_in_the_story(at_ending):
    table, move, _, wrong = at_ending()
    turns = table.view().game.turns
    for passed in (0, 0, 1):
        assert tell(table, move, wrong) == "mismatch"
        assert table.view().game.turns == turns + passed
    assert table.view(0).game.hand == move.cards
    assert wrong not in table.transcript().text
    assert [turn.verdict for turn in table.view().turns if turn.text == wrong] == ["mismatch"] * 3


def test_the_judge_reads_the_words_as_told_after_the_story_so_far(at_ending, model):
    table, move, right, _ = at_ending()
    story = table.transcript().text
    tell(table, move, right)
    asked = " ".join(message.content for message in model.prompts[-1].messages)
    assert right in asked and story[-60:] in asked


@pytest.mark.parametrize(("good", "winners"), [(False, (0,)), (True, ())])
def test_people_overrule_either_way_and_the_record_says_so(good, winners, at_ending):
    table, move, right, wrong = at_ending(save=True)
    tell(table, move, right if good else wrong, fits=not good)
    (game,) = read_transcripts(table.path)
    assert game.winners == winners
    assert (game.turns[-1].overruled, game.turns[-1].judged) == (True, "match" if good else "mismatch")


def test_unsure_goes_to_the_people_and_deciding_is_no_overrule(at_ending, model):
    table, move, right, _ = at_ending()
    model.readings = [unsure(table.task(move).mood)]
    assert tell(table, move, right, fits=True) == "unsure"
    assert (table.transcript().winners, table.view().turns[-1].overruled) == ((0,), None)


def test_unsure_with_nobody_there_is_a_retelling(at_ending, model):
    table, move, _, _ = at_ending(people=())
    model.readings = [unsure(table.task(move).mood)]
    assert table.run().kind == "over"
    first, second = (turn for turn in table.transcript().turns if turn.kind == "end")
    assert (first.verdict, second.verdict) == ("unsure", "match")


def test_a_refused_computer_keeps_trying_on_later_turns(at_ending, model):
    table, move, _, _ = at_ending(people=())
    model.readings = ["sad" if table.task(move).mood == "happy" else "happy"] * 4
    table.run()
    assert [turn.verdict for turn in table.transcript().turns if turn.verdict] == ["mismatch"] * 4 + ["match"]


def test_words_that_are_no_ending_use_a_telling(at_ending):
    table, move, _, _ = at_ending()
    assert tell(table, move, "I don't know") == "not_judged"
    assert (table.view().game.phase, table.view().game.tellings) == ("retell", 1)


def test_an_ending_that_the_model_cannot_read_is_told_again(at_ending, model):
    table, _, _, _ = at_ending(people=())
    model.readings = ["?"] * 4
    assert table.run().kind == "over"
    assert [turn.judged for turn in table.transcript().turns if turn.judged] == ["not_judged", "match"]


def test_a_judge_that_is_back_at_once_costs_no_telling(at_ending, model):
    table, move, right, _ = at_ending()
    model.readings = ["?", "?"]
    assert tell(table, move, right) == "match"


def test_a_judge_that_is_down_leaves_the_ending_saved_and_waiting(at_ending, model):
    table, move, right, _ = at_ending(save=True)
    table.play(move, right)
    model.down = True
    with pytest.raises(ModelError, match="server is down"):
        table.step()
    table.close()
    model.down = False
    with Table.resume(table.path, model) as resumed:
        assert resumed.waiting.kind == "judge"
        resumed.step()
        assert resumed.view().opinion.judged == "match"
