import re

import pytest

from narrator.cli.terminal import screen
from narrator.errors import ModelError
from narrator.models.mock import MockModel
from narrator.table import new_plan
from narrator.table.saves import save_paths
from narrator.table.table import Table
from rules import GAMES

CLEARED = "<cleared>"


@pytest.fixture
def marked_clearing(monkeypatch):
    monkeypatch.setattr(screen, "clear", lambda: print(CLEARED))


@pytest.fixture(scope="module")
def solo():
    """A Solo deal that opens at once, with a card that has one place, and a picture that does not fit."""
    for seed in range(200):
        table = Table.begin(new_plan("solo", people=[""], seed=seed), None)
        if (move := table.view(0).game.moves[0]).kind == "open":
            table.play(move)
            view, deck = table.view(0).game, table.plan.setup.deck
            places = [deck[card] for card in view.hand if deck[card].kind == "place"]
            if places and len(places[0].name) > 5 and any(deck[card].kind == "action" for card in view.hand):
                return f"play solo --model mock --seed {seed}", places[0], [deck[c] for c in view.hand]
    raise AssertionError("no such deal")


@pytest.mark.parametrize(
    "game",
    [
        "never-ending --players 2",
        "never-ending --people 3 --rule shed,easy",
        "solo --rule solvable",
        "continue --name Ada --name Bo --variant face-up --games 2",
        "remember --difficulty easy --players 2",
        "pizza --untimed",
    ],
)
def test_a_child_plays_to_the_end_from_what_the_screen_says(game, narrator):
    run = narrator("play --model mock --seed 3", game, child=True)
    assert (run.code, run.game.finished) == (0, True)
    assert re.search(r"🎉 .+ (won|shared the win)!", run.said)
    assert any(turn.seat == 0 and turn.cards for turn in run.game.turns)
    assert "\x1b" not in run.out


@pytest.mark.parametrize("game", GAMES)
def test_with_no_terminal_the_computer_plays_every_seat(game, narrator):
    run = narrator("play --model mock --seed 1 --difficulty easy", game)
    assert (run.code, run.game.finished) == (0, True)
    assert not any(player.is_person for player in run.game.tellers)
    assert "computer plays every seat" in run.err


def test_pizza_opens_no_model(narrator, monkeypatch):
    monkeypatch.setattr("narrator.cli.common.open_model", None)
    assert narrator("play pizza").game.model is None


def test_mistyped_answers_ask_again_and_a_misspelt_card_is_understood(narrator, solo):
    command, place, hand = solo
    action = next(card.name for card in hand if card.kind == "action")
    typed = [
        "",
        "99",
        "qqq",
        "²",
        action,
        place.name[:-2].upper() + place.name[-1],
        "",
        f"a {place.name} [/red]",
    ]
    run = narrator(command, typed=typed)
    assert run.said.count("Pick a card with a ▶") == 4
    assert "goes with a blue card" in run.said and "Type some words" in run.said
    assert (run.game.turns[1].cards, run.game.turns[1].text) == ((place.id,), typed[-1])
    assert typed[-1] in run.said


def test_the_board_marks_legal_spaces_with_letters_and_the_sentence_stands_before_the_cursor(narrator, solo):
    command, place, _ = solo
    run = narrator(command, typed=["", place.name])
    assert "[Y]" in run.screens[1]
    assert run.screens[2].endswith("> Once upon a time ")


def test_one_reminder_and_the_words_may_be_kept(narrator, solo):
    command, place, _ = solo
    run = narrator(command, typed=["", place.name, "nothing happened", ""])
    assert run.said.count(f"Can you bring the {place.name}") == 1
    assert run.game.turns[1].text == "nothing happened"


