import socket
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import httpx
import pytest

from narrator.errors import ModelError, UserError
from narrator.models import open_model

OPENAI = "https://api.openai.com/v1"
KEY = "made-up-0123456789abcdef"


@pytest.fixture
def openai_account(monkeypatch):
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", f"private-{name}")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Team: private-header")


def test_openai_gets_its_key_and_is_told_not_to_store(server, prompt, openai_account):
    server.gives(server.says(), url=OPENAI)
    model = open_model("openai:teller")
    model.chat(prompt)
    assert server.requests[0].headers["authorization"] == "Bearer private-API_KEY"
    assert server.requests[0].headers["openai-organization"] == "private-ORG_ID"
    assert server.bodies[0]["store"] is False
    assert server.bodies[0]["max_completion_tokens"] == 80
    assert model.remote_host == "api.openai.com"


@pytest.mark.parametrize("variable", ["NARRATOR_BASE_URL", "OPENAI_BASE_URL"])
@pytest.mark.parametrize(
    "url", ["http://llm.test/v1", "https://api.openai.com.test/v1", "http://api.openai.com/v1"]
)
def test_nobody_else_gets_anything_of_the_account(server, prompt, openai_account, monkeypatch, variable, url):
    monkeypatch.setenv(variable, url)
    server.gives(server.says(), url=url)
    open_model("openai:teller").chat(prompt)
    assert "private" not in str(server.requests[0].headers.raw)
    assert "authorization" not in server.requests[0].headers


def test_azure_gets_its_key_and_query(server, prompt, monkeypatch):
    monkeypatch.setenv("NARRATOR_API_KEY", KEY)
    url = "https://school.openai.azure.com/openai/deployments/teller"
    server.gives(server.says(), url=url)
    open_model("teller", url + "/chat/completions?api-version=2024-10-21").chat(prompt)
    assert server.requests[0].headers["api-key"] == KEY
    assert server.requests[0].url.params["api-version"] == "2024-10-21"


def test_a_redirect_is_not_followed(server, prompt, monkeypatch):
    monkeypatch.setenv("NARRATOR_API_KEY", KEY)
    with pytest.raises(ModelError, match=r"redirects to https://other\.test/v1\. "):
        server.model(server.fails(307, location="https://other.test/v1?key=1")).chat(prompt)
    assert [request.headers["authorization"] for request in server.requests] == [f"Bearer {KEY}"]


@pytest.mark.parametrize("status", [400, 401, 403, 500])
@pytest.mark.parametrize("echo", [KEY, KEY[:14] + "...", "made****cdef", "x" * 230 + " " + KEY])
def test_no_message_holds_the_key(server, prompt, monkeypatch, status, echo):
    monkeypatch.setenv("NARRATOR_API_KEY", KEY)
    model = server.model(server.fails(status, f"we got {echo}"))
    with pytest.raises(ModelError) as raised:
        model.chat(prompt)
    assert "made" not in f"{raised.value} {model.endpoint!r}"


@pytest.mark.parametrize(
    ("host", "url", "remote"),
    [
        ("", "http://127.0.0.1:11434/v1", None),
        ("0.0.0.0", "http://127.0.0.1:11434/v1", None),
        (":9000", "http://127.0.0.1:9000/v1", None),
        ("localhost:9000", "http://localhost:9000/v1", None),
        ("::1", "http://[::1]:11434/v1", None),
        ("attic.test", "http://attic.test:11434/v1", "attic.test"),
        ("https://attic.test/llm/", "https://attic.test/llm/v1", "attic.test"),
    ],
)
def test_ollama_host(monkeypatch, respx_mock, host, url, remote):
    respx_mock.post(path="/api/show").respond(json={"details": {}})
    monkeypatch.setenv("OLLAMA_HOST", host)
    model = open_model("ollama:teller:3b")
    assert (model.endpoint.url, model.endpoint.model, model.remote_host) == (url, "teller:3b", remote)


@pytest.mark.parametrize("name", ["teller:120b-cloud", "teller:cloud", "teller:Cloud"])
def test_an_ollama_cloud_model_is_on_another_machine(name):
    assert open_model(f"ollama:{name}").remote_host == "ollama.com"


def test_ollama_is_asked_whether_a_model_is_a_copy_of_a_cloud_one(respx_mock):
    show = respx_mock.post("http://127.0.0.1:11434/api/show", json={"model": "mine"})
    model = open_model("ollama:mine")
    show.respond(404, text="not found")
    assert model.remote_host is None
    show.respond(json={"remote_model": "teller:120b", "remote_host": "https://ollama.com:443"})
    assert model.remote_host == "ollama.com"


def test_a_missing_v1_is_found_once(server, prompt):
    server.gives(httpx.Response(404, text="404 page not found"), url="http://llm.test")
    server.gives(server.says("a dog"))
    model = open_model("maker/teller:8b", "http://llm.test/")
    assert model.chat(prompt) == model.chat(prompt) == "a dog"
    assert [request.url.path.startswith("/v1") for request in server.requests] == [False, True, True]
    assert server.bodies[-1]["model"] == "maker/teller:8b"


@pytest.mark.parametrize(
    ("model", "url", "variables", "cause"),
    [
        ("openai:teller", None, {}, "set OPENAI_API_KEY"),
        ("ollama:", None, {}, "ollama:NAME"),
        ("teller", "llm.test:8080", {}, "not a web address"),
        ("teller", "http://llm.test:port", {}, "not a web address"),
        ("teller", "http://[oops", {}, "not a web address"),
        ("teller", "http://me:hunter2@llm.test", {}, "password"),
        ("teller", "http://llm.test", {"NARRATOR_API_KEY": "“hunter2”"}, "Copy the key again"),
        ("teller", "http://llm.test", {"NARRATOR_TIMEOUT": "nan"}, "number of seconds"),
    ],
)
def test_a_mistaken_setting_is_named(monkeypatch, model, url, variables, cause):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    with pytest.raises(UserError, match=cause) as raised:
        open_model(model, url)
    assert "hunter2" not in str(raised.value)


@pytest.mark.loopback
def test_a_proxy_does_not_capture_loopback(server, prompt, monkeypatch):
    class Teller(BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers["content-length"]))
            self.send_response(200)
            self.end_headers()
            self.wfile.write(server.says("a dog").content)

    with socket.create_server(("127.0.0.1", 0)) as proxy, HTTPServer(("127.0.0.1", 0), Teller) as real:
        for name in ("HTTP_PROXY", "http_proxy"):
            monkeypatch.setenv(name, f"http://127.0.0.1:{proxy.getsockname()[1]}")
        for name in ("NO_PROXY", "no_proxy"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("NARRATOR_TIMEOUT", "10")
        threading.Thread(target=real.handle_request, daemon=True).start()
        assert open_model("teller", f"http://127.0.0.1:{real.server_port}/v1").chat(prompt) == "a dog"


def test_one_error_page_does_not_move_a_server_that_has_no_v1(server, prompt):
    server.gives(httpx.Response(200, html="<p>Restarting</p>"), server.says("a dog"), url="http://llm.test")
    server.gives(httpx.Response(404))
    model = open_model("teller", "http://llm.test")
    with pytest.raises(ModelError):
        model.chat(prompt)
    assert model.chat(prompt) == "a dog"
