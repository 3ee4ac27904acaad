import os
import shutil
import sys

import httpcore2
import psutil
import pytest
import typer
from typer.testing import CliRunner

from narrator.cli.doctor import doctor
from narrator.models.local import entailment, source
from narrator.settings import model_cache

KEY = "made-up-0123456789abcdef"


def run(*arguments):
    app = typer.Typer()
    app.command()(doctor)
    result = CliRunner().invoke(app, arguments, catch_exceptions=False)
    assert KEY[:8] not in result.output
    return result.exit_code, result.output


@pytest.fixture
def examine(server, monkeypatch, respx_mock):
    respx_mock.get(server.url + "/models").respond(404)
    monkeypatch.setenv("NARRATOR_API_KEY", KEY)

    def examine(reply):
        server.gives(reply)
        return run("--model", "openai:teler", "--base-url", server.url)

    return examine


def test_a_server_is_ready_once_it_has_judged_and_told(server, examine):
    code, output = examine(server.says('{"mood": "happy"}'))
    assert code == 0
    assert "go to llm.test" in output
    assert "read as happy" in output
    assert "Ready to play" in output
    judging, *telling = server.bodies
    assert judging["response_format"]["json_schema"]["name"] == "Answer"
    assert "lived by the sea" in str(telling)


def test_a_server_that_only_chats_is_not_ready(server, examine):
    code, output = examine(server.says("Hello"))
    assert code == 1
    assert "did not name one mood" in output
    assert "Ready" not in output


def test_a_server_that_judges_but_cannot_tell_is_not_ready(server, examine):
    def answer(body):
        return server.fails(500) if "by the sea" in str(body) else server.says('{"mood": "happy"}')

    code, output = examine(answer)
    assert code == 1
    assert "read as happy" in output
    assert "Ready" not in output


def test_a_runtime_that_will_not_load_is_not_ready(monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    code, output = run()
    assert code == 1
    assert "onnxruntime will not load" in output


def test_a_damaged_model_is_not_ready():
    for model in (*source._PINNED, entailment.MODEL):
        model.path.mkdir(parents=True)
    code, output = run()
    assert code == 1
    assert "delete that folder" in output


def test_little_memory_is_noted_without_posix_calls(monkeypatch):
    memory = psutil.virtual_memory()._replace(total=2 * 10**8)
    monkeypatch.setattr(psutil, "virtual_memory", lambda: memory)
    monkeypatch.delattr(os, "sysconf", raising=False)
    assert "200.0 MB, and the default model may need 5 GB" in run()[1]


def test_a_wrong_key(server, examine):
    code, output = examine(server.fails(401, f"Incorrect API key provided: {KEY}"))
    assert code == 1
    assert "refused the key (401). Check NARRATOR_API_KEY" in output


def test_a_wrong_address(examine):
    code, output = examine(httpcore2.ConnectError("refused"))
    assert code == 1
    assert "Could not reach the server at http://llm.test/v1" in output


def test_a_wrong_name_lists_the_nearest_first(server, examine, respx_mock):
    respx_mock.get(server.url + "/models").respond(json={"data": [{"id": "[/big]"}, {"id": "teller"}]})
    code, output = examine(server.fails(404, "model 'teler' not found"))
    assert code == 1
    assert "The server has teller, [/big]." in output


def test_a_missing_key_is_the_users_to_fix():
    code, output = run("--model", "openai:teller")
    assert code == 2
    assert "set OPENAI_API_KEY" in output


def test_a_home_that_cannot_be_written(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("NARRATOR_HOME", str(tmp_path / "file" / "saves"))
    code, output = run("--model", "mock")
    assert code == 2
    assert "Set NARRATOR_HOME" in output


@pytest.mark.parametrize(("free", "exit_code"), [(10**12, 0), (10**6, 1)])
def test_the_local_model_is_weighed_and_not_downloaded(monkeypatch, tmp_path, free, exit_code):
    usage = shutil.disk_usage(tmp_path)._replace(free=free)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage)
    monkeypatch.delenv("HF_HUB_OFFLINE", raising=False)
    code, output = run()
    assert code == exit_code
    assert "Its first use downloads" in output
    assert "Talking needs openai/whisper-small.en. Its first use downloads 969.4 MB." in output
    assert "Ready" not in output
    assert ("Make room" in output) == bool(exit_code)
    assert not model_cache().exists()
