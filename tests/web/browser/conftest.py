"""Chromium, a real server on loopback, and a visitor who plays through the page as a child would."""

import shutil
import threading

import pytest

from narrator.models import open_model
from narrator.web.app import create_app
from narrator.web.server import address, listen, web_server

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
]
READY = """version => document.body.dataset.version && document.body.dataset.version !== version
    && !["computer", "judge"].includes(document.body.dataset.waiting)"""


class Visitor:
    def __init__(self, page, url):
        self.page, self.url = page, url
        self.problems = []
        self.press = lambda control: control.click()
        page.set_default_timeout(20_000)
        page.on("pageerror", lambda error: self.problems.append(error.stack))
        page.on("console", self._logged)
        page.on("request", lambda sent: sent.url.startswith((url, "data:")) or self.problems.append(sent.url))

    def _logged(self, message):
        # The page reports a refused request itself. Anything else is a fault, such as a breach of the policy.
        if message.type == "error" and "/api/" not in message.location["url"]:
            self.problems.append(message.text)

    def button(self, name):
        return self.page.get_by_role("button", name=name)

    def sit_down(self, **choices):
        reply = self.page.request.post(f"{self.url}api/games", data={"people": ["Ada"], "seed": 1} | choices)
        self.page.goto(f"{self.url}games/{reply.json()['id']}")
        return self.wait()

    def state(self, name):
        return self.page.get_attribute("body", f"data-{name}")

    def wait(self, after=None):
        """Until a person is needed, and for what."""
        self.page.wait_for_function(READY, arg=after, polling=30)
        return self.state("waiting")

    def until(self, selector):
        """Play on until something shows."""
        while not self.page.locator(selector).count():
            assert self.wait() != "over", f"The game ended without {selector}."
            self.step()

    def play_to_the_end(self):
        self.until(".finale")

    def words(self):
        heading = self.page.inner_text("#desk h2")
        if heading.endswith("ending"):
            return ENDINGS[heading.split()[-2]]
        if heading.endswith("beginning"):
            return "I have forgotten all of it."
        return f"along came {heading.removeprefix('Tell about ')} and then"

    def step(self):
        """One press, on whatever the page offers next."""
        page, version = self.page, self.state("version")
        if page.locator("dialog[open]").count():
            self.press(self.button("Give it up"))
        elif page.locator("#desk textarea").count():
            self._tell()
        elif page.locator(".slap").count():
            self._race()
        elif self.state("waiting") == "ruling":
            self.press(page.locator(".verdict button").first)
        else:
            control = next(
                found.first
                for part in ("#stage [data-next]", "#offers .go", "#offers [data-next]", "#hand [data-next]")
                if (found := page.locator(part)).count()
            )
            if part_of_a_move := page.locator("#hand .playable").count() and self.state("waiting") == "move":
                control = self._sensible(control)
            before = page.inner_html(".tray")
            self.press(control)
            if part_of_a_move or self.state("waiting") in ("move", "race"):
                changed = "old => document.querySelector('dialog[open], .tray').innerHTML !== old"
                page.wait_for_function(f"{changed} || document.querySelector('dialog[open]')", arg=before)
                return self.wait()
        return self.wait(after=version)

    def _sensible(self, control):
        """Stuck, a child gives up something other than the End card."""
        if control.evaluate("control => control.matches('.card')"):
            others = self.page.locator("#hand .playable:not([aria-label*='end' i])")
            spare = self.page.locator("#hand .playable[aria-label*='once' i]")
            return spare.first if spare.count() else others.first if others.count() else control
        return control

    def _tell(self):
        page = self.page
        if page.locator("#desk input").count():
            self.press(page.locator("#desk input"))
            page.keyboard.insert_text("dragon")
        self.press(page.locator("#desk textarea"))
        page.keyboard.insert_text(self.words())
        with page.expect_response("**/play") as reply:
            page.keyboard.press("Enter")
        if "reminder" in reply.value.json():
            page.locator("#desk .note:not(:empty)").wait_for()
            page.keyboard.press("Enter")

    def _race(self):
        page = self.page
        name, _, colour = page.get_attribute("#hand .card", "aria-label").partition(", ")
        if colour and colour not in page.inner_text("#prompt"):
            return self.press(self.button("Not mine"))
        page.keyboard.press("Space")
        return self.press(page.locator(".names").get_by_role("button", name=name, exact=True))

    def check_accessibility(self):
        from axe_playwright_python.sync_playwright import Axe

        found = Axe().run(self.page).response["violations"]
        serious = [
            (fault["id"], [node["html"] for node in fault["nodes"]])
            for fault in found
            if fault["impact"] in ("serious", "critical")
        ]
        assert not serious
        assert self.page.evaluate("document.documentElement.scrollWidth <= innerWidth"), (
            "It scrolls sideways."
        )


@pytest.fixture(scope="session")
def chromium():
    from playwright.sync_api import sync_playwright

    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    assert program, "The browser tests need Chromium on PATH."
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET_FLAGS)


@pytest.fixture
def visit(chromium):
    """Starts a server, and gives a visitor to it. The test fails on any script error or foreign request."""
    running = []

    def start(size="desktop", model=None, watcher=None):
        listener = listen(0)
        server = web_server(create_app(model or open_model("mock"), watcher, pace=0))
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        width, height = SIZES[size]
        touch = size in ("phone", "tablet")
        context = chromium.new_context(
            viewport={"width": width, "height": height}, has_touch=touch, reduced_motion="reduce"
        )
        visitor = Visitor(context.new_page(), address(listener))
        if touch:
            visitor.press = lambda control: control.tap()
        running.append((visitor, context, server, thread))
        return visitor

    yield start
    for _, context, server, thread in running:
        context.close()
        server.should_exit = True
        thread.join()
    assert not [problem for visitor, *_ in running for problem in visitor.problems]
