import sqlite3
import time
from contextlib import closing
from dataclasses import replace
from itertools import islice
from pathlib import Path

import pytest

from narrator.classroom import forget, mark_rows, privacy_notice, verdict_cache
from narrator.errors import BadReplyError, ModelError
from narrator.judging import Judge
from narrator.models.scripted import ScriptedModel

ANIMALS = ["cat", "dog", "fox", "owl", "hen", "pig"]
CLASS = "name,card,ending,notes\n" + "".join(
    f"Quillon {n},sad,The {animal} never came home.,sits by Zebedee\n" for n, animal in enumerate(ANIMALS)
)


def verdicts(sheet, model, **options):
    return [mark.verdict for mark in mark_rows(sheet, model, **options)]


def test_only_the_writing_and_the_story_reach_the_model(read):
    model = ScriptedModel(["sad"] * 6)
    assert verdicts(read(CLASS, story="A storm began."), model) == ["match"] * 6
    sent = " ".join(message.content for prompt in model.prompts for message in prompt.messages)
    assert "The owl never came home." in sent
    assert "A storm began." in sent
    assert "Quillon" not in sent
    assert "Zebedee" not in sent


def test_an_interrupted_run_goes_on_where_it_stopped(read):
    sheet = read(CLASS)
    unfinished = mark_rows(sheet, ScriptedModel(["happy"] * 6))
    assert len(list(islice(unfinished, 4))) == 4
    model = ScriptedModel(["sad"] * 6)
    assert verdicts(sheet, model) == ["mismatch"] * 4 + ["match"] * 2
    assert len(model.prompts) == 2
    unfinished.close()


@pytest.mark.parametrize("change", ["fresh", "model", "story", "card", "age", "damage", "forget"])
def test_when_verdicts_are_not_reused(read, monkeypatch, change):
    verdicts(read(CLASS), ScriptedModel(["sad"] * 6))
    model = ScriptedModel(["sad"] * 6)
    sheet = read(
        CLASS.replace("sad", "scary") if change == "card" else CLASS, story="Once." * (change == "story")
    )
    if change == "model":
        model.name = "another"
    elif change == "age":
        later = time.time() + 31 * 24 * 3600
        monkeypatch.setattr(verdict_cache.time, "time", lambda: later)
    elif change == "damage":
        verdict_cache.cache_file().write_bytes(b"not a database" * 99)
    elif change == "forget":
        assert forget(sheet.rows) == 6
        assert b"never came home" not in verdict_cache.cache_file().read_bytes()
    verdicts(sheet, model, fresh=change == "fresh")
    assert len(model.prompts) == 6


def test_no_name_is_stored(read):
    verdicts(read(CLASS), ScriptedModel(["sad"] * 6))
    stored = verdict_cache.cache_file().read_bytes()
    assert b"never came home" in stored
    assert b"Quillon" not in stored


def test_a_version_1_store_is_still_read(read):
    verdict_cache.cache_file().parent.mkdir(parents=True)
    with closing(sqlite3.connect(verdict_cache.cache_file())) as database:
        database.executescript(Path(__file__).with_name("verdicts-v1.sql").read_text(encoding="utf-8"))
    with closing(verdict_cache.VerdictCache("sample")) as kept:
        assert kept.recall(read(CLASS).rows[0]).reason == "It sounds sad."


def test_a_verdict_of_the_first_release_stands_and_gains_feedback(read):
    verdict_cache.cache_file().parent.mkdir(parents=True)
    model = ScriptedModel(["happy"] * 5)
    sample = Path(__file__).with_name("verdicts-v1.sql").read_text(encoding="utf-8")
    with closing(sqlite3.connect(verdict_cache.cache_file())) as database:
        database.executescript(sample.replace("sample", f"judge-3 chat-2 {model.name}"))
    first, *others = mark_rows(read(CLASS), model)
    assert (first.verdict, first.confidence, first.remembered) == ("match", 0.9, True)
    assert "“The cat never came home”" in first.reason
    assert first.praise
    assert len(model.prompts) == len(others)


