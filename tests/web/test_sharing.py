"""Real sockets. 127.0.0.2 stands for the machine's address on the network."""

import shutil
import socket
import ssl
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from types import SimpleNamespace

import httpx
import pytest
from typer.testing import CliRunner

from narrator.cli.app import app
from narrator.web.server import listen
from narrator.web.sharing import local_addresses

pytestmark = pytest.mark.loopback
second_address = pytest.mark.skipif(sys.platform == "darwin", reason="macOS has no 127.0.0.2")
ROOT = Path(__file__).parents[2]
OWN = "/api/guest/lesson"
SERVE = ["serve", "--model", "mock", "--port", "0", "--no-browser"]


@pytest.fixture
def serve(monkeypatch):
    """Runs the command, and calls `meanwhile(port)` in place of the host's own server."""

    def run(flags, meanwhile):
        def host_server(app):
            return SimpleNamespace(run=lambda sockets: meanwhile(sockets[0].getsockname()[1]))

        monkeypatch.setattr("narrator.web.sharing.local_addresses", lambda: ["127.0.0.2"])
        monkeypatch.setattr("narrator.web.web_server", host_server)
        return CliRunner().invoke(app, SERVE + flags, catch_exceptions=False)

    return run


@second_address
@pytest.mark.parametrize("share", [True, False])
def test_the_network_is_listened_to_only_when_sharing(serve, share):
    def visit(port):
        if not share:
            with pytest.raises(ConnectionRefusedError):
                socket.create_connection(("127.0.0.2", port))
            return
        with httpx.Client(base_url=f"http://127.0.0.2:{port}", trust_env=False, timeout=30) as guest:
            assert "<title>Join" in guest.get("/").text
            assert guest.get("/api/saves", headers={"Host": f"127.0.0.1:{port}"}).status_code == 403

    result = serve(["--share"] * share, visit)
    assert ("join at http://127.0.0.2:" in result.stdout, "plain HTTP" in result.stderr) == (share, share)


@second_address
@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl")
def test_a_schools_certificate_encrypts_the_guests_side(serve, tmp_path):
    pem, key = tmp_path / "school.pem", tmp_path / "school.key"
    make = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=school -addext"
    subprocess.run([*make.split(), "subjectAltName=IP:127.0.0.2", "-out", pem, "-keyout", key], check=True)

    def visit(port):
        url, trust = f"https://127.0.0.2:{port}", ssl.create_default_context(cafile=pem)
        with httpx.Client(base_url=url, verify=trust, trust_env=False, timeout=30) as guest:
            assert "Secure" in guest.get("/").headers["set-cookie"]
            assert guest.post("/api/join", json={"code": "1"}, headers={"Origin": url}).status_code == 404

    flags = ["--share", "--certificate", str(pem), "--key", str(key)]
    result = serve(flags, visit)
    assert ("join at https://127.0.0.2:" in result.stdout, "plain HTTP" in result.stderr) == (True, False)
    assert "https://room4.school.test:" in serve([*flags, "--address", "Room4.school.test"], int).stdout

    for wrong, said in [
        (flags[:3], "--key"),
        (flags[3:], "--certificate"),
        (["--certificate", "x"], "no file"),
    ]:
        result = serve(wrong, pytest.fail)
        assert (result.exit_code, said in result.stderr) == (2, True)


@second_address
def test_the_hosts_button_starts_and_stops_it_and_it_follows_the_network(client, monkeypatch, eventually):
    addresses = []
    monkeypatch.setattr("narrator.web.sharing.local_addresses", lambda: addresses)
    monkeypatch.setattr("narrator.web.sharing._LOOK_AGAIN_SECONDS", 0.01)
    with listen(0) as own:
        port = own.getsockname()[1]
        client.post(f"http://127.0.0.1:{port}/api/sharing").raise_for_status()
        assert "not on a network" in client.get("/api/sharing").json()["problem"]
        addresses.append("127.0.0.2")
        (url,) = eventually(lambda: client.get("/api/sharing").json()["urls"])
        assert not client.get("/api/sharing").json()["reached"]
        httpx.get(url, trust_env=False, timeout=30).raise_for_status()
        assert client.get("/api/sharing").json()["reached"]
        client.delete("/api/sharing")
        with pytest.raises(ConnectionRefusedError):
            socket.create_connection(("127.0.0.2", port))


def test_the_wifi_is_shown_before_virtual_networks(monkeypatch):
    cards = {"lo": "127.0.0.1", "docker0": "172.17.0.1", "utun3": "10.8.0.2", "eth1": "169.254.3.4"}
    cards |= {"eth0": "10.0.0.4", "wlan0": "192.168.1.5"}
    entries = {name: [SimpleNamespace(family=socket.AF_INET, address=at)] for name, at in cards.items()}
    monkeypatch.setattr("psutil.net_if_addrs", lambda: entries)
    monkeypatch.setattr("psutil.net_if_stats", lambda: {n: SimpleNamespace(isup=n != "eth0") for n in cards})
    assert local_addresses() == ["192.168.1.5", "169.254.3.4", "10.8.0.2", "172.17.0.1"]


@second_address
def test_a_server_killed_mid_lesson_loses_no_draft_and_nobody_joins_again(eventually):
    def start(port):
        command = [
            sys.executable,
            "-m",
            "narrator",
            *SERVE,
            "--share",
            "--address",
            "127.0.0.2",
            "--port",
            port,
        ]
        server = running.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE, text=True, cwd=ROOT))
        running.callback(server.kill)
        return server, *(server.stdout.readline().split()[-1] for _ in range(2))

    def browser(url):
        limits = httpx.Limits(max_keepalive_connections=0)
        return running.enter_context(httpx.Client(base_url=url, trust_env=False, timeout=120, limits=limits))

    with ExitStack() as running:
        server, own_url, join_url = start("0")
        new = {"names": "A, B, C, D, E, F", "opening": "Pip waited.", "card": "sad"}
        code = browser(own_url).post("/api/lessons", json=new).json()["code"]
        tablets = {f"She cried alone for {n} days.": browser(join_url) for n in range(6)}
        for place, tablet in enumerate(tablets.values()):
            tablet.post("/api/join/place", json={"code": code, "place": place}).raise_for_status()

        def hand_in(text):
            sent = {"desk": tablets[text].get(OWN).json()["desk"], "text": text}
            tablets[text].post(f"{OWN}/drafts", json=sent).raise_for_status()

        with ThreadPoolExecutor(len(tablets)) as pool:
            list(pool.map(hand_in, tablets))
        server.kill()
        server.wait()
        start(str(httpx.URL(own_url).port))
        for text, tablet in tablets.items():
            assert eventually(lambda tablet=tablet: tablet.get(OWN).json()["feedback"])["text"] == text
