"""Webhooks, against receivers on loopback. No test here connects to any other address."""

import asyncio
import json
import threading
from contextlib import contextmanager
from datetime import timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from ipaddress import ip_network

import pytest
import time_machine

from finalcard.common import clock
from finalcard.integrations import destinations, outbox, webhooks
from finalcard.jobs.kinds import OUTBOUND
from finalcard.matches.models import Delivery
from tests.support.apps import AppApi
from tests.support.client import ok, problem
from tests.support.jobs import run_jobs
from tests.support.matches import QUICK_HAND


@contextmanager
def receiving():
    """A server with `.url`, what it `.got`, the `.status` that it gives and a `.gate` to shut."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            server.got.append((self.headers, body))
            server.gate.wait(60)
            self.send_response(server.status)
            self.send_header("Location", server.url)
            self.send_header("Content-Length", "0")
            self.end_headers()

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url = f"http://127.0.0.1:{server.server_port}/hook"
        server.got, server.status, server.gate = [], 204, threading.Event()
        server.gate.set()
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.gate.set()
            server.shutdown()


@pytest.fixture
def receiver():
    with receiving() as server:
        yield server


@pytest.fixture
def host(transactional_db, servers, receiver, settings, monkeypatch):
    settings.WEBHOOK_NETWORKS = [ip_network("127.0.0.0/8")]
    monkeypatch.setattr(webhooks, "LINGER_SECONDS", 0)
    host = AppApi.create(webhook=receiver.url)
    host.ada, host.bob = host.acting_for("ada"), host.acting_for("bob")
    return host


def send():
    """What the scheduler and the worker would do now."""
    for _ in range(20):
        run_jobs(OUTBOUND)


def deliveries(host):
    return host.read("/app/deliveries")["results"]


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
    assert told[-1]["data"] == own | {"player": "bob", "status": "finished", "winners": [0]}
    for headers, body in receiver.got:
        sent = (headers["webhook-id"], int(headers["webhook-timestamp"]), body)
        assert headers["webhook-signature"] == webhooks.signature(host.app.webhook_secret, *sent)
    assert {(each["status"], each["attempts"]) for each in deliveries(host)} == {("delivered", 1)}


def test_the_signature_is_that_of_the_standards_own_example():
    secret, message = "whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw", "msg_p5jXN8AQM9LWM0D4loKWxJek"

    signed = webhooks.signature(secret, message, 1614265330, b'{"test": 2432232314}')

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

    send()

    assert len(receiver.got) == deliveries(host)[0]["attempts"]
    assert "redirect" in deliveries(host)[0]["error"]


def test_a_receiver_that_never_answers_is_given_up_on(host, receiver, monkeypatch):
    monkeypatch.setattr(webhooks, "ANSWER_SECONDS", 0.05)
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
