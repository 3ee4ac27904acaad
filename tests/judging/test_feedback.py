"""What a child is told, with a model whose reading of the mood is given."""

import json
import re
import tomllib
from importlib.resources import files

import pytest

from narrator.errors import UserError
from narrator.judging import NEXT_STEPS, Judge, Verdict
from narrator.models.scripted import ScriptedModel
from narrator.safety import unsafe

STORY = "Wren had looked everywhere for the lost lamb."
WORDINGS = tomllib.loads((files("narrator.judging") / "feedback.toml").read_text("utf-8"))


def check(text, card="happy", story=STORY, mood=None, sure=True, **options):
    model = ScriptedModel([json.dumps({"mood": mood or card, "sure": sure})])
    return Judge(model).check(text, card, story, **options)


def test_a_shown_a_stock_and_a_stray_ending_are_told_three_different_things():
    shown = check("The lamb ran to Wren and she hugged it.")
    stock = check("thay livd hapily evr after")
    stray = check("I got a scooter and I am happy")
    assert [each.feeling for each in (shown, stock, stray)] == ["shown", "stock", "named"]
    assert [each.belongs for each in (shown, stock, stray)] == [True, None, False]
    assert [each.next_step for each in (shown, stock, stray)] == ["speech", "own_words", "link"]
    assert len({each.praise for each in (shown, stock, stray)}) == 3
    assert "“hugged”" in shown.praise
    assert "“hapily evr after”" in stock.tip
    assert "Wren" in stray.tip
    assert "this story" in stray.reason


def test_with_no_story_nothing_is_said_about_one():
    verdict = check("I got a scooter and rode it all day", story="")
    assert (verdict.belongs, verdict.settles) == (None, None)
    assert "story" not in verdict.reason + verdict.tip + verdict.praise


@pytest.mark.parametrize(
    ("text", "step"),
    [
        ("Wren found the lamb and she was happy.", "show"),
        ("Wren found the lamb in the barn.", "reaction"),
        ("Wren was happy and grinned at the lamb.", "speech"),
        ('Wren grinned. "There you are!"', "senses"),
        ("Wren heard it bleat, and she grinned and said hello", "another"),
        ("wren found the lamb and " + "they went on and " * 6 + "got home", "stops"),
        ("Wren put the lamb by the stove, and it slept on her coat, and she sat by it till dawn.", "speech"),
    ],
)
def test_a_tip_asks_for_nothing_that_is_already_there(text, step):
    assert check(text).next_step == step


def test_a_blunt_ending_is_not_said_to_name_a_feeling():
    verdict = check("the sheep all died the end", "sad")
    assert (verdict.verdict, verdict.feeling) == ("match", "shown")
    assert "names a feeling" not in verdict.reason


def test_a_denied_feeling_is_not_nearly_that_feeling():
    verdict = check("Wren was not sad any more", "sad", mood="happy", sure=False)
    assert (verdict.verdict, verdict.next_step) == ("mismatch", "mood")
    assert "“sad”" not in verdict.praise


@pytest.mark.parametrize(
    ("text", "card", "verdict"),
    [
        ("the lamb wasnt lonely now", "sad", "mismatch"),
        ("Wren was never afraid again.", "scary", "mismatch"),
        ("Wren was not afraid until the bush growled.", "scary", "match"),
        ("Wren had never been so frightened.", "scary", "match"),
        ("Wren had never been happier.", "happy", "match"),
        ("Wren could not be more happy", "happy", "match"),
        ("the farmer said no Wren was sad", "sad", "match"),
        ("the lamb came back and no one was sad", "sad", "mismatch"),
    ],
)
def test_a_feeling_that_is_gone_is_no_match_whatever_the_model_says(text, card, verdict):
    assert check(text, card).verdict == verdict


def test_another_mood_is_named_only_if_a_word_bears_it_out():
    assert "sounds sad" in check("Wren cried for the lamb.", mood="sad").reason
    assert "sad" not in check("Wren put the lamb back.", mood="sad").reason


def test_a_bare_feeling_is_asked_for_its_cause():
    assert check("Wren was sad.", "sad").next_step == "finish"
    assert check("Wren was sad about the lamb.", "sad").next_step == "show"


