"""A game whose people hold their hands on their own devices."""

import json
import re
from types import SimpleNamespace

import pytest
from fastapi.routing import iter_route_contexts

from narrator.web.limits import RateLimit
from narrator.web.routes.table import playing


@pytest.fixture(autouse=True)
def no_network(monkeypatch):
    monkeypatch.setattr("narrator.web.sharing.local_addresses", list)


class Family:
    """`screens` holds the sitting of each seat that is on a device."""

    def __init__(self, client, device, joining=(0, 1), **choices):
        self.client, self.device = client, device
        self.host = client.sit_down(**{"people": ["Ada", "Ben"], "players": 3} | choices)
        self.invitation = f"/api/invitations/game/{self.host.key}"
        self.code = client.post(self.invitation).json()["code"]
        client.post("/api/sharing").raise_for_status()
        client.app.state.room.seat_requests = RateLimit(10_000, 0.001, "")
        self.screens = {seat: self.join(seat)[0] for seat in joining}

    @property
    def table(self):
        return self.client.app.state.room.games.get(self.host.key).table

    def join(self, seat, browser=None):
        browser = browser or self.device(self.client)
        reply = browser.post("/api/join/place", json={"code": self.code, "place": seat})
        return type(self.host)(browser, self.host.key), reply.raise_for_status().json()

    def allow(self, seat, asking):
        self.client.post(f"{self.invitation}/places/{seat}", json=asking | {"allow": True}).raise_for_status()

    def step(self):
        """Does what the table waits for, each person at their own screen. Gives the last reply."""
        scene = self.host.settled()
        kind, seats = scene["waiting"]["kind"], scene["waiting"]["seats"]
        screens = [self.screens.get(seat, self.host) for seat in seats] or [self.host]
        if kind != "race":
            what, body = screens[0].next_request(screens[0].look())
            return screens[0].post(what, scene, **body).raise_for_status()
        for screen in screens:
            screen.post("call", scene).raise_for_status()
        for seat in seats:
            reply = self.slap(seat, scene, 0.1 + seat / 10).raise_for_status()
        return reply

    def slap(self, seat, scene, seconds):
        word = self.table.plan.setup.deck[self.table.view(seat).game.hand[0]].name
        return self.screens.get(seat, self.host).post(
            "race", scene, slaps={seat: {"seconds": seconds, "word": word}}
        )

    def until(self, wanted):
        while not wanted(scene := self.host.settled()):
            self.step()
        return scene


@pytest.fixture
def family(client, device):
    return lambda **choices: Family(client, device, **choices)


def waits_for(kind, *seats):
    return lambda scene: scene["waiting"]["kind"] == kind and scene["waiting"]["seats"] == list(seats)


@pytest.mark.parametrize("game", ["never-ending", "continue", "pizza"])
def test_no_reply_to_any_screen_names_a_card_that_is_hidden_from_it(family, game):
    table = family(game=game, people=["Ada", "Ben", "Cleo"], players=4)
    deck, checked = table.table.plan.setup.deck, set()
    for _ in range(7):
        scene = table.host.settled()
        public = {card for turn in table.table.transcript().turns for card in turn.cards}
        public.update(getattr(table.table.view().game, "pile", ()))
        hands = [set(table.table.view(seat).game.hand) for seat in range(4)]
        for own, screen in ((0, table.screens[0]), (1, table.screens[1]), (2, table.host)):
            hidden = set().union(*hands) - hands[own] - public
            get, path = screen.client.get, screen.path
            replies = [
                *(get(path, params={"seat": seat}) for seat in range(4)),
                *(
                    get(f"{path}/{what}", params={"version": scene["version"]})
                    for what in ("pulse", "call", "slaps")
                ),
                get(f"/games/{screen.key}/storybook"),
                screen.post("hint", scene),
                screen.post("play", scene, move=999),
            ]
            said = " ".join(reply.text for reply in replies)
            said = re.sub(r'"(game|animal)":"[\w-]+"', "", said)  # pizza and frog are cards too
            assert not [card for card in hidden if f'"{card}"' in said or f"the {deck[card].name} " in said]
            assert own == 2 or set(screen.look()["view"]["hand"]) == hands[own]
            checked |= hidden
        assert not table.host.look()["view"]["hand"]
        table.step()
    assert len(checked) > 5


