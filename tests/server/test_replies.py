import json

import httpx
import pytest
from pydantic import BaseModel, Field

from narrator.errors import BadReplyError, ModelError
from narrator.judging import Judge
from narrator.models import open_model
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


SAD = json.dumps({"mood": "It feels sad", "second_mood": "none", "sure": True, "quote": "never came back"})


def judged(model):
    return Judge(model).check("The puppy ran off and never came back.", "sad").verdict


def test_json_in_place_of_thoughts_is_read(server):
    assert judged(server.model(server.says("", reasoning_content=SAD))) == "match"
    assert len(server.requests) == 1


def test_a_schema_that_traps_the_model_in_its_thoughts_is_dropped(server):
    trapped = server.says("", reasoning_content='{"mood": "Well')
    model = server.model(lambda body: trapped if "response_format" in body else server.says(SAD))
    assert judged(model) == "match"


@pytest.mark.parametrize("whole", [SAD, f"Let me think about the puppy. {SAD}"])
def test_an_answer_that_ran_out_of_tokens_is_asked_for_again_with_more(server, whole):
    def answer(body):
        return server.says(whole) if body["max_tokens"] > 1000 else server.says(whole[:25], finish="length")

    assert judged(server.model(answer)) == "match"


def test_a_model_that_loops_gets_no_more_room(server):
    assert judged(server.model(server.says("let " * 100, finish="length"))) == "not_judged"
    assert {body["max_tokens"] for body in server.bodies} == {120}


@pytest.mark.parametrize(("name", "effort"), [("gpt-oss:20b", "low"), ("qwen3", "none")])
def test_ollama_is_asked_for_the_least_thinking_that_the_model_heeds(server, prompt, name, effort):
    server.gives(server.says("", finish="length", reasoning="hm"), server.says("a dog"))
    assert open_model(f"ollama:{name}", server.url).chat(prompt) == "a dog"
    assert server.bodies[-1]["reasoning_effort"] == effort


def test_a_model_that_thinks_on_when_told_not_to_is_asked_to_think_little(server, prompt):
    thinks = server.says("", finish="length", reasoning="hm")
    server.gives(lambda body: server.says("a dog") if body.get("reasoning_effort") == "low" else thinks)
    assert open_model("ollama:renamed", server.url).chat(prompt) == "a dog"


def test_a_refused_pattern_costs_no_schema(server, prompt):
    class Step(BaseModel):
        words: str = Field(pattern="^[a-z ]+$")

    refusal = server.fails(400, "Invalid schema for response_format 'Step': 'pattern' is not permitted.")
    model = server.model(lambda body: refusal if "pattern" in str(body) else server.says(SAD))
    model.chat(prompt, schema=Step)
    assert judged(model) == "match"
    assert ["response_format" in body for body in server.bodies] == [True] * 3


@pytest.mark.parametrize(
    "said",
    [
        "'max_tokens' is too large. This model's maximum context length is 2048",
        "max_tokens=4116 cannot be greater than max_model_len=max_total_tokens=2048.",
    ],
)
def test_room_to_think_shrinks_to_fit_a_small_window(server, prompt, said):
    model = server.model(server.says("", reasoning="hm"), server.fails(400, said), server.says("a dog"))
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
    prompt = Prompt("test", tuple(Message(role, f"{n}\ud800") for n, role in enumerate(roles)))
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