def test_another_level_or_word_list_asks_no_model(read):
    before = list(mark_rows(read(CLASS), ScriptedModel(["sad"] * 6)))
    after = list(mark_rows(replace(read(CLASS), level="early", words=("fox",)), model := ScriptedModel([])))
    assert [mark.judged.words_used for mark in after] == [(), (), ("fox",), (), (), ()]
    assert after[0].tip != before[0].tip
    assert not model.prompts


def test_a_second_draft_is_compared_with_the_first(read):
    sheet = read(CLASS)
    verdicts(sheet, ScriptedModel(["happy"] * 6))
    redrafted = replace(sheet.rows[0], text="The cat was gone for good.", drafts=sheet.rows[:1])
    (mark,) = mark_rows(sheet, ScriptedModel(["sad"]), rows=[redrafted])
    assert "fits your card" in mark.progress


def test_marking_goes_on_without_anywhere_to_remember(read, tmp_path):
    (tmp_path / "home").write_text("a file where the folder should be")
    assert verdicts(read(CLASS), ScriptedModel(["sad"] * 6)) == ["match"] * 6


def test_an_outage_keeps_what_is_done_and_stops_asking(read):
    sheet = read(CLASS)
    down = ScriptedModel(["sad", *[ModelError("The server is down.")] * 20])
    marks = list(mark_rows(sheet, down))
    assert [(mark.verdict, mark.judged.model_failed) for mark in marks] == [("match", False)] + [
        ("not_judged", True)
    ] * 5
    assert marks[-1].reason == "The server is down."
    assert not any(
        "pig" in message.content for prompt in down.prompts[-1:] for message in prompt.messages[-1:]
    )
    assert len(down.prompts) == 2
    assert verdicts(sheet, ScriptedModel(["sad"] * 5)) == ["match"] * 6


def test_refusals_in_a_row_do_not_stop_the_rest(read):
    model = ScriptedModel([*[BadReplyError("Refused.")] * 3, "sad", "sad", "sad"])
    assert verdicts(read(CLASS), model) == ["not_judged"] * 3 + ["match"] * 3


def test_a_model_that_cannot_load_is_tried_once(read, monkeypatch):
    tries = []

    def decline(judge):
        tries.append(judge)
        raise ModelError("The download was declined.")

    monkeypatch.setattr(Judge, "prepare", decline)
    marks = list(mark_rows(read(CLASS), ScriptedModel([])))
    assert {(mark.verdict, mark.reason) for mark in marks} == {("not_judged", "The download was declined.")}
    assert len(tries) == 1


@pytest.mark.parametrize("header", ["Verdict", "teacher_verdict", "My verdict", "Override", "Teacher's mark"])
def test_the_teacher_has_the_last_word(read, header):
    written = ["Yes", "✗", "", "sad", "happy", "not_judged"]
    rows = "".join(f"Al,sad,The {a} never came home.,{w}\n" for a, w in zip(ANIMALS, written, strict=True))
    marks = list(
        mark_rows(read(f"name,card,ending,{header}\n{rows}"), ScriptedModel(["happy", *["sad"] * 5]))
    )
    assert [mark.verdict for mark in marks] == [
        "match",
        "mismatch",
        "match",
        "match",
        "mismatch",
        "not_judged",
    ]
    assert (marks[0].judged.verdict, marks[0].mood) == ("mismatch", "sad")
    assert "happy" not in marks[0].reason


def test_an_unreadable_verdict_is_reported_not_guessed(read):
    sheet = read("name,card,ending,verdict\nAl,sad,It left.,not a bad match\n")
    assert sheet.rows[0].teacher is None
    assert "“not a bad match” in row 2 was not used" in sheet.notes[0]


def test_the_notice_names_the_other_machine():
    model = ScriptedModel([])
    assert privacy_notice(model) is None
    model.remote_host = "models.example"
    assert "models.example" in privacy_notice(model)