@pytest.mark.parametrize(
    "choices",
    [
        {"game": "never-ending", "players": 2, "options": ["short"]},
        {"game": "solo", "people": ["Ada"], "players": 1, "joining": [0], "options": ["short"]},
        {"game": "continue", "players": 2},
        {"game": "remember"},
        {"game": "pizza"},
    ],
    ids=lambda choices: choices["game"],
)
def test_every_game_is_played_to_its_end_from_devices(family, choices):
    table = family(**choices)
    table.until(waits_for("over"))
    assert {turn.seat for turn in table.table.transcript().turns} >= set(table.screens)
    assert table.screens[0].client.get(f"/games/{table.host.key}/storybook").is_success


def test_every_route_is_shut_to_the_guest_of_another_game(family, client, device):
    ours, theirs = family(), family(seed=2)
    opened = {(method, route.path) for route in playing.routes for method in route.methods}
    opened.add(("GET", "/games/{key}"))
    outsiders, guest = (device(client), theirs.screens[0].client), ours.screens[1].client
    routes = [(m, each.path) for each in iter_route_contexts(client.app.routes) for m in each.methods or ()]
    for method, route in (each for each in routes if "{key}" in each[1]):
        path = re.sub(r"\{\w+\}", "0", route.replace("{key}", ours.host.key).replace("{kind}", "game"))
        shut = 403 if (method, route) not in opened else 401 if route.startswith("/api") else 303
        assert [each.request(method, path).status_code for each in outsiders] == [shut, shut], (method, route)
        said = guest.request(method, path).text
        assert ("only on the computer" in said) == ((method, route) not in opened), (method, route)
    assert guest.post("/api/downloads/hear").status_code == 403


def test_nobody_moves_for_a_seat_that_is_on_another_screen(family):
    table = family(game="continue", options=["face-up"])
    scene = table.until(waits_for("move", 0))
    for other in (table.screens[1], table.host):
        assert not other.look(seat=0)["moves"]
        for what in ("play", "hint", "ideas", "ready"):
            assert other.post(what, scene, move=0, text="along came a dog", reminded=True).status_code == 403
    assert table.screens[0].post("again", scene).status_code == 403
    assert table.table.version == scene["version"]


def test_a_guest_takes_back_only_their_own_move(family):
    table = family(game="remember", players=2)
    scene = table.until(waits_for("listen", 1))
    ada, ben = table.screens.values()
    assert [screen.look()["can_undo"] for screen in (ada, ben, table.host)] == [True, False, True]
    assert ben.post("undo", scene).status_code == 403
    ada.post("undo", scene).raise_for_status()
    assert [bool(screen.look()["returned"]) for screen in (ada, ben, table.host)] == [True, False, False]


def test_a_retelling_is_hidden_on_every_screen_and_not_ruled_on_by_a_rival(family):
    table = family(game="remember", players=2)
    ada, ben = table.screens.values()
    ada.signature = "Zebediah"
    table.until(waits_for("listen", 1))
    assert "Zebediah" in json.dumps(ben.look())
    table.step()
    assert "Zebediah" not in json.dumps([screen.look() for screen in (ada, ben, table.host)])
    scene = table.until(waits_for("ruling", 1))
    assert ada.post("rule", scene, fits=False).status_code == 403
    table.host.post("rule", scene, fits=True).raise_for_status()


def test_a_seat_that_is_being_played_is_taken_late_only_with_the_hosts_leave(family):
    table = family(joining=[0])
    table.until(lambda scene: any(turn["seat"] == 1 for turn in scene["turns"]))
    ben, standing = table.join(1)
    assert ben.client.get(ben.path).status_code == 401
    assert table.host.pulse()["asking"] == ["Ben"]
    table.allow(1, standing)
    assert ben.look()["view"]["hand"] == list(table.table.view(1).game.hand)
    assert table.host.look()["screen"]["seats"] == []


def test_a_seat_moves_to_another_device_and_a_removed_one_stays_out(family, client):
    table = family()
    old = table.screens[0]
    hand = old.look()["view"]["hand"]
    new, standing = table.join(0)
    table.allow(0, standing)
    assert new.look()["view"]["hand"] == hand
    assert old.client.get(old.path).status_code == 401

    client.delete(f"{table.invitation}/places/0").raise_for_status()
    assert "asking" in table.join(0, new.client)[1]
    assert new.client.get(new.path).status_code == 401
    assert table.host.look(seat=0)["view"]["hand"] == hand


