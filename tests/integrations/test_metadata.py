"""An app's `metadata` comes back as it was sent, or is refused."""

import pytest

from tests.integrations.receiver import send
from tests.support.client import ok, problem


def seat(host, metadata, **request):
    body = f'{{"seats": [{{"player": "ada"}}, {{"player": "bob"}}], "metadata": {metadata}}}'
    return host.post("/app/matches", content=body.encode(), **request)


@pytest.mark.parametrize(
    "metadata",
    [
        '{"ticket":20261229170501000042}',
        "[-9223372036854775809,1e20,1E-400,0.12345678901234567890123,1.10,-0]",
        '{"zebra":"Zoë\\n","a":"\\u0000"}',
        "[" * 254 + "]" * 254,
        "0",
    ],
    ids=lambda metadata: metadata[:12],
)
def test_it_comes_back_unchanged_by_every_way(host, receiver, metadata):
    ok(seat(host, metadata), 201)
    send()

    told = [body.decode() for _headers, body in receiver.got]
    assert len(told) == 3
    for text in (*told, host.get("/app/deliveries").text, host.get("/app/stream").text):
        assert f'"metadata":{metadata}}}' in text


@pytest.mark.parametrize(
    ("metadata", "field"),
    [('{"a":1,"a":2}', "body"), ("[" * 990 + "]" * 990, "metadata"), ("NaN", "body")],
    ids=["repeated", "deep", "nan"],
)
def test_what_could_not_come_back_is_refused(host, metadata, field):
    refusal = problem(seat(host, metadata, headers={"Idempotency-Key": "k"}), 400, "invalid")
    assert list(refusal["errors"]) == [field]


def test_a_retry_is_told_from_another_request_by_its_last_digit(host):
    key = {"headers": {"Idempotency-Key": "k"}}
    first = ok(seat(host, "20261229170501000042", **key), 201)

    assert ok(seat(host, " 20261229170501000042 ", **key), 201) == first
    assert seat(host, "20261229170501000043", **key).json()["code"] == "idempotency_key_reused"
