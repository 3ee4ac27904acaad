"""What a family adds to a storybook, and turns that are only said aloud."""

import base64
import json
import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner

from narrator.cli.app import app
from narrator.table import read_transcripts, saves_folder

SOUND = b"OggS" + bytes(range(256))
HERE = Path(__file__).parent


def finished(client, signature="", **choices):
    game = client.sit_down(**{"game": "solo", "options": ["short", "solvable"]} | choices)
    game.signature = signature
    game.finish()
    return game


def book(game):
    return game.client.get(f"/games/{game.key}/storybook").raise_for_status().text


def add(game, what, **body):
    return game.client.post(f"{game.path}/book/{what}", json={"seat": 0} | body)


def record(game, told, sound=SOUND):
    fields = {"key": game.key, "game": 1, "seat": 0, "told": told}
    return game.client.post("/api/recordings", data=fields, files={"recording": sound})


def stored():
    return sorted(path.suffix for path in saves_folder().rglob("*") if path.suffix != ".lock")


def test_tidying_changes_the_book_and_not_the_save(client):
    game = finished(client, "the wizzard")
    first = client.get(f"{game.path}/book").json()["pieces"][1]
    assert first["spellings"] == {"wizzard": "wizard"}
    add(game, "tidy", told=first["told"], text="a <b>wizard</b> waved").raise_for_status()
    assert "a &lt;b&gt;wizard&lt;/b&gt; waved" in book(game)
    assert first["told"] in read_transcripts(saves_folder() / f"{game.key}.jsonl")[0].text
    assert add(game, "tidy", told=first["told"], text=" ").status_code == 400
    assert add(game, "tidy", told="never told", text="words").status_code == 409
    add(game, "tidy", told=first["told"], text=first["told"]).raise_for_status()
    assert "&lt;b&gt;" not in book(game)


def test_no_rude_spelling_is_suggested(client):
    game = finished(client, "the bitchh and the kave")
    assert client.get(f"{game.path}/book").json()["pieces"][1]["spellings"] == {"kave": "cave"}


def test_anybody_has_an_ending_judged_and_kept_but_only_after_the_game(client, endings):
    game = client.sit_down(game="remember", people=["Ada", "Ben"], players=3)
    assert client.get(f"{game.path}/book/ending").status_code == 409
    game.finish()
    verdicts = [
        add(game, "judge", card=card, text=endings["sad"]).json()["judged"] for card in ("sad", "happy")
    ]
    assert verdicts == ["match", "mismatch"]
    for seat in (0, 1, 1):
        add(game, "endings", seat=seat, card="sad", text=endings["sad"]).raise_for_status()
    assert add(game, "endings", seat=2, card="sad", text="not the computer's").status_code == 403
    assert book(game).count(endings["sad"]) == 2
    add(game, "endings/remove", told=endings["sad"]).raise_for_status()
    assert book(game).count(endings["sad"]) == 1


def test_taking_an_ending_out_leaves_the_recording_of_a_turn_with_the_same_words(client):
    game = finished(client, keep_recordings=True)
    for text in (game.told[-1], "and that was that."):
        add(game, "endings", card="happy", text=text).raise_for_status()
        record(game, text).raise_for_status()
        add(game, "endings/remove", told=text).raise_for_status()
    assert stored().count(".ogg") == book(game).count("<audio") == 1


def test_no_recording_is_kept_unless_the_family_chose(client):
    game = finished(client)
    assert record(game, game.told[0]).status_code == 400
    assert stored() == [".jsonl"]


@pytest.mark.parametrize(("deleted", "left"), [("", []), ("/book/recordings", [".book", ".json", ".jsonl"])])
def test_a_recording_is_in_the_book_until_it_or_its_game_is_deleted(client, deleted, left):
    game = finished(client, keep_recordings=True)
    assert "damaged" in record(game, game.told[0], b"<script>").json()["error"]
    for _ in range(2):
        record(game, game.told[0]).raise_for_status()
    assert stored().count(".ogg") == 1
    assert book(game).count(f'src="data:audio/ogg;base64,{base64.b64encode(SOUND).decode()}"') == 1
    client.delete(game.path + deleted).raise_for_status()
    assert stored() == left


def test_replay_makes_the_book_from_a_save_and_additions_of_version_1(tmp_path):
    save = Path(shutil.copy(HERE.parent / "table" / "saves" / "solo.jsonl", tmp_path))
    index = tmp_path / "solo.book" / "additions.json"
    index.parent.mkdir()
    shutil.copy(HERE / "samples" / "additions-1.json", index)

    def replay():
        return CliRunner().invoke(app, ["replay", str(save), "--format", "html"])

    shown = replay().stdout
    assert "Long, long ago" in shown and "the moon was made of jam" in shown
    for text, cause in ((json.dumps({"version": 2}), "newer"), ("{", "cannot be read")):
        index.write_text(text)
        refused = replay()
        assert refused.exit_code and cause in f"{refused.output}{refused.exception}"


def test_a_retelling_said_aloud_is_for_the_players_to_rule_on(client):
    game = client.sit_down(game="remember", players=2)
    for kind in ("piece", "retelling"):
        scene = game.until(
            lambda scene, kind=kind: scene["moves"] and scene["moves"][0]["task"]["kind"] == kind
        )
        game.post("play", scene, move=0, picture="dragon", aloud=True).raise_for_status()
    scene = game.settled()
    assert (scene["waiting"]["kind"], scene["opinion"]["judged"]) == ("ruling", "unsure")
    game.post("rule", scene, fits=False).raise_for_status()
    assert "said aloud</span>" in book(game) and "stock line" not in book(game)
