import shutil

import httpcore2
import pytest
import typer
from typer.testing import CliRunner

from narrator.cli.doctor import doctor
from narrator.settings import model_cache

KEY = "made-up-0123456789abcdef"


def run(*arguments):
    app = typer.Typer()
    app.command()(doctor)
    result = CliRunner().invoke(app, arguments, catch_exceptions=False)
    assert KEY[:8] not in result.output
    return result.exit_code, result.output


@pytest.fixture
def examine(server, monkeypatch):
    monkeypatch.setenv("NARRATOR_API_KEY", KEY)

    def examine(reply):
        server.gives(reply)
        return run("--model", "openai:teler", "--base-url", server.url)

    return examine


def test_a_working_server(server, examine):
    code, output = examine(server.says("Hello"))
    assert code == 0
    assert "go to llm.test" in output
    assert "teler answered" in output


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
    assert ("Make room" in output) == bool(exit_code)
    assert not model_cache().exists()
