import re

import pytest
from typer.testing import CliRunner

from narrator.cli.app import app

WORDS = "anchor badger candle daisy engine feather glove hammer igloo jelly kettle ladder"


def run(*arguments):
    return CliRunner().invoke(app, ["print", *map(str, arguments)])


def test_the_whole_set_goes_to_a_pipe(parse):
    result = run()
    page = parse(result.stdout)
    assert (result.exit_code, result.stderr) == (0, "")
    assert (len(page.all(".card")), len(page.all(".space")), len(page.all(".rules"))) == (48, 49, 1)


def test_at_a_terminal_it_is_saved_and_opened(tmp_path, monkeypatch, parse):
    opened = []
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("narrator.cli.printing._piped", lambda: False)
    monkeypatch.setattr("webbrowser.open", opened.append)
    assert run("pizza").stdout == ""
    saved = tmp_path / "pizza-set.html"
    assert opened == [saved.resolve().as_uri()]
    assert len(parse(saved.read_text(encoding="utf-8")).all(".card")) == 49


def test_a_file_in_the_folder_is_not_overwritten(tmp_path):
    for _ in range(2):
        run("--board", "--out", tmp_path / "new")
    assert {file.name for file in (tmp_path / "new").iterdir()} == {
        "never-ending-board.html",
        "never-ending-board (2).html",
    }


def test_a_worksheet_without_a_seed_says_how_to_get_it_again():
    first = run("--worksheet")
    [seed] = re.findall(r"--seed (\d+)", first.stderr)
    assert run("--seed", seed).stdout == first.stdout


def test_an_ending_or_an_opening_makes_a_worksheet(parse):
    page = parse(run("--ending", "Scary", "--opening", "The door creaked.").stdout)
    assert page.texts(".opening") == ["The door creaked."]
    assert "scary" in page.texts(".ending")[0].lower()
    assert "happy, sad" in run("--ending", "purple").stderr


@pytest.mark.parametrize("game", ["never-ending", "pizza"])
def test_a_word_list_becomes_cards(game, tmp_path, parse):
    words = [f"{size}{word}" for size in ("", "mini", "mega") for word in WORDS.split()]
    (tmp_path / "week.txt").write_text("\n".join(words), encoding="utf-8")
    result = run(game, "--deck", tmp_path / "week.txt", "--out", tmp_path / "week.html")
    assert result.exit_code == 0, result.stderr
    assert set(words) <= set(parse((tmp_path / "week.html").read_text(encoding="utf-8")).texts("figcaption"))


def test_a_short_list_is_printed_in_enough_copies_for_a_full_table(tmp_path, parse):
    (tmp_path / "week.txt").write_text(WORDS.replace(" ", "\n"), encoding="utf-8")
    assert len(parse(run("continue", "--deck", tmp_path / "week.txt").stdout).all(".card")) >= 6 * 5


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["chess"], "Choose from never-ending"),
        (["worksheet"], "use --worksheet"),
        (["pizza", "--board"], "have a board"),
        (["--board", "--backs"], "add --cards"),
        (["--out", "cards.pdf"], "Save as PDF"),
        (["--deck", "missing.txt"], "missing.txt"),
    ],
)
def test_a_mistake_gets_one_message(arguments, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = run(*arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr
    assert not list(tmp_path.glob("*.*"))
