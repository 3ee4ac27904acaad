import json
import re

import pytest

from narrator.cli.folder import StoryFolder
from narrator.cli.formats import render
from narrator.errors import ModelError
from narrator.models.mock import MockModel
from narrator.table import Table, new_plan
from narrator.table.saves import save_paths
from rules import standard_board, standard_deck


def stories(folder):
    return {path.name: path.read_text(encoding="utf-8") for path in folder.glob("[!.]*")}


def test_json_keeps_the_contract(narrator):
    run = narrator("story --model mock --count 2 --players 4 --seed 7 --format json")
    games = [json.loads(line) for line in run.out.splitlines()]
    assert [(g["game"], g["seed"], g["players"], g["model"]) for g in games] == [
        ("never-ending", 7, 4, "mock"),
        ("never-ending", 8, 4, "mock"),
    ]
    deck, board = standard_deck("board"), standard_board()
    for game in games:
        opening, *_, last = game["turns"]
        assert {**opening, "seat": 0} == {
            "seat": 0,
            "kind": "open",
            "cards": ["once"],
            "spaces": ["d4"],
            "text": "Once upon a time",
            "source": "rules",
        }
        assert game["ending"] == {"card": last["cards"][0].removeprefix("end-"), "verdict": "match"}
        assert game["winners"] == [last["seat"]] == [game["scores"].index(1)]
        for turn in game["turns"]:
            assert turn["kind"] in ("open", "lay", "wild", "swap", "pass", "end")
            if turn["kind"] == "lay":
                assert deck[turn["cards"][0]].colour == board.colours[turn["spaces"][0]]
                assert turn["source"] in ("mock", "fallback") and turn["text"] in game["text"]
    assert save_paths() == []


@pytest.mark.parametrize(("form", "mark"), [("text", "\n===="), ("md", "## "), ("html", "Once upon a time")])
def test_every_format_has_each_story_and_owns_up_to_the_mock(form, mark, narrator):
    run = narrator("story solo --model mock --count 2 --seed 1 --format", form)
    assert run.out.count(mark) >= 2 and "mock" in run.out.lower()
    assert run.out.lower().count("<html") == (form == "html")


def test_markdown_keeps_a_players_words_as_text():
    table = Table.begin(new_plan("remember", people=["*Al*", "Bo"], players=2, seed=1), None)
    move = table.view(0).game.moves[0]
    name = table.task(move).pictures[0].name
    table.play(move, f"1. <b>a</b> [x](y) {name}.")
    written = render([table.transcript()], "md")
    assert rf"1\. \<b\>a\</b\> \[x\](y) **{name}**." in written and r"\*Al\*" in written


def test_a_stock_line_is_owned_up_to(narrator):
    game = narrator("play solo --model mock --seed 1").game
    turns = [
        game.turns[0],
        next(t for t in game.turns if t.kind == "lay").model_copy(update={"source": "fallback"}),
    ]
    written = " ".join(render([game.model_copy(update={"turns": turns})], "text").split())
    assert f"Stock lines, not the model's: “{turns[1].text}”" in written


def test_a_folder_is_finished_after_an_outage_with_nothing_lost_or_doubled(narrator, tmp_path, monkeypatch):
    folder, working = tmp_path / "stories", MockModel.chat

    def failing_after_two(self, *args, **settings):
        if len(stories(folder)) == 2:
            raise ModelError("The server is down.")
        return working(self, *args, **settings)

    command = "story solo --model mock --count 5 --format json --out"
    with monkeypatch.context() as patch:
        patch.setattr(MockModel, "chat", failing_after_two)
        failed = narrator(command, folder)
    assert (failed.code, "2 of 5 are safe" in failed.err) == (1, True)
    kept = {path: path.stat().st_mtime_ns for path in folder.glob("*.json")}
    (folder / ".narrator-partial").write_text('{"game": "so')

    finished = narrator(command, folder, "--jobs 2")
    assert (finished.code, finished.out, "Tokens used" in finished.err) == (0, "", True)
    assert kept == {path: path.stat().st_mtime_ns for path in kept}
    first = min(json.loads(story)["seed"] for story in stories(folder).values())
    narrator(command, tmp_path / "in-one-go", f"--seed {first}")
    assert stories(folder) == stories(tmp_path / "in-one-go") and len(stories(folder)) == 5


@pytest.mark.parametrize(
    ("other", "cause"),
    [
        ("pizza --seed 2", "seed 1, not 2"),
        ("pizza --players 4", "players 3, not 4"),
        ("solo", "game pizza, not solo"),
    ],
)
def test_a_folder_made_with_other_settings_is_refused(other, cause, narrator, tmp_path):
    narrator("story pizza --seed 1 --out", tmp_path)
    before = stories(tmp_path)
    run = narrator("story --model mock --count 2", other, "--out", tmp_path)
    assert (run.code, cause in run.err, stories(tmp_path)) == (2, True, before)


def test_a_folder_of_format_1_is_still_understood(tmp_path):
    (tmp_path / ".narrator-batch").write_text('{"version": 1, "game": "solo", "seed": 12}')
    (tmp_path / "solo-000012.txt").write_text("A story")
    with StoryFolder(tmp_path, "solo", ".txt") as folder:
        assert (folder.claim({"game": "solo"}, None), folder.has(12), folder.has(13)) == (12, True, False)


def test_two_runs_cannot_fill_one_folder(narrator, tmp_path):
    with StoryFolder(tmp_path, "pizza", ".txt"):
        run = narrator("story pizza --out", tmp_path)
    assert (run.code, stories(tmp_path)) == (2, {})


def test_replay_needs_no_model_and_never_writes_over_a_save(narrator, tmp_path, monkeypatch):
    game = narrator("play continue --model mock --seed 1").game
    (save,) = save_paths()
    before = save.read_bytes()
    monkeypatch.setattr(MockModel, "chat", None)
    shown = narrator("replay", save).said
    assert all(turn.text in shown for turn in game.turns) and re.search(r"collected \d+ cards", shown)
    assert json.loads(narrator("replay --format json").out)["text"] == game.text
    assert narrator("replay", save, "--format html --out", tmp_path / "book.html").code == 0
    assert "<html" in (tmp_path / "book.html").read_text(encoding="utf-8")
    assert (narrator("replay", save, "--out", save).code, save.read_bytes()) == (2, before)
