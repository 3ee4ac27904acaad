import threading

import pytest

from narrator.table import Table, new_plan, new_save_path, read_transcripts, saves_folder
from narrator.table.table import THREADS


def saved(sitting):
    return read_transcripts(saves_folder() / f"{sitting.key}.jsonl")


def test_a_finished_game_is_a_save_and_a_storybook(client):
    sitting = client.sit_down(game="solo", options=["solvable"])
    sitting.signature = "<i>Zebediah</i>"
    assert client.get(f"/games/{sitting.key}/storybook").status_code == 409
    assert sitting.finish()["result"] == "Ada won!"
    (game,) = saved(sitting)
    assert [turn.text for turn in game.turns if turn.source == "human"] == sitting.told

    book = client.get(f"/games/{sitting.key}/storybook?download=true")
    assert "&lt;i&gt;Zebediah" in book.text
    assert book.headers["content-disposition"].startswith("attachment")
    assert [(save["id"], save["finished"]) for save in client.get("/api/saves").json()["saves"]] == [
        (sitting.key, True)
    ]


def test_a_series_keeps_a_score_table_and_a_storybook_for_each_game(client):
    sitting = client.sit_down(game="continue", players=2, games=2, options=["fair-jolly"])
    series = sitting.finish()["series"]
    assert series["points"] == [list(game.scores) for game in saved(sitting)]
    assert sum(series["standing"]) == 20
    books = [client.get(f"/games/{sitting.key}/storybook?number={number}") for number in (1, 2, 3)]
    assert [book.status_code for book in books] == [200, 200, 409]
    assert books[0].text != books[1].text


def test_card_words_are_picked_out_after_any_letters(client):
    sitting = client.sit_down(game="continue", people=["Ada", "Ben"], players=2, options=["face-up"])
    scene, body = sitting.until_writing()
    card = scene["cards"][scene["moves"][body["move"]]["cards"][0]]
    sitting.post("play", scene, **body | {"text": f"🦄 A {card['name']} fell."})
    assert sitting.look()["turns"][0]["parts"] == [
        {"text": "🦄 A "},
        {"text": card["name"], "tone": card["tone"]},
        {"text": " fell."},
    ]


def test_a_person_is_reminded_once_and_may_keep_their_words(client):
    sitting = client.sit_down()
    scene, body = sitting.until_writing()
    body |= {"text": "Nothing happened.", "reminded": False}
    assert sitting.post("play", scene, **body).json()["reminder"]
    assert sitting.look()["version"] == scene["version"]
    sitting.post("play", scene, **body | {"reminded": True}).raise_for_status()
    assert "Nothing happened." in [turn["text"] for turn in sitting.look()["turns"]]


def test_ideas_are_labelled_and_undo_takes_a_turn_back(client):
    sitting = client.sit_down()
    scene, body = sitting.until_writing()
    reply = sitting.post("ideas", scene, move=body["move"]).json()
    ideas = reply["ideas"]
    assert {reply["question_source"], *(idea["source"] for idea in ideas)} == {"mock"}
    sitting.post("play", scene, **body).raise_for_status()
    sitting.post("undo", sitting.settled()).raise_for_status()
    again = sitting.look()
    assert (again["view"], again["turns"]) == (scene["view"], scene["turns"])


@pytest.mark.parametrize(("fits", "waiting"), [(True, "over"), (None, "move")])
def test_a_refused_ending_is_retold_or_overruled(client, endings, fits, waiting):
    sitting = client.sit_down(game="solo", options=["solvable"])
    scene = sitting.until(lambda scene: scene["moves"][0]["kind"] == "end")
    mood = scene["cards"][scene["view"]["hand"][0]]["mood"]
    sitting.post("play", scene, move=0, text=endings["sad" if mood == "happy" else "happy"])
    scene = sitting.settled()
    assert scene["opinion"]["judged"] == "mismatch"
    sitting.post("rule", scene, fits=fits).raise_for_status()
    assert sitting.settled()["waiting"]["kind"] == waiting
    assert saved(sitting)[0].turns[-1].overruled is fits


def test_a_game_begun_in_a_terminal_goes_on_here_once_it_is_closed(client, model):
    save = new_save_path("continue")
    with Table.begin(new_plan("continue", people=["Ada"], seed=4), model, save) as table:
        hand = table.view(0).game.hand
        refusal = client.get(f"/api/games/{save.stem}")
        assert (refusal.status_code, "another window" in refusal.json()["error"]) == (423, True)
        assert client.delete(f"/api/games/{save.stem}").status_code == 423
    assert client.rejoin(save.stem).look()["view"]["hand"] == list(hand)
    client.delete(f"/api/games/{save.stem}").raise_for_status()
    assert not save.exists()


def test_a_game_that_nobody_is_watching_is_let_go_for_the_terminal(client, model, monkeypatch):
    sitting = client.sit_down(game="continue")
    hand = sitting.look()["view"]["hand"]
    with monkeypatch.context() as later:
        later.setattr("narrator.web.live.UNWATCHED_SECONDS", -1)
        client.app.state.room.games.let_go()
    with Table.resume(saves_folder() / f"{sitting.key}.jsonl", model) as table:
        assert list(table.view(0).game.hand) == hand
    assert sitting.look()["view"]["hand"] == hand


def test_playing_again_keeps_the_players_and_the_rules(client):
    first = client.sit_down(
        game="continue", people=["Ada", "Ben"], players=4, options=["face-up"], voice="spooky"
    )
    second = client.rejoin(first.post("again", first.look()).json()["id"])
    assert second.key != first.key
    assert [second.look()[part] for part in ("players", "options")] == [
        first.look()[part] for part in ("players", "options")
    ]


def test_the_next_computer_turn_is_told_while_a_child_reads_the_last(start_server, model):
    client = start_server(model, pace=1000)
    sitting = client.sit_down(game="continue", players=6)
    scene, body = sitting.until_writing()
    sitting.post("play", scene, **body).raise_for_status()
    assert model.asked.wait(30)
    for thread in threading.enumerate():
        if thread.name.startswith(THREADS):
            thread.join()
    assert [turn["source"] for turn in sitting.look()["turns"] if turn["text"]] == ["human"]

    model.down = True
    client.app.state.room.games.get(sitting.key).table.step()
    assert [turn["source"] for turn in sitting.look()["turns"] if turn["text"]] == ["human", "mock"]