def test_naming_a_surprise_is_not_praised_as_one():
    assert "expect" in check("The lamb was driving the tractor.", "surprise").praise
    assert "expect" not in check("Wren found the lamb and everybody was surprised.", "surprise").praise


def test_a_stock_phrase_is_not_all_that_is_seen_in_a_full_ending():
    verdict = check("It was asleep in the laundry basket, so she fetched a bottle and jumped for joy")
    assert verdict.next_step == "own_words"
    assert "phrase" not in verdict.praise


def test_a_pupil_who_is_stuck_has_written_a_note():
    assert check("I really dont know what to put here. My pencil is blunt.").flaw == "message"


def test_a_sign_that_is_denied_is_not_praised():
    assert "smile" not in check("Wren found the lamb but did not smile until supper").praise


def test_the_weeks_words_count_in_any_form_and_a_childs_spelling():
    words = ["gaze", "enormous", "meadow"]
    used = check("Wren gazed at the enormus lamb and smiled", words=words)
    assert used.words_used == ("gaze", "enormous")
    assert "“gaze” and “enormous”" in used.praise
    unused = check("Wren found the lamb and smiled", words=words)
    assert (unused.words_used, unused.next_step) == ((), "words")
    assert re.search("“(.+)”", unused.tip)[1] in words


def test_a_second_draft_is_told_what_got_better_and_only_that():
    first = check("Wren found the lamb and she was happy.")
    first = Verdict.model_validate_json(first.model_dump_json())
    assert "show the feeling" in check("Wren found the lamb and she danced.", earlier=first).progress
    assert check("Wren found the lamb and she was very happy.", earlier=first).progress == ""
    assert check("Wren found the lamb and cried.", mood="sad", earlier=first).progress == ""
    wrong = check("The lamb was gone.", mood="sad")
    assert "fits your card" in check("The lamb was home.", earlier=wrong).progress


def test_each_level_has_its_own_words():
    tips = [check("Wren found it and was happy", level=level).tip for level in ("early", "middle", "fluent")]
    assert len(set(tips)) == 3
    with pytest.raises(UserError, match="no level"):
        check("Wren found it.", level="year 2")


@pytest.mark.parametrize(
    ("story", "hero"),
    [
        ("Asha's kite was stuck.", "Asha"),
        ("Grandad lost his hat.", "Grandad"),
        ("On Monday, after lunch, Asha lost a shoe in Paris.", "Asha"),
        ("Asha the old badger was hungry.", "Asha"),
        ("Our goat, Tansy, had gone.", "Tansy"),
        ("I dropped Grandad's watch.", "your character"),
        ("A shop in Leeds was closing.", "your character"),
        ("Rain fell all day.", "your character"),
        ("Suddenly rained frogs.", "your character"),
        ("Nobody came to the fair.", "your character"),
        ("Wolves howled outside.", "your character"),
    ],
)
def test_only_a_name_is_taken_for_the_hero(story, hero):
    assert f"for {hero}." in check("They sat on a bench.", story=story, mood="none").tip


def test_braces_in_a_childs_words_stay_text():
    assert "{idea}" in check("Wren wrote {idea} on the lamb and laughed").reason


def test_every_wording_is_fit_for_a_child_and_has_every_level():
    entries = [entry for table in WORDINGS.values() for entry in table.values()]
    assert {len(entry) for entry in entries if isinstance(entry, list)} == {3}
    lines = [line for entry in entries for line in ([entry] if isinstance(entry, str) else entry)]
    assert [line for line in lines if unsafe(line)] == []
    assert set(WORDINGS["progress"]) - {"start"} == set(NEXT_STEPS) - {"another"}


def test_a_likeness_to_a_stock_phrase_is_not_one():
    assert check("she went up and it was the lamb", card="surprise").feeling == "shown"


def test_a_doubtful_ending_is_asked_for_the_feeling_and_not_told_that_it_lacks_the_mood():
    verdict = check("Wren walked home with the empty basket.", card="sad", sure=False)
    assert "not sure" in verdict.reason
    assert "how Wren feels" in verdict.tip
