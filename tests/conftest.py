"""Keeps every test away from the user's files, keys and network.

HTTP is answered by the `respx_mock` fixture, and a request that it does not match raises. Below that,
sockets are refused: `loopback`, `browser` and `ollama` tests may reach this machine, `real_model` ones any.
"""

import ipaddress
import os
import socket
import threading

import httpcore2
import pytest
import respx
from respx.mocks import HTTPCoreMocker

LOOPBACK_MARKS = {"loopback", "browser", "ollama"}
_marks = set()
_pairing = threading.local()


class Httpcore2Mocker(HTTPCoreMocker):
    """Stock respx patches httpcore alone, and the openai SDK speaks httpcore2."""

    name = "httpcore2"
    targets = [t.replace("httpcore", "httpcore2") for t in HTTPCoreMocker.targets] + HTTPCoreMocker.targets

    @classmethod
    def from_sync_httpx_response(cls, httpx_response, target, **kwargs):
        return httpcore2.Response(
            status=httpx_response.status_code,
            headers=httpx_response.headers.raw,
            content=httpx_response.stream,
            extensions=httpx_response.extensions,
        )

    @classmethod
    def register(cls, router):
        # The newest router answers first, so that `with respx.mock:` works too.
        cls.routers.insert(0, router)


respx.mocks.DEFAULT_MOCKER = Httpcore2Mocker.name


def _is_loopback(host):
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host in ("localhost", b"localhost")


def _check(host):
    if "real_model" in _marks or getattr(_pairing, "now", False):
        return
    if not (_marks & LOOPBACK_MARKS and _is_loopback(host)):
        # Not an OSError, which the product would take for an outage and handle.
        pytest.fail(f"This test tried to reach {host!r}. Use respx_mock, or mark it loopback.")


def _guard_sockets(patch):
    def guarded(real):
        def method(self, *args):
            if self.family in (socket.AF_INET, socket.AF_INET6):
                _check(args[-1][0])
            return real(self, *args)

        return method

    def getaddrinfo(host, *args, real=socket.getaddrinfo, **kwargs):
        if host and not _is_loopback(host):
            _check(host)
        return real(host, *args, **kwargs)

    def socketpair(*args, real=socket.socketpair, **kwargs):
        # On Windows every event loop makes its pair over loopback.
        _pairing.now = True
        try:
            return real(*args, **kwargs)
        finally:
            _pairing.now = False

    for name in ("connect", "connect_ex", "sendto"):
        patch.setattr(socket.socket, name, guarded(getattr(socket.socket, name)))
    patch.setattr(socket, "getaddrinfo", getaddrinfo)
    patch.setattr(socket, "socketpair", socketpair)


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    # A hook, so that the marks also cover fixtures of wider scope.
    _marks.clear()
    _marks.update(mark.name for mark in item.iter_markers())


@pytest.fixture(scope="session", autouse=True)
def _isolated_session(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            # NARRATOR_TEST_ variables configure the opt-in tests.
            if name.startswith(("NARRATOR_", "OPENAI_", "OLLAMA_HOST")) and not name.startswith(
                ("NARRATOR_TEST_", "NARRATOR_CACHE")
            ):
                patch.delenv(name)
        patch.setenv("NARRATOR_HOME", str(tmp_path_factory.mktemp("home")))
        _guard_sockets(patch)
        Httpcore2Mocker.start()
        yield tmp_path_factory.mktemp("tests")
        Httpcore2Mocker.stop(force=True)


@pytest.fixture(autouse=True)
def _own_folders(_isolated_session, monkeypatch):
    folder = _isolated_session / os.urandom(6).hex()
    monkeypatch.setenv("NARRATOR_HOME", str(folder / "home"))
    if "real_model" not in _marks:
        monkeypatch.setenv("NARRATOR_CACHE", str(folder / "cache"))


@pytest.fixture(scope="session", autouse=True)
def _allowed_requests(_isolated_session):
    """The router of last resort: it lets through what the marks allow, and refuses the rest."""

    def decide(request):
        if "real_model" in _marks or (_marks & LOOPBACK_MARKS and _is_loopback(request.url.host)):
            return request
        pytest.fail(f"No respx route matches {request.method} {request.url}.")

    router = respx.Router(assert_all_called=False)
    router.route().mock(side_effect=decide)
    Httpcore2Mocker.register(router)
    return router


@pytest.fixture(autouse=True)
def respx_mock(_allowed_requests):
    router = respx.Router(assert_all_called=False)
    Httpcore2Mocker.register(router)
    yield router
    Httpcore2Mocker.unregister(router)
    _allowed_requests.reset()
