"""A family's table: the host's screen, and devices that are neither the host nor a secure context."""

import queue
import socket
import threading
import time
from contextlib import suppress

import pytest

pytestmark = pytest.mark.browser

# Slaps a while after the call shows, as a player with that reaction would, and then names the card.
PLAYER = """(reaction) => new MutationObserver(() => {
    const slap = document.querySelector(".slap"), card = document.querySelector(".racer .card");
    if (slap && !window.sawCall) {
        window.sawCall = Date.now();
        setTimeout(() => document.querySelector(".slap").click(), reaction);
    }
    document.querySelector(`.names [data-key="${card?.ariaLabel}"]`)?.click();
}).observe(document.body, { childList: true, subtree: true })"""


class Link:
    """A way to the test's own server that can be slow, or swallow everything as a lost wifi does."""

    def __init__(self, port):
        self.delay, self.up, self._port = 0, True, port
        self._listener = socket.create_server(("127.0.0.2", 0))
        self.url = f"http://room.test:{self._listener.getsockname()[1]}/"
        threading.Thread(target=self._accept, daemon=True).start()

    def close(self):
        self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    def _accept(self):
        with suppress(OSError):
            while True:
                near = self._listener.accept()[0]
                threading.Thread(target=self._connect, args=(near,), daemon=True).start()

    def _connect(self, near):
        with suppress(OSError), near, socket.create_connection(("127.0.0.2", self._port)) as far:
            threading.Thread(target=self._carry, args=(near, far), daemon=True).start()
            self._carry(far, near)

    def _carry(self, source, target):
        on_the_way = queue.SimpleQueue()

        def read():
            with suppress(OSError):
                while data := source.recv(65536):
                    if self.up:
                        on_the_way.put((time.monotonic() + self.delay, data))
            on_the_way.put(None)

        threading.Thread(target=read, daemon=True).start()
        with suppress(OSError):
            for due, data in iter(on_the_way.get, None):
                time.sleep(max(0, due - time.monotonic()))
                target.sendall(data)
            target.shutdown(socket.SHUT_RDWR)


@pytest.fixture
def link(server):
    link = Link(server.port)
    yield link
    link.close()


def invite(host, **choices):
    host.sit_down(**{"people": ["Ada", "Ben"]} | choices)
    host.press(host.button("Devices"))
    host.press(host.button("Let other devices join"))
    return host.page.inner_text(".way-in .code")


def sit(guest, code, name):
    guest.join(code, name)
    guest.page.wait_for_url("**/games/*")
    guest.wait()
    return guest


def held(visitor):
    return visitor.page.locator("#hand .name").all_inner_texts()


def test_two_people_play_from_their_devices_and_the_host_shows_the_story(visit, server):
    host = visit()
    host.page.request.post(f"{host.url}api/sharing")  # as --share does, so the code shows unasked
    host.sit_down(people=["Ada", "Ben"], players=2, options=["short"])
    code = host.page.inner_text(".way-in .code")
    ada = sit(visit("tablet", "touch", server.join_url), code, "Ada")
    ben = sit(visit("phone", "touch", server.join_url), code, "Ben")
    host.button("Remove Ben").wait_for()
    host.inspect("devices-panel")
    host.press(host.button("Done"))
    assert not ada.page.evaluate("isSecureContext")

    while len(ada.told) + len(ben.told) < 2:
        version = str(server.app.state.room.games.get(host.page.url.rpartition("/")[2]).table.version)
        for each in (ada, ben):
            each.page.locator(f"body[data-version='{version}']").wait_for()
        mover = ben if "Ben's turn" in ada.page.inner_text("#prompt") else ada
        if mover.page.locator("#desk textarea").count():
            assert "microphone on your keyboard" in mover.page.inner_text("#desk")
            mover.inspect("devices-writing")
        mover.step()
    for text in ada.told + ben.told:
        host.page.locator("#pages", has_text=text).wait_for()
    assert held(ada) and held(ben) and not held(host)
    host.inspect("devices-host")
    ben.inspect("devices-guest")


