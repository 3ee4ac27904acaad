"""Stories' JSON: titles, second tellings, books made from it, and what release 4aa3293 wrote."""

import json
import shutil
from pathlib import Path

import pytest

from narrator import open_model, read_transcripts, storybook, tell_stories
from narrator.models.mock import MockModel
from narrator.table.storytelling import Storytelling
from rules import GAMES

RELEASE = Path(__file__).parents[1] / "table" / "release"
FOLDERS = {
    "never-ending": "never-ending --players 2",
    "solo": "solo",
    "continue": "continue --players 2",
    "remember": "remember --players 2 --difficulty easy",
    "pizza": "pizza",
    "own-deck": "continue --players 2 --deck words.txt",
}
SOLO = RELEASE / "solo" / "solo-000003.json"


@pytest.mark.parametrize("folder", FOLDERS)
def test_a_folder_from_the_release_is_added_to_and_becomes_a_book(folder, narrator, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(RELEASE, tmp_path / "release"))
    (first,) = Path(folder).glob("*.json")
    written, command = (
        first.read_bytes(),
        f"story {FOLDERS[folder]} --model mock --format json --out {folder}",
    )
    assert narrator(command, "--count 2").code == narrator(command, "--count 2").code == 0
    old, new = read_transcripts(folder)
    assert (first.read_bytes(), new.seed) == (written, 4)
    assert json.loads(written).items() <= json.loads(old.model_dump_json()).items()
    assert narrator("replay", folder, "--format html").out.count('<article class="book"') == 2


def test_a_folder_from_the_release_still_refuses_another_deck(narrator, tmp_path):
    folder = shutil.copytree(RELEASE / "own-deck", tmp_path / "stories")
    before = (folder / ".narrator-batch").read_bytes()
    run = narrator("story continue --players 2 --model mock --format json --count 2 --out", folder)
    assert (run.code, "deck words" in run.err, (folder / ".narrator-batch").read_bytes()) == (2, True, before)


def test_a_folder_keeps_to_its_opening(narrator, tmp_path):
    narrator("story solo --model mock --opening Zog --out", tmp_path)
    run = narrator("story solo --model mock --count 2 --out", tmp_path)
    assert (run.code, "opening Zog" in run.err) == (2, True)


@pytest.mark.parametrize(("game", "deck"), [*((game, None) for game in GAMES), ("solo", "words.txt")])
def test_json_alone_gives_the_same_book(game, deck, narrator, tmp_path, monkeypatch):
    opening = "Zoë lost her dog." * GAMES[game].tells_story
    (told,) = tell_stories(
        open_model("mock"), game, seed=5, opening=opening, deck=deck and RELEASE / deck, voice="silly"
    )
    assert (bool(told.title), bool(told.own_cards)) == (GAMES[game].tells_story, bool(deck))
    assert {teller.voice for teller in told.tellers} == {"silly"}
    (tmp_path / "story.json").write_text(told.model_dump_json(), encoding="utf-8")
    monkeypatch.setattr(MockModel, "chat", None)
    assert narrator("replay", tmp_path / "story.json", "--format html").out == storybook(told)


@pytest.mark.parametrize(
    "resaved",
    [
        lambda game: f"{json.dumps(game)}\r\n{json.dumps(game)}\r\n".encode("utf-16"),
        lambda game: json.dumps([game, game], indent=2, sort_keys=True).encode("utf-8-sig"),
        lambda game: (json.dumps(game, indent=4, ensure_ascii=False) * 2).encode(),
    ],
)
def test_json_as_other_programs_save_it_is_read(resaved, tmp_path):
    (tmp_path / "stories.txt").write_bytes(resaved(json.loads(SOLO.read_bytes())))
    assert read_transcripts(tmp_path / "stories.txt") == read_transcripts(SOLO) * 2


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda text: text + text[:900], "line 2 is not whole JSON"),
        (lambda text: text.replace('"version":1', '"version":2'), "newer Story Narrator"),
        (lambda text: text.replace('"seat":0', '"seat":3'), "seats do not match"),
        (lambda text: text.replace('"solo"', '"chess"'), "no game called 'chess'"),
    ],
)
def test_broken_json_is_refused_with_its_cause(change, cause, narrator, tmp_path):
    (tmp_path / "story.json").write_text(change(SOLO.read_text(encoding="utf-8")), encoding="utf-8")
    run = narrator("replay", tmp_path / "story.json")
    assert (run.code, run.out, cause in " ".join(run.err.split())) == (2, "", True)


def test_a_story_is_neither_written_over_nor_resumed(narrator, tmp_path):
    story = Path(shutil.copy(SOLO, tmp_path))
    for source in (story, tmp_path):
        assert narrator("replay", source, "--format html --out", story).code == 2
    assert story.read_bytes() == SOLO.read_bytes()
    assert "narrator replay" in " ".join(narrator("resume", story).err.split())


@pytest.mark.parametrize(("first", "second", "kept"), [(0, 0, 0), (1, 0, 0), (2, 1, 1), (1, 3, 1)])
def test_a_game_with_a_stock_line_is_told_once_more(first, second, kept, narrator, monkeypatch):
    tellings, real = ([], []), Storytelling.tell

    def tell(self, history, move, task):
        told, earlier = real(self, history, move, task), tellings[history.told_again]
        earlier.append((move, told.text))
        stock = len(earlier) <= (first, second)[history.told_again]
        return told.model_copy(update={"source": "fallback" if stock else "mock"})

    monkeypatch.setattr(Storytelling, "tell", tell)
    run = narrator("story continue --players 2 --model mock --seed 1 --format json")
    game, said = json.loads(run.out), " ".join(run.err.split())
    assert [turn["source"] for turn in game["turns"]].count("fallback") == kept
    assert game["told_again"] == ("Seed 1 held a stock line, so it was told once more" in said) == bool(first)
    assert ("It still holds 1 stock line" in said) == bool(kept)
    if first:
        (moves, words), (same_moves, other_words) = (zip(*told, strict=True) for told in tellings)
        assert moves == same_moves and words != other_words
