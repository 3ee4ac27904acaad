import base64

from narrator.settings import home

WORDS = "acorn\nbadger\nconker\ndaisy\nfern\nheron\nivy\nmole\nnettle\notter\npuddle\nrobin\n"
PNG = b"\x89PNG\r\n\x1a\n and the rest"


def add_deck(client, files):
    return client.post(
        "/api/decks", data={"game": "continue"}, files=[("files", file) for file in files.items()]
    )


def test_nothing_is_downloaded_until_somebody_asks(client, model, eventually):
    model.needs_download()
    sitting = client.sit_down(game="continue", first=1)
    assert sitting.look()["needs_download"]
    assert not client.sit_down(game="pizza").look()["needs_download"]
    assert client.post("/api/check", json={"text": "The end came.", "card": "sad"}).status_code == 409
    status = client.get("/api/downloads/play").json()
    assert ([each["size"] for each in status["missing"]], status["running"]) == ([3_400_000_000], False)
    assert not model.asked.is_set()

    model.may_answer.clear()
    client.post("/api/downloads/play")
    assert model.asked.wait(30)
    (progress,) = client.get("/api/downloads/play").json()["missing"]
    assert (progress["stage"], progress["fraction"]) == ("download", 0.25)
    model.may_answer.set()
    assert sitting.settled()["turns"]


def test_a_failed_download_says_why_and_can_be_tried_again(client, model, eventually):
    def finished():
        return not (status := client.get("/api/downloads/play").json())["running"] and status

    model.needs_download()
    model.down = True
    client.post("/api/downloads/play")
    assert "not answering" in eventually(finished)["error"]
    model.down = False
    client.post("/api/downloads/play")
    assert eventually(finished) == {"missing": [], "running": False, "error": None}


def test_an_uploaded_deck_is_played_with_its_pictures_even_once_it_is_removed(client):
    listing = "word,image\n" + "".join(f"{word},leaf.png\n" for word in WORDS.split())
    key = add_deck(client, {"..\\woods.csv": listing.encode(), "../leaf.png": PNG}).json()["id"]
    assert {"id": key, "name": "woods", "own": True} in client.get("/api/decks").json()
    sitting = client.sit_down(game="continue", deck=key)
    client.delete(f"/api/decks/{key}").raise_for_status()
    assert not list((home() / "decks").iterdir())

    card = next(card for card in sitting.look()["cards"].values() if card["kind"] != "jolly")
    assert card["name"] in WORDS
    assert base64.b64encode(PNG).decode() in client.get(card["picture"]).text


def test_a_deck_that_cannot_be_played_is_refused_and_not_kept(client):
    assert "add" in add_deck(client, {"short.txt": b"acorn\n"}).json()["error"].lower()
    assert "one word list" in add_deck(client, {"leaf.png": PNG}).json()["error"]
    assert not any(deck["own"] for deck in client.get("/api/decks").json())


def test_the_themed_decks_play_every_game_and_cannot_be_removed(client):
    decks = [deck["id"] for deck in client.get("/api/decks").json()]
    assert len(decks) >= 2
    for deck in decks:
        assert client.delete(f"/api/decks/{deck}").status_code == 404
        for game in ("never-ending", "pizza"):
            themed, standard = (
                client.sit_down(game=game, first=1, deck=each).settled() for each in (deck, "")
            )
            assert themed["cards"].keys() != standard["cards"].keys()
