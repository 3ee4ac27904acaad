import json
import re

import pytest

from narrator import ModelError, open_model, tell_stories
from narrator.english import is_named
from narrator.errors import BadReplyError
from narrator.models.scripted import ScriptedModel
from narrator.safety import unsafe
from narrator.telling import Piece, Storyteller, open_sentence
from narrator.telling.checks import fault
from narrator.telling.style import LEVELS
from rules import Card
from rules.cards import MOODS

GOOD = "She walked to the pond and saw a gold key. She picked it up because it was shiny."


def teller(*replies):
    model = ScriptedModel(replies)
    model.source = "model"
    return Storyteller(model)


def sent(storyteller):
    return " ".join(m.content for prompt in storyteller.model.prompts for m in prompt.messages)


@pytest.mark.parametrize(
    "reply",
    [
        GOOD,
        f"Sure! Here it is:\n\n**{GOOD}**",
        f'"{GOOD}"',
        f'{{"story": "{GOOD}"}}',
        f'{{"story": "{GOOD} It',
        f"{GOOD}\nPlayer 2: a cat",
    ],
)
def test_a_whole_reply_is_cut_at_its_hand_over(story, cards, reply):
    told = teller(reply).tell(story, [cards["key"]])
    assert (told.text, told.source) == ("a gold key. She picked it up because", "model")


def test_the_schema_makes_a_reply_begin_with_the_open_sentence(story, cards, respx_mock):
    route = respx_mock.post("http://stub.test/v1/chat/completions")
    route.respond(json={"choices": [{"message": {"content": json.dumps({"story": GOOD})}}]})
    told = Storyteller(open_model("openai:stub", "http://stub.test/v1")).tell(story, [cards["key"]])
    schema = json.loads(route.calls.last.request.content)["response_format"]["json_schema"]["schema"]
    pattern = schema["properties"]["story"]["pattern"]
    assert re.match(pattern, GOOD)
    assert not re.match(pattern, "Nora saw a gold key. She picked it up.")
    assert told.text == "a gold key. She picked it up because"


def test_a_sentence_that_runs_on_is_ended_at_a_clause(story, cards):
    reply = GOOD.replace("key.", "key, gleaming with an iridescent light.")
    assert teller(reply).tell(story, [cards["key"]]).text == "a gold key. She picked it up because"


def test_what_is_missing_is_asked_for_next(story, cards):
    storyteller = teller("She walked to the pond and saw a frog.", "It had a key, so she took it.")
    told = storyteller.tell(story, [cards["key"]])
    assert (told.text, told.source) == ("a frog. It had a key, so", "model")


def test_a_card_that_never_comes_is_forced_and_marked(story, cards, brief):
    told = teller(*["She walked to the pond and saw a frog."] * 9).tell(story, [cards["key"]])
    assert told.source == "repaired"
    assert told.text.startswith("a frog.")
    assert fault(told.text, brief("key")) is None


@pytest.mark.parametrize(
    "reply", ["let let let let let", "Your card is a key. It is the next player's turn to"]
)
def test_useless_replies_end_in_a_marked_stock_line(story, cards, brief, reply):
    storyteller = teller(*[reply] * 50)
    told = storyteller.tell(story, [cards["key"]])
    assert told.source == "fallback"
    assert fault(told.text, brief("key")) is None
    assert len(storyteller.model.prompts) <= 8


@pytest.mark.parametrize("failures", [[ModelError("down")], [BadReplyError("blank")] * 3])
def test_an_outage_is_an_error_not_a_stock_line(story, cards, failures):
    with pytest.raises(ModelError):
        teller(*failures, GOOD).tell(story, [cards["key"]])


def test_an_unfit_reply_is_never_shown(story, cards):
    bad = "She walked to the pond and saw a key. She wanted to kill herself because she was sad."
    assert "kill" not in teller(bad, *[GOOD] * 9).tell(story, [cards["key"]]).text


def test_a_players_unfit_words_are_left_behind(story, cards):
    storyteller = teller(*["A key fell down. Nora picked it up because it was shiny."] * 9)
    told = storyteller.tell([*story, "a rope. She wanted to kill herself with"], [cards["key"]])
    assert "kill" not in sent(storyteller)
    assert told.text.startswith("... ")
    assert is_named(cards["key"], told.text)


def test_an_unfit_custom_card_is_not_named(story):
    told = Storyteller(open_model("mock")).tell(story, [Card(id="x", name="porn")])
    assert not unsafe(told.text)
    assert open_sentence([told.text])


def test_a_childs_spelling_goes_to_the_model_as_written(story, cards):
    storyteller = teller("He sore a big frogg. It had a key, so he took it.", *[GOOD] * 9)
    storyteller.tell([*story, "a frogg. He jumpt up and sore"], [cards["key"]])
    assert "He jumpt up and sore" in sent(storyteller)


