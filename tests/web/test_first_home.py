"""samples/home-1 is what the first release stored through its pages; shown.json is what it then showed."""

import json
import shutil
import sqlite3
import time
from contextlib import closing
from pathlib import Path

import pytest

from narrator.classroom import ClassStore
from narrator.classroom.verdict_cache import VerdictCache, cache_file
from narrator.settings import home

SAMPLE = Path(__file__).with_name("samples") / "home-1"
SHOWN = json.loads((SAMPLE / "shown.json").read_bytes())


@pytest.fixture(autouse=True)
def first_home(client):
    shutil.copytree(SAMPLE, home(), dirs_exist_ok=True)
    with closing(sqlite3.connect(cache_file())) as database, database:
        database.executescript(cache_file().with_suffix(".sql").read_text(encoding="utf-8"))
        database.execute("UPDATE verdicts SET time = ?", [time.time()])  # they are kept for 30 days


@pytest.mark.parametrize("key", SHOWN)
def test_a_class_opens_with_the_teachers_verdicts(client, eventually, key):
    reply = eventually(lambda: not (r := client.get(f"/api/classes/{key}").json())["running"] and r)
    assert [{name: mark[name] for name in SHOWN[key][0]} for mark in reply["marks"]] == SHOWN[key]


def test_every_verdict_is_remembered():
    rows = [row for key in SHOWN for row in ClassStore().load(key).sheet.rows]
    with closing(VerdictCache("judge-3 chat-2 mock")) as kept:
        assert [kept.recall(row).mood for row in rows] == ["happy", "happy", "scary", "sad", "happy"]


def test_a_deck_plays_with_its_colours_and_its_picture(client):
    (deck,) = (deck for deck in client.get("/api/decks").json() if deck["own"])
    scene = client.sit_down(game="continue", deck=deck["id"]).look()
    assert (deck["name"], deck["words"]) == ("woods", "acorn, badger, conker…")
    assert {card["tone"] for card in scene["cards"].values() if card["kind"] != "jolly"} == {"blue", "green"}
    assert (
        "data:image/svg+xml"
        in client.get("/print/cards", params={"game": "continue", "deck": deck["id"]}).text
    )
