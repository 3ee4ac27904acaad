"""Reading what a server sent back. The SDK checks none of it."""

import html
import re
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, Field

from narrator.text import printable

_TAGS = "think|thinking|thought|reasoning|seed:think"
_THOUGHT_ENDS = re.compile(
    rf"</(?:{_TAGS})>|\[/THINK\]|◁/think▷|<channel\|>|<\|channel\|>\s*final\b(?:[^<]|<\|constrain\|>)*<\|message\|>",
    re.IGNORECASE,
)
_THOUGHT_BEGINS = re.compile(
    rf"<(?:{_TAGS})>|\[THINK\]|◁think▷|<\|channel\|?>\s*(?:thought|analysis)", re.IGNORECASE
)
_TURN_ENDS = re.compile(r"<\|(?:im_end|eot_id|end|endoftext|return)\|>|<end_of_turn>|<turn\|>|</s>")
_WHOLE_JSON = re.compile(r"[`\s]*(?:json)?\s*\{.*\}", re.DOTALL)
_LOOP = re.compile(r"(.{1,60}?)\1{7}", re.DOTALL)
_MARKERS = re.compile(r"<\|im_start\|>(?:assistant)?|<\|[\w]+\|>|</?answer>")


def _text(content: Any) -> str:
    """Content is a string, null, or a list of typed parts."""
    if isinstance(content, list):
        return "".join(_text(part) for part in content)
    if isinstance(content, dict):
        return _text(content.get("text")) if content.get("type", "text") in ("text", "output_text") else ""
    return content if isinstance(content, str) else ""


Text = Annotated[str, BeforeValidator(_text)]
Count = Annotated[int, BeforeValidator(lambda n: n if type(n) is int and n > 0 else 0)]


class Tokens(BaseModel):
    prompt_tokens: Count = 0
    completion_tokens: Count = 0


class Said(BaseModel):
    content: Text = ""
    refusal: Text = ""
    reasoning: Text = ""
    reasoning_content: Text = ""


class ReplyChoice(BaseModel):
    message: Annotated[Said, BeforeValidator(lambda said: said or {})] = Said()
    finish_reason: Text = ""

    @property
    def refused(self) -> bool:
        return bool(self.message.refusal) or self.finish_reason in ("content_filter", "refusal")

    @property
    def thoughts(self) -> str:
        return (self.message.reasoning or self.message.reasoning_content).strip()

    @property
    def reasoned(self) -> bool:
        content = self.message.content
        # OpenAI hides reasoning: the only sign is a reply that ran out of tokens before it began.
        hidden = not self.answer and self.finish_reason == "length"
        return bool(
            hidden or self.thoughts or _THOUGHT_BEGINS.search(content) or _THOUGHT_ENDS.search(content)
        )

    @property
    def misplaced_json(self) -> str:
        """LM Studio gives a reasoning model's JSON as its thoughts, with no answer."""
        return printable(self.thoughts) if not self.answer and _WHOLE_JSON.fullmatch(self.thoughts) else ""

    @property
    def is_cut_short(self) -> bool:
        """It ran out of tokens before its JSON was whole, and not by saying one thing over and over."""
        stuck = _LOOP.search(self.message.content[-500:])
        return self.finish_reason == "length" and not stuck and not _WHOLE_JSON.match(self.answer)

    @property
    def answer(self) -> str:
        """The content without the model's thoughts or its chat template's markers."""
        parts = [_THOUGHT_BEGINS.split(part)[0] for part in _THOUGHT_ENDS.split(self.message.content)]
        # What stands before the first closing tag is thought, unless an opening tag sets it apart.
        if len(parts) > 1 and (not _THOUGHT_BEGINS.search(self.message.content) or parts[-1].strip()):
            parts = parts[-1:]
        return printable(_MARKERS.sub("", _TURN_ENDS.split("".join(parts))[0])).strip()


class Reply(BaseModel):
    choices: list[ReplyChoice] = Field(min_length=1)
    usage: Annotated[Tokens, BeforeValidator(lambda u: u if isinstance(u, dict) else {})] = Tokens()


def complaint(body: object) -> str:
    """The words of an error body, in any of the shapes that servers give it."""
    if isinstance(body, dict):
        names = ("error", "message", "detail", "msg", "loc", "param", "code", "metadata", "raw")
        return " ".join(filter(None, (complaint(body.get(name)) for name in names)))
    if isinstance(body, list):
        return " ".join(map(complaint, body))
    return body if isinstance(body, str) and page_words(body) is None else ""


def page_words(body: object) -> str | None:
    """The text of a web page, or None if this is not one."""
    if not (isinstance(body, str) and body.lstrip().startswith("<")):
        return None
    return html.unescape(re.sub(r"(?is)<(script|style)\b.*?(</\1>|$)|<[^<>]*>", " ", body[:100_000]))
