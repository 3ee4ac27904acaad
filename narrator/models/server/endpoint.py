"""Where a chosen model lives, and which key may go there."""

import ipaddress
import os
import re
from contextlib import suppress
from dataclasses import dataclass, field
from urllib.parse import SplitResult, parse_qsl, urlsplit

from narrator.errors import UserError
from narrator.settings import ModelSettings
from narrator.text import one_line

OPENAI_URL = "https://api.openai.com/v1"
OLLAMA_PORT = 11434
DEFAULT_TIMEOUT = 60.0


@dataclass(frozen=True)
class Endpoint:
    model: str
    url: str
    """Without its query, so that it is safe to show."""
    host: str
    is_openai: bool
    is_ollama: bool
    timeout: float
    key_variable: str
    """Where the key came from, or where to put one."""
    key: str = field(repr=False)
    query: tuple[tuple[str, str], ...] = field(repr=False)

    @property
    def is_loopback(self) -> bool:
        return _is_loopback(self.host)

    def remote_host(self) -> str | None:
        """A local Ollama passes some models on to another machine. A copy of one may have any name."""
        if not self.is_loopback:
            return self.host
        if self.model.lower().endswith((":cloud", "-cloud")):
            return "ollama.com"
        if self.is_ollama:
            import httpx2

            # A model that Ollama cannot describe cannot answer either, so the request itself will say why.
            with suppress(httpx2.HTTPError, ValueError, AttributeError):
                shown = httpx2.post(
                    self.url.removesuffix("/v1") + "/api/show",
                    json={"model": self.model},
                    headers={"authorization": f"Bearer {self.key}"} if self.key else {},
                    timeout=min(self.timeout, 5),
                    trust_env=False,
                ).json()
                if shown.get("remote_host") or shown.get("remote_model"):
                    return self.quote(urlsplit(shown.get("remote_host", "")).hostname or "ollama.com")
        return None

    def quote(self, said: str, limit: int = 240) -> str:
        """A server's own words, made fit to show. Servers echo keys, whole or in part."""
        said = one_line(said)
        secrets = [self.key, os.environ.get("OPENAI_API_KEY", "").strip()]
        secrets += [value for name, value in self.query if name != "api-version"]
        for secret in filter(None, secrets):
            # A short stand-in such as "x" must not eat the letters of other words.
            edge = r"\b" if len(secret) < 8 else ""
            said = re.sub(edge + re.escape(secret) + edge, "(hidden)", said)
        said = said[: limit * 4]
        said = re.sub(r"\bsk-[\w*.-]+|\S*\*{3,}\S*|(?<=Bearer )\S+", "(hidden)", said)
        if len(self.key) >= 12:
            parts = {self.key[start : start + 8] for start in range(len(self.key) - 7)}
            said = " ".join("(hidden)" if any(p in word for p in parts) else word for word in said.split())
        return said if len(said) <= limit else said[:limit] + "…"


def find_endpoint(settings: ModelSettings) -> Endpoint:
    kind, _, name = settings.model.partition(":")
    if kind not in ("openai", "ollama"):
        kind, name = "", settings.model
    if not name.strip():
        raise UserError(f"Name the server's model too, as in --model {kind or 'openai'}:NAME.")

    if settings.base_url:
        address = _split(settings.base_url, "The base URL")
    elif kind == "ollama":
        address = _ollama_address()
    else:
        address = _split(os.environ.get("OPENAI_BASE_URL", "").strip() or OPENAI_URL, "OPENAI_BASE_URL")
    host = address.hostname or ""
    is_openai = (
        address.scheme == "https"
        and address.port in (None, 443)
        and (host == "api.openai.com" or host.endswith(".api.openai.com"))
    )
    is_ollama = kind == "ollama" or address.port == OLLAMA_PORT
    path = address.path.rstrip("/").removesuffix("/chat/completions")
    if (is_ollama or is_openai) and not path.endswith("/v1"):
        path = path.removesuffix("/api") + "/v1"

    key, key_variable = _key(settings, is_openai)
    return Endpoint(
        model=one_line(name),
        url=f"{address.scheme}://{address.netloc}{path}",
        host=host,
        is_openai=is_openai,
        is_ollama=is_ollama,
        timeout=_timeout(),
        key_variable=key_variable,
        key=key,
        query=tuple(parse_qsl(address.query)),
    )


def _is_loopback(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host.rstrip(".") == "localhost"
    address = getattr(address, "ipv4_mapped", None) or address
    return address.is_loopback or address.is_unspecified


def _split(url: str, source: str) -> SplitResult:
    # The address is never repeated in these messages: it may be a key pasted in the wrong place.
    try:
        address = urlsplit(url)
        valid = address.scheme in ("http", "https") and address.hostname and address.port != 0
        (address.hostname or "").encode("idna")
    except ValueError:
        valid = False
    if not valid or not url.isprintable() or " " in url:
        raise UserError(
            f"{source} is not a web address. It starts with http:// or https://, "
            "as in http://localhost:8080/v1."
        )
    if "@" in address.netloc:
        raise UserError(f"{source} holds a user name or password. Put the key in NARRATOR_API_KEY instead.")
    return address


def _ollama_address() -> SplitResult:
    """OLLAMA_HOST as Ollama reads it: the scheme, the host and the port are each optional."""
    given = os.environ.get("OLLAMA_HOST", "").strip().strip("\"'")
    scheme, _, rest = given.rpartition("://")
    if rest.count(":") > 1 and "[" not in rest:
        rest = f"[{rest}]"
    # 0.0.0.0 tells the server where to listen. Windows cannot connect to it.
    rest = re.sub(r"^(0\.0\.0\.0|\[::\])?(?=[:/]|$)", "127.0.0.1", rest, count=1)
    address = _split(f"{scheme or 'http'}://{rest}", "OLLAMA_HOST")
    if not scheme and address.port is None:
        return address._replace(netloc=f"{address.netloc}:{OLLAMA_PORT}")
    return address


def _key(settings: ModelSettings, is_openai: bool) -> tuple[str, str]:
    key, variable = settings.api_key.get_secret_value() if settings.api_key else "", "NARRATOR_API_KEY"
    if is_openai and not key:
        key, variable = os.environ.get("OPENAI_API_KEY", "").strip(), "OPENAI_API_KEY"
        if not key:
            raise UserError(
                "OpenAI needs a key: set OPENAI_API_KEY. "
                "Or leave out --model to use the model on this machine, which needs none."
            )
    if not re.fullmatch(r"[!-~]*", key):
        raise UserError(f"{variable} holds a space or a character that no key has. Copy the key again.")
    return key, variable


def _timeout() -> float:
    try:
        seconds = float(os.environ.get("NARRATOR_TIMEOUT", "").strip() or DEFAULT_TIMEOUT)
    except ValueError:
        seconds = 0
    if not 0 < seconds <= 3600:
        raise UserError("NARRATOR_TIMEOUT must be a number of seconds up to 3600, such as 120.")
    return seconds