def test_hint_rules_back_and_undo(narrator, solo):
    command, place, _ = solo
    run = narrator(
        command, typed=["", "hint", "rules", place.name, "back", place.name, place.name, "undo", "quit"]
    )
    assert "💡 Try the" in run.said and "(mock words)" in run.said
    assert "How to play Solo Stories" in run.said
    assert f"You laid the {place.name}" in run.said
    assert [turn.kind for turn in run.game.turns] == ["open"]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("kee", "key"),
        ("The KEY!", "key"),
        ("the key please", "key"),
        ("number 2", "cave"),
        ("secrit pasage", "passage"),
        ("sec", "passage"),
        ("caev", "cave"),
        ("ca", None),
        ("12", None),
        ("key or cave", None),
        ("not the key", None),
        ("dog", None),
    ],
)
def test_an_answer_counts_when_it_can_mean_only_one_thing(typed, meant, monkeypatch):
    lines = iter([typed, "3"])
    monkeypatch.setattr("builtins.input", lambda prompt: next(lines))
    answers = {"key": "key", "cave": "cave", "casket": "casket", "secret passage": "passage"}
    answers |= {"1": "key", "2": "cave", "3": None}
    assert screen.Questions({}).choose("Which?", answers, help="") == meant


def test_help_is_a_command_and_never_a_piece_of_the_story(narrator, solo):
    command, place, _ = solo
    run = narrator(command, typed=["help", "", place.name, "Help", f"a {place.name}"])
    assert run.said.count("undo: take back the last move") == 2
    assert run.game.turns[1].text == f"a {place.name}"


def test_the_command_to_go_on_works_where_narrator_is_not_on_the_path(narrator, solo, monkeypatch):
    monkeypatch.delenv("UV_RUN_RECURSION_DEPTH", raising=False)
    monkeypatch.setenv("PATH", "")
    monkeypatch.setattr("sys.argv", [".venv/bin/narrator"])
    assert ".venv/bin/narrator" in narrator(solo[0], typed=["quit"]).err


def test_solo_can_be_given_up(narrator, solo):
    run = narrator(solo[0], typed=["", "give up", "yes"])
    assert (run.game.finished, run.game.winners) == (True, ())


@pytest.mark.parametrize(("last", "code"), [("quit", 0), (None, 0), (KeyboardInterrupt(), 130)])
def test_leaving_loses_nothing_and_resume_goes_on_with_the_same_model(last, code, narrator, solo):
    command, place, _ = solo
    left = narrator(command, typed=["", place.name, f"my own {place.name}", last])
    assert (left.code, "narrator resume" in left.err) == (code, True)
    resumed = narrator("resume", child=True)
    assert resumed.game.finished and f"my own {place.name}" in resumed.game.text
    assert len(save_paths()) == 1


def test_an_outage_can_be_waited_out_or_left(narrator, monkeypatch):
    def down(*args, **settings):
        raise ModelError("The server is down.")

    working = MockModel.chat
    monkeypatch.setattr(MockModel, "chat", down)
    failed = narrator("play continue --model mock --seed 1 --first 2", typed=["", "quit"])
    assert (failed.code, failed.said.count("The server is down.")) == (1, 2)
    assert "is saved" in failed.err
    resumed = narrator("resume", typed=[lambda _: monkeypatch.setattr(MockModel, "chat", working) or ""])
    assert resumed.game.turns[0].source == "mock"


def test_a_wrong_ending_can_be_overruled(narrator, child):
    def contrary(shown):
        if "Give the story a" in shown:
            return (
                "she cried all alone." if "happy ending." in shown else "they laughed and hugged and cheered."
            )
        return "overrule" if "Not quite" in shown else child(shown)

    run = narrator("play solo --model mock --seed 3 --rule solvable", typed=[contrary] * 60)
    assert (run.game.winners, run.game.turns[-1].overruled) == ((0,), True)


def test_hands_are_cleared_away_between_people(narrator, marked_clearing):
    run = narrator("play continue --model mock --seed 1 --name Ada,Bo --computers 0", child=True)
    for shown in run.out.split(CLEARED):
        assert len(set(re.findall(r"Your turn, (\w+)", shown))) <= 1
    assert "Ada is next" in run.said and "Bo is next" in run.said


def test_nothing_of_the_story_is_on_screen_during_a_retelling(narrator, marked_clearing, child):
    run = narrator("play remember --model mock --seed 1", typed=[child] * 4 + ["story", "hint"])
    heard, retelling = run.out.split(CLEARED)
    assert "Retell the story: 3 pictures" in retelling
    for turn in run.game.stories[0]:
        assert turn.pictures[0].name in heard and turn.pictures[0].name not in retelling


