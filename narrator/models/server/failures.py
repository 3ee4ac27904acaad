"""What can go wrong with a request, and how to put it to the user."""

import os
import re
from dataclasses import dataclass
from typing import Literal

from narrator.errors import BadReplyError, ModelError
from narrator.models.server.dialect import TOO_LONG
from narrator.models.server.endpoint import Endpoint

_FILTERED = re.compile(r"content.?(filter|policy|management)|moderation|flagged|invalid_prompt", re.I)
_NO_CREDIT = re.compile(r"insufficient.(quota|credit|balance)|billing_hard_limit", re.I)
_BAD_KEY = re.compile(r"(invalid|incorrect).api.key|api.key.(not.valid|invalid)", re.I)
_NO_MODEL = re.compile(
    r"(model|deployment).{0,120}(not.?found|not exist|not a valid)|(invalid|unknown|no such|valid).model",
    re.I,
)


class UnknownModelError(ModelError):
    """The server is there, and does not know the model's name."""


@dataclass
class Failure(Exception):
    kind: Literal["unreachable", "slow", "dropped", "garbled", "status"]
    said: str = ""
    status: int = 0
    wait: float | None = None
    """The seconds that the server asked for."""

    @property
    def may_pass(self) -> bool:
        """Whether the same request could work in a moment. After a time-out the user has waited enough."""
        if self.kind != "status":
            return self.kind != "slow"
        return (self.status in (200, 408, 409, 429) or self.status >= 500) and not _NO_CREDIT.search(
            self.said
        )

    @property
    def wrong_path(self) -> bool:
        if self.status in (404, 405):
            return not _NO_MODEL.search(self.said)
        return self.said == "a web page" or self.said.startswith("Unexpected endpoint")

    def explain(self, endpoint: Endpoint) -> ModelError:
        server = f"The server at {endpoint.url}"
        said = endpoint.quote(self.said)
        match self.kind:
            case "unreachable":
                return ModelError(_unreachable(endpoint, said))
            case "slow":
                return ModelError(
                    f"{server} timed out: no answer within {self.said} seconds. "
                    "Try again, or allow more seconds with NARRATOR_TIMEOUT."
                )
            case "dropped":
                return ModelError(f"{server} dropped the connection. Check that it is still running.")
            case "garbled":
                return ModelError(
                    f"{server} sent {self.said}, and no answer from the model. "
                    "Try again, and check that the address is that of its API, which usually ends in /v1."
                )
        quoted = f" It said: {said}" if said else ""
        if self.status in (400, 403) and _FILTERED.search(self.said):
            return BadReplyError(f"{server} blocked the text with its content filter.")
        if self.status in (400, 413) and TOO_LONG.search(self.said):
            return BadReplyError(f"The text is too long for the model {endpoint.model}.{quoted}")
        unknown = self.status == 404 or _NO_MODEL.search(self.said)
        return (UnknownModelError if unknown else ModelError)(
            f"{server} {self._cause(endpoint, said, quoted)}"
        )

    def _cause(self, endpoint: Endpoint, said: str, quoted: str) -> str:
        if 300 <= self.status < 400:
            return f"redirects to {said or 'another address'}. If you trust that, give it as --base-url."
        # Nothing is quoted about a key: these replies repeat parts of it.
        if self.status == 401 or _BAD_KEY.search(self.said) or (self.status == 403 and not endpoint.key):
            if endpoint.key:
                return f"refused the key ({self.status}). Check {endpoint.key_variable}, or make a new key."
            aside = " OPENAI_API_KEY is sent only to OpenAI." if os.environ.get("OPENAI_API_KEY") else ""
            return f"needs a key ({self.status}). Set NARRATOR_API_KEY.{aside}"
        if self.status == 403:
            return f"does not let the key in {endpoint.key_variable} use {endpoint.model} (403).{quoted}"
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
            when = f"in {self.wait:.0f} seconds" if self.wait and self.wait >= 2 else "in a minute"
            return f"is getting too many requests (429, rate limit). Try again {when}."
        if self.may_pass:
            return f"is failing (status {self.status}). Try again later.{quoted}"
        return f"refused the request (status {self.status}).{quoted}"


def _unreachable(endpoint: Endpoint, said: str) -> str:
    if "CERTIFICATE" in said.upper():
        fix = "Its certificate is not trusted. If your school has its own, name that in SSL_CERT_FILE."
    elif "SSL" in said:
        fix = "It may not speak https: check whether the address should start with http://."
    elif endpoint.is_ollama:
        fix = "Start Ollama with `ollama serve`, or give its address in OLLAMA_HOST or --base-url."
    elif endpoint.is_loopback:
        fix = "Check that it is running, and that the port in the address is right."
    else:
        fix = "Check the address and the network connection."
    return f"Could not reach the server at {endpoint.url}. {fix}"
