import json
import threading
from dataclasses import replace

import pytest

from narrator.errors import ModelError, UserError
from narrator.table import MAX_TEXT, StaleError, Table, new_plan, read_transcripts
from rules import GAMES, Action


def about_to_lay(table):
    return table.waiting.kind == "move" and table.view(0).game.moves[0].kind == "lay"


def computer_about_to_tell(table):
    return table.waiting.kind == "computer" and table.view(table.waiting.seats[0]).game.moves[0].kind == "lay"


@pytest.mark.parametrize("game", GAMES)
def test_a_person_plays_every_game_to_its_end_and_the_save_shows_the_same(game, begin, play_until):
    table = play_until(begin(game, save=True, difficulty="easy"))
    played = table.transcript()
    assert played.finished and played.winners
    assert read_transcripts(table.path) == [played]
    assert {turn.source for turn in played.turns if turn.seat == 0} <= {"human", "rules"}
    assert {turn.source for turn in played.turns if turn.seat != 0} <= {"mock", "fallback", "rules"}


def test_a_second_click_is_stale_and_repeats_nothing(begin, play_until):
    table = play_until(begin("solo"), about_to_lay)
    view = table.view(0)
    table.play(view.game.moves[0], "one day", version=view.version)
    with pytest.raises(StaleError):
        table.play(table.view(0).game.moves[0], "one day", version=view.version)
    assert table.transcript().text == "Once upon a time one day"


def test_an_illegal_move_is_refused_with_its_rule(begin, play_until):
    table = play_until(begin("solo"), about_to_lay)
    move = table.view(0).game.moves[0]
    wrong = next(
        s
        for s in ("c4", "d3")
        if table.plan.setup.board.colours[s] != table.plan.setup.deck[move.cards[0]].colour
    )
    with pytest.raises(UserError, match=rf"^The .+ is \w+, and {wrong} is \w+\.$"):
        table.play(Action(0, "lay", move.cards[:1], (wrong,)), "words")


@pytest.mark.parametrize(("text", "cause"), [(" \n", "needs some words"), ("a" * (MAX_TEXT + 1), "too long")])
def test_unusable_words_change_nothing(text, cause, begin, play_until):
    table = play_until(begin(), about_to_lay)
    version = table.version
    with pytest.raises(UserError, match=cause):
        table.play(table.view(0).game.moves[0], text)
    assert table.version == version


def test_undo_goes_back_to_the_persons_move_and_the_version_still_grows(begin, play_until):
    table = play_until(begin(save=True), about_to_lay)
    before = table.view(0)
    table.play(before.game.moves[0], "a slip of the tongue")
    table.run()
    reached = table.version
    table.undo()
    assert (table.view(0).game, table.view(0).turns) == (before.game, before.turns)
    assert table.version > reached
    assert "slip" in table.path.read_text(encoding="utf-8")
    assert "slip" not in read_transcripts(table.path)[0].text


def test_nothing_can_be_undone_before_a_person_has_moved(begin):
    table = begin()
    assert not table.view().can_undo
    with pytest.raises(UserError, match="no move to take back"):
        table.undo()


def test_a_turn_told_during_an_undo_is_dropped(begin, play_until, model):
    table = play_until(begin(), lambda t: t.view().can_undo and computer_about_to_tell(t))

    def undo_once():
        model.before_reply = lambda: None
        table.undo()

    model.before_reply, version = undo_once, table.version
    table.step()
    assert (table.version, table.waiting.kind) == (version + 1, "move")


def test_an_outage_leaves_the_turn_to_be_told_later(begin, play_until, model):
    table = play_until(begin(), computer_about_to_tell)
    version, model.down = table.version, True
    with pytest.raises(ModelError):
        table.step()
    assert table.version == version
    model.down = False
    table.step()
    assert table.view().turns[-1].source == "mock"


def test_a_turn_told_ahead_is_not_asked_for_again(begin, play_until, model):
    table = play_until(begin(), computer_about_to_tell)
    version = table.version
    model.prompts.clear()
    table.think_ahead()
    for thread in threading.enumerate():
        if thread.name.startswith("narrator-table"):
            thread.join()
    assert model.prompts and table.version == version
    model.down = True
    table.step()
    assert table.view().turns[-1].text


def test_no_view_shows_a_card_held_or_swapped_by_another(begin, play_until):
    def checked(table):
        shown = json.dumps([turn.model_dump() for turn in table.view(0).turns if turn.kind == "swap"])
        assert all(f'"{card}"' not in shown for card in table.plan.setup.deck.ids)
        assert table.view().game.hand == ()
        return table.waiting.kind == "over"

    turns = play_until(begin(players=4), checked).transcript().turns
    assert any(turn.kind == "swap" for turn in turns)


