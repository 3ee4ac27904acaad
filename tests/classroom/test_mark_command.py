import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from narrator.cli.app import app
from narrator.models.scripted import ScriptedModel

CLASS = "name,card,ending\n[red]Al[/end],happy,They all cheered and hugged the \x1b[2Jbear.\nBo,sad,\n"


@pytest.fixture(autouse=True)
def sheet(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("class.csv").write_text(CLASS)


def mark(*args, file="class.csv"):
    return CliRunner().invoke(app, ["mark", file, "--model", "mock", *args])


def test_json_is_one_object_a_line_in_order():
    result = mark("--json")
    first, second = map(json.loads, result.stdout.splitlines())
    assert result.exit_code == 0
    assert first.keys() >= {"name", "text", "card", "verdict", "mood", "confidence", "reason", "tip", "model"}
    assert (first["text"], first["verdict"]) == ("They all cheered and hugged the bear.", "match")
    assert (second["name"], second["verdict"], second["mood"]) == ("Bo", "not_judged", None)


def test_the_table_shows_text_as_text():
    result = mark()
    assert "[red]Al[/end]" in result.stdout
    assert "\x1b[2J" not in result.stdout
    assert "1 match, 1 not judged. Mock marks" in result.stderr


def test_the_weeks_words_reach_the_json_the_marks_and_the_report():
    Path("words.txt").write_text("cheer\nlantern\n")
    result = mark("--deck", "words.txt", "--json", "--out", "marks.csv", "--out", "report.html")
    first = json.loads(result.stdout.splitlines()[0])
    assert (first["words_used"], first["feeling"], first["next_step"]) == (["cheer"], "shown", "speech")
    assert "Add speech,,,shown,cheer" in Path("marks.csv").read_text(encoding="utf-8")
    report = Path("report.html").read_text(encoding="utf-8")
    assert "<b>1</b> Add speech" in report
    assert "<bdi>lantern</bdi> 0" in report
    # Marks in an earlier wording are still known for the judge's own.
    assert mark("--level", "early").exit_code == mark("--out", "marks.csv").exit_code == 0


def test_several_files_from_one_run():
    assert mark("--out", "new/marks.XLSX", "--out", "report.html", "--slips", "slips.html").exit_code == 0
    assert Path("new/marks.XLSX").read_bytes().startswith(b"PK")
    assert "for the teacher only" in Path("report.html").read_text(encoding="utf-8")
    assert "for the teacher only" not in Path("slips.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("args", "complaint"),
    [
        (["--out", "./class.csv"], "never overwritten"),
        (["--out", "linked.csv"], "never overwritten"),
        (["--out", "marks.pdf"], "End the name in .csv"),
        (["--slips", "slips.csv"], "ends in .html"),
        (["--card", "cross"], "not an End card"),
        (["--ending-column", "story"], "no column “story”"),
    ],
)
def test_a_mistake_is_one_message_before_any_marking(args, complaint):
    Path("linked.csv").hardlink_to("class.csv")
    result = mark(*args)
    assert (result.exit_code, result.stdout) == (2, "")
    assert complaint in result.stderr
    assert Path("class.csv").read_text() == CLASS


def test_verdicts_typed_into_the_marks_are_not_overwritten():
    mark("--out", "marks.csv")
    assert mark("--out", "marks.csv").exit_code == 0
    edited = Path("marks.csv").read_bytes().replace(b"bear.,,", b"bear.,no,")
    Path("marks.csv").write_bytes(edited)
    assert "verdicts of your own" in mark("--out", "marks.csv").stderr
    assert Path("marks.csv").read_bytes() == edited
    assert json.loads(mark("--json", file="marks.csv").stdout.split("\n")[0])["verdict"] == "mismatch"


def test_a_remote_model_is_announced_and_its_failure_still_gives_every_row(monkeypatch):
    model = ScriptedModel([])
    model.remote_host = "models.example"
    monkeypatch.setattr("narrator.cli.common.open_model", lambda *args, **options: model)
    result = mark("--json", "--out", "marks.csv")
    assert result.exit_code == 1
    assert "models.example" in result.stderr.splitlines()[1]
    assert [json.loads(line)["verdict"] for line in result.stdout.splitlines()] == ["not_judged"] * 2
    assert Path("marks.csv").exists()


def test_forgetting_a_sheet():
    mark()
    assert "judged before" in mark().stderr
    assert "Deleted 1 " in mark("--forget").stderr
    assert "judged before" not in mark().stderr


def test_what_was_read_is_said_in_one_line():
    first = mark("--json").stderr.splitlines()[0]
    assert (
        first == "Read 2 pupils from class.csv: names from “name”, cards from “card”, endings from “ending”."
    )


@pytest.mark.parametrize("kind", ["csv", "tsv", "xlsx", "jsonl", "html"])
def test_untouched_marks_are_replaced_even_after_the_sheet_changed(kind):
    Path("bare.csv").write_text("Name,Ending,Table\nAl,They all cried alone.,Red\nBo,,Blue\n")
    assert (
        mark("--card", "sad", "--story", "It rained.", "--out", f"marks.{kind}", file="bare.csv").exit_code
        == 0
    )
    Path("bare.csv").write_text("Name,Ending,Table\nAl,They all cheered.,Red\nBo,She cried alone.,Blue\n")
    assert mark("--card", "happy", "--out", f"marks.{kind}", file="bare.csv").exit_code == 0
    assert b"cried alone.," not in Path(f"marks.{kind}").read_bytes().split(b"Bo")[0]


@pytest.mark.parametrize(
    ("edit", "complaint"),
    [
        (lambda header, row: (header, row.replace("sad,,", "sad,no,")), "verdicts of your own"),
        (lambda header, row: (header + ",Comment", row + ",Lovely!"), "notes of your own"),
        (lambda header, row: (header, row.replace(",match,", ",mismatch,")), "notes of your own"),
        (lambda header, row: (header, row + "\n,,,Ask about spelling"), "notes of your own"),
    ],
)
def test_what_the_teacher_typed_into_the_marks_is_never_replaced(edit, complaint):
    Path("bare.csv").write_text("Name,Ending\nAl,They all cried alone.\n")
    mark("--card", "sad", "--out", "marks.csv", file="bare.csv")
    edited = "\n".join(edit(*Path("marks.csv").read_text(encoding="utf-8-sig").splitlines()))
    Path("marks.csv").write_text(edited, encoding="utf-8")
    result = mark("--card", "sad", "--out", "marks.csv", file="bare.csv")
    assert (result.exit_code, Path("marks.csv").read_text(encoding="utf-8")) == (2, edited)
    assert complaint in result.stderr


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("game.jsonl", (Path(__file__).parents[1] / "table/saves/solo.jsonl").read_bytes()),
        ("register.csv", b"name,card,ending\nCy,sad,It left.\n"),
        ("book.html", b"<html>A storybook</html>"),
        ("locked.xlsx", b"\xd0\xcf\x11\xe0"),
    ],
    ids=["save", "sheet", "page", "locked"],
)
def test_a_file_that_is_not_marks_is_never_replaced(name, content):
    Path(name).write_bytes(content)
    result = mark("--out", name)
    assert (result.exit_code, Path(name).read_bytes()) == (2, content)
    assert "was not written by marking" in result.stderr


def test_the_teacher_can_give_a_flagged_pupil_the_usual_slip():
    Path("class.csv").write_text("name,card,ending\nDi,sad,My dad hits me every night.\n")
    assert "“My dad hits me every night.”" in mark("--slips", "slips.html").stderr
    assert "hits me" not in Path("slips.html").read_text(encoding="utf-8")
    assert mark("--slips", "slips.html", "--usual-slip", "Dee").exit_code == 2
    mark("--slips", "slips.html", "--usual-slip", "di")
    assert "hits me" in Path("slips.html").read_text(encoding="utf-8")
