import hashlib
import re
import shutil
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from huggingface_hub import constants

from narrator import ModelError
from narrator.models import Watcher
from narrator.models.local import fetch
from narrator.settings import model_cache

REVISION = "a" * 40
WEIGHTS = bytes(range(256)) * 40


class Hub:
    def __init__(self):
        self.sent, self.requests = WEIGHTS, []

    def __call__(self, request):
        self.requests.append(request)
        facts = {"etag": f'"{hashlib.sha256(WEIGHTS).hexdigest()}"', "x-repo-commit": REVISION}
        if request.method == "HEAD":
            return httpx.Response(200, headers={**facts, "content-length": str(len(WEIGHTS))})
        start = int(re.search(r"\d+", request.headers.get("range", "0"))[0])
        span = {"content-range": f"bytes {start}-{len(WEIGHTS) - 1}/{len(WEIGHTS)}"} if start else {}
        return httpx.Response(206 if start else 200, headers=facts | span, content=self.sent[start:])


class Person(Watcher):
    def __init__(self, agrees=True):
        self.agrees, self.asked, self.seen = agrees, [], []

    def agree(self, download):
        self.asked.append(download.size)
        return self.agrees

    def progress(self, download, stage, fraction):
        self.seen.append((stage, fraction))


@pytest.fixture
def hub(respx_mock, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    hub = Hub()
    respx_mock.route(path=f"/maker/tiny/resolve/{REVISION}/weights").mock(side_effect=hub)
    return hub


def copy(source, target, progress):
    shutil.copy(source / "weights", target)


def get(watcher=None, convert=copy):
    return fetch.converted(
        "tiny", "maker/tiny", REVISION, ["weights"], len(WEIGHTS), convert, watcher or Person()
    )


def test_the_first_use_asks_and_shows_progress_and_later_ones_need_no_network(hub):
    person = Person()
    assert (get(person) / "weights").read_bytes() == WEIGHTS
    assert {("download", 1.0), ("convert", 1.0)} <= set(person.seen)
    hub.requests.clear()
    get(person)
    assert (person.asked, hub.requests) == ([len(WEIGHTS)], [])
    assert [path.name for path in model_cache().iterdir() if path.is_dir()] == ["tiny"]


def test_declining_fetches_nothing_and_offers_the_mock(hub):
    with pytest.raises(ModelError, match=r"as you chose.*--model mock"):
        get(Person(agrees=False))
    assert not hub.requests


def test_an_interrupted_download_goes_on_where_it_stopped(hub):
    (model_cache() / "tiny.download").mkdir(parents=True)
    (model_cache() / "tiny.download" / "weights.part").write_bytes(WEIGHTS[:1000])
    assert (get() / "weights").read_bytes() == WEIGHTS
    assert hub.requests[-1].headers["range"] == "bytes=1000-"


def test_an_interrupted_conversion_keeps_the_download(hub):
    def interrupted(source, target, progress):
        (target / "half").touch()
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        get(convert=interrupted)
    hub.requests.clear()
    assert [path.name for path in get().iterdir()] == ["weights"]
    assert not hub.requests


def test_a_damaged_download_is_never_used(hub):
    hub.sent = WEIGHTS[::-1]
    with pytest.raises(ModelError, match="arrived damaged"):
        get()
    hub.sent = WEIGHTS
    assert (get() / "weights").read_bytes() == WEIGHTS


def test_two_starts_fetch_once(hub):
    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(lambda _: get(), range(2))
    assert first == second
    assert [request.method for request in hub.requests].count("GET") == 1


def test_a_refusal_by_the_hub_is_named(hub, respx_mock):
    respx_mock.routes[0].mock(return_value=httpx.Response(403), side_effect=None)
    with pytest.raises(ModelError, match=r"answered 403.*--model mock"):
        get()


def test_a_full_disk_is_found_before_the_download(hub, monkeypatch):
    usage = shutil.disk_usage(".")._replace(free=10)
    monkeypatch.setattr(shutil, "disk_usage", lambda path: usage)
    with pytest.raises(ModelError, match="GB free"):
        get()
    assert not hub.requests
