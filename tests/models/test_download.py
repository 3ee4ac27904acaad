import hashlib
import json
import re
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpcore2
import httpx
import pytest
from huggingface_hub import constants

from narrator import Judge, ModelError, UserError
from narrator.models import Watcher, open_model
from narrator.models.local import download, entailment
from narrator.models.local.download import HubFile, HubModel
from narrator.models.local.layout import Layout
from narrator.settings import model_cache

REVISION = "a" * 40
WEIGHTS = bytes(range(256)) * 40
TINY = HubModel(
    "maker/tiny", REVISION, {"weights": HubFile(len(WEIGHTS), hashlib.sha256(WEIGHTS).hexdigest())}, 1
)
PAGE = b"<!DOCTYPE html><title>Sign in</title>"


class Hub:
    def __init__(self):
        self.sent, self.requests = WEIGHTS, []

    def __call__(self, request):
        self.requests.append(request)
        facts = {"etag": f'"{hashlib.sha256(self.sent).hexdigest()}"', "x-repo-commit": REVISION}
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
def hub(respx_mock, monkeypatch, tmp_path):
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    hub = Hub()
    respx_mock.route(path=f"/maker/tiny/resolve/{REVISION}/weights").mock(side_effect=hub)
    return hub


def copy(source, target, progress):
    shutil.copy(source / "weights", target)


def get(watcher=None, convert=copy):
    return TINY.folder(watcher or Person(), convert)


def leave(name, content):
    parts = Path(f"{TINY.path}.download")
    parts.mkdir(parents=True)
    (parts / name).write_bytes(content)


def kept():
    return [path.read_bytes() for path in model_cache().rglob("weights*")]


def test_the_first_use_asks_and_shows_progress_and_later_ones_need_no_network(hub):
    person = Person()
    assert (get(person) / "weights").read_bytes() == WEIGHTS
    assert {("download", 1.0), ("convert", 1.0)} <= set(person.seen)
    hub.requests.clear()
    get(person)
    assert (person.asked, hub.requests) == ([len(WEIGHTS)], [])
    assert [path.name for path in model_cache().iterdir() if path.is_dir()] == ["maker--tiny-aaaaaaaa-v1"]


def test_declining_fetches_nothing_and_offers_the_mock(hub):
    with pytest.raises(ModelError, match=r"as you chose.*--model mock"):
        get(Person(agrees=False))
    assert not hub.requests


def test_an_interrupted_download_goes_on_where_it_stopped(hub):
    leave("weights.part", WEIGHTS[:1000])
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


def test_a_damaged_download_is_never_kept_whatever_checksum_the_reply_claims(hub):
    hub.sent = WEIGHTS[::-1]
    with pytest.raises(ModelError, match="arrived damaged"):
        get()
    assert not kept()
    hub.sent = WEIGHTS
    assert (get() / "weights").read_bytes() == WEIGHTS


def test_two_starts_fetch_once(hub):
    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(lambda _: get(), range(2))
    assert first == second
    assert [request.method for request in hub.requests].count("GET") == 1


@pytest.mark.parametrize("methods", [("HEAD", "GET"), ("GET",)])
@pytest.mark.parametrize("page", [PAGE, PAGE.ljust(len(WEIGHTS)), PAGE * 1000], ids=len)
def test_a_sign_in_page_is_a_network_error_and_the_retry_is_clean(hub, respx_mock, methods, page):
    def filtered(request):
        return httpx.Response(200, content=page) if request.method in methods else hub(request)

    respx_mock.routes[0].mock(side_effect=filtered)
    with pytest.raises(ModelError, match="sign-in page"):
        get()
    assert not kept()
    respx_mock.routes[0].mock(side_effect=hub)
    assert (get() / "weights").read_bytes() == WEIGHTS


def test_a_sign_in_page_does_not_cost_what_has_come_so_far(hub, respx_mock):
    leave("weights.part", WEIGHTS[:1000])
    respx_mock.routes[0].mock(side_effect=lambda _: httpx.Response(200, content=PAGE))
    with pytest.raises(ModelError, match="sign-in page"):
        get()
    assert kept() == [WEIGHTS[:1000]]


def test_a_page_kept_by_an_earlier_version_is_replaced(hub):
    leave("weights", PAGE)
    assert (get() / "weights").read_bytes() == WEIGHTS


@pytest.mark.parametrize(
    ("cached", "fetched"), [(WEIGHTS, False), (WEIGHTS[::-1], True)], ids=["whole", "bad"]
)
def test_the_hubs_own_cache_is_used_if_it_passes(hub, cached, fetched):
    snapshot = Path(constants.HF_HUB_CACHE, "models--maker--tiny", "snapshots", REVISION)
    snapshot.mkdir(parents=True)
    (snapshot / "weights").write_bytes(cached)
    assert (get() / "weights").read_bytes() == WEIGHTS
    assert bool(hub.requests) == fetched


