import json
import subprocess
import sys
import zipfile

import pytest
from typer.testing import CliRunner

from narrator.cli import deck as command
from narrator.cli.app import app
from narrator.decks import kept_lists, load_words
from narrator.errors import UserError

LIST = "Week 3 spellings\nTest on Friday\n1. cave\n2. believe\n3. famous\n4. slowly\n"
LIST += "5. lava - hot rock\n6. Cave\n"
MORE = "7. rope\n8. goat\n9. smoke\n10. tent\n"


@pytest.fixture
def file(tmp_path):
    (tmp_path / "words.txt").write_text(LIST + MORE)
    return str(tmp_path / "words.txt")


def test_json_has_each_word_once_even_from_a_short_list():
    result = CliRunner().invoke(app, ["deck", "-", "--json"], input=LIST)
    rows = [tuple(json.loads(line).values()) for line in result.stdout.splitlines()]
    assert rows == [
        ("cave", "noun", ""),
        ("believe", "verb", ""),
        ("famous", "adjective", ""),
        ("slowly", "adverb", ""),
        ("lava", "noun", "hot rock"),
    ]
    assert "Test on Friday" in result.stderr
    assert "Add 3 more words" in result.stderr
    assert not kept_lists()


def test_cards_are_corrected_and_kept_in_a_terminal(file, monkeypatch):
    monkeypatch.setattr(command, "_is_terminal", lambda: True)
    typed = "8 verb\n1 cavern - a big cave\n99 verb\n6 goat\n9 remove\nkeep\n"
    result = CliRunner().invoke(app, ["deck", file], input=typed)
    assert "no card 99" in result.stderr
    assert "already a card for goat" in result.stderr
    (kept,) = map(load_words, kept_lists().values())
    cards = kept.cards()
    assert (kept.title, len(cards)) == ("Week 3 spellings", 8)
    assert (cards[0].name, cards[0].meaning, cards[7].part_of_speech) == ("cavern", "a big cave", "verb")


@pytest.mark.skipif(sys.platform != "linux", reason="caps memory with RLIMIT_AS")
@pytest.mark.parametrize(("name", "row"), [("big.txt", "word\n"), ("big.csv", "a,b,"), ("big.txt", "é\r")])
def test_a_huge_list_is_refused_in_little_memory(tmp_path, name, row):
    (tmp_path / name).write_text(row * (18_000_000 // len(row.encode())), encoding="utf-8")
    capped = (
        "import resource as r; r.setrlimit(r.RLIMIT_AS, (10**9, 10**9)); import narrator.cli as c; c.main()"
    )
    done = subprocess.run(
        [sys.executable, "-c", capped, "deck", tmp_path / name], capture_output=True, text=True
    )
    assert done.returncode == 2
    assert "300 at most" in done.stderr


def test_a_huge_word_file_is_refused_before_it_is_parsed(tmp_path):
    with zipfile.ZipFile(tmp_path / "big.docx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", "<p>word" * 1_000_000)  # parsed, it would be called damaged
    with pytest.raises(UserError, match="300 at most"):
        load_words(tmp_path / "big.docx")
