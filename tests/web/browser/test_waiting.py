import pytest

from narrator.models import open_model
from narrator.web.downloads import PageWatcher

pytestmark = pytest.mark.browser


@pytest.fixture
def model(respx_mock):
    respx_mock.post("http://llm.test/v1/chat/completions").respond(
        503, json={"error": "Loading model"}, headers={"retry-after": "2"}
    )
    watcher = PageWatcher()
    model = open_model("teller", "http://llm.test/v1", watcher=watcher)
    model.watcher = watcher
    return model


def test_the_table_says_that_the_server_is_still_loading(visit, server, respx_mock):
    page = visit().page
    game = page.request.post(f"{server.url}api/games", data={"people": [], "seed": 1}).json()
    page.goto(f"{server.url}games/{game['id']}")
    assert "still loading. Waiting for it" in page.locator(".toast").inner_text()
    respx_mock.post("http://llm.test/v1/chat/completions").respond(401)
    page.get_by_text("needs a key").first.wait_for()
    assert page.request.get(f"{server.url}api/waiting").json()["reason"] == ""
