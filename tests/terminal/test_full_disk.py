"""Nothing is lost to a full disk, or to an output with the name of a save."""

import errno

import pytest

from narrator.table import save_paths, saves_folder

PLAY = "play continue --model mock --seed 1"


def fill_the_disk(patch):
    def refuse(file):
        raise OSError(errno.ENOSPC, "No space left on device")

    patch.setattr("os.fsync", refuse)


def test_a_game_that_cannot_be_saved_leaves_nothing_in_the_way_of_resume(narrator, monkeypatch):
    narrator(PLAY, typed=["quit"])
    (earlier,) = save_paths()
    with monkeypatch.context() as patch:
        fill_the_disk(patch)
        run = narrator(PLAY)
    assert run.code == 2 and "No space left" in run.err
    assert list(saves_folder().glob("*.jsonl")) == [earlier]
    (saves_folder() / "left-by-a-crash.jsonl").touch()
    run = narrator("resume")
    assert (run.code, run.game.finished) == (0, True)


def test_replay_keeps_the_earlier_file_when_the_new_one_does_not_fit(narrator, monkeypatch, tmp_path):
    narrator(PLAY)
    book = tmp_path / "book.html"
    book.write_text("the good one")
    fill_the_disk(monkeypatch)
    assert narrator("replay --format html --out", book).code == 2
    assert (book.read_text(), list(tmp_path.iterdir())) == ("the good one", [book])


@pytest.mark.parametrize("name", ["game.jsonl", "game.html"])
@pytest.mark.parametrize("command", ["replay {save}", "print", "mark {sheet} --card sad --model mock"])
def test_no_output_replaces_a_save(narrator, tmp_path, command, name):
    save, sheet = tmp_path / name, tmp_path / "class.csv"
    sheet.write_text("name,ending\nAda,She cried all night.\n")
    narrator(PLAY, "--save", save)
    before = save.read_bytes()
    run = narrator(command.format(save=save, sheet=sheet), "--out", save)
    assert (run.code, save.read_bytes()) == (2, before)
