"""One exchange with the server through the openai SDK, whose import makes this module slow to load."""

import json
import math
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from time import monotonic
from typing import Any
from urllib.parse import urlsplit

import httpx2
import openai

from narrator.errors import ModelError
from narrator.models.server.dialect import Request
from narrator.models.server.endpoint import Endpoint
from narrator.models.server.reply import complaint, page_words
from narrator.models.server.request_errors import RequestError

CONNECT_SECONDS = 5.0
LARGEST_REPLY = 8_000_000
_PLAIN_HEADERS = {"host", "accept", "accept-encoding", "connection", "content-type", "content-length"}
_AZURE = (".azure.com", ".azure.us", ".azure.cn")


class Connection:
    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint = endpoint
        limits = httpx2.Limits(max_connections=None, max_keepalive_connections=256)
        try:
            http = httpx2.Client(
                # Giving a transport turns off HTTP_PROXY, which would capture loopback too.
                transport=httpx2.HTTPTransport(limits=limits) if endpoint.is_loopback else None,
                limits=limits,
                # A redirect would take the story, and perhaps the key, somewhere the user did not choose.
                follow_redirects=False,
                event_hooks={"request": [self._set_headers]},
            )
            self._client = openai.OpenAI(
                base_url=endpoint.url,
                api_key=endpoint.key or "none",
                default_query=dict(endpoint.query),
                max_retries=0,
                http_client=http,
            )
        except (ImportError, OSError, ValueError, httpx2.InvalidURL) as error:
            raise ModelError(
                f"Could not set up a connection to {endpoint.url} ({type(error).__name__}). "
                "Check the address, and any HTTPS_PROXY, ALL_PROXY or SSL_CERT_FILE setting."
            ) from None

    def _set_headers(self, request: httpx2.Request) -> None:
        """The SDK adds keys, ids and headers from OPENAI_ variables for any server. Only OpenAI gets them."""
        if self._endpoint.is_openai:
            return
        for name in set(request.headers) - _PLAIN_HEADERS:
            # The SDK reads this one back, to leave the reply unparsed.
            if name != "x-stainless-raw-response":
                del request.headers[name]
        request.headers["user-agent"] = "story-narrator"
        if key := self._endpoint.key:
            request.headers["authorization"] = f"Bearer {key}"
            if self._endpoint.host.endswith(_AZURE):
                request.headers["api-key"] = key

    def chat(self, request: Request, seconds: float) -> object:
        create = self._client.chat.completions.with_streaming_response.create
        return self._exchange(lambda timeout: create(**request, timeout=timeout), seconds)

    def models(self, seconds: float) -> object:
        listing = self._client.models.with_streaming_response.list
        return self._exchange(lambda timeout: listing(timeout=timeout), seconds)

    def _exchange(
        self, send: Callable[[httpx2.Timeout], AbstractContextManager[Any]], seconds: float
    ) -> object:
        """The reply's JSON. An address that lacks its /v1 gets it on the first miss."""
        at_root = not self._client.base_url.path.strip("/")
        try:
            return self._read(send, seconds)
        except RequestError as failure:
            if not (at_root and failure.wrong_path):
                raise
        self._client.base_url = self._endpoint.url + "/v1"
        try:
            return self._read(send, seconds)
        except RequestError as failure:
            if failure.wrong_path:
                self._client.base_url = self._endpoint.url
            raise

    def _read(self, send: Callable[[httpx2.Timeout], AbstractContextManager[Any]], seconds: float) -> object:
        deadline = monotonic() + seconds
        data = bytearray()
        try:
            with send(httpx2.Timeout(seconds, connect=min(seconds, CONNECT_SECONDS))) as response:
                for chunk in response.iter_bytes():
                    data += chunk
                    # The SDK's time-out starts again with every byte.
                    if monotonic() > deadline:
                        raise RequestError("slow", f"{seconds:g}")
                    if len(data) > LARGEST_REPLY:
                        raise RequestError("garbled", "far too much text")
        except openai.APIStatusError as error:
            headers = error.response.headers
            said = complaint(error.body)
            if error.response.is_redirect:
                said = _without_secrets(headers.get("location", ""))
            raise RequestError(
                "status", said, error.status_code, retry_after(headers), page_words(error.body)
            ) from None
        except (openai.APIConnectionError, httpx2.HTTPError) as error:
            raise _broken(error.__cause__ if isinstance(error, openai.APIError) else error, seconds) from None
        return _parse(data)


def _broken(cause: BaseException | None, seconds: float) -> RequestError:
    if isinstance(cause, httpx2.ConnectError | httpx2.ConnectTimeout | httpx2.ProxyError):
        return RequestError("unreachable", f"{type(cause).__name__}: {cause}")
    if isinstance(cause, httpx2.TimeoutException):
        return RequestError("slow", f"{seconds:g}")
    return RequestError("dropped")


def retry_after(headers: Mapping[str, str]) -> float | None:
    """The seconds that the server asks for, given as a number or as a date."""
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1.0)):
        with suppress(ValueError):
            if math.isfinite(seconds := float(headers.get(name, ""))):
                return max(seconds * unit, 0.0)
    with suppress(ValueError, OverflowError):
        when = parsedate_to_datetime(headers.get("retry-after", ""))
        return max((when.replace(tzinfo=when.tzinfo or UTC) - datetime.now(UTC)).total_seconds(), 0.0)
    return None


def _without_secrets(location: str) -> str:
    try:
        address = urlsplit(location)
    except ValueError:
        return ""
    return address._replace(netloc=address.netloc.rpartition("@")[2], query="", fragment="").geturl()


def _parse(data: bytearray) -> object:
    text = data.decode("utf-8-sig", errors="replace")
    try:
        body = json.loads(text)
    except (ValueError, RecursionError):
        page = page_words(text)
        raise RequestError("garbled", "broken JSON" if page is None else "a web page", page=page) from None
    if isinstance(body, dict) and body.get("error") and not body.get("choices"):
        # Gateways pass on their provider's failure inside a reply of status 200.
        code = body["error"].get("code") if isinstance(body["error"], dict) else None
        raise RequestError("status", complaint(body), code if isinstance(code, int) and code >= 400 else 200)
    return body
