import socket
import threading

import pytest
from typer.testing import CliRunner

from narrator.cli.app import app
from narrator.web.server import listen

pytestmark = pytest.mark.loopback


def test_a_port_in_use_gets_a_clear_message():
    with listen(0) as taken:
        port = taken.getsockname()[1]
        result = CliRunner().invoke(app, ["serve", "--model", "mock", "--port", str(port)])
    assert result.exit_code == 2
    assert f"Port {port} is already in use" in result.stderr


@pytest.mark.parametrize(("flags", "opens"), [([], True), (["--no-browser"], False)])
def test_it_listens_on_loopback_and_opens_the_browser_there(monkeypatch, flags, opens):
    opened, bound, seen = [], [], threading.Event()

    def run(server, sockets):
        bound.extend((each.family, *each.getsockname()) for each in sockets)
        seen.wait(10 if opens else 0.05)

    monkeypatch.setattr("webbrowser.open", lambda url: (opened.append(url), seen.set()))
    monkeypatch.setattr("uvicorn.Server.run", run)
    result = CliRunner().invoke(app, ["serve", "--model", "mock", "--port", "0", *flags])
    ((family, host, port),) = bound
    assert (family, host) == (socket.AF_INET, "127.0.0.1")
    assert f"http://127.0.0.1:{port}/" in result.stdout
    assert opened == [f"http://127.0.0.1:{port}/"] * opens