def test_a_deck_is_carried_by_its_save(narrator, tmp_path):
    words = [
        "apple",
        "bridge",
        "candle",
        "donkey",
        "engine",
        "feather",
        "garden",
        "hammer",
        "igloo",
        "jacket",
        "kettle",
        "ladder",
    ]
    deck = tmp_path / "week.txt"
    deck.write_text("\n".join(words), encoding="utf-8")
    narrator("play continue --model mock --players 2 --deck", deck, typed=[])
    deck.unlink()
    game = narrator("resume").game
    assert game.finished and {card.name for turn in game.turns for card in turn.laid} <= {*words, "jolly"}


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("play chess", "no game called 'chess'"),
        ("play pizza --players 2", "3 to 6 players"),
        ("play --computers 0", "narrator play solo"),
        ("play --people 2 --computers 2 --players 3", "do not add up"),
        ("play --rule face-up", "no rule called 'face-up'"),
        ("play --first 9", "a seat from 1 to 3"),
        ("play --model gpt", "no model called"),
        ("resume", "no saved game"),
        ("resume nowhere.jsonl", "no file nowhere.jsonl"),
        ("replay .", "no .json stories in it"),
        ("story continue --ending sad --model mock", "no sad End card"),
    ],
)
def test_a_mistake_gets_one_message_and_no_save(command, cause, narrator):
    run = narrator(command, typed=[])
    assert (run.code, run.out, run.err.count("\n")) == (2, "", 1)
    assert cause in run.err
    assert save_paths() == []


def test_another_machine_is_named_first_and_a_save_cannot_choose_it(narrator):
    run = narrator("play remember --model openai:tiny --base-url http://llm.test/v1", typed=[])
    assert "another machine, llm.test" in run.err
    refused = narrator("resume", typed=[])
    assert (refused.code, "--model openai:tiny" in refused.err) == (2, True)


@pytest.mark.parametrize("typed", [["hint", "1"], ["1", "hint", "7", " 1. "]])
def test_a_number_picks_an_idea_and_is_never_the_turn(narrator, solo, typed):
    command, place, _ = solo
    run = narrator(command, typed=["", place.name, "", *typed])
    told = run.game.turns[1]
    assert told.source == "human" and f"1. {told.text}" in run.said and place.name in told.text


def test_the_question_among_the_ideas_says_whose_words_it_is(narrator):
    run = narrator("play continue --model mock --seed 2", typed=["1", "Zog flew off.", "", "1", "hint"])
    assert re.search(r"🤔 [^💡]+\? \((mock words|a stock line)", run.said)


def test_words_come_back_after_an_undo(narrator):
    words = "Zog flew off in his saucer."
    run = narrator("play continue --model mock --seed 2", typed=["1", words, "", "undo", "1", "", ""])
    assert f"Enter keeps it: {words}" in run.said and run.game.turns[0].text == words


def test_a_refused_ending_is_shown_again(narrator, child):
    def stubborn(shown):
        return "it was a day." if "Give the story a" in shown else "no" if "decide" in shown else child(shown)

    run = narrator("play solo --model mock --seed 3 --rule solvable", typed=[stubborn] * 45)
    assert "Enter keeps it: it was a day." in run.said


@pytest.mark.parametrize(("answer", "finished"), [("", True), ("yes", False)])
def test_undoing_a_finished_game_asks_first(answer, finished, narrator, child):
    last = iter(["undo", answer, "quit"])

    def until_the_end(shown):
        return next(last) if re.search("next game|is over|taken back", shown) else child(shown)

    run = narrator("play continue --model mock --seed 1 --players 2 --games 2", typed=[until_the_end] * 40)
    assert "Take back its last move?" in run.said
    assert (run.game.finished, bool(run.game.title)) == (finished, finished)


def test_untimed_pizza_asks_round_the_table_from_the_dealer_and_shows_every_call(narrator):
    run = narrator("play pizza --untimed --name Ada,Ben,Cy --first Ben --seed 1", child=True)
    assert re.findall(r"(\w+): Same colour", run.said)[:2] == ["Cy", "Ada"]
    assert run.game.finished
    assert run.said.count(" turned up the ") == sum(turn.kind == "call" for turn in run.game.turns)


@pytest.mark.parametrize("command", ["play", "story"])
def test_an_opening_begins_the_story(command, narrator):
    run = narrator(command, "remember --model mock --seed 1 --players 2 --opening=Zog.")
    assert re.search(r"Zog\. [A-Z]", run.said)
