import pytest

import narrator
from narrator.errors import UserError
from narrator.table import Table, new_plan, read_transcripts
from rules import GAMES

STORY_GAMES = [name for name, game in GAMES.items() if game.tells_story]
OPENING = "Zog the alien <b>lost</b> his mum."


@pytest.mark.parametrize("game", STORY_GAMES)
def test_the_story_goes_on_from_the_opening(game, begin, model):
    table = begin(game, people=(), opening=f" {OPENING}\n", save=True)
    table.run()
    (told,) = read_transcripts(table.path)
    first = told.turns[0]
    assert (first.kind, first.text, first.source) == ("open", OPENING, "human")
    assert first.cards == (("once",) if GAMES[game].opens_with_card else ())
    assert told.text.startswith(f"{OPENING} ")
    assert [turn.source for turn in told.turns].count("human") == 1
    assert "Zog the alien" in repr(model.prompts[0])
    assert "Zog the alien &lt;b&gt;lost" in narrator.storybook(told)


@pytest.mark.parametrize("game", STORY_GAMES)
def test_a_game_resumed_before_its_first_turn_keeps_the_opening(game, begin, model, play_until):
    table = begin(game, opening=OPENING, save=True)
    table.close()
    with Table.resume(table.path, model) as resumed:
        assert (
            play_until(resumed, lambda t: len(t.transcript().turns) > 1).transcript().text.startswith(OPENING)
        )


@pytest.mark.parametrize("game", ["continue", "remember"])
def test_the_first_teller_finishes_an_open_sentence_and_undo_keeps_it(game, begin, play_until):
    table = begin(game, opening="Long ago there was")
    assert (table.view(0).open_sentence, table.view(0).pieces) == ("Long ago there was", 0)
    play_until(table, lambda t: t.view().pieces == 1)
    assert table.transcript().text.startswith("Long ago there was we met the ")
    table.undo()
    assert table.transcript().text == "Long ago there was"


def test_a_retelling_may_hold_the_opening_or_leave_it_out(begin, play_until):
    def at_third_retelling(**choices):
        table = begin("remember", people=("Ada", "Bo"), players=2, **choices)
        return play_until(table, lambda t: t.view().pieces == 3 and t.waiting.kind == "move")

    names = [turn.laid[0].name for turn in at_third_retelling().transcript().stories[0]]
    opening = f"Zog saw the {names[2]}."
    for retelling, verdict in [
        (f"{opening} Then the {', the '.join(names)}.", "match"),
        (f"The {', the '.join(names)}.", "match"),
        (f"{opening} Then the {names[1]}.", "mismatch"),
    ]:
        table = at_third_retelling(opening=opening)
        table.play(table.view(table.waiting.seats[0]).game.moves[0], retelling)
        table.step()
        assert table.view().opinion.judged == verdict


def test_only_the_first_game_of_a_series_has_the_opening(begin, play_until):
    first, second = play_until(begin("continue", people=(), games=2, opening=OPENING)).transcripts()
    assert (first.text.count(OPENING), second.text.count(OPENING)) == (1, 0)


@pytest.mark.parametrize(
    ("game", "opening", "cause"), [("pizza", "Once", "tells no story"), ("solo", "a" * 10_001, "too long")]
)
def test_an_opening_that_cannot_be_used_is_refused(game, opening, cause):
    with pytest.raises(UserError, match=cause):
        new_plan(game, opening=opening)


def test_a_blank_opening_is_none_and_the_save_stays_version_1(begin):
    table = begin("solo", people=(), opening=" \n", save=True)
    table.run()
    assert table.transcript().turns[0].source == "rules"
    assert b'"version":1' in table.path.read_bytes()[:60]
