"""Chromium, a real server on loopback, and a visitor who plays through the page as a child would.

With NARRATOR_TEST_SCREENSHOTS set to a folder, each inspected page is pictured there at three sizes.
"""

import os
import shutil
import threading
import time
from pathlib import Path

import pytest

from narrator.table import read_transcripts, saves_folder
from narrator.web.app import create_app
from narrator.web.server import address, listen, web_server
from narrator.web.sharing import Sharing

SIZES = {"phone": (390, 844), "tablet": (820, 1180), "desktop": (1366, 768), "whiteboard": (1920, 1080)}
ENDINGS = {
    "happy": "everyone hugged and cheered all the way home.",
    "sad": "she cried bitter tears and waved goodbye for ever.",
    "scary": "a shadow crept closer and the ghost began to scream.",
    "surprise": "it turned out that he had been a teapot all along.",
}
QUIET_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-proxy-server",
    "--host-resolver-rules=MAP room.test 127.0.0.2, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
# Preloading makes axe add a style element, which the policy refuses.
AXE = {"resultTypes": ["violations"], "preload": False}
READY = """version => document.body.dataset.version && document.body.dataset.version !== version
    && !["computer", "judge"].includes(document.body.dataset.waiting)
    && !("sending" in document.body.dataset)"""
# Chromium counts taps within 0.4 s as one double tap, and the table ignores the second half of those.
SECONDS_BETWEEN_TAPS = 0.45
# Whatever a press does, it changes one of these.
STATE = """() => [document.body.dataset.version, document.querySelector("dialog[open]")?.innerText,
    document.querySelector(".tray").innerHTML].join()"""
NEXT = """() => ["[data-sending]", "dialog[open]", "#desk textarea", ".slap", ".verdict [data-next]",
    "#stage [data-next]", "#offers .go", "#offers [data-next]", "#hand [data-next]",
].find((part) => document.querySelector(part))"""
# One look, as a timed call may close at any moment.
CALL = """() => document.querySelector(".slap") && [document.body.dataset.version,
    document.querySelector("#hand .card").ariaLabel, document.querySelector("#prompt").innerText]"""


