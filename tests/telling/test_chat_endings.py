import pytest

from narrator import ModelError, open_model
from narrator.errors import BadReplyError
from narrator.models.scripted import ScriptedModel
from narrator.telling import Storyteller
from narrator.telling.checks import fault
from rules.cards import MOODS

START = "She walked to the pond and saw"
WHOLE = f"{START} that it was dry. Nora cried for her friends. From then on, she swam alone."


class Obedient(ScriptedModel):
    """Begins each reply with the words that it is given, as a server that honours the schema does."""

    def chat(self, prompt, **options):
        return f"{prompt.values['start']} {super().chat(prompt, **options)}"


def end(story, mood, *replies, kind=ScriptedModel):
    model = kind(replies)
    model.source = "model"
    return Storyteller(model).end(story, mood), model


def test_a_whole_ending_takes_one_request_and_stops_at_its_last_line(story):
    told, model = end(story, "sad", f"{WHOLE} Then she had lunch.")
    assert (told.text, told.source) == (WHOLE.removeprefix(START).strip(), "model")
    assert len(model.prompts) == 1


def test_one_more_turn_is_not_taken_for_an_ending(story):
    replies = ("a frog. It hopped off.", "the pond was gone.", "had no home.")
    told, _ = end(story, "sad", *replies, kind=Obedient)
    join, feeling, fate = told.text.split(". ")
    assert (join, told.source) == ("a frog", "repaired")
    assert feeling.startswith("Nora ")
    assert feeling.endswith(", because the pond was gone")
    assert fate.endswith(", Nora had no home.")


def test_a_sad_ending_does_not_cheer_up_at_the_last_moment(story):
    cheered = "that it was dry. Nora cried. In the end, she was happy."
    told, _ = end(story, "sad", cheered, "learned to smile.", "sat by herself.", kind=Obedient)
    assert told.text.startswith("that it was dry. Nora cried. ")
    assert told.text.endswith("Nora sat by herself.")
    assert not {"happy", "smile"} & set(told.text.replace(".", "").split())


def test_a_forced_lead_is_never_left_without_its_reason(story):
    replies = ("a frog.", "of iridescent phosphorescence.", "it left.", "had no home.")
    assert ", because it left." in end(story, "sad", *replies, kind=Obedient)[0].text


@pytest.mark.parametrize("mood", MOODS)
def test_a_server_that_never_closes_gets_a_marked_last_line(story, brief, mood):
    told, model = end(story, mood, *[f"{START} a frog."] * 20)
    assert told.source == "repaired"
    assert told.text.startswith("a frog. ")
    assert fault(told.text, brief(shape="close", mood=mood)) is None
    assert len(model.prompts) == 7


def test_useless_replies_end_in_a_marked_stock_line(story):
    assert end(story, "happy", *["let let let let"] * 20)[0].source == "fallback"


def test_an_outage_is_an_error(story):
    with pytest.raises(ModelError):
        end(story, "happy", *[BadReplyError("blank")] * 3, WHOLE)


def test_the_example_ending_does_not_leak_in(story):
    told, _ = end(story, "sad", WHOLE.replace("her friends", "Bram"), *[WHOLE] * 9)
    assert "Bram" not in told.text


def test_a_players_unfit_words_are_left_behind(story):
    unfit = [*story, "a rope. She wanted to kill herself with"]
    told, model = end(unfit, "happy", "a friend came.", "had a good home.", kind=Obedient)
    assert told.text.startswith("... but")
    assert told.text.endswith("Nora had a good home.")
    assert not any("kill" in message.content for prompt in model.prompts for message in prompt.messages)


@pytest.mark.parametrize("mood", MOODS)
@pytest.mark.parametrize("level", ["early", "fluent"])
def test_the_mock_needs_no_stock_line(story, mood, level):
    assert Storyteller(open_model("mock"), level).end(story, mood).source == "mock"
