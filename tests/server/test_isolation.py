"""The guards in conftest.py, aimed only at a listener that the test opens."""

import os
import socket
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import httpx2
import pytest
from fastapi import FastAPI
from fastapi.testclient import TestClient

from narrator.settings import home, model_cache


@pytest.fixture
def listener():
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        yield server


def test_an_unmatched_request_raises_and_reaches_no_socket(listener):
    import openai

    client = openai.OpenAI(base_url=f"http://127.0.0.1:{listener.getsockname()[1]}/v1", api_key="k")
    with pytest.raises(pytest.fail.Exception, match="No respx route"):
        client.models.list()
    with pytest.raises(BlockingIOError):
        listener.accept()


def test_a_matched_request_is_answered(respx_mock):
    respx_mock.get("https://stories.test/").respond(text="hello")
    assert httpx2.get("https://stories.test/", trust_env=False).text == "hello"


def test_a_plain_socket_is_refused(listener):
    with socket.socket() as client, pytest.raises(pytest.fail.Exception, match="tried to reach"):
        client.connect(listener.getsockname())
    with pytest.raises(BlockingIOError):
        listener.accept()


@pytest.mark.loopback
def test_a_marked_test_reaches_loopback():
    class Teapot(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(418)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Teapot) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        assert httpx2.get(f"http://127.0.0.1:{server.server_port}/", trust_env=False).status_code == 418


def test_the_web_test_client_needs_no_socket():
    app = FastAPI()
    app.get("/")(lambda: "once upon a time")
    assert TestClient(app).get("/").json() == "once upon a time"


def test_the_users_folders_and_keys_are_out_of_reach(tmp_path_factory):
    assert home().is_relative_to(tmp_path_factory.getbasetemp())
    assert model_cache().is_relative_to(tmp_path_factory.getbasetemp())
    assert not {"OPENAI_API_KEY", "NARRATOR_API_KEY", "NARRATOR_MODEL"} & set(os.environ)
