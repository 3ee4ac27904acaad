import base64
import json
import re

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
    assert {"id": key, "name": "woods", "own": True, "words": "acorn, badger, conker…"} in client.get(
        "/api/decks"
    ).json()
    sitting = client.sit_down(game="continue", deck=key)
    client.delete(f"/api/decks/{key}").raise_for_status()
    assert not list((home() / "decks").iterdir())

    card = next(card for card in sitting.look()["cards"].values() if card["kind"] != "jolly")
    assert card["name"] in WORDS
    assert base64.b64encode(PNG).decode() in client.get(card["picture"]).text


def test_cards_are_shown_and_corrected_before_they_are_kept(client):
    listing = "word,image\n" + "".join(f"{word},leaf.png\n" for word in WORDS.split())
    files = [("files", ("woods.csv", listing.encode())), ("files", ("leaf.png", PNG))]
    deck = client.post("/api/decks/read", files=files).json()["deck"]
    assert [card["name"] for card in deck["cards"]] == WORDS.split()
    assert not list((home() / "decks").iterdir())

    deck["cards"][1] |= {"part_of_speech": "verb", "meaning": "to <pester>"}
    key = add_deck(client, {"Your words": json.dumps(deck).encode()}).json()["id"]
    badger = client.app.state.room.decks.load(key, "pizza")["badger"]
    assert (badger.part_of_speech, badger.image.partition(",")[2]) == ("verb", base64.b64encode(PNG).decode())
    assert "to &lt;pester&gt;" in client.get("/print/cards", params={"deck": key}).text


def test_two_lists_of_one_name_are_told_apart(client):
    for extra in ("wren", "vole"):
        add_deck(client, {"spellings.txt": (WORDS + extra).encode()}).raise_for_status()
    names = [deck["name"] for deck in client.get("/api/decks").json() if deck["own"]]
    assert names == ["spellings", "spellings (2)"]


def test_a_list_kept_as_the_uploaded_file_opens(client):
    folder = home() / "decks" / "own-0123456789abcdef"
    folder.mkdir(parents=True)
    (folder / "week-12.txt").write_text(WORDS)
    assert client.get("/api/decks").json()[-1]["name"] == "week 12"
    cards = client.sit_down(game="continue", deck=folder.name).look()["cards"]
    assert {card["name"] for card in cards.values()} <= {*WORDS.split(), "jolly"}


def test_each_worksheet_is_a_new_hand_unless_one_is_asked_for(client):
    def hand(**params):
        return re.search(r"· hand (\d+)", client.get("/print/worksheet", params=params).text)[1]

    assert len({hand() for _ in range(4)}) > 1
    assert hand(seed=0) == "0"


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
