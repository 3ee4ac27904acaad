import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import httpcore2
import httpx
import pytest

from narrator.errors import BadReplyError, ModelError
from narrator.models import Watcher, open_model
from narrator.models.server import connection
from narrator.models.server.connection import retry_after
from narrator.models.server.pacing import Pace, Retries
from narrator.models.server.request_errors import RequestError

PASSING_TROUBLE = [
    (httpx.Response(200, json={"choices": None}), "no choices"),
    (httpx.Response(200, json={"choices": []}), "no choices"),
    (httpx.Response(200, json=[1]), "no choices"),
    (httpx.Response(200, html="<html>Sign in</html>"), "a web page"),
    (httpx.Response(200, text='{"choices": ['), "broken JSON"),
    (httpx.Response(200, json={"error": {"message": "provider down", "code": 502}}), "provider down"),
    (httpx.Response(503, html="<h1>Down</h1>"), "status 503"),
    (httpcore2.ConnectError("refused"), "Could not reach"),
    (httpcore2.RemoteProtocolError("disconnected"), "dropped the connection"),
]


@pytest.mark.parametrize(("trouble", "cause"), PASSING_TROUBLE)
def test_trouble_is_retried_and_given_up_on_within_seconds(server, prompt, waits, trouble, cause):
    model = server.model(trouble, trouble, server.says("a dog"), trouble)
    assert model.chat(prompt) == "a dog"
    assert waits[0] < waits[1]
    waits.clear()

    with pytest.raises(ModelError, match=cause) as raised:
        model.chat(prompt)
    assert not isinstance(raised.value, BadReplyError)
    assert len(server.requests) == 3 + 4
    assert sum(waits) < 4


def test_a_server_that_stays_down_costs_one_try_a_request_until_it_is_back(server, prompt):
    model = server.model(*[server.fails(500)] * 6, server.says(), server.fails(500), server.says("back"))
    for _ in range(3):
        with pytest.raises(ModelError):
            model.chat(prompt)
    assert len(server.requests) == 6
    model.chat(prompt)
    assert model.chat(prompt) == "back"


@pytest.mark.parametrize(
    ("status", "said", "advice"),
    [
        (401, "no", "needs a key"),
        (404, "The model `teller` does not exist", "no model called 'teller'"),
        (404, "", "usually ends in /v1"),
        (429, "insufficient_quota", "out of credit"),
        (400, "something odd", "something odd"),
        (404, "No endpoints found matching your data policy", r"\(status 404\). It said: .*data policy"),
        (429, "Rate limit exceeded: free-models-per-day", "usage limit .* later. It said: .*per-day"),
        (403, "Your country is not supported", r"\(status 403\). It said: Your country"),
    ],
)
def test_lasting_trouble_is_not_retried(server, prompt, status, said, advice):
    with pytest.raises(ModelError, match=advice):
        server.model(server.fails(status, said)).chat(prompt)
    assert len(server.requests) == 1


def test_a_web_filters_page_is_quoted_and_not_taken_for_a_missing_key(server, prompt):
    page = "<html><style>p {}</style><h1>Blocked &amp; logged</h1><p>Category: AI tokens</p></html>"
    with pytest.raises(ModelError, match=r"web filter. It said: Blocked & logged Category: AI tokens$"):
        server.model(httpx.Response(403, html=page)).chat(prompt)


def test_an_untrusted_certificate_is_named(server, prompt):
    with pytest.raises(ModelError, match="certificate is not trusted"):
        server.model(httpcore2.ConnectError("[SSL: CERTIFICATE_VERIFY_FAILED] self-signed")).chat(prompt)


@pytest.mark.parametrize(
    ("status", "said", "state"), [(503, "Loading model", "still loading"), (429, "Slow down", "busy")]
)
def test_a_busy_server_is_waited_for_about_a_minute_and_the_user_is_told(
    server, prompt, waits, status, said, state
):
    told, watcher = [], Watcher()
    watcher.waiting = told.append
    server.gives(lambda _: server.says("a dog") if 40 < sum(waits) < 99 else server.fails(status, said))
    model = open_model("teller", server.url, watcher=watcher)
    assert model.chat(prompt) == "a dog"
    assert state in told[0]
    assert told[-1] == ""

    waits.append(99)
    before = sum(waits)
    for _ in range(5):
        with pytest.raises(ModelError, match=said):
            model.chat(prompt)
    assert 55 < sum(waits) - before < 90


def test_retry_after_is_honoured(server, prompt, waits):
    assert server.model(server.fails(429, retry_after="7"), server.says("a dog")).chat(prompt) == "a dog"
    assert waits == [pytest.approx(7)]


def test_retry_after_holds_back_every_thread(waits):
    pace = Pace(print)
    pace.hold(5)
    other = threading.Thread(target=pace.wait)
    other.start()
    other.join()
    assert waits == [pytest.approx(5)]


def test_a_request_that_keeps_losing_to_others_keeps_its_place():
    pace, limited = Pace(print), RequestError("status", status=429, wait=1)
    retries = Retries(pace)
    for _ in range(20):
        pace.answered()
        assert retries.again(limited)
    assert not all(retries.again(limited) for _ in range(7))


def test_a_very_long_retry_after_is_reported_and_still_honoured(server, prompt, waits):
    model = server.model(server.fails(429, retry_after="3600"))
    for _ in range(2):
        with pytest.raises(ModelError, match="in 3600 seconds"):
            model.chat(prompt)
    assert (len(server.requests), waits) == (1, [])


def test_every_form_of_retry_after():
    soon = format_datetime(datetime.now(UTC) + timedelta(hours=1), usegmt=True)
    assert retry_after({"retry-after": soon}) == pytest.approx(3600, abs=60)
    assert retry_after({"retry-after": "1", "retry-after-ms": "250"}) == 0.25
    assert retry_after({"retry-after": "-3"}) == 0
    assert [retry_after({"retry-after": odd}) for odd in ("", "soon", "nan", "inf")] == [None] * 4


def test_a_time_out_is_said_and_not_retried(server, prompt):
    with pytest.raises(ModelError, match="within 60 seconds"):
        server.model(httpcore2.ReadTimeout()).chat(prompt)
    assert [request.extensions["timeout"]["read"] for request in server.requests] == [60]


def test_a_reply_that_trickles_for_ever_times_out(server, prompt, monkeypatch):
    clock = iter(range(0, 1000, 20))
    monkeypatch.setattr(connection, "monotonic", lambda: next(clock))
    with pytest.raises(ModelError, match="timed out"):
        server.model(lambda _: httpx.Response(200, content=iter(lambda: b" ", None))).chat(prompt)


@pytest.mark.loopback
def test_a_real_listener_that_never_answers_times_out(prompt, monkeypatch):
    monkeypatch.setenv("NARRATOR_TIMEOUT", "0.2")
    with socket.create_server(("127.0.0.1", 0)) as silent, pytest.raises(ModelError, match="timed out"):
        open_model("teller", f"http://127.0.0.1:{silent.getsockname()[1]}/v1").chat(prompt)


def test_many_requests_are_in_flight_at_once_and_all_adapt(server, prompt):
    together = threading.Barrier(32, timeout=20)

    def answer(body):
        together.wait()
        return (
            server.fails(400, "no temperature") if "temperature" in body else server.says(str(body["seed"]))
        )

    model = server.model(answer)
    with ThreadPoolExecutor(32) as pool:
        answers = list(pool.map(lambda seed: model.chat(prompt, seed=seed), range(32)))
    assert answers == [str(seed) for seed in range(32)]
    assert model.usage.output_tokens == 32 * 3
