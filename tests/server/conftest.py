import json

import httpx
import pytest

from narrator.models import open_model
from narrator.models.server import pacing
from prompts import Message, Prompt


class Server:
    """A chat server behind respx. It gives its replies in order, and then the last one for ever."""

    url = "http://llm.test/v1"

    def __init__(self, router):
        self._router = router
        self.requests = []

    @staticmethod
    def says(content="a dog barked", finish="stop", **message):
        choice = {"message": {"role": "assistant", "content": content, **message}, "finish_reason": finish}
        usage = {"prompt_tokens": 7, "completion_tokens": 3}
        return httpx.Response(200, json={"choices": [choice], "usage": usage})

    @staticmethod
    def fails(status, message="", **headers):
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        return httpx.Response(status, json={"error": {"message": message}}, headers=headers)

    def gives(self, *replies, url=url):
        waiting = list(replies)

        def answer(request):
            self.requests.append(request)
            reply = waiting.pop(0) if len(waiting) > 1 else waiting[0]
            if isinstance(reply, Exception):
                raise reply
            if callable(reply):
                return reply(json.loads(request.content))
            return httpx.Response(reply.status_code, headers=reply.headers, content=reply.content)

        self._router.post(url + "/chat/completions").mock(side_effect=answer)

    def model(self, *replies):
        self.gives(*replies)
        return open_model("openai:teller", self.url)

    @property
    def bodies(self):
        return [json.loads(request.content) for request in self.requests]


@pytest.fixture
def server(respx_mock):
    return Server(respx_mock)


@pytest.fixture
def prompt():
    return Prompt("test", (Message("system", "Tell stories."), Message("user", "Go on.")))


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    """The pauses between retries, on a clock that does not really wait."""
    slept = []
    monkeypatch.setattr(pacing, "sleep", slept.append)
    monkeypatch.setattr(pacing, "monotonic", lambda: sum(slept) + len(slept) * 1e-6)
    return slept
