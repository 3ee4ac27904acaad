from narrator.table import Table, new_plan


def test_the_story_begins_with_no_trade():
    for seed in range(60):
        game = Table.begin(new_plan("solo", people=["Ada"], seed=seed), None).view(0).game
        assert [move.kind for move in game.moves] == ["open"] and len(set(game.hand)) > 5


def test_a_refused_ending_can_always_be_told_again_and_there_is_no_pass(at_ending):
    table, move, _, wrong = at_ending()
    for _ in range(4):
        table.play(move, wrong)
        table.run()
        table.rule()
        assert [offer.move.kind for offer in table.view(0).prompt.offers] == ["end", "give-up"]


def test_stopping_is_not_losing(at_ending):
    table, *_ = at_ending()
    table.play(table.view(0).game.moves[-1])
    assert table.view().result == "Ada stopped the story here."
