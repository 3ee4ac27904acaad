from narrator.safety import unsafe
from narrator.table import Table, new_plan
from rules import CHANCE, Action


def listening(table):
    return table.waiting.kind == "listen"


def test_the_story_is_heard_then_hidden_even_after_a_resume(begin, play_until, model):
    table = play_until(begin("remember", save=True), listening)
    heard = table.view(0).turns
    assert [turn.kind for turn in heard] == ["retell", "tell"]
    assert not any(turn.cards or turn.laid or turn.pictures for turn in heard)
    table.ready()
    table.close()
    with Table.resume(table.path, model) as resumed:
        view = resumed.view(0)
        assert (view.turns, view.game.story, view.open_sentence) == ((), (), "")


def test_side_by_side_shows_the_cards_but_not_the_words(begin, play_until):
    table = play_until(begin("remember", options=["side-by-side"]), listening)
    table.ready()
    assert (len(table.view(0).game.story), table.view(0).turns) == (3, ())


def retell_without_the_middle(table):
    first, middle, last = (turn.pictures[0].name for turn in table.transcript().stories[0])
    table.ready()
    table.play(table.view(0).game.moves[0], f"a {first} and a {last}")
    table.run()
    return middle


def test_a_missed_picture_is_named_and_puts_the_player_out(begin, play_until):
    table = play_until(begin("remember"), listening)
    missed, waiting_card = retell_without_the_middle(table), table.view().game.top
    assert missed in table.view().opinion.reason
    table.rule()
    assert (table.view().game.out, table.view().game.top) == ((0,), waiting_card)


def test_people_can_keep_a_player_in(begin, play_until):
    table = play_until(begin("remember"), listening)
    retell_without_the_middle(table)
    table.rule(True)
    assert [move.kind for move in table.view(0).game.moves] == ["tell"]


def test_a_computer_does_not_repeat_unsafe_words_and_is_not_put_out_for_it(begin):
    table = begin("remember")
    move = table.view(0).game.moves[0]
    words = f"The {table.task(move).pictures[0].name} wanted to kill himself."
    assert unsafe(words)
    table.play(move, words)
    table.run()
    assert "kill" not in table.view().turns[-1].text
    assert table.view().opinion.judged == "match"


def test_computers_forget_so_that_a_good_memory_wins(begin, play_until):
    game = play_until(begin("remember", difficulty="easy")).transcript()
    assert game.winners == (0,)
    assert sorted(turn.seat for turn in game.turns if turn.verdict == "mismatch") == [1, 2]


def test_a_computer_retells_a_childs_spelling_without_naming_the_card_again(model):
    plan = new_plan("remember", people=["Ada"], players=2, seed=1)
    table = Table.begin(plan, model, script=[Action(CHANCE, "draw", ("pizza",))])
    table.play(table.view(0).game.moves[0], "i ate a peetsa")
    table.run()
    assert (table.transcript().turns[1].text, table.view().opinion.judged) == ("I ate a peetsa.", "match")
