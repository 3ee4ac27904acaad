"""A server in this process, a player who uses only its API, and a model that a test can hold up or break."""

import threading
import time
from contextlib import ExitStack

import pytest
from starlette.testclient import TestClient

from narrator.errors import ModelError
from narrator.models import Download
from narrator.models.mock import MockModel
from narrator.web.app import create_app
from narrator.web.downloads import PageWatcher

ENDINGS = {
    "happy": "everyone hugged and cheered all the way home.",
    "sad": "she cried bitter tears and waved goodbye for ever.",
    "scary": "a shadow crept closer and the ghost began to scream.",
    "surprise": "it turned out that he had been a teapot all along.",
}
SHEET = (
    "Name,Card,Ending\n"
    f"Ada,happy,Then {ENDINGS['happy']}\n"
    f"Ben,sad,Then {ENDINGS['happy']}\n"
    "<b>Cleo</b>,happy,They were all happy.\n"
    f"Dev,scary,Then {ENDINGS['scary']}\n"
)


class FickleModel(MockModel):
    """The mock, but it can be down, slow, or not downloaded yet."""

    def __init__(self):
        super().__init__()
        self.watcher = PageWatcher()
        self.down = False
        self.missing = []
        self.asked = threading.Event()
        self.may_answer = threading.Event()
        self.may_answer.set()

    def needs_download(self):
        self.missing = [Download(name="tiny-teller", size=3_400_000_000)]

    def downloads(self):
        return self.missing

    def prepare(self):
        for download in self.missing:
            assert self.watcher.agree(download), "Nobody agreed to this download."
            self.watcher.progress(download, "download", 0.25)
            self._answer()
        self.missing = []

    def chat(self, prompt, **options):
        self._answer()
        return super().chat(prompt, **options)

    def _answer(self):
        self.asked.set()
        assert self.may_answer.wait(60)
        if self.down:
            raise ModelError("The model's server is not answering.")


def wait_for(check):
    deadline = time.monotonic() + 60
    while not (result := check()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.004)
    return result


class Sitting:
    """One game, played through the API with the hint's moves."""

    def __init__(self, client, key):
        self.client, self.key, self.path = client, key, f"/api/games/{key}"
        self.signature = ""
        self.told = []

    def look(self, **query):
        return self.client.get(self.path, params=query).raise_for_status().json()

    def pulse(self):
        return self.client.get(f"{self.path}/pulse").raise_for_status().json()

    def settled(self):
        return wait_for(
            lambda: (scene := self.look())["waiting"]["kind"] not in ("computer", "judge") and scene
        )

    def post(self, what, scene, **body):
        return self.client.post(f"{self.path}/{what}", json={"version": scene["version"]} | body)

    def words(self, scene, move):
        task = move["task"]
        if task["kind"] == "ending":
            return ENDINGS[scene["cards"][move["cards"][0]]["mood"]]
        names = " and the ".join(scene["cards"][card]["name"] for card in task["cards"])
        return f"{self.signature} along came the {names or 'next bit'} and then".strip()

    def next_request(self, scene):
        kind, seats = scene["waiting"]["kind"], scene["waiting"]["seats"]
        if kind == "race":
            held = self.look(seat=seats[0])
            word = held["cards"][held["view"]["hand"][0]]["name"]
            return "race", {"slaps": {seats[0]: {"seconds": 0.4, "word": word}}}
        if kind != "move":
            return {"listen": "ready", "ruling": "rule", "next-game": "next"}[kind], {}
        scene = scene if scene["moves"] else self.look(seat=seats[0])
        index = self.post("hint", scene).raise_for_status().json()["move"] if scene["moves"][1:] else 0
        move = scene["moves"][index]
        text = self.words(scene, move) if move["task"] else ""
        return "play", {"move": index, "text": text, "picture": "dragon", "reminded": True}

    def until(self, wanted):
        while not wanted(scene := self.settled()):
            assert scene["waiting"]["kind"] != "over", "The game ended first."
            what, body = self.next_request(scene)
            self.post(what, scene, **body).raise_for_status()
            self.told += filter(None, [body.get("text")])
        return scene

    def until_writing(self):
        """The scene, and the body of a request that would tell a piece in it."""
        scene = self.until(lambda scene: scene["moves"] and all(move["task"] for move in scene["moves"]))
        return scene, self.next_request(scene)[1]

    def finish(self):
        return self.until(lambda scene: scene["waiting"]["kind"] == "over")


class Client(TestClient):
    def sit_down(self, **choices):
        reply = self.post("/api/games", json={"people": ["Ada"], "seed": 1, "difficulty": "easy"} | choices)
        return self.rejoin(reply.raise_for_status().json()["id"])

    def rejoin(self, key):
        return Sitting(self, key)


@pytest.fixture
def model():
    model = FickleModel()
    yield model
    model.may_answer.set()


@pytest.fixture
def start_server():
    with ExitStack() as running:

        def start(model=None, pace=0):
            app = create_app(model or MockModel(), model and model.watcher, pace=pace)
            return running.enter_context(Client(app, base_url="http://127.0.0.1:8642"))

        yield start


@pytest.fixture
def client(start_server, model):
    return start_server(model)


@pytest.fixture
def eventually():
    return wait_for


@pytest.fixture
def endings():
    return ENDINGS


@pytest.fixture
def sheet():
    return SHEET.encode()


@pytest.fixture
def device():
    """Gives a browser on another machine, with cookies of its own."""
    numbers = iter(range(20, 250))

    def connect(host, address=None):
        there = (address or f"192.168.1.{next(numbers)}", 50000)
        browser = TestClient(host.app, "http://192.168.1.2:8642", client=there, follow_redirects=False)
        browser.get("/").raise_for_status()
        return browser

    return connect
