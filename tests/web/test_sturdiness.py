from concurrent.futures import ThreadPoolExecutor

from narrator.table import read_transcripts, saves_folder


def told_by_people(key):
    (game,) = read_transcripts(saves_folder() / f"{key}.jsonl")
    return [turn.text for turn in game.turns if turn.source == "human"]


def test_a_doubled_or_stale_request_does_nothing(client):
    sitting = client.sit_down(game="remember", people=["Ada", "Ben"], players=2)
    scene, body = sitting.until_writing()
    with ThreadPoolExecutor(6) as tabs:
        replies = list(tabs.map(lambda _: sitting.post("play", scene, **body), range(6)))
    assert sorted(reply.status_code for reply in replies) == [200, 409, 409, 409, 409, 409]
    for what in ("undo", "hint", "rule", "ready", "race", "call", "next"):
        assert sitting.post(what, scene).status_code == 409, what
    assert told_by_people(sitting.key) == [body["text"]]


def test_a_double_click_on_play_begins_one_game(client):
    assert (
        client.sit_down(click="one").key
        == client.sit_down(click="one").key
        != client.sit_down(click="two").key
    )
    assert len(list(saves_folder().glob("*.jsonl"))) == 2


def test_an_outage_is_shown_and_a_retry_goes_on(client, model, eventually):
    sitting = client.sit_down(game="continue", players=6)
    scene, body = sitting.until_writing()
    model.down = True
    sitting.post("play", scene, **body).raise_for_status()
    assert eventually(lambda: sitting.pulse()["error"]) == "The model's server is not answering."
    stuck = sitting.look()

    model.down = False
    assert sitting.look() == stuck
    client.post(f"{sitting.path}/retry").raise_for_status()
    turns = sitting.finish()["turns"]
    assert turns[: len(stuck["turns"])] == stuck["turns"]
    assert "fallback" not in {turn["source"] for turn in turns}


def test_an_ending_waits_for_a_judge_that_is_down(client, model, eventually):
    sitting = client.sit_down(game="solo", options=["solvable"])
    scene = sitting.until(lambda scene: scene["moves"][0]["kind"] == "end")
    model.down = True
    sitting.post("play", scene, **sitting.next_request(scene)[1]).raise_for_status()
    eventually(lambda: sitting.pulse()["error"])
    assert sitting.look()["opinion"] is None
    model.down = False
    client.post(f"{sitting.path}/retry")
    assert sitting.settled()["opinion"]["judged"] == "match"


def test_pages_answer_while_the_model_is_busy_and_an_undo_drops_its_turn(client, model, eventually):
    sitting = client.sit_down(game="continue", players=6)
    scene, body = sitting.until_writing()
    model.may_answer.clear()
    sitting.post("play", scene, **body).raise_for_status()
    assert model.asked.wait(30)

    assert client.get("/").status_code == client.get("/api/teacher").status_code == 200
    assert client.sit_down(game="pizza").settled()["waiting"]["kind"] == "move"
    thinking = sitting.look()
    assert thinking["waiting"]["kind"] == "computer"
    sitting.post("undo", thinking).raise_for_status()
    model.may_answer.set()
    eventually(lambda: not client.app.state.room.games.get(sitting.key).working)
    assert sitting.look()["turns"] == []


def test_a_restart_in_the_middle_of_a_computers_turn_loses_and_repeats_nothing(start_server, model):
    first = start_server(model)
    sitting = first.sit_down(game="continue", players=6)
    scene, body = sitting.until_writing()
    model.may_answer.clear()
    sitting.post("play", scene, **body).raise_for_status()
    assert model.asked.wait(30)
    first.app.state.room.close()

    second = start_server()
    resumed, unbroken = second.rejoin(sitting.key), second.sit_down(game="continue", players=6)
    assert resumed.post("play", scene, **body).status_code == 409
    model.may_answer.set()
    assert resumed.finish()["turns"] == unbroken.finish()["turns"]


def test_thirty_games_at_once_are_not_mixed_up(client):
    def play(number):
        game = ("continue", "remember", "solo", "continue", "remember", "never-ending")[number % 6]
        sitting = client.sit_down(game=game, players=1 if game == "solo" else 2, seed=number)
        sitting.signature = f"[table {number}]"
        sitting.finish()
        return sitting

    with ThreadPoolExecutor(30) as tables:
        sittings = list(tables.map(play, range(30)))
    assert len({sitting.key for sitting in sittings}) == 30
    for sitting in sittings:
        assert sitting.told
        assert told_by_people(sitting.key) == sitting.told