class Visitor:
    def __init__(self, page, url, by):
        self.page, self.url, self.by = page, url, by
        self.problems = []
        self.told = []
        self._next_tap = 0
        page.set_default_timeout(30_000)
        page.on("pageerror", lambda error: self.problems.append(error.stack))
        page.on("console", self._logged)
        page.on("request", lambda sent: sent.url.startswith((url, "data:")) or self.problems.append(sent.url))

    def _logged(self, message):
        # The page reports a refused request itself. Anything else is a fault, such as a breach of the policy.
        if message.type == "error" and not message.text.startswith("Failed to load resource"):
            self.problems.append(message.text)

    def button(self, name):
        return self.page.get_by_role("button", name=name)

    def press(self, control):
        if self.by == "mouse":
            control.click()
        elif self.by == "touch":
            self.page.wait_for_timeout(1000 * max(0, self._next_tap - time.monotonic()))
            control.tap()
            self._next_tap = time.monotonic() + SECONDS_BETWEEN_TAPS
        else:
            self.reach(control)
            self.page.keyboard.press("Enter")

    def reach(self, control):
        """Bring the cursor to a control."""
        if self.by != "keyboard":
            return self.press(control)
        for _ in range(80):
            if control.evaluate("control => control === document.activeElement"):
                return None
            self.page.keyboard.press("Tab")
        raise AssertionError(f"The Tab key never reaches {control}.")

    def type(self, control, text):
        self.reach(control)
        self.page.keyboard.insert_text(text)

    def sit_down(self, **choices):
        reply = self.page.request.post(f"{self.url}api/games", data={"people": ["Ada"], "seed": 1} | choices)
        assert reply.ok, reply.text()
        self.page.goto(f"{self.url}games/{reply.json()['id']}")
        return self.wait()

    def join(self, code, name):
        self.page.goto(self.url)
        self.type(self.page.get_by_label("Type the code"), code)
        for label in ("Join", name, "Yes, that's me"):
            self.press(self.page.get_by_role("button", name=label, exact=True))

    def state(self, name):
        return self.page.get_attribute("body", f"data-{name}")

    def wait(self, after=None):
        """Until no move is on its way and a person is needed, and for what."""
        self.page.wait_for_function(READY, arg=after, polling=30)
        return self.state("waiting")

    def saved(self):
        """The game as its save has it."""
        return read_transcripts(saves_folder() / f"{self.page.url.rpartition('/')[2]}.jsonl")[-1]

    def until(self, selector):
        """Play on until something shows."""
        for _ in range(400):
            waiting = self.wait()
            # Looked at first, so that nothing that comes up with `selector` is pressed.
            part = self.page.evaluate(NEXT)
            if self.page.locator(selector).count():
                return
            assert waiting != "over", f"The game ended without {selector}."
            self.step(part)
        raise AssertionError(f"The game goes on and on without {selector}.")

    def play_to_the_end(self):
        """The saved game, which must hold just what was typed."""
        self.until(".finale")
        game = self.saved()
        assert game.finished
        assert [turn.text for turn in game.turns if turn.source == "human"] == self.told
        return game

    def words(self):
        heading = self.page.inner_text("#desk h2")
        if heading.endswith("ending"):
            return ENDINGS[heading.split()[-2]]
        if heading.endswith("beginning"):
            return " ".join(self.saved_pieces())
        if heading.startswith("The jolly"):
            heading = "a dragon"
        return f"along came {heading.removeprefix('Tell about ')} and then"

    def saved_pieces(self):
        return [turn.text for turn in self.saved().turns if turn.in_story]

    def step(self, part=None):
        """One press, on whatever the page offers next."""
        page = self.page
        part = part or page.evaluate(NEXT)
        if part == "[data-sending]":
            return self.wait()
        if part == "#desk textarea":
            return self.tell(self.words())
        if part == ".slap":
            return self._race()
        control = page.locator(part).first
        if part == "dialog[open]":
            control = self.button("Give it up").or_(self.button("Hide it"))
        elif part == "#hand [data-next]":
            # Stuck, a child gives up something other than the End card.
            spare = page.locator("#hand .playable:not(.white), #hand .playable[aria-label^='once' i]")
            control = spare.first if spare.count() else control
        return self.play(control)

    def play(self, control):
        """Press something at the table, and wait for what comes of it."""
        before = self.page.evaluate(STATE)
        self.press(control)
        self.page.wait_for_function(f"before => ({STATE})() !== before", arg=before, polling=30)
        return self.wait()

    def tell(self, text):
        page, version = self.page, self.state("version")
        if page.locator("#desk input").count():
            self.type(page.locator("#desk input"), "dragon")
        self.type(page.locator("#desk textarea"), text)
        with page.expect_response("**/play") as reply:
            page.keyboard.press("Enter")
        if "reminder" in reply.value.json():
            page.locator("#desk .note", has_text=reply.value.json()["reminder"]).wait_for()
            page.keyboard.press("Enter")
        self.told.append(text)
        return self.wait(after=version)

    def _race(self):
        from playwright.sync_api import TimeoutError as NeverCame

        if not (call := self.page.evaluate(CALL)):
            return self.wait()
        version, card, prompt = call
        try:
            self._answer(card, prompt)
        except NeverCame:
            # Too slow for a timed call, a child waits for the next one.
            if self.state("version") == version:
                raise
        return self.wait(after=version)

    def _answer(self, card, prompt):
        page = self.page
        name, _, colour = card.partition(", ")
        right = page.locator(".names").get_by_role("button", name=name, exact=True)
        if colour and colour not in prompt:
            self.press(self.button("Not mine"))
        elif self.by == "keyboard":
            page.keyboard.press("Space")
            page.keyboard.press(right.get_attribute("data-name"))
        else:
            self.press(page.locator(".slap"))
            self.press(right)

    def inspect(self, name):
        """No serious or critical axe-core finding, broken picture or sideways scrolling."""
        from axe_playwright_python.sync_playwright import Axe

        page, own_size = self.page, self.page.viewport_size
        page.wait_for_function("() => [...document.images].every((image) => image.complete)")
        faults = [
            (fault["id"], [node["html"][:200] for node in fault["nodes"]])
            for fault in Axe().run(page, options=AXE).response["violations"]
            if fault["impact"] in ("serious", "critical")
        ]
        faults += page.evaluate("[...document.images].filter((i) => !i.naturalWidth).map((i) => i.src)")
        for size in ("phone", "tablet", "desktop"):
            page.set_viewport_size(viewport(size))
            if folder := os.environ.get("NARRATOR_TEST_SCREENSHOTS"):
                page.screenshot(path=Path(folder) / f"{name}-{size}.png", full_page=True)
            if page.evaluate("document.documentElement.scrollWidth > innerWidth"):
                faults.append(f"scrolls sideways on a {size}")
        page.set_viewport_size(own_size)
        self.problems += [(name, fault) for fault in faults]


def viewport(size):
    return dict(zip(("width", "height"), SIZES[size], strict=True))


@pytest.fixture(scope="module")
def more_flags():
    return []


@pytest.fixture(scope="module")
def chromium(more_flags):
    from playwright.sync_api import sync_playwright

    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    assert program, "The browser tests need Chromium on PATH."
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET_FLAGS + more_flags)


class Server:
    def __init__(self, model):
        self.model, self.port = model, 0
        self.start()

    def start(self):
        listener = listen(self.port)
        self.url, self.port = address(listener), listener.getsockname()[1]
        self.join_url = f"http://room.test:{self.port}/"
        self.app = create_app(self.model, self.model.watcher, pace=0, sharing=Sharing("room.test"))
        self._server = web_server(self.app)
        self._thread = threading.Thread(target=self._server.run, args=([listener],), daemon=True)
        self._thread.start()

    def stop(self):
        self._server.should_exit = True
        self._thread.join()


@pytest.fixture
def server(model, monkeypatch):
    # Under a name, the second loopback address is neither the host nor a secure context.
    monkeypatch.setattr("narrator.web.sharing.local_addresses", lambda: ["127.0.0.2"])
    server = Server(model)
    yield server
    server.stop()


@pytest.fixture
def visit(chromium, server):
    """Gives a visitor. The test fails on any script error, foreign request or fault found by `inspect`."""
    visitors = []

    def arrive(size="desktop", by="mouse", url=None):
        context = chromium.new_context(
            viewport=viewport(size), has_touch=by == "touch", reduced_motion="reduce"
        )
        visitors.append(Visitor(context.new_page(), url or server.url, by))
        return visitors[-1]

    yield arrive
    for visitor in visitors:
        visitor.page.context.close()
    problems = [str(problem) for visitor in visitors for problem in visitor.problems]
    assert not problems, "\n".join(problems)


@pytest.fixture
def launch_chromium(chromium):
    """Gives another browser, with flags of its own."""
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))))
    return lambda *flags: chromium.browser_type.launch(executable_path=program, args=[*QUIET_FLAGS, *flags])