def test_a_draft_outlives_a_reload_a_lost_wifi_and_a_restart(visit, server, link):
    host = visit()
    code = invite(host, game="continue", players=2)
    ada = sit(visit("phone", "touch", link.url), code, "Ada")
    host.press(host.button("Done"))
    page, words = ada.page, "along came something and then"
    ada.until("#desk textarea")
    ada.type(page.locator("#desk textarea"), words)
    page.reload()
    assert page.input_value("#desk textarea") == words

    link.up = False
    page.get_by_text("Check the wifi").wait_for()
    host.page.get_by_text("not connected").wait_for()
    ada.inspect("devices-lost")
    server.stop()
    server.start()
    host.page.get_by_text("Sharing is off").wait_for()
    host.press(host.button("Devices"))
    host.press(host.button("Let the other devices in"))
    link.up = True
    page.get_by_text("Check the wifi").wait_for(state="detached")

    # The short address, in a new tab, leads back to the seat.
    ada.page = page.context.new_page()
    page.close()
    ada.page.goto(link.url)
    assert ada.page.input_value("#desk textarea") == words
    ada.tell(" off")
    assert host.saved().turns[0].text.replace(" off", "") == words


def test_the_host_moves_a_seat_deals_in_a_newcomer_and_removes_someone(visit, server):
    host = visit()
    code = invite(host, game="continue")
    old = sit(visit("phone", "touch", server.join_url), code, "Ben")
    cards = held(old)
    host.press(host.button("Done"))
    new = visit("tablet", "touch", server.join_url)
    new.join(code, "Ben")
    host.press(host.button("Answer"))
    host.press(host.button("Allow"))
    new.page.wait_for_url("**/games/*")
    new.wait()
    assert held(new) == cards
    old.page.get_by_label("Type the code").wait_for()

    host.press(host.page.get_by_text("Somebody new"))
    host.type(host.page.get_by_label("Their name"), "Gran")
    host.press(host.button("Deal again"))
    new.page.locator("#seats", has_text="Gran").wait_for()
    sit(old, code, "Gran")
    host.press(host.button("Remove Ben"))
    new.page.get_by_label("Type the code").wait_for()


@pytest.mark.parametrize(("winner", "reactions"), [("Cleo", (1500, 200)), ("Ben", (200, 1500))])
def test_pizza_goes_to_the_quicker_hand_on_a_fast_link_or_a_slow_one(visit, server, link, winner, reactions):
    host = visit()
    code = invite(host, game="pizza", people=["Ada", "Ben", "Cleo"], seed=9)
    ben = sit(visit("phone", "touch", server.join_url), code, "Ben")
    cleo = sit(visit("tablet", "touch", link.url), code, "Cleo")
    host.button("Remove Cleo").wait_for()
    host.press(host.button("Done"))
    for racer, reaction in zip((ben, cleo), reactions, strict=True):
        racer.page.evaluate(PLAYER, reaction)
    link.delay = 1.5
    host.press(host.button("Turn a card!"))
    for screen in (host, ben, cleo):
        screen.page.get_by_text("The last call").wait_for(timeout=90_000)
        assert f"{winner} won 3 cards!" in screen.page.inner_text("#news")
    # Had each shown the call on hearing of it, she would be behind by at least the delay.
    behind = cleo.page.evaluate("sawCall") - ben.page.evaluate("sawCall")
    assert behind < 1000 * link.delay


def test_a_call_waits_for_everybody_and_the_host_may_go_on_without_a_device(visit, server):
    host = visit()
    code = invite(host, game="pizza", first=2, options=["untimed"], seed=9)
    ben = sit(visit("phone", "touch", server.join_url), code, "Ben")
    host.button("Remove Ben").wait_for()
    host.press(host.button("Done"))
    host.button("Peek Ada").wait_for()
    host.press(host.button("Ready!"))
    host.page.get_by_text("Waiting for Ben").wait_for()
    assert not host.page.locator(".slap").count()
    ben.press(ben.button("Ready!"))
    ben.page.locator(".slap").wait_for()
    ben.page.reload()
    ben.page.locator(".slap").wait_for()
    ben.inspect("devices-race")
    host.press(host.button("Not mine Ada"))
    host.button("Go on without Ben").wait_for()
    host.inspect("devices-race-host")
    host.press(host.button("Go on without Ben"))
    ben.page.get_by_text("The last call").wait_for()
