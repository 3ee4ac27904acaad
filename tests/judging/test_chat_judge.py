import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from narrator.errors import BadReplyError, ModelError, UserError
from narrator.judging import Judge
from narrator.judging.passages import last_part, phrases
from narrator.models import open_model
from narrator.models.scripted import ScriptedModel

ENDING = "They waved. The old dog Never came home."


def check(*replies, card="sad", text=ENDING, story=""):
    model = ScriptedModel(replies)
    return Judge(model).check(text, card, story), model


@pytest.mark.parametrize(
    "reply",
    [
        '{"quote": "", "mood": "sad", "second_mood": "none", "sure": true}',
        'Here you go:\n```json\n{"Mood": "Sad", "second_mood": null, "sure": "true"}\n```',
        '<think>{"mood": "happy"}?</think>{"mood": "sadness"}',
        'It is not happy.</think> {"answer": {"mood": "sad"}}',
        "**Sad.**",
        '{"mood": "It feels sad", "second_mood": "none", "sure": true, "quote": ""}',
        "It feels sad.",
    ],
)
def test_replies_are_read_however_they_are_wrapped(reply):
    verdict, _ = check(reply, card="happy")
    assert (verdict.verdict, verdict.mood) == ("mismatch", "sad")


def test_false_as_a_string_is_false():
    assert check('{"mood": "sad", "sure": "false"}')[0].verdict == "unsure"


@pytest.mark.parametrize(
    "reply",
    [
        "not happy, sad",
        '{"mood": "not happy"}',
        '{"mood": "happy"} {"mood": "sad"}',
        '{"mood": "hap',
        "I cannot say",
        '{"mood": "It feels not happy"}',
    ],
)
def test_an_unclear_reply_is_asked_again_and_then_not_judged(reply):
    assert check(reply, "sad")[0].verdict == "match"
    verdict, model = check(reply, reply, "sad")
    assert (verdict.verdict, verdict.mood, verdict.model_failed) == ("not_judged", None, True)
    assert len(model.prompts) == 2


@pytest.mark.parametrize("error", [ModelError("The server is down."), BadReplyError("The model refused.")])
def test_a_failure_is_not_judged_with_its_cause(error):
    verdict, _ = check(error)
    assert (verdict.verdict, verdict.reason, verdict.model_failed) == ("not_judged", str(error), True)
    assert (verdict.error_type, verdict.outage) == (type(error), type(error) is ModelError)
    fields = {"card", "verdict", "mood", "confidence", "reason", "tip", "model", "model_failed"}
    dumped = set(json.loads(verdict.model_dump_json()))
    assert fields <= dumped == set(verdict.model_json_schema()["properties"])
    assert "error_type" not in dumped


def test_a_surprise_can_also_be_happy():
    model = ScriptedModel(['{"mood": "surprise", "second_mood": "happy"}'])
    verdicts = Judge(model).check_every_card("Out of the box jumped a puppy!")
    assert {card: verdict.verdict for card, verdict in verdicts.items()} == {
        "happy": "match",
        "sad": "mismatch",
        "scary": "mismatch",
        "surprise": "match",
    }


@pytest.mark.parametrize(
    ("quote", "shown"),
    [("never came home.", "“Never came home”"), ("he wept bitterly", "“The old dog Never came home”")],
)
def test_the_reason_quotes_only_what_the_pupil_wrote(quote, shown):
    assert shown in check(json.dumps({"mood": "sad", "quote": quote}))[0].reason


def test_a_long_text_is_judged_by_its_end_and_says_so():
    verdict, model = check("sad", text="They walked a long way. " * 5000 + ENDING, story="Once. " * 5000)
    assert "long text" in verdict.reason
    assert "Never came home" in model.prompts[0].messages[-1].content
    assert sum(len(message.content) for message in model.prompts[0].messages) < 5000


def test_the_model_gets_the_story_and_not_the_card():
    asked = [
        check("sad", card=card, story="A {dog} ran off.")[1].prompts[0].messages for card in ("sad", "happy")
    ]
    assert asked[0] == asked[1]
    assert "A {dog} ran off." in asked[0][-1].content


def test_an_unknown_card_is_the_users_mistake():
    with pytest.raises(UserError, match="angry"):
        check("sad", card="angry")


def test_the_mock_minds_negation_and_is_labelled():
    verdict = Judge(open_model("mock")).check("She was not happy, and she cried.", "sad")
    assert (verdict.verdict, verdict.model) == ("match", "mock")


@settings(max_examples=60, deadline=None)
@given(
    st.lists(st.sampled_from(["and", "dog", "ran,", "End.", "“Oh!”", "but", "…", "é", "the end"]), min_size=1)
)
def test_passages_are_slices_of_the_text(parts):
    text = " ".join(parts)
    assert all(phrase in text for phrase in phrases(text))
    assert text.endswith(last_part(text, 6))
    assert 0 < len(last_part(text, 6).split()) <= 6
