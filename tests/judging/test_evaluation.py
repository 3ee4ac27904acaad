import json

import pytest
from typer.testing import CliRunner

from narrator.cli.app import app
from narrator.errors import ModelError, UserError
from narrator.judging import Judge
from narrator.judging.evaluation import proportion, score
from narrator.judging.labelled import Labelled, read_labelled
from narrator.models.scripted import ScriptedModel


def run(*arguments):
    return CliRunner().invoke(app, [str(argument) for argument in arguments])


def test_figures_match_a_count_by_hand():
    labels = ["happy", "happy", "sad", "sad", "none", "scary"]
    replies = ["happy", "sad", "sad", '{"mood": "sad", "sure": false}', "happy", ModelError("Down.")]
    judge = Judge(ScriptedModel(replies))
    result = score(
        [(Labelled("", label), judge.check_every_card("The dog ran home.")) for label in labels], "m"
    )
    assert [result.moods[mood].f1 for mood in ("happy", "sad", "scary", "surprise")] == [0.5, 0.8, 0, None]
    assert result.macro_f1.value == pytest.approx(1.3 / 3, abs=1e-4)
    assert result.macro_f1.low < result.macro_f1.value < result.macro_f1.high
    assert (result.moods["sad"].precision.value, result.moods["sad"].recall.value) == (0.6667, 1)
    assert result.confusion["happy"]["sad"] == result.confusion["scary"]["not_judged"] == 1
    assert (result.false_mismatch.value, result.unsure.value) == (0.2, 0.2)
    assert result.false_match.value == pytest.approx(2 / 19, abs=1e-4)
    assert (result.not_judged, result.model_failures) == (1, 1)
    assert result.calibration_error == pytest.approx(0.85 - 13 / 16, abs=1e-4)


def test_a_second_fitting_card_is_not_counted_wrong():
    verdicts = Judge(ScriptedModel(['{"mood": "surprise", "second_mood": "happy"}'])).check_every_card(
        "A pony ran in!"
    )
    assert score([(Labelled("", "surprise", also=("happy",)), verdicts)], "m").false_match.value == 0
    assert score([(Labelled("", "surprise"), verdicts)], "m").false_match.value == 0.3333


def test_wilson_interval():
    assert (proportion(5, 10).low, proportion(5, 10).high) == (0.2366, 0.7634)
    assert proportion(0, 0).value is None


@pytest.mark.parametrize(
    "data",
    [
        '{"text": "Zoë won.", "label": "happy", "story": null}\n\n'.encode("utf-8-sig"),
        '[{"Text": "Zoë won.",\n "LABEL": " Happy "}]'.encode("utf-16"),
        "My endings\r\nlabel;text\r\nhappy;Zoë won.\r\n;\r\n".encode("cp1252"),
    ],
)
def test_files_are_read_however_they_were_saved(tmp_path, data):
    (tmp_path / "endings").write_bytes(data)
    assert read_labelled(tmp_path / "endings") == [Labelled("Zoë won.", "happy")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no endings"),
        ('{"text": "a", "label": "sad"}\n{"text": "b", "label": "angry"}', "line 2: the label is 'angry'"),
        ('{"text": "a", "label": "sad"}\n{"text": ', "line 2: this is not a whole JSON"),
        ('{"label": "sad"}', "column called text"),
        ("ending,mood\na,sad", "column called text"),
    ],
)
def test_a_bad_file_is_refused_with_the_place(tmp_path, content, message):
    (tmp_path / "endings").write_text(content)
    with pytest.raises(UserError, match=message):
        read_labelled(tmp_path / "endings")


def test_eval_prints_tables_or_json(tmp_path):
    file = tmp_path / "endings.csv"
    file.write_text("text,label\nThey all cheered.,happy\nShe cried alone.,sad\n")
    assert json.loads(run("eval", file, "--model", "mock", "--json").stdout)["macro_f1"]["value"] == 1
    shown = run("eval", file, "--model", "mock").stdout
    assert all(
        part in shown for part in ("mock only spots words", "Precision", "Wrong card accepted", "read as")
    )
    assert run("eval", tmp_path / "missing.csv", "--model", "mock").exit_code == 2


def test_check_prints_the_contract_and_keeps_markup_as_text():
    arguments = ("check", "She cried[/end] alone.", "--card", "Sad ending", "--model", "mock")
    verdict = json.loads(run(*arguments, "--json").stdout)
    assert verdict.keys() >= {"card", "verdict", "mood", "confidence", "reason", "tip", "model"}
    assert (verdict["card"], verdict["verdict"]) == ("sad", "match")
    assert "[/end]" in run("check", "The [/end] door shut.", "--card", "sad", "--model", "mock").stdout


def test_check_exit_codes(monkeypatch):
    assert run("check", "", "--card", "sad", "--model", "mock").exit_code == 0
    assert run("check", "She cried.", "--card", "angry", "--model", "mock").exit_code == 2
    monkeypatch.setattr(
        "narrator.cli.check.open_cli_model", lambda *_, **__: ScriptedModel([ModelError("Down.")])
    )
    failed = run("check", "She cried.", "--card", "sad", "--json")
    assert (failed.exit_code, json.loads(failed.stdout)["verdict"], failed.stderr) == (
        1,
        "not_judged",
        "Down.\n",
    )


def test_eval_gives_up_on_a_model_that_is_down(tmp_path, monkeypatch):
    model = ScriptedModel([])
    monkeypatch.setattr("narrator.cli.evaluate.open_cli_model", lambda *_, **__: model)
    (tmp_path / "endings.csv").write_text("text,label\n" + "She cried.,sad\n" * 50)
    assert run("eval", tmp_path / "endings.csv").exit_code == 1
    assert len(model.prompts) == 5
