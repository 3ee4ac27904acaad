"""Listening on one address, and telling the host's connections from the rest."""

import errno
import ipaddress
import socket
import sys

import uvicorn
from starlette.types import ASGIApp, Scope

from narrator.errors import UserError

LOOPBACK = "127.0.0.1"


def is_address(text: str) -> bool:
    try:
        ipaddress.IPv4Address(text)
    except ValueError:
        return False
    return True


def is_host(scope: Scope) -> bool:
    """By the two ends of the connection, which no header can change."""
    here, there = ((scope.get(end) or ("",))[0] for end in ("server", "client"))
    return here == LOOPBACK and (there.startswith("127.") or not is_address(there))


def listen(port: int, host: str = LOOPBACK) -> socket.socket:
    """A listening socket, so that a browser may connect at once. Port 0 takes any free one."""
    listener = socket.socket(socket.AF_INET, socket.SOCK_STREAM)
    # Both let a restart take the port straight back, and neither shares it with a running program.
    if sys.platform == "win32":
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_EXCLUSIVEADDRUSE, 1)
    else:
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    try:
        listener.bind((host, port))
        listener.listen(256)
    except OSError as error:
        listener.close()
        if host != LOOPBACK:
            raise UserError(f"Cannot listen at {host}:{port}: {error.strerror}.") from error
        if error.errno == errno.EADDRINUSE:
            raise UserError(
                f"Port {port} is already in use. If that is Story Narrator, open http://{LOOPBACK}:{port}/. "
                "If not, choose another port with --port, or any free one with --port 0."
            ) from error
        raise UserError(
            f"Cannot listen on port {port}: {error.strerror}. Choose another with --port."
        ) from error
    return listener


def address(listener: socket.socket) -> str:
    return f"http://{LOOPBACK}:{listener.getsockname()[1]}/"


def web_server(app: ASGIApp, *, lifespan: bool = True) -> uvicorn.Server:
    config = uvicorn.Config(
        app,
        log_level="warning",
        lifespan="auto" if lifespan else "off",
        ws="none",
        proxy_headers=False,
        server_header=False,
        timeout_graceful_shutdown=2,
    )
    return uvicorn.Server(config)
