"""A game is added by its own files alone: those in tests/sixth_game are laid over a copy of the source."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from rules import GAMES

ROOT = Path(__file__).parents[3]
FILES = ROOT / "tests" / "sixth_game"
AT_A_TERMINAL = "import sys; sys.stdin.isatty = lambda: True; from narrator.cli import main; main()"


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    copy = tmp_path_factory.mktemp("source")
    for package in ("narrator", "prompts", "rules"):
        shutil.copytree(ROOT / package, copy / package)
    assert not any((copy / path.relative_to(FILES)).exists() for path in FILES.rglob("*.*"))
    shutil.copytree(FILES, copy, dirs_exist_ok=True)
    return copy


def start(source, command):
    return subprocess.Popen(
        [sys.executable, "-c", AT_A_TERMINAL, *command.split()],
        cwd=source,
        env={**os.environ, "NARRATOR_MODEL": "mock", "PYTHONUTF8": "1", "COLUMNS": "200"},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        encoding="utf-8",
    )


def run(source, command, typed=""):
    with start(source, command) as process:
        shown, _ = process.communicate(typed, timeout=120)
    assert process.returncode == 0
    return shown


def test_in_a_batch(source):
    shown = run(source, "story tall-tale --count 2 --seed 1 --cards frog --format json")
    games = [json.loads(line) for line in shown.splitlines()]
    assert [(game["game"], len(game["turns"])) for game in games] == [("tall-tale", 6)] * 2
    assert all(game["winners"] and "frog" in game["text"] for game in games)


def test_in_the_terminal_with_its_hands_kept_secret_and_a_storybook(source):
    turn = "\n1\nalong came a giant.\nalong came a giant.\n"  # look away, a card, words, and the reminder
    shown = run(source, "play tall-tale --name Ada,Ben --players 2 --seed 1", turn * 4)
    assert shown.count("Everybody else look away") == shown.count("What will you boast of?") == 4
    assert "The tale is 3 cards tall." in shown and "Ben boasted of the" in shown
    assert "The longest names make the tallest tale." in shown
    assert run(source, "replay --format html").lower().count("along came a giant.") == 4


@pytest.mark.browser
def test_in_the_browser(source, visit):
    with start(source, "serve --port 0 --no-browser") as server:
        try:
            child = visit(url=server.stdout.readline().split()[-1])
            child.page.goto(child.url)
            child.page.get_by_text("Tall Tale").click()
            child.button("Let's play!").click()
            child.page.get_by_text("What will you boast of?").wait_for()
            child.until(".finale")
            assert child.page.locator("#stage .card").count() == 6
            assert len(child.told) == 2 and all(
                text in child.page.inner_text("#pages") for text in child.told
            )
            child.inspect("sixth-game")
        finally:
            server.terminate()


def test_shared_code_names_no_game():
    names = re.compile("|".join(f"[\"'/]{name}[\"'.]" for g in GAMES.values() for name in (g.name, g.home)))
    shared = [
        "table",
        "cli/terminal",
        "web/routes",
        "web/static/js/table",
        "web/scene.py",
        "publish/book.py",
    ]
    paths = [ROOT / "narrator" / place for place in shared]
    files = [file for path in paths for file in (path.glob("*.*") if path.is_dir() else [path])]
    assert len(files) > len(shared)
    assert [file.name for file in files if names.search(file.read_text(encoding="utf-8"))] == []