def test_hands_return_to_the_host_when_sharing_stops_and_tokens_die_with_the_save(family, client):
    table = family()
    client.delete("/api/sharing")
    assert table.host.look()["screen"]["seats"] == [0, 1]
    assert table.host.pulse()["shut_out"]
    client.delete(table.host.path).raise_for_status()
    assert table.screens[0].client.get("/api/join/place").json() == {}


def test_a_newcomer_is_dealt_in_and_every_device_keeps_its_seat(family, client):
    table = family()
    key = table.host.post("again", table.host.look(), newcomer="Gran").raise_for_status().json()["id"]
    ben = table.screens[1].client
    assert ben.get("/api/join/place").json() == {"page": f"/games/{key}"}
    scene = ben.get(f"/api/games/{key}").json()
    assert ([player["name"] for player in scene["players"]], scene["view"]["seat"]) == (
        ["Ada", "Ben", "Gran"],
        1,
    )
    assert table.join(2)[1] == {"page": f"/games/{key}"}


def test_devices_go_on_to_another_game_only_once_theirs_is_over(family, client):
    table = family(game="remember", players=2)
    ben = table.screens[1].client
    meanwhile = client.sit_down(game="pizza", people=["Ada", "Ben"])
    assert meanwhile.pulse()["to_invite"]
    table.until(waits_for("over"))
    client.sit_down(game="pizza", people=["Ben", "Ada"])
    assert ben.get(table.host.path).is_success
    following = client.sit_down(game="pizza", people=["Ada", "Ben"])
    assert ben.get(following.path).json()["view"]["seat"] == 1
    assert not following.pulse()["to_invite"]


def test_a_guest_is_not_told_the_cause_of_a_failure_and_cannot_hog_the_model(family, model, eventually):
    table = family(game="continue", people=["Ada"], joining=[0])
    ada, scene = table.screens[0], table.until(waits_for("move", 0))
    assert 429 in (ada.post("ideas", scene, move=999).status_code for _ in range(60))
    model.down = True
    table.step()
    assert "server" in eventually(lambda: table.host.pulse()["error"])
    assert ada.pulse()["error"] == "The big screen says why."


@pytest.fixture
def race(family, monkeypatch):
    """Ben and Cleo can both slap."""
    clock = SimpleNamespace(now=1000.0)
    monkeypatch.setattr("narrator.web.races.monotonic", lambda: clock.now)
    table = family(game="pizza", people=["Ada", "Ben", "Cleo"], joining=[0, 1, 2], seed=9)
    table.scene, table.clock = table.until(waits_for("race", 1, 2)), clock
    table.status = lambda: table.client.get(f"{table.host.path}/call?version={table.scene['version']}").json()
    return table


def test_the_quicker_hand_wins_though_its_slap_arrives_last(race):
    _, ben, cleo = race.screens.values()
    ben.post("call", race.scene, trip=0.01)
    assert race.status() == {"now": 1000, "starts": None, "waiting_for": [2]}
    assert race.slap(1, race.scene, 0).status_code == 409
    cleo.post("call", race.scene, trip=2)
    assert race.status()["starts"] >= 1000 + 2 * 2

    race.clock.now += 6
    assert ben.post("race", race.scene, slaps={2: {"seconds": 5}}).status_code == 403
    race.slap(1, race.scene, 0.9).raise_for_status()
    race.slap(1, race.scene, 0.1).raise_for_status()
    race.clock.now += 60
    race.slap(2, race.scene, 0.8).raise_for_status()
    assert race.host.look()["view"]["scores"] == [0, 0, 3]


def test_the_host_goes_on_without_a_device_that_has_gone(race):
    ben, held = race.screens[1], race.table.view(2).game.hand
    ben.post("call", race.scene)
    assert ben.post("without", race.scene, seats=[2]).status_code == 403
    race.host.post("without", race.scene, seats=[2]).raise_for_status()
    assert race.status()["waiting_for"] == [1]
    race.slap(1, race.scene, 0.9).raise_for_status()
    assert race.host.look()["view"]["scores"] == [0, 2, 0]
    assert race.table.view(2).game.hand == held
