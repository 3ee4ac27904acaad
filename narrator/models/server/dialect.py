"""How to word a request for one server, learnt from what it refuses and how it replies."""

import json
import re
from typing import Any

from pydantic import BaseModel

from narrator.models.server.endpoint import Endpoint
from narrator.models.server.reply import ReplyChoice
from narrator.text import printable
from prompts import Prompt

Request = dict[str, Any]
# Tokens on top of what the caller asked for.
ROOM_TO_FINISH, ROOM_TO_THINK = 512, 4096

# Each optional parameter, and the words by which a server objects to it.
_OBJECTIONS = {
    "response_format": r"response.format|schema|structured.output|guided|grammar|pattern|regex",
    "reasoning_effort": r"reasoning.effort|\bthink(ing)?\b",
    "temperature": r"temperature",
    "seed": r"\b(random_)?seed\b",
    "store": r"\bstore\b",
    "max_tokens": r"max.tokens",
    "max_completion_tokens": r"max.completion.tokens",
}
_NO_SYSTEM = re.compile(r"system.{0,12}(role|message|prompt|instruction)|role.{0,60}system|must alternate")
TOO_LONG = re.compile(
    r"context.(length|size|window)|too (large|long)|maximum context|max.model.len"
    r"|tokens.{0,60}(greater than|less than|at most|exceed|<=|should be \[)"
)


class Dialect:
    """Shared by threads without a lock: a lesson lost in a race is only learnt again."""

    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint = endpoint
        self._refused = {"max_tokens"} if endpoint.is_openai else {"store"}
        self._room, self._most_room = 0, ROOM_TO_THINK
        self._effort = ""

    @property
    def room(self) -> int:
        return min(self._room, self._most_room)

    def request(
        self, prompt: Prompt, limit: int, temperature: float, seed: int, schema: type[BaseModel] | None
    ) -> Request:
        refused = self._refused.copy()
        request: Request = {
            "model": self._endpoint.model,
            "messages": _messages(prompt, system="system" not in refused),
            # Never both: Ollama ignores the newer name, and OpenAI's reasoning models refuse the older.
            "max_completion_tokens" if "max_tokens" in refused else "max_tokens": limit,
            "temperature": temperature,
            "seed": seed % 2**31,
            "store": False,
        }
        if self._effort:
            request["reasoning_effort"] = self._effort
        if schema:
            request["response_format"] = _response_format(schema, patterns="pattern" not in refused)
        return {name: value for name, value in request.items() if name not in refused}

    def learn_from_refusal(self, request: Request, room: int, objection: str) -> bool:
        """Says whether the next request will differ."""
        objection = objection.lower()
        if TOO_LONG.search(objection):
            # With no room added it is the text that is too long, which says nothing of the next one.
            if room:
                self._most_room = min(self._most_room, room // 4 if room > 64 else 0)
            return room > 0
        if "limit was reached" in objection:  # OpenAI's way of saying that reasoning used up every token
            self._make_room_to_think()
            return self.room > room
        found = {n for n, words in _OBJECTIONS.items() if n in request and re.search(words, objection)}
        if "response_format" in found and '"pattern": "' in json.dumps(request["response_format"]):
            found = {"pattern"}  # many servers take a schema without one
        if not found and request["messages"][0]["role"] == "system" and _NO_SYSTEM.search(objection):
            found = {"system"}
        self._refused.update(found)
        return bool(found)

    def learn_from_reply(self, request: Request, room: int, choice: ReplyChoice, *, wants_json: bool) -> bool:
        """Says whether the reply fell short, and the next request will differ."""
        if choice.reasoned:
            self._make_room_to_think()
            if choice.thoughts and request.get("reasoning_effort") == "none":
                self._effort = "low"
        if choice.answer:
            if not (wants_json and choice.is_cut_short):
                return False
            # Words in place of JSON may be thoughts with no tag.
            begun = room < ROOM_TO_FINISH and choice.answer.lstrip("`json \n").startswith("{")
            self._room = max(self._room, ROOM_TO_FINISH if begun else ROOM_TO_THINK)
            return self.room > room
        if not choice.reasoned:
            return False
        if self.room > room or request.get("reasoning_effort", self._effort) != self._effort:
            return True
        # Some servers hold the thoughts to the schema, and the model then never reaches its answer.
        if "response_format" in request and choice.finish_reason != "length":
            self._refused.add("response_format")
            return True
        return False

    def _make_room_to_think(self) -> None:
        self._room = ROOM_TO_THINK
        # Ollama can turn thinking off, except in gpt-oss, which ignores that and thinks at length.
        can_stop = self._endpoint.is_ollama and "gpt-oss" not in self._endpoint.model.lower()
        self._effort = self._effort or ("none" if can_stop else "low")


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


def _response_format(schema: type[BaseModel], *, patterns: bool) -> dict[str, Any]:
    import openai

    # The SDK's one public way to a schema in the strict form that OpenAI requires.
    strict = openai.pydantic_function_tool(schema)["function"]["parameters"]
    if not patterns:
        strict = json.loads(json.dumps(strict), object_hook=_without_pattern)
    name = re.sub(r"[^A-Za-z0-9_-]", "_", schema.__name__)
    return {"type": "json_schema", "json_schema": {"name": name, "schema": strict, "strict": True}}


def _without_pattern(part: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in part.items() if key != "pattern" or not isinstance(value, str)}
