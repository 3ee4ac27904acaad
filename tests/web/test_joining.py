import json
import re
from datetime import timedelta
from pathlib import Path

import pytest
from fastapi.routing import iter_route_contexts
from starlette.testclient import TestClient

from narrator.settings import home
from narrator.web.access import TOKEN_COOKIE, AsGuest
from narrator.web.guests import Gathering, Place
from narrator.web.routes.table import playing

PARTY = "/api/invitations/party/one"
FOR_ANYONE = {"/", "/join", "/api/join", "/api/join/place", "/art/{name}.svg", "/palette.css", "/font.ttf"}
WITH_A_GAMES_GUESTS = {("GET", "/games/{key}"), ("POST", "/api/hear")} | {
    (method, route.path) for route in playing.routes for method in route.methods
}


def with_party(host):
    places = [Place(0, "Ada"), Place(1, "Ben"), Place(2, "Cleo", needs_leave=True)]
    host.app.state.room.guests.offer("party", lambda key: Gathering("A party", places, "/guest/party"))

    @host.app.get("/api/guest/party")
    def who(guest: AsGuest):
        return [guest.key, guest.place]

    return host


@pytest.fixture
def code(client):
    return with_party(client).post(PARTY).json()["code"]


def join(browser, code, place):
    return browser.post("/api/join/place", json={"code": code, "place": place}).raise_for_status().json()


def who(browser):
    reply = browser.get("/api/guest/party")
    return reply.json() if reply.is_success else reply.status_code


def test_every_route_is_shut_to_strangers_and_guests_unless_it_is_named(client, device, code):
    game = client.sit_down(game="pizza")
    stranger, guest, asker = device(client), device(client), device(client)
    join(guest, code, 0)
    join(asker, code, 0)
    lies = {"Host": "127.0.0.1:8642", "X-Forwarded-For": "127.0.0.1", "Forwarded": "for=127.0.0.1"}
    routes = [(m, each.path) for each in iter_route_contexts(client.app.routes) for m in each.methods or ()]
    assert len(routes) > 50
    for method, route in routes:
        if route in FOR_ANYONE:
            continue
        path = re.sub(r"\{\w+\}", "0", route.replace("{key}", game.key))
        expected = 403 if "/guest/" not in route else 401 if route.startswith("/api") else 303
        if (method, route) in WITH_A_GAMES_GUESTS:
            expected = 401 if route.startswith("/api") else 303
        for browser in (stranger, asker) if route == "/api/guest/party" else (stranger, asker, guest):
            for headers in ({}, lies):
                assert browser.request(method, path, headers=headers).status_code == expected, (method, route)
    assert "Choose a game" in client.get("/").text
    assert "Choose a game" not in guest.get("/", headers=lies).text
    for path in ("/static/%2e%2e/app.py", "/static/%2e%2e/api/saves", "/api/guest/party/%2e%2e/%2e%2e/saves"):
        assert guest.get(path).status_code == 404


def test_the_host_is_known_by_both_ends_of_the_connection(client):
    for here, there in (("127.0.0.1", "192.168.1.9"), ("192.168.1.2", "127.0.0.1"), ("192.168.1.2",) * 2):
        browser = TestClient(client.app, f"http://{here}:8642", client=(there, 50000))
        assert browser.get("/api/saves", headers={"Host": "127.0.0.1:8642"}).status_code == 403


def test_another_site_cannot_use_a_guests_browser(client, device, code):
    guest = device(client)
    join(guest, code, 0)
    for headers in ({"Host": "stories.example:8642"}, {"Origin": "http://192.168.1.2:9999"}):
        assert guest.get("/api/guest/party", headers=headers).status_code == 403
    assert guest.get("/api/guest/party", headers={"Origin": "http://192.168.1.2:8642"}).is_success


def test_a_code_leads_to_the_names_however_it_is_typed(client, device, code):
    ada, ben = device(client), device(client)
    assert join(ada, f" {code[:4]} - {code[4:]} ", 0) == {"page": "/guest/party"}
    found = ben.post("/api/join", json={"code": "".join(chr(0xFF10 + int(d)) for d in code)}).json()
    assert [each["taken"] for each in found["places"]] == [True, False, True]
    join(ben, found["link"], 1)
    assert (who(ada), who(ben)) == (["one", 0], ["one", 1])
    assert join(ada, code, 0) == {"page": "/guest/party"}


def test_a_taken_name_needs_the_hosts_leave_and_then_moves(client, device, code):
    old, cheat, new = device(client), device(client), device(client)
    join(old, code, 0)
    numbers = [join(browser, code, 0)["asking"] for browser in (cheat, new)]
    assert client.get(PARTY).json()["places"][0]["asking"] == numbers
    assert [who(old), who(cheat), who(new)] == [["one", 0], 401, 401]
    for number, allow in zip(numbers, (False, True), strict=True):
        client.post(f"{PARTY}/places/0", json={"asking": number, "allow": allow}).raise_for_status()
    assert [who(old), who(cheat), who(new)] == [401, 401, ["one", 0]]
    assert "asking" in join(cheat, code, 2)


def test_the_host_can_remove_someone_and_keep_them_out(client, device, code):
    guest = device(client)
    join(guest, code, 0)
    client.delete(f"{PARTY}/places/0")
    assert who(guest) == 401
    client.post(f"{PARTY}/lock", json={"locked": True})
    assert "asking" in join(guest, code, 1)


@pytest.mark.parametrize("how", ["closed", "expired"])
def test_codes_and_tokens_die_together(client, device, code, how, monkeypatch):
    guest = device(client)
    join(guest, code, 0)
    if how == "closed":
        client.delete(PARTY)
    else:
        monkeypatch.setattr("narrator.web.guests.INVITATION_LASTS", timedelta(0))
    assert (who(guest), guest.post("/api/join", json={"code": code}).status_code) == (401, 404)


def test_a_restart_keeps_every_place_and_the_file_holds_no_token(client, start_server, device, code):
    guest = device(client)
    join(guest, code, 1)
    again = device(with_party(start_server()))
    again.cookies = guest.cookies
    assert who(again) == ["one", 1]
    stored = (home() / "guests.json").read_text()
    assert json.loads(stored)["format"] == 1
    assert guest.cookies[TOKEN_COOKIE] not in stored


def test_the_first_stored_format_opens(start_server, device, monkeypatch):
    monkeypatch.setattr("narrator.web.guests.INVITATION_LASTS", timedelta.max)
    home().mkdir(parents=True)
    (home() / "guests.json").write_bytes((Path(__file__).with_name("samples") / "guests-1.json").read_bytes())
    guest = device(with_party(start_server()))
    guest.cookies = {TOKEN_COOKIE: "sample"}
    assert who(guest) == ["one", 1]


def test_wrong_codes_slow_one_browser_and_not_the_class_behind_its_address(client, device, code, monkeypatch):
    now = [1000.0]
    monkeypatch.setattr("narrator.web.limits.monotonic", lambda: now[0])

    def tries(browser, typed):
        return browser.post("/api/join", json={"code": typed}).status_code

    prankster, pupil, script = (device(client, "192.168.1.9") for _ in range(3))
    assert [tries(prankster, "1") for _ in range(130)] == [404] * 6 + [429] * 124
    assert (tries(prankster, code), tries(pupil, code)) == (429, 200)
    link = pupil.post("/api/join", json={"code": code}).json()["link"]

    for number in range(130):
        script.cookies = {"narrator-browser": str(number)}
        last = tries(script, "1")
    assert (last, tries(pupil, link), tries(device(client), code)) == (429, 200, 200)
    now[0] += 5
    assert tries(prankster, code) == 200
