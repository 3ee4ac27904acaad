"""The back end: sends a request until it has an answer or a reason to stop."""

import threading
from typing import TYPE_CHECKING

from pydantic import BaseModel, ValidationError

from narrator.errors import BadReplyError, ModelError
from narrator.models.base import Model, Watcher
from narrator.models.server.dialect import ROOM_TO_FINISH, Dialect, Request
from narrator.models.server.endpoint import find_endpoint
from narrator.models.server.pacing import Pace, Retries
from narrator.models.server.reply import Reply, ReplyChoice
from narrator.models.server.request_errors import RequestError
from narrator.settings import ModelSettings
from prompts import Prompt

if TYPE_CHECKING:
    from narrator.models.server.connection import Connection

USELESS_AFTER = 6
"""A model that has given this many bad replies and no good one counts as down."""


class ServerModel(Model):
    def __init__(self, settings: ModelSettings, watcher: Watcher) -> None:
        super().__init__(settings.model)
        self.endpoint = find_endpoint(settings)
        self._dialect = Dialect(self.endpoint)
        self._pace = Pace(watcher.waiting)
        self._lock = threading.Lock()
        self._connection: Connection | None = None
        self._has_answered = False
        self._bad_replies = 0

    @property
    def remote_host(self) -> str | None:  # type: ignore[override]
        return self.endpoint.remote_host()

    def prepare(self) -> None:
        self._connect()

    def chat(
        self,
        prompt: Prompt,
        *,
        max_tokens: int = 80,
        temperature: float = 0.0,
        seed: int = 0,
        schema: type[BaseModel] | None = None,
    ) -> str:
        retries = Retries(self._pace)
        while True:
            room = self._dialect.room
            request = self._dialect.request(prompt, max_tokens + room, temperature, seed, schema)
            try:
                choice = self._send(request, self.endpoint.timeout * (3 if room > ROOM_TO_FINISH else 1))
            except RequestError as error:
                refusal = error.status in (400, 422, 500)
                if refusal and self._dialect.learn_from_refusal(request, room, error.said):
                    continue
                if error.may_pass and retries.again(error):
                    continue
                self._pace.waiting("")
                raise error.explain(self.endpoint) from None

            if choice.refused:
                raise self._bad_reply("refused to answer, or its server filtered the reply")
            answer = choice.misplaced_json if schema else ""
            if not answer and self._dialect.learn_from_reply(request, room, choice, wants_json=bool(schema)):
                continue
            if answer := answer or choice.answer:
                self._has_answered = True
                return answer
            if not choice.reasoned:
                raise self._bad_reply("sent an empty reply")
            # A model that has answered before has only thought too long about this one.
            raise (BadReplyError if self._has_answered else ModelError)(
                f"The model {self.endpoint.model} sent only its reasoning and no answer, even with extra "
                "tokens to think in. Turn its thinking off on the server, or choose another model."
            )

    def model_names(self) -> list[str]:
        """The names that the server lists. Empty if it will not say: not every server has a list."""
        try:
            body = self._connect().models(min(self.endpoint.timeout, 10))
        except RequestError:
            return []
        listed = body.get("data") if isinstance(body, dict) else body
        entries = listed if isinstance(listed, list) else []
        return [self.endpoint.quote(str(e["id"])) for e in entries if isinstance(e, dict) and "id" in e]

    def _connect(self) -> "Connection":
        with self._lock:
            if self._connection is None:
                from narrator.models.server.connection import Connection

                self._connection = Connection(self.endpoint)
            return self._connection

    def _send(self, request: Request, seconds: float) -> ReplyChoice:
        connection = self._connect()
        if held := self._pace.wait():
            raise RequestError("status", status=429, wait=held).explain(self.endpoint)
        body = connection.chat(request, seconds)
        try:
            reply = Reply.model_validate(body)
        except ValidationError:
            raise RequestError("garbled", "a reply with no choices") from None
        self._count(reply.usage.prompt_tokens, reply.usage.completion_tokens)
        if reply.choices[0].finish_reason == "error":
            raise RequestError("dropped")
        self._pace.answered()
        return reply.choices[0]

    def _bad_reply(self, cause: str) -> ModelError:
        with self._lock:
            self._bad_replies += 1
            useless = not self._has_answered and self._bad_replies >= USELESS_AFTER
        if useless:
            return ModelError(f"The model {self.endpoint.model} {cause}, every time. Choose another model.")
        return BadReplyError(f"The model {self.endpoint.model} {cause}.")
