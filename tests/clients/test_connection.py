"""The client's retries and streams, against scripted answers and a clock that only they move."""

import json
import ssl
from datetime import UTC, datetime
from types import SimpleNamespace

import httpx
import pytest

from finalcard_client import Client, NoAnswer, Problem, retrying, sse
from finalcard_client.synchronous import bots, waiting

LOST, REFUSED = httpx.ReadError("lost"), httpx.ConnectError("refused")


@pytest.fixture(autouse=True)
def pauses(monkeypatch):
    slept = []
    monkeypatch.setattr(retrying, "time", SimpleNamespace(monotonic=lambda: sum(slept)))
    monkeypatch.setattr(waiting, "sleep", slept.append)
    return slept


def scripted(*answers, **options):
    """A client that gets these answers, and the last for ever. `sent` has its requests."""
    sent = []

    def answer(request):
        sent.append(SimpleNamespace(url=request.url, headers=request.headers.copy()))
        if isinstance(given := answers[min(len(sent), len(answers)) - 1], Exception):
            raise given
        return given

    http = httpx.Client(transport=httpx.MockTransport(answer))
    client = Client("http://service.test/", "secret\n", http=http, **options)
    client.sent = sent
    return client


def ok(body):
    return httpx.Response(200, json=body)


def listed(*results):
    return ok({"results": results, "next": None})


def problem(status, code, **headers):
    body = {"status": status, "code": code, "detail": "In words."}
    headers |= {"Content-Type": "application/problem+json", "Request-Id": "r1"}
    return httpx.Response(status, json=body, headers=headers)


def stream(*chunks):
    def content():
        for chunk in chunks:
            if isinstance(chunk, Exception):
                raise chunk
            yield chunk

    return httpx.Response(200, content=content(), headers={"Content-Type": "text/event-stream"})


def test_a_post_keeps_one_key_through_every_kind_of_failure_and_waits_as_told(pauses):
    slow_down = problem(429, "throttled", **{"Retry-After": "7"})
    proxy = httpx.Response(502, text="<h1>Bad gateway</h1>")
    client = scripted(LOST, slow_down, proxy, problem(500, "internal_error"), ok({"id": 1}))

    assert client.resign("match") == client.resign("match") == {"id": 1}

    *tries, other = (request.headers["Idempotency-Key"] for request in client.sent)
    assert (len(tries), len(set(tries)), other in tries) == (5, 1, False)
    assert [int(pause) for pause in pauses] == [0, 7, 0, 0]
    assert client.sent[0].headers["Authorization"] == "Bearer secret"


def test_a_broken_tls_record_is_a_lost_connection_like_any_other():
    broken, message = ssl.SSLError("bad record mac"), b"event: turn\ndata: {}\n\n"

    assert scripted(broken, ok({"id": 1})).view("m") == {"id": 1}
    assert next(scripted(stream(broken), stream(message)).stream())["event"] == "turn"


def test_a_refusal_is_raised_at_once():
    client = scripted(problem(409, "illegal_move"))

    with pytest.raises(Problem, match=r"^In words\.$") as raised:
        client.resign("m")

    assert (raised.value.code, raised.value.request_id) == ("illegal_move", "r1")
    assert (raised.value.is_lost_race, len(client.sent)) == (False, 1)


@pytest.mark.parametrize("ask", [lambda c: c.view("m"), lambda c: next(c.stream())])
def test_it_gives_up_within_its_patience(ask, pauses):
    with pytest.raises(NoAnswer, match=r"GET http://service\.test/api/v1/.*refused"):
        ask(scripted(REFUSED, patience=30))

    assert 20 <= sum(pauses) <= 30


def test_a_wait_longer_than_its_patience_is_not_begun(pauses):
    with pytest.raises(Problem) as raised:
        scripted(problem(429, "throttled", **{"Retry-After": "600"})).create_match()

    assert (raised.value.code, pauses) == ("throttled", [])


def test_an_address_that_is_not_the_services_is_named_at_once(pauses):
    with pytest.raises(NoAnswer, match="got 301, but not from Final Card"):
        scripted(httpx.Response(301, headers={"Location": "https://other.test"})).view("m")
    with pytest.raises(ValueError, match="begins with http"):
        Client("localhost:8000")

    assert pauses == []


def test_a_delete_that_finds_nothing_is_done_only_if_an_earlier_try_may_have_done_it():
    gone = problem(404, "not_found")

    assert scripted(LOST, gone).request("DELETE", "/tokens/1") is None
    with pytest.raises(Problem):
        scripted(REFUSED, gone).request("DELETE", "/tokens/1")


def test_pages_are_followed_at_the_clients_own_address():
    elsewhere = "http://internal.test/api/v1/me/matches?cursor=a%2Bb"
    client = scripted(
        ok({"results": [1], "next": elsewhere}), LOST, ok({"results": [2], "next": None})
    )

    assert list(client.matches(since=datetime(2030, 1, 2, tzinfo=UTC), daily=None)) == [1, 2]

    assert dict(client.sent[0].url.params) == {"since": "2030-01-02T00:00:00+00:00"}
    assert client.sent[-1].url == elsewhere.replace("internal", "service")


