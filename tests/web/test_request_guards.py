import base64
import hashlib
import re
from pathlib import Path

import pytest

import narrator.web
from narrator.table import saves_folder
from narrator.web.request_guards import MAX_REQUEST_BYTES

WEB = Path(narrator.web.__file__).parent


def test_only_its_own_pages_are_answered(client):
    foreign = [
        {"Host": "stories.example"},
        {"Host": "127.0.0.1.example:8642"},
        {"Host": "localhost:8642@stories.example"},
        {"Origin": "http://stories.example"},
        {"Origin": "http://127.0.0.1:9999"},
        {"Origin": "https://127.0.0.1:8642"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Mode": "no-cors"},
        {"Sec-Fetch-Site": "same-site", "Sec-Fetch-Mode": "cors"},
    ]
    for headers in foreign:
        assert client.get("/", headers=headers).status_code == 403, headers
        assert client.post("/api/games", json={}, headers=headers).status_code == 403, headers
    assert not saves_folder().exists()

    own = {"Host": "localhost:8642", "Origin": "http://localhost:8642", "Sec-Fetch-Site": "same-origin"}
    assert client.post("/api/games", json={}, headers=own).status_code == 200
    link = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Mode": "navigate"}
    assert client.get("/", headers=link).status_code == 200
    assert client.get("/api/saves", headers=link).status_code == 403


def test_every_reply_carries_a_strict_policy(client):
    game = client.sit_down(game="pizza")
    for path in (
        "/",
        "/teacher",
        f"/games/{game.key}",
        game.path,
        "/nowhere",
        "/art/logo.svg",
        "/print/worksheet",
    ):
        headers = client.get(path).headers
        assert "default-src 'none'" in headers["content-security-policy"], path
        assert "unsafe" not in headers["content-security-policy"], path
        assert headers["x-content-type-options"] == "nosniff"


def test_a_printed_page_may_use_its_own_styles_and_its_print_button(client):
    reply = client.get("/print/cards", params={"game": "pizza", "deck": "seaside"})
    (css,) = re.findall(r"<style>(.*?)</style>", reply.text, re.DOTALL)
    digest = base64.b64encode(hashlib.sha256(css.encode()).digest()).decode()
    assert f"style-src 'sha256-{digest}';" in reply.headers["content-security-policy"]
    (script,) = re.findall(r"<script>(.*?)</script>", reply.text)
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    assert f"script-src 'sha256-{digest}';" in reply.headers["content-security-policy"]


def test_the_pages_load_nothing_from_elsewhere_and_build_no_markup():
    files = [path for folder in ("static", "pages") for path in (WEB / folder).rglob("*.*")]
    assert len(files) > 20
    for path in files:
        source = path.read_text(encoding="utf-8").replace("http://www.w3.org/2000/svg", "")
        assert not re.search(r"https?://|innerHTML|outerHTML|insertAdjacentHTML|document\.write", source), (
            path
        )


def test_a_large_request_is_refused_with_the_limit(client):
    large = b" " * (MAX_REQUEST_BYTES + 1)
    headers = {"Content-Type": "application/json"}
    for body in (large, iter([large])):  # with a stated length, and chunked
        reply = client.post("/api/games", content=body, headers=headers)
        assert (reply.status_code, "256 kB" in reply.json()["error"]) == (413, True)
    reply = client.post("/api/classes", content=b"", headers={"Content-Length": "21000000"})
    assert (reply.status_code, "20 MB" in reply.json()["error"]) == (413, True)


@pytest.mark.parametrize(
    ("body", "named"),
    [
        (b"{", "JSON"),
        (b'{"game": "chess"}', "game"),
        (b'{"game": "pizza", "players": 2}', "3 to 6 players"),
        (b'{"people": ["Ada", "ada"]}', "Two people"),
        (b'{"options": ["\\ud800"]}', ""),
        (b'{"\\ud800": 1}', ""),
        (b'{"deck": "../saves"}', "deck"),
        (b'{"games": 0}', "series"),
    ],
)
def test_a_bad_request_gets_one_message(client, body, named):
    reply = client.post("/api/games", content=body, headers={"Content-Type": "application/json"})
    assert reply.status_code in (400, 404, 422)
    assert named in reply.json()["error"]
    assert not saves_folder().exists()


def test_an_address_reaches_only_saves(client):
    client.sit_down(game="pizza")
    (saves_folder().parent / "outside.jsonl").write_bytes(next(saves_folder().glob("*.jsonl")).read_bytes())
    for key in ("..%2Foutside", "..%5Coutside", "%00", "x" * 400):
        assert client.get(f"/api/games/{key}").status_code == 404


def test_a_damaged_save_gets_a_page_that_says_so_and_is_left_alone(client):
    save = saves_folder() / "a&b.jsonl"
    save.parent.mkdir(parents=True)
    save.write_text("not a game\n")
    reply = client.get("/games/a&b")
    assert reply.status_code == 400
    assert "a&amp;b.jsonl" in reply.text
    assert save.read_text() == "not a game\n"
