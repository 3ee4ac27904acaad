import httpx
import pytest
from pydantic import BaseModel

from narrator.errors import BadReplyError, ModelError
from narrator.models.server.model import USELESS_AFTER
from prompts import Message, Prompt


class Answer(BaseModel):
    mood: str
    sure: bool = True


def test_a_plain_exchange(server, prompt):
    model = server.model(server.says(" a dog barked\n"))
    assert model.chat(prompt, max_tokens=20, temperature=0.5, seed=2**40 + 3) == "a dog barked"
    assert server.bodies == [
        {
            "model": "teller",
            "messages": [
                {"role": "system", "content": "Tell stories."},
                {"role": "user", "content": "Go on."},
            ],
            "max_tokens": 20,
            "temperature": 0.5,
            "seed": 3,
        }
    ]
    assert (model.usage.prompt_tokens, model.usage.output_tokens) == (7, 3)


def test_a_reply_cut_short_is_returned(server, prompt):
    assert server.model(server.says("a dog and", finish="length")).chat(prompt) == "a dog and"
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    "content",
    [
        "<think>A dog?\nYes.</think>\n\na dog",
        "A dog? Yes.</think>a dog",
        "<THINKING>hm</THINKING> a dog",
        "<think>one</think><think>two</think>a dog",
        "a dog<think>was that right",
        "a dog<think>was that right?</think>",
        "[THINK]hm[/THINK]a dog",
        "<|channel>thought\nhm<channel|>a dog",
        "<|channel>thought\n<channel|>a dog<turn|>",
        "<|channel|>analysis<|message|>hm<|end|><|start|>assistant<|channel|>final<|message|>a dog<|return|>",
        "a dog<|im_end|>\n<|im_start|>user\nmore",
        "a \x1b[31mdog\x00",
        [{"type": "thinking", "text": "hm"}, {"type": "text", "text": "a dog"}],
    ],
)
def test_only_the_answer_is_kept(server, prompt, content):
    assert server.model(server.says(content)).chat(prompt) == "a dog"


@pytest.mark.parametrize(
    "first",
    [
        {"content": "", "reasoning": "Let me see"},
        {"content": None, "reasoning_content": "Let me see"},
        {"content": "<think>Let me see"},
        {"content": "", "finish": "length"},
    ],
)
def test_a_reasoning_model_is_given_room_from_then_on(server, prompt, first):
    model = server.model(server.says(**first), server.says("a dog"))
    assert model.chat(prompt, max_tokens=20) == model.chat(prompt, max_tokens=20) == "a dog"
    assert [body["max_tokens"] for body in server.bodies] == [20, 4116, 4116]


def test_reasoning_alone_is_an_error_that_names_the_cause(server, prompt):
    with pytest.raises(ModelError, match="only its reasoning") as raised:
        server.model(server.says("", reasoning="Let me see")).chat(prompt)
    assert not isinstance(raised.value, BadReplyError)
    assert len(server.requests) == 2


def test_room_to_think_shrinks_to_fit_a_small_window(server, prompt):
    too_long = server.fails(400, "'max_tokens' is too large. This model's maximum context length is 2048")
    model = server.model(server.says("", reasoning="hm"), too_long, server.says("a dog"))
    assert model.chat(prompt, max_tokens=20) == "a dog"
    assert server.bodies[-1]["max_tokens"] == 1044


@pytest.mark.parametrize("status", [400, 422])
@pytest.mark.parametrize("name", ["response_format", "max_tokens", "temperature", "seed"])
def test_a_refused_parameter_is_dropped_once_and_for_all(server, prompt, name, status):
    refusal = server.fails(status, f"Unsupported parameter: '{name}' is not supported with this model.")
    model = server.model(refusal, server.says("{}"))
    assert model.chat(prompt, schema=Answer) == model.chat(prompt, schema=Answer) == "{}"
    assert [name in body for body in server.bodies] == [True, False, False]
    assert ("max_completion_tokens" in server.bodies[-1]) == (name == "max_tokens")


def test_one_refusal_follows_another(server, prompt):
    model = server.model(
        server.fails(400, "'max_tokens' is not supported. Use 'max_completion_tokens' instead."),
        server.fails(400, "'temperature' does not support 0.0"),
        server.says("a dog"),
    )
    assert model.chat(prompt, max_tokens=9) == "a dog"
    assert server.bodies[-1]["max_completion_tokens"] == 9


def test_a_refusal_that_adapting_does_not_cure_ends(server, prompt):
    with pytest.raises(ModelError, match="bad temperature"):
        server.model(server.fails(400, "bad temperature")).chat(prompt)
    assert len(server.requests) == 2


def test_a_schema_is_sent_in_strict_form(server, prompt):
    server.model(server.says("{}")).chat(prompt, schema=Answer)
    sent = server.bodies[0]["response_format"]["json_schema"]
    assert sent["strict"]
    assert sent["schema"]["required"] == ["mood", "sure"]
    assert sent["schema"]["additionalProperties"] is False


def test_roles_alternate(server):
    roles = ["system", "user", "user", "assistant", "user", "system"]
    prompt = Prompt("test", tuple(Message(role, f"{n}\ud800") for n, role in enumerate(roles)), {})
    server.model(server.fails(400, "System role not supported"), server.says()).chat(prompt)
    first, second = ([(m["role"], m["content"].split()) for m in body["messages"]] for body in server.bodies)
    assert first == [("system", ["0"]), ("user", ["1", "2"]), ("assistant", ["3"]), ("user", ["4", "5"])]
    assert second == [("user", ["0", "1", "2"]), ("assistant", ["3"]), ("user", ["4", "5"])]


def test_refusals_and_blanks_are_bad_replies_and_not_outages(server, prompt):
    for reply, cause in [
        (server.says(None, refusal="I can't help with that."), "refused"),
        (server.says("The ghost", finish="content_filter"), "filtered"),
        (server.fails(400, "blocked by the content management policy"), "content filter"),
        (server.fails(400, "exceeds the available context size"), "too long"),
        (server.says(" \n"), "empty"),
        (httpx.Response(200, json={"choices": [{"message": None}], "usage": None}), "empty"),
    ]:
        with pytest.raises(BadReplyError, match=cause):
            server.model(reply).chat(prompt)


def test_a_model_that_never_says_anything_counts_as_down(server, prompt):
    model = server.model(server.says(""))
    for _ in range(USELESS_AFTER - 1):
        with pytest.raises(BadReplyError):
            model.chat(prompt)
    with pytest.raises(ModelError, match="every time"):
        model.chat(prompt)
