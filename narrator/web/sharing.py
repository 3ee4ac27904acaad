"""Listening on the local network too, for as long as the host wants it."""

import ipaddress
import re
import socket
import ssl
import threading
from contextlib import suppress
from pathlib import Path

import psutil
import uvicorn
from starlette.types import ASGIApp

from narrator.errors import UserError
from narrator.web.server import LOOPBACK, is_address, listen, web_server

_LOOK_AGAIN_SECONDS = 3
_VIRTUAL = re.compile(
    r"docker|br-|bridge|veth|virbr|vmnet|vbox|u?tun|tap|wg|tailscale|zt|.*v(irtual|mware|pn)", re.I
)
_NAME = re.compile(r"[a-z0-9]([a-z0-9.-]*[a-z0-9])?")


def local_addresses() -> list[str]:
    """This machine's addresses, with the one that a tablet is likeliest to reach first."""
    up = {name for name, state in psutil.net_if_stats().items() if state.isup}
    found = [
        (bool(_VIRTUAL.match(name)), address.is_link_local, not address.is_private, str(address))
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if name in up
        and entry.family == socket.AF_INET
        and not (address := ipaddress.IPv4Address(entry.address)).is_loopback
    ]
    return list(dict.fromkeys(each[-1] for each in sorted(found)))


def _encryption(certificate: Path, key: Path | None) -> ssl.SSLContext:
    def locked() -> str:
        raise UserError(f"{key or certificate} is locked with a password. Ask for a copy without one.")

    for path in filter(None, (certificate, key)):
        if not path.is_file():
            raise UserError(f"There is no file {path}.")
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    try:
        context.load_cert_chain(certificate, key, locked)
    except ssl.SSLError as error:
        raise UserError(
            f"{certificate} and its key cannot be used. They must belong together, and be PEM files, "
            "which begin with -----BEGIN. Give the key with --key if it has a file of its own."
        ) from error
    return context


class Sharing:
    """Each of the machine's addresses gets a server of its own, so guests never queue with the host."""

    def __init__(self, address: str = "", certificate: Path | None = None, key: Path | None = None) -> None:
        """`address` is the only one to listen on or, if it is a name, what guests are told to type."""
        if key and not certificate:
            raise UserError("--key needs --certificate.")
        self._chosen = address.strip().lower()
        if self._chosen in (LOOPBACK, "localhost", "0.0.0.0") or (
            address and not _NAME.fullmatch(self._chosen)
        ):
            raise UserError("--address takes this machine's name or its address on the network, and no port.")
        self._encryption = _encryption(certificate, key) if certificate else None
        self._servers: dict[str, tuple[uvicorn.Server, threading.Thread]] = {}
        self._stopped: threading.Event | None = None
        self._lock = threading.RLock()
        self._port = 0
        self.problem = ""
        self.reached = False
        """Whether any device has got through, which tells a firewall from a mistyped code."""

    @property
    def on(self) -> bool:
        return self._stopped is not None

    @property
    def secure(self) -> bool:
        return self._encryption is not None

    @property
    def urls(self) -> list[str]:
        """Where to join. The first is the one to show."""
        hosts = list(self._servers)
        if hosts and self._chosen:
            hosts = [self._chosen]
        return [f"http{'s' * self.secure}://{host}:{self._port}" for host in hosts]

    def answers_to(self, name: str) -> bool:
        own = socket.gethostname().lower()
        return is_address(name) or name in (self._chosen or own, own, f"{own}.local")

    def start(self, app: ASGIApp, port: int) -> None:
        with self._lock:
            if self._stopped is None:
                self._port, self._stopped = port, threading.Event()
                self._listen(app)
                threading.Thread(target=self._follow, args=(app, self._stopped), daemon=True).start()

    def stop(self) -> None:
        with self._lock:
            if self._stopped:
                self._stopped.set()
            servers, self._servers, self._stopped = self._servers.values(), {}, None
            self.problem, self.reached = "", False
            for server, _ in servers:
                server.should_exit = True
            for _, thread in servers:
                thread.join()

    def _follow(self, app: ASGIApp, stopped: threading.Event) -> None:
        # A laptop wakes, joins the wifi late, or is given another address.
        while not stopped.wait(_LOOK_AGAIN_SECONDS):
            with self._lock, suppress(OSError):
                if not stopped.is_set():
                    self._listen(app)

    def _listen(self, app: ASGIApp) -> None:
        addresses = [self._chosen] if is_address(self._chosen) else local_addresses()
        problem = "This computer is not on a network. Connect it to the same wifi as the other devices."
        servers = {}
        for address in addresses:
            try:
                servers[address] = self._servers.get(address) or self._serve(app, address)
            except UserError as error:
                problem = str(error)
        for address in self._servers.keys() - servers.keys():
            self._servers[address][0].should_exit = True
        self._servers, self.problem = servers, "" if servers else problem

    def _serve(self, app: ASGIApp, address: str) -> tuple[uvicorn.Server, threading.Thread]:
        listener, server = listen(self._port, address), web_server(app, lifespan=False)
        server.config.load()
        server.config.ssl = self._encryption
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        return server, thread