def test_a_stream_resumes_after_its_last_whole_message_and_ends_with_the_final_view():
    said = json.dumps({"text": "two\u2028lines"}, ensure_ascii=False).encode()
    client = scripted(
        stream(b": alive\n\nid: 1\ndata: " + said[:14], said[14:] + b"\n\nid: 2\ndata: 2", LOST),
        problem(503, "unavailable"),
        stream(b"id: 2\ndata: 22\n\nevent: view\ndata: {"),
        httpx.Response(204),
        ok({"status": "finished"}),
    )

    assert [(each["event"], each["data"]) for each in client.follow("m")] == [
        ("message", {"text": "two\u2028lines"}),
        ("message", 22),
        ("view", {"status": "finished"}),
    ]
    assert [each.headers.get("Last-Event-ID") for each in client.sent[:4]] == [None, "1", "1", "2"]


def test_after_a_restore_a_stream_resumes_from_where_the_service_is():
    view = b'event: view\ndata: {"status": "playing", "version": 9}\n\n'
    client = scripted(stream(b"id: 40\ndata: {}\n\n"), stream(view), httpx.Response(204), ok({}))

    list(client.follow("m"))

    assert [sent.headers.get("Last-Event-ID") for sent in client.sent[:3]] == [None, "40", "9"]


def test_a_bot_plays_at_once_when_the_service_comes_back_restored():
    seats = {"id": "m", "status": "playing", "my_seats": [0], "seats": [{"away": False}], "seat": 0}
    waiting = seats | {"version": 40, "turn": 1}
    restored = seats | {"version": 9, "turn": 0, "turn_id": 3, "legal": [{"type": "draw"}]}
    ended = seats | {"status": "finished"}
    client = scripted(httpx.ConnectError("down"), ok(restored), ok({"view": ended}))

    assert bots.play(client, lambda view: view["legal"][0], waiting) == ended
    assert [sent.url.path.split("/")[-1] for sent in client.sent] == ["events", "m", "commands"]


def test_each_connection_renews_its_patience_and_is_told_of_until_the_token_is_revoked():
    outages = [answer for _ in range(20) for answer in (stream(LOST), REFUSED, REFUSED)]
    client, connections = scripted(*outages, problem(401, "unauthenticated"), patience=1), []

    with pytest.raises(Problem) as raised:
        next(client.stream(on_connect=lambda: connections.append(1)))

    assert (raised.value.status, len(connections)) == (401, 20)


PAGE = httpx.Response(200, html="<h1>Sign in to the Wi-Fi</h1>")
FALSE_JSON = httpx.Response(200, content=b"<h1>", headers={"Content-Type": "application/json"})
GATEWAYS = httpx.Response(403, text="{}", headers={"Content-Type": "application/problem+json"})
CALLS = {
    "request": lambda client: client.view("m"),
    "pages": lambda client: next(client.matches()),
    "stream": lambda client: next(client.stream()),
    "picture": lambda client: client.picture("m"),
    "export": lambda client: client.export("m"),
    "lines": lambda client: next(client.exports()),
}


@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
@pytest.mark.parametrize("answer", [PAGE, FALSE_JSON, GATEWAYS, httpx.Response(200)])
def test_what_a_proxy_says_in_place_of_the_service_is_our_own_error(call, answer, pauses):
    with pytest.raises(NoAnswer, match=r"GET http://service\.test"):
        call(scripted(answer))

    assert pauses == []


def test_a_stream_whose_data_is_not_json_is_our_own_error():
    with pytest.raises(NoAnswer):
        next(scripted(stream(b"data: <h1>\n\n")).stream())


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("size", [1, 2, 3, 1000])
def test_a_stream_is_parsed_as_the_standard_says_however_it_is_cut(end, size):
    lines = ["\ufeffevent:turn", "data:[", "data", "data:  é\u2028]", "id:7", "retry: 5", "", ""]
    lines += [": alive", "", "id: a\0b", "data: a: b", "", "data: cut short", ""]
    sent, parser = end.join(lines).encode(), sse.Parser()

    got = [it for at in range(0, len(sent), size) for it in parser.feed(sent[at : at + size])]

    assert got == [{"event": "turn", "data": "[\n\n é\u2028]", "id": "7"}, {"data": "a: b"}]


def test_a_message_has_a_limit():
    with pytest.raises(NoAnswer, match="characters long"):
        list(sse.Parser().feed(b"data: " + b"x" * sse.MOST_CHARACTERS))


def test_a_bot_that_plays_for_ever_outlasts_a_day_of_every_kind_of_outage(pauses):
    seats = {"id": "m", "status": "playing", "my_seats": [0], "seats": [{"away": False}], "seat": 0}
    mine = seats | {"version": 9, "turn": 0, "turn_id": 3, "legal": [{"type": "draw"}]}
    ended = seats | {"status": "finished", "version": 10, "seed": None}
    unwell = [PAGE, httpx.Response(404), httpx.ProxyError("no"), problem(503, "unavailable")]
    client = scripted(
        *(stream(LOST), listed(), listed({"id": "m"}, {"id": "lost"}), ok(mine)),
        *[REFUSED] * 12_000,
        *unwell,
        ok({"view": mine | {"turn": 1}}),
        problem(404, "not_found"),  # the service came back restored, without the other match
        *unwell * 10,
        *(stream(LOST), listed(), listed(), ok(ended)),
    )

    assert next(client.play_all(lambda view: view["legal"][0], forever=True)) == ended
    assert sum(pauses) > 86_400 and client.patience == 60


def test_a_bot_in_a_tournament_outlasts_an_outage_and_still_stops_at_the_end(pauses):
    entered = listed({"id": "t", "me": {"state": "in"}})
    client = scripted(
        *(stream(LOST), entered, listed()), *[REFUSED] * 100, stream(LOST), *[listed()] * 4
    )

    assert list(client.play_all(lambda view: view["legal"][0])) == []
    assert sum(pauses) > 600 and client.patience == 60