@pytest.mark.parametrize("level", LEVELS)
def test_the_mock_tells_every_picture_at_every_level(story, cards, brief, level):
    storyteller = Storyteller(open_model("mock"), level)
    for name in (name for name, card in cards.items() if card.is_picture):
        told = storyteller.tell(story, [cards[name]])
        assert (told.source, fault(told.text, brief(name, level=level))) == ("mock", None)


@pytest.mark.parametrize("mood", MOODS)
def test_an_ending_closes_with_the_hero(story, mood):
    told = Storyteller(open_model("mock")).end(story, mood)
    assert "Nora" in told.text
    assert not open_sentence([told.text])


def test_hints_are_checked_like_turns(story, cards):
    ideas = Storyteller(open_model("mock")).ideas(story, [cards["map"]])
    assert len(ideas) > 1
    assert all(is_named(cards["map"], idea.text) and idea.source == "mock" for idea in ideas)


def test_a_title_is_checked_too(story):
    assert teller('Title: "Nora and the Pond"').title(story).text == "Nora and the Pond"
    assert teller("Nora Gets Drunk", "<h1>Nora</h1>").title(story).source == "fallback"


def test_a_missing_hand_over_turns_the_models_own_sentence(story, cards):
    told = teller(*["She walked to the pond and saw a frog. It had a key."] * 9).tell(story, [cards["key"]])
    assert (told.text, told.source) == ("a frog. It had a key, but", "repaired")


def test_a_break_off_has_a_whole_sentence_of_room(story, brief):
    early = brief("key", level="early")
    assert fault("... but just then a big red key fell down. Nora tried to", early) is None
    assert fault("a big red key that fell down there. Nora tried to", early) == "A sentence is too long."


def test_neighbouring_seeds_give_their_heroes_different_names():
    games = tell_stories(open_model("mock"), count=26, seed=40, players=2)
    assert len({re.search(r"named (\w+)", game.text)[1] for game in games}) == 26


def test_a_dash_cannot_stand_in_for_speech(brief):
    assert fault("a well-made key. She picked it up, but", brief("key")) is None
    assert fault("a key. She said, - go on now but", brief("key")) == "Use only plain words."


PLOT = "Nora the duck wants a swim, but the pond is frozen."


def test_a_strong_model_gives_the_plot_and_a_turn_in_one_request(story, cards):
    turn = "a gold key on the ice. She slid over to it, but"
    next_turn = "She slid over to it, but a dog got there first. Nora had to"
    storyteller = teller(
        json.dumps({"plot": PLOT, "story": f"She walked to the pond and saw {turn}"}),
        json.dumps({"story": next_turn}),
    )
    assert storyteller.tell(story, [cards["key"]]).text == turn
    told = storyteller.tell([*story, Piece(turn, (cards["key"],), "silly")], [cards["dog"]], late=True)
    first, second = (prompt.messages[-1].content for prompt in storyteller.model.prompts)
    assert (told.text, told.source) == ("a dog got there first. Nora had to", "model")
    assert '"plot"' in first
    assert '"plot"' not in second
    assert f"The plot so far: {PLOT}\nWho and what is there: Nora, key" in second
    assert "last chance" in second


def test_an_aside_is_passed_over_on_a_server(story, cards):
    storyteller = teller(json.dumps({"plot": "aside", "story": "is it tea time now. Yes."}), GOOD)
    told = storyteller.tell([story[0], Piece(story[1], voice="gentle"), "is it tea time"], [cards["key"]])
    assert told.text == "... She walked to the pond and saw a gold key. She picked it up because"
    assert "tea time" not in storyteller.model.prompts[-1].messages[-1].content


def test_words_about_the_hero_are_no_aside_whatever_a_model_says(story, cards):
    storyteller = teller(json.dumps({"plot": "aside", "story": "and nora got a key. She kept it because"}))
    told = storyteller.tell([*story, "a frog. and nora got"], [cards["key"]])
    assert told.text == "a key. She kept it because"


@pytest.mark.parametrize(
    ("reply", "source"), [("What might Nora be afraid of?", "model"), ("Nora swam.", "fallback")]
)
def test_a_question_is_checked_and_labelled(story, reply, source):
    question = teller(reply).question(story)
    assert (question.source, question.text[-1]) == (source, "?")


def test_a_long_story_is_sent_by_its_two_ends(story, cards):
    storyteller = teller(*[GOOD] * 9)
    storyteller.tell([*story, *(f"thing {n}. Then she went on and saw" for n in range(300))], [cards["key"]])
    asked = storyteller.model.prompts[0].messages[-1].content
    assert "a duck named Nora" in asked
    assert "thing 299" in asked
    assert len(asked.split()) < 400