@pytest.mark.parametrize("name", ["local", "local:maker/other"])
def test_no_model_is_taken_from_a_sign_in_page(hub, respx_mock, name):
    respx_mock.route().respond(content=PAGE)
    with pytest.raises(ModelError, match="sign-in page"):
        open_model(name).prepare()


def test_a_model_that_is_not_pinned_is_looked_up_once(hub, respx_mock, checkpoint):
    def serve(request):
        content = (checkpoint / Path(request.url.path).name).read_bytes()
        facts = {"etag": hashlib.sha256(content).hexdigest(), "x-repo-commit": REVISION}
        return httpx.Response(200, headers=facts, content=content)

    route = respx_mock.route(path__startswith="/maker/other/resolve/").mock(side_effect=serve)
    model = open_model("local:maker/other")
    assert [each.size for each in model.downloads()] == [sum(f.stat().st_size for f in checkpoint.iterdir())]
    model.prepare()
    calls = route.call_count
    open_model("local:maker/other").prepare()
    assert route.call_count == calls


def test_models_converted_by_the_first_release_are_not_downloaded_again():
    for name in [
        "HuggingFaceTB--SmolLM2-1.7B-Instruct-31b70e2e-v1",
        "HuggingFaceTB--SmolLM2-135M-Instruct-12fd25f7-v1",
        "MoritzLaurer--deberta-v3-large-zeroshot-v2.0-cf44676c-v0",
        "maker--other-hub-v1",
    ]:
        (model_cache() / name).mkdir(parents=True)
    for name in ("local", "local:HuggingFaceTB/SmolLM2-135M-Instruct", "local:maker/other"):
        assert open_model(name).downloads() == Judge(open_model(name)).downloads() == []


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (httpx.Response(403, content=PAGE), r"web filter or proxy.*403"),
        (httpx.Response(403, headers={"x-error-message": "Region locked"}), "Region locked"),
        (httpx.Response(401, headers={"x-error-code": "GatedRepo"}), "accept their terms"),
        (httpx.Response(401, headers={"x-error-code": "RepoNotFound"}), "no public model"),
        (httpx.Response(502), "502. Try later"),
        (httpcore2.ConnectError("[SSL: CERTIFICATE_VERIFY_FAILED] self-signed"), "SSL_CERT_FILE"),
        (httpcore2.ConnectError("no route"), "internet connection"),
        (httpcore2.ProxyError("407 Proxy Authentication Required"), "proxy refused .407"),
        (httpcore2.ReadTimeout(), "broke or stalled"),
    ],
)
def test_a_failure_names_its_cause(hub, respx_mock, reply, cause):
    respx_mock.routes[0].mock(side_effect=[reply])
    with pytest.raises(ModelError, match=f"{cause}.*--model mock"):
        get()


@pytest.mark.parametrize("library", ["onnxruntime", "tokenizers", "onnx"])
def test_a_library_that_will_not_load_is_named_before_any_download(monkeypatch, library):
    monkeypatch.setitem(sys.modules, library, None)
    person = Person()
    for load in (open_model("local", watcher=person).prepare, lambda: entailment.load(person)):
        with pytest.raises(ModelError, match=f"{library} will not load"):
            load()
    assert not person.asked


@pytest.mark.parametrize("held", [".part", ".unfinished"])
def test_a_rename_that_a_virus_scanner_refuses_is_tried_again(hub, monkeypatch, held):
    refusals = [PermissionError(13, "Access is denied")] * 3

    def replace(old, new, real=Path.replace):
        if old.suffix == held and refusals:
            raise refusals.pop()
        return real(old, new)

    monkeypatch.setattr(Path, "replace", replace)
    monkeypatch.setattr(download, "sleep", lambda seconds: None)
    assert (get() / "weights").read_bytes() == WEIGHTS
    assert not refusals


def test_a_damaged_converted_model_says_which_folder_to_delete(checkpoint):
    open_model(f"local:{checkpoint}").prepare()
    next(model_cache().rglob("tokenizer.json")).write_bytes(PAGE)
    with pytest.raises(ModelError, match=r"folder-.*delete that folder"):
        open_model(f"local:{checkpoint}").prepare()


def test_a_transformers_5_config_loads_unless_its_positions_are_scaled(checkpoint):
    path = checkpoint / "config.json"
    config = json.loads(path.read_text())
    rope = {"rope_theta": config.pop("rope_theta"), "rope_type": "llama3"}
    path.write_text(json.dumps(config | {"rope_parameters": rope}))
    with pytest.raises(UserError, match="rope_type"):
        open_model(f"local:{checkpoint}").prepare()
    path.write_text(json.dumps(config | {"rope_parameters": rope | {"rope_type": "default"}}))
    open_model(f"local:{checkpoint}").prepare()
    assert Layout.read(path).rope_theta == 10000


def test_a_full_disk_is_found_before_the_download(hub, monkeypatch):
    usage = shutil.disk_usage(".")._replace(free=10)
    monkeypatch.setattr(shutil, "disk_usage", lambda path: usage)
    with pytest.raises(ModelError, match="GB free"):
        get()
    assert not hub.requests
