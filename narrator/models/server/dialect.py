"""How to word a request for one server, learnt from what it refuses."""

import re
from functools import lru_cache
from typing import Any

from pydantic import BaseModel

from narrator.models.server.endpoint import Endpoint
from narrator.text import printable
from prompts import Prompt

Request = dict[str, Any]
THINKING_TOKENS = 4096

# Each optional parameter, and the words by which a server objects to it.
_OBJECTIONS = {
    "response_format": r"response.format|json.schema|structured.output|guided|grammar",
    "reasoning_effort": r"reasoning.effort|\bthink(ing)?\b",
    "temperature": r"temperature",
    "seed": r"\b(random_)?seed\b",
    "store": r"\bstore\b",
    "max_tokens": r"max.tokens",
    "max_completion_tokens": r"max.completion.tokens",
}
_NO_SYSTEM = re.compile(r"system.{0,12}(role|message|prompt|instruction)|role.{0,60}system|must alternate")
TOO_LONG = re.compile(r"context.(length|size|window)|too (large|long)|maximum context")


class Dialect:
    """Shared by threads without a lock: what it has learnt only ever grows."""

    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint = endpoint
        self._refused = {"max_tokens"} if endpoint.is_openai else {"store"}
        self.thinks = False

    def request(
        self, prompt: Prompt, max_tokens: int, temperature: float, seed: int, schema: type[BaseModel] | None
    ) -> Request:
        refused = self._refused.copy()
        # Never both: Ollama ignores the newer name, and OpenAI's reasoning models refuse the older.
        limit = "max_completion_tokens" if "max_tokens" in refused else "max_tokens"
        request: Request = {
            "model": self._endpoint.model,
            "messages": _messages(prompt, system="system" not in refused),
            limit: max_tokens,
            "temperature": temperature,
            "seed": seed % 2**31,
            "store": False,
        }
        if self.thinks:
            request[limit] += THINKING_TOKENS // (4 if "long thoughts" in refused else 1)
            request["reasoning_effort"] = "none" if self._endpoint.is_ollama else "low"
        if schema:
            request["response_format"] = _response_format(schema)
        return {name: value for name, value in request.items() if name not in refused}

    def adapt(self, request: Request, objection: str) -> bool:
        """Learns from a refused request, and says whether the next will differ."""
        objection = objection.lower()
        limit = request.get("max_tokens") or request.get("max_completion_tokens") or 0
        if TOO_LONG.search(objection):
            found = {"long thoughts"} if limit > THINKING_TOKENS else set()
        elif "limit was reached" in objection:
            # OpenAI's way of saying that reasoning used up every token.
            self.thinks = True
            return 0 < limit < THINKING_TOKENS // 4
        else:
            found = {n for n, words in _OBJECTIONS.items() if n in request and re.search(words, objection)}
            if not found and request["messages"][0]["role"] == "system" and _NO_SYSTEM.search(objection):
                found = {"system"}
        self._refused.update(found)
        return bool(found)


def _messages(prompt: Prompt, *, system: bool) -> list[dict[str, str]]:
    """Neighbours with the same role are joined: many chat templates insist that roles alternate."""
    messages: list[dict[str, str]] = []
    for message in prompt.messages:
        role = "user" if message.role == "system" and (messages or not system) else message.role
        if messages and messages[-1]["role"] in (role, message.role):
            messages[-1]["content"] += "\n\n" + printable(message.content)
        else:
            messages.append({"role": role, "content": printable(message.content)})
    return messages


@lru_cache(maxsize=8)  # the judge's is always the same, and each turn has one of its own
def _response_format(schema: type[BaseModel]) -> dict[str, Any]:
    import openai

    # The SDK's one public way to a schema in the strict form that OpenAI requires.
    strict = openai.pydantic_function_tool(schema)["function"]["parameters"]
    name = re.sub(r"[^A-Za-z0-9_-]", "_", schema.__name__)
    return {"type": "json_schema", "json_schema": {"name": name, "schema": strict, "strict": True}}
