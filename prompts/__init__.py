"""The prompt texts, one file each, and their loader.

A file is a run of messages, each under a line `[system]`, `[user]` or `[assistant]`, with `{name}` for
values.
"""

import re
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from langchain_core.prompts import ChatPromptTemplate

Role = Literal["system", "user", "assistant"]
_ROLES: dict[str, Role] = {"system": "system", "human": "user", "ai": "assistant"}


@dataclass(frozen=True)
class Message:
    role: Role
    content: str


@dataclass(frozen=True)
class Prompt:
    """Rendered messages, and the name of the file that they came from."""

    name: str
    messages: tuple[Message, ...]


@cache
def _template(name: str) -> "ChatPromptTemplate":
    from langchain_core.prompts import ChatPromptTemplate  # slow to import

    source = (files(__name__) / f"{name}.txt").read_text(encoding="utf-8")
    parts = re.split(r"^\[(system|user|assistant)\]\n", source, flags=re.MULTILINE)[1:]
    return ChatPromptTemplate(
        [(role, text.strip()) for role, text in zip(parts[::2], parts[1::2], strict=True)]
    )


def render(name: str, /, **values: str) -> Prompt:
    # Not invoke(): that uploads the story to a tracing service when LANGSMITH_TRACING is set.
    messages = _template(name).format_messages(**values)
    return Prompt(name, tuple(Message(_ROLES[m.type], str(m.content)) for m in messages))