def test_the_reminder_is_advice_and_the_words_are_kept(begin, play_until):
    table = play_until(begin(), about_to_lay)
    move = table.view(0).game.moves[0]
    assert table.task(move).pictures[0].name in table.reminder(move, "Nothing happened.")
    table.play(move, "Nothing happened.")
    assert table.view().turns[-1].text == "Nothing happened."


def test_a_hint_is_a_legal_move_with_ideas_about_its_card(begin, play_until):
    table = play_until(begin("solo"), about_to_lay)
    move = table.hint().action
    assert move in table.view(0).game.moves
    card = table.task(move).pictures[0]
    ideas = table.ideas(move)
    assert len(ideas) > 1 and all((card.noun or card.name) in idea.text for idea in ideas)


def test_an_idea_taken_as_it_is_gets_no_reminder(begin, play_until):
    table = play_until(begin(), lambda t: t.waiting.kind == "move" and t.hint().action.kind == "lay")
    move = table.hint().action
    assert {table.reminder(move, idea.text) for idea in table.ideas(move)} == {None}


def test_the_jolly_needs_a_picture_and_keeps_it(begin):
    tables = (begin("continue", seed=seed) for seed in range(200))
    table = next(table for table in tables if "jolly" in table.view(0).game.hand)
    move = next(move for move in table.view(0).game.moves if move.cards == ("jolly",))
    with pytest.raises(UserError, match="what the jolly shows"):
        table.play(move, "A teapot sang.")
    table.play(replace(move, picture="teapot"), "A teapot sang.")
    turn = table.view().turns[0]
    assert (turn.picture, turn.pictures[0].name) == ("teapot", "teapot")


def test_each_story_of_a_deal_has_a_lead_a_close_and_a_collector(begin, play_until):
    game = play_until(begin("continue", people=())).transcript()
    collected = [turn.collected for turn in game.turns if turn.kind == "collect"]
    assert [len(story) for story in game.stories] == collected and sum(collected) == 15
    assert all(story[0].kind == "lead" and story[-1].text[-1] in ".!?" for story in game.stories)
    assert len(game.text.split("\n\n")) == len(collected) > 1


@pytest.mark.parametrize(
    ("text", "told"), [("A cat sat", "A cat sat."), ("A cat sat, but", "A cat sat, but")]
)
def test_a_forgotten_full_stop_does_not_leave_a_card_games_sentence_open(text, told, begin):
    table = begin("continue")
    table.play(next(move for move in table.view(0).game.moves if not move.colour), text)
    assert (table.transcript().text, table.view().turns[0].text) == (told, text)


def test_a_series_keeps_score_moves_the_lead_and_carries_the_stack(begin, play_until):
    table = play_until(begin("continue", people=(), games=3, save=True))
    games = read_transcripts(table.path)
    assert [game.turns[0].seat for game in games] == [0, 1, 2]
    assert len({card for game in games for turn in game.turns for card in turn.cards}) == 45
    assert table.view().series.points == tuple(game.scores for game in games)


def test_a_series_resumes_between_its_games(begin, play_until, model):
    table = play_until(begin("continue", games=2, save=True), lambda t: t.waiting.kind == "next-game")
    table.close()
    with Table.resume(table.path, model) as resumed:
        resumed.next_game()
        assert resumed.view().series.points == (table.transcript().scores,)
        assert resumed.view().game.stack == 49 - 30


def test_seats_are_named_from_the_cast_without_clashing():
    plan = new_plan(people=["willow", ""], players=4)
    assert [(p.name, p.voice) for p in plan.players] == [
        ("willow", None),
        ("Player 2", None),
        ("Bongo", "silly"),
        ("Midnight", "spooky"),
    ]
    assert {player.voice for player in new_plan(players=4, voice="silly").players} == {"silly"}


@pytest.mark.parametrize(
    ("choices", "cause"),
    [
        ({"people": ["Al", "al"]}, "Two people are called"),
        ({"people": ["A", "B", "C"], "players": 2}, "seats for only 2"),
        ({"people": ["x" * 31]}, "30 letters"),
        ({"players": 7}, "2 to 6 players"),
        ({"level": "baby"}, "'baby' cannot be the level"),
        ({"games": 0}, "series has 1 to"),
    ],
)
def test_a_plan_that_cannot_be_played_says_why(choices, cause):
    with pytest.raises(UserError, match=cause):
        new_plan(**choices)
