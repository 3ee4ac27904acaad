import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from narrator.errors import UserError
from narrator.table import SaveInUseError, Table, new_plan, new_save_path, read_transcripts, saved_games
from rules import GAMES

SAMPLES = Path(__file__).parent / "saves"


@pytest.fixture
def save(tmp_path):
    return Path(shutil.copy(SAMPLES / "never-ending.jsonl", tmp_path))


@pytest.mark.parametrize("game", GAMES)
def test_a_save_of_format_1_still_shows_the_same_game(game):
    expected = (SAMPLES / f"{game}.expected.jsonl").read_text(encoding="utf-8").strip().split("\n")
    games = read_transcripts(SAMPLES / f"{game}.jsonl")
    added = {"title_source", "told_again", "own_cards"}
    assert [json.loads(game.model_dump_json(exclude=added)) for game in games] == list(
        map(json.loads, expected)
    )


def test_a_game_cut_short_anywhere_goes_on_to_the_same_end(begin, model):
    table = begin(people=(), players=2, save=True)
    table.run()
    table.close()
    whole = table.path.read_bytes()
    header = whole.index(b"\n")
    for cut in (header, header + 1, whole.index(b"\n", header + 1), *range(header + 30, len(whole), 811)):
        table.path.write_bytes(whole[:cut])
        with Table.resume(table.path, model) as resumed:
            resumed.run()
        assert table.path.read_bytes() == whole


@pytest.mark.parametrize(
    "change",
    [
        lambda data: data.replace(b"\n", b"\r\n"),
        lambda data: b"\xef\xbb\xbf" + data,
        lambda data: data + b"\n\n",
        lambda data: data + b"\0" * 50,
        lambda data: data + '{"action":{"seat":0},"text":"caf\u00e9'.encode()[:-1],
    ],
)
def test_an_editor_or_a_crash_loses_nothing(change, save):
    expected = read_transcripts(save)
    save.write_bytes(change(save.read_bytes()))
    assert read_transcripts(save) == expected


def with_line(number, line):
    return lambda lines: [*lines[: number - 1], line, *lines[number:]]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda lines: [], "is empty"),
        (lambda lines: [b"name,ending"], "not a saved game"),
        (lambda lines: [b"[" * 100_000], "not a saved game"),
        (lambda lines: [lines[0].replace(b'"version":1', b'"version":3', 1)], "newer Story Narrator"),
        (lambda lines: [lines[0][:300], *lines[1:]], "damaged at line 1"),
        (
            lambda lines: [lines[0].replace(b'"level"', b'"lvl"').replace(b'"seed"', b'"sd"')],
            "damaged at line 1",
        ),
        (with_line(6, b'{"action":'), "damaged at line 6"),
        (with_line(6, b"\xff\xfe"), "damaged at line 6"),
        (with_line(6, b'{"undo":99}'), "not that much to take back"),
        (with_line(6, b'{"covered":true}'), "cannot happen at this point"),
        (lambda lines: [*lines[:2], *lines[1:]], r"line 3 \(.+ is not there to be drawn"),
    ],
)
def test_a_damaged_or_newer_save_is_refused_and_left_alone(change, cause, save, model):
    damaged = b"".join(line + b"\n" for line in change(save.read_bytes().splitlines()))
    save.write_bytes(damaged)
    with pytest.raises(UserError, match=cause):
        Table.resume(save, model)
    assert save.read_bytes() == damaged
    assert list(save.parent.iterdir()) == [save]


def test_awkward_text_comes_back_as_plain_text(begin):
    table = begin("remember", save=True)
    table.play(table.view(0).game.moves[0], 'a\u2028b \x1b[2J"c" \ud800{d} 🐶!')
    assert read_transcripts(table.path)[0].text == 'a b "c" {d} 🐶!'


def test_a_save_is_played_by_one_table_at_a_time(begin, model):
    table = begin(save=True)
    with pytest.raises(SaveInUseError):
        Table.resume(table.path, model)
    other = subprocess.run(
        [sys.executable, "-m", "narrator", "resume", table.path],
        capture_output=True,
        stdin=subprocess.DEVNULL,
    )
    assert (other.returncode, b"another window" in other.stderr) == (2, True)
    table.close()
    Table.resume(table.path, model).close()


def test_a_new_game_never_replaces_a_file(save, model):
    before = save.read_bytes()
    with pytest.raises(UserError, match="already exists"):
        Table.begin(new_plan(), model, save)
    assert save.read_bytes() == before


def test_a_move_that_cannot_be_saved_is_not_made(begin, monkeypatch):
    table = begin("remember", save=True)
    move = table.view(0).game.moves[0]

    def full(_):
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch, pytest.raises(UserError, match="No space left"):
        patch.setattr("os.fsync", full)
        table.play(move, "The first try.")
    table.play(move, "The second try.")
    assert read_transcripts(table.path)[0].text == "The second try."


def test_the_list_of_saves_skips_what_cannot_be_opened(model):
    with Table.begin(new_plan("solo", people=["Ada"]), model, new_save_path("solo")) as table:
        table.path.with_name("notes.jsonl").write_text("{}")
    assert [(s.path, s.plan.players[0].name, s.finished) for s in saved_games()] == [
        (table.path, "Ada", False)
    ]


def test_a_save_of_format_2_still_has_its_opening():
    (game,) = read_transcripts(SAMPLES / "version-2.jsonl")
    assert game.finished and game.turns[0].is_opening and game.text.startswith("Zog had lost his mum. ")
