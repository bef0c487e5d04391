"""Webhooks, against receivers on loopback. No test here connects to any other address."""

import asyncio
import json
from datetime import timedelta
from ipaddress import ip_network

import pytest
import time_machine

from finalcard.common import clock
from finalcard.integrations import destinations, outbox, posting
from finalcard.matches.models import Delivery
from tests.integrations.receiver import deliveries, receiving, send
from tests.support.apps import AppApi
from tests.support.client import ok, problem
from tests.support.matches import QUICK_HAND


def test_a_match_is_told_in_order_and_signed(host, receiver):
    match = host.seat("ada", "bob", metadata={"round": 1})
    problem(host.ada.command(match, "pass"), 409, "illegal_move")
    for n, card in enumerate(QUICK_HAND):
        for _repeat in range(2):
            ok(host.ada.command(match, "play", str(n), card=card, call=True))

    send()

    told = [json.loads(body) for _headers, body in receiver.got]
    assert [(each["type"], each["data"]["player"]) for each in told] == [
        *[("match_started", "ada"), ("match_started", "bob")],
        *[("turn", "ada")] * 7,
        *[("match_ended", "ada"), ("match_ended", "bob")],
    ]
    own = {"match": match["id"], "metadata": {"round": 1}}
    assert told[1]["data"] == own | {"player": "bob", "seats": [1], "room": None}
    ended = {"status": "finished", "winners": [0], "ending": "won", "outcomes": ["win", "loss"]}
    assert told[-1]["data"] == own | {"player": "bob"} | ended
    for headers, body in receiver.got:
        sent = (headers["webhook-id"], int(headers["webhook-timestamp"]), body)
        assert headers["webhook-signature"] == posting.signature(host.app.webhook_secret, *sent)
    assert {(each["status"], each["attempts"]) for each in deliveries(host)} == {("delivered", 1)}


def test_the_signature_is_that_of_the_standards_own_example():
    secret, message = "whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw", "msg_p5jXN8AQM9LWM0D4loKWxJek"

    signed = posting.signature(secret, message, 1614265330, b'{"test": 2432232314}')

    assert signed == "v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE="


def test_a_failure_is_tried_for_a_day_and_then_only_on_request(host, receiver):
    receiver.status, began, tried_after = 500, clock.now(), []
    with time_machine.travel(began, tick=False) as traveller:
        host.seat("ada", "bob")
        Delivery.objects.exclude(type="turn").delete()
        while due_at := Delivery.objects.get().due_at:
            traveller.move_to(due_at + timedelta(milliseconds=1))
            send()
            tried_after.append(due_at - began)
            assert len(tried_after) < 50
        [failed] = deliveries(host)
        receiver.status = 200
        assert ok(host.post(f"/app/deliveries/{failed['id']}/retry"))["status"] == "pending"
        traveller.shift(1)
        send()

    assert tried_after[1] < timedelta(seconds=10)
    assert tried_after[-2] < timedelta(days=1) <= tried_after[-1]
    assert (failed["status"], failed["error"]) == ("failed", "It answered 500.")
    assert deliveries(host)[0]["status"] == "delivered"
    assert {headers["webhook-id"] for headers, _body in receiver.got} == {failed["id"]}
    with time_machine.travel(began + timedelta(days=8)):
        outbox.tidy()
    assert deliveries(host) == []


def test_a_redirect_is_not_followed(host, receiver):
    receiver.status = 307
    host.seat("ada", "bob")
    Delivery.objects.exclude(type="turn").delete()

    with receiving() as elsewhere:
        receiver.headers = {"Location": elsewhere.url}
        send()

    assert receiver.got and not elsewhere.got
    assert "redirect" in deliveries(host)[0]["error"]


def test_a_receiver_that_never_answers_is_given_up_on(host, receiver, monkeypatch):
    monkeypatch.setattr(posting, "ANSWER_SECONDS", 0.05)
    receiver.gate.clear()
    host.seat("ada", "bob")

    send()

    assert {each["error"] for each in deliveries(host)} == {"It did not answer in time."}


@pytest.mark.parametrize("name", ["127.0.0.1", "localhost", "2130706433", "[::ffff:127.0.0.1]"])
def test_the_address_is_checked_on_connecting(host, receiver, settings, name):
    host.app.webhook_url = receiver.url.replace("127.0.0.1", name)
    host.app.save()
    host.seat("ada", "bob")
    settings.WEBHOOK_NETWORKS = []

    send()

    assert receiver.got == []
    assert {each["error"] for each in deliveries(host)} == {"Its address is not a public one."}


def test_it_connects_to_the_address_that_it_checked(host, receiver, monkeypatch):
    async def on_loopback(_host, _port):
        await asyncio.sleep(0)
        return ["127.0.0.1"]

    monkeypatch.setattr(destinations, "addresses_of", on_loopback)
    host.app.webhook_url = receiver.url.replace("127.0.0.1", "receiver.invalid")
    host.app.save()
    host.seat("ada", "bob")

    send()

    assert {headers["Host"] for headers, _ in receiver.got} == {host.app.webhook_url.split("/")[2]}


PRIVATE = """0.0.0.0 10.1.2.3 100.64.0.1 127.0.0.1 169.254.0.7 172.16.0.1 192.0.0.8 192.168.1.1
    198.18.0.1 203.0.113.7 224.0.0.1 240.0.0.1 255.255.255.255 :: ::1 ::10.0.0.1 ::ffff:10.0.0.1
    64:ff9b::10.0.0.1 64:ff9b:1::1 2001::1 2001:db8::1 2002:a00:1:: fc00::1
    fe80::1%lo fec0::1 ff0e::1"""
PUBLIC = "93.184.215.14 ::ffff:93.184.215.14 64:ff9b::93.184.215.14 2606:2800:21f::1"


def test_the_rule_as_a_function(settings):
    assert list(filter(destinations.is_allowed, PRIVATE.split() + PUBLIC.split())) == PUBLIC.split()
    settings.WEBHOOK_NETWORKS = [ip_network("10.1.0.0/16")]
    assert list(filter(destinations.is_allowed, PRIVATE.split())) == ["10.1.2.3"]


def test_an_app_without_a_webhook_stores_nothing(api):
    host = AppApi.create()
    host.acting_for("ada"), host.acting_for("bob")
    host.seat("ada", "bob")

    assert not Delivery.objects.exists()
