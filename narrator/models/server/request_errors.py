"""What can go wrong with a request, and how to put it to the user."""

import os
import re
from dataclasses import dataclass
from typing import Literal

from narrator.errors import UNTRUSTED_CERTIFICATE, BadReplyError, ModelError
from narrator.models.server.dialect import TOO_LONG
from narrator.models.server.endpoint import Endpoint

_FILTERED = re.compile(r"content.?(filter|policy|management)|moderation|flagged|invalid_prompt", re.I)
_NO_CREDIT = re.compile(r"insufficient.(quota|credit|balance)|billing_hard_limit", re.I)
_DAILY = re.compile(r"per.?(day|week|month)|daily|weekly|monthly", re.I)
_LOADING = re.compile(r"\bloading|not (yet )?(loaded|ready)|starting|warming|initiali[sz]ing", re.I)
_BAD_KEY = re.compile(r"(invalid|incorrect).api.key|api.key.(not.valid|invalid)", re.I)
_NO_KEY = re.compile(r"^$|\bkey|authenticat|token|credential", re.I)
_NO_PATH = re.compile(r"^$|not.?found|not allowed|\b(url|route|path)\b|cannot post", re.I)
_NO_MODEL = re.compile(
    r"(model|deployment).{0,120}(not.?found|not exist|not a valid)|(invalid|unknown|no such|valid).model",
    re.I,
)


@dataclass
class RequestError(Exception):
    kind: Literal["unreachable", "slow", "dropped", "garbled", "status"]
    said: str = ""
    status: int = 0
    wait: float | None = None
    """The seconds that the server asked for."""
    page: str | None = None
    """The words of a web page that came in place of an API's reply. They are shown, and never acted on."""

    @property
    def may_pass(self) -> bool:
        """Whether the same request could work soon. After a time-out the user has waited enough."""
        if self.kind != "status":
            return self.kind != "slow"
        lasting = _NO_CREDIT.search(self.said) or (self.wait is None and _DAILY.search(self.said))
        return (self.status in (200, 408, 409, 429) or self.status >= 500) and not lasting

    @property
    def is_loading(self) -> bool:
        return self.status == 503 and bool(_LOADING.search(self.said))

    @property
    def is_busy(self) -> bool:
        return self.status == 429 or self.is_loading

    @property
    def wrong_path(self) -> bool:
        if self.status in (404, 405):
            return bool(_NO_PATH.search(self.said)) and not _NO_MODEL.search(self.said)
        return self.said == "a web page" or self.said.startswith("Unexpected endpoint")

    def explain(self, endpoint: Endpoint) -> ModelError:
        server = f"The server at {endpoint.url}"
        said = endpoint.quote(self.page or self.said)
        quoted = f" It said: {said}" if said else ""
        match self.kind:
            case "unreachable":
                return ModelError(f"Could not reach the server at {endpoint.url}. {_reach(endpoint, said)}")
            case "slow":
                return ModelError(
                    f"{server} timed out: no answer within {self.said} seconds. "
                    "Try again, or allow more seconds with NARRATOR_TIMEOUT."
                )
            case "dropped":
                return ModelError(f"{server} dropped the connection. Check that it is still running.")
            case "garbled":
                return ModelError(
                    f"{server} sent {self.said}, and no answer from the model. Try again, and check that the "
                    f"address is that of its API, which usually ends in /v1.{quoted if self.page else ''}"
                )
        if self.status in (400, 403) and _FILTERED.search(self.said):
            return BadReplyError(f"{server} blocked the text with its content filter.")
        if self.status in (400, 413, 422) and TOO_LONG.search(self.said.lower()):
            return BadReplyError(f"The text is too long for the model {endpoint.model}.{quoted}")
        if 300 <= self.status < 400:
            where = said or "another address"
            return ModelError(f"{server} redirects to {where}. If you trust that, give it as --base-url.")
        # Nothing is quoted about a key: these replies repeat parts of it.
        keyless = self.status == 403 and not endpoint.key and self.page is None and _NO_KEY.search(self.said)
        if self.status == 401 or keyless or _BAD_KEY.search(self.said):
            if endpoint.key:
                fix = f"Check {endpoint.key_variable}, or make a new key."
                return ModelError(f"{server} refused the key ({self.status}). {fix}")
            aside = " OPENAI_API_KEY is sent only to OpenAI." if os.environ.get("OPENAI_API_KEY") else ""
            return ModelError(f"{server} needs a key ({self.status}). Set NARRATOR_API_KEY.{aside}")
        return ModelError(f"{server} {self._cause(endpoint)}{quoted}")

    def _cause(self, endpoint: Endpoint) -> str:
        if self.status in (403, 407, 451, 511) and self.page is not None:
            return f"is blocked ({self.status}): a web page answered, perhaps your network's web filter."
        if self.status == 402 or _NO_CREDIT.search(self.said):
            return "says that the account is out of credit or quota. Check its billing page."
        if self.status < 500 and _NO_MODEL.search(self.said):
            fix = (
                f"Fetch it with `ollama pull {endpoint.model}`."
                if endpoint.is_ollama
                else "Check the name, which `narrator doctor` helps with."
            )
            return f"has no model called {endpoint.model!r}. {fix}"
        if self.wrong_path:
            return (
                f"found nothing there ({self.status}). "
                "Check the address, which usually ends in /v1, and the model name."
            )
        if self.status == 429:
            when = f"in {self.wait:.0f} seconds" if self.wait and self.wait >= 2 else "later"
            cause = (
                "says that a usage limit is reached"
                if _DAILY.search(self.said)
                else "is getting too many requests"
            )
            return f"{cause} (429, rate limit). Try again {when}."
        if self.may_pass:
            state = "still loading" if self.is_loading else "failing"
            return f"is {state} (status {self.status}). Try again later."
        return f"refused the request (status {self.status})."


def _reach(endpoint: Endpoint, said: str) -> str:
    if "certificate" in said.lower():
        return UNTRUSTED_CERTIFICATE
    if said.startswith("Proxy"):
        return f"Your network's proxy refused it, perhaps as a web filter. {said}"
    if "SSL" in said:
        return "It may not speak https: check whether the address should start with http://."
    if endpoint.is_ollama:
        return "Start Ollama with `ollama serve`, or give its address in OLLAMA_HOST or --base-url."
    if endpoint.is_loopback:
        return "Check that it is running, and that the port in the address is right."
    return "Check the address and the network connection."
