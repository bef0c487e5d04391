"""Receivers that are slow, busy, gone or misconfigured. All of them are on loopback."""

import json
import socket
import ssl
import threading
from datetime import timedelta

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ed25519
from django.utils.http import http_date
from standardwebhooks import Webhook, WebhookVerificationError

from finalcard.common import clock
from finalcard.integrations import destinations, outbox, posting, registry, webhooks
from finalcard.jobs import dispatching, leases
from finalcard.jobs.kinds import OUTBOUND
from finalcard.jobs.models import Job
from finalcard.matches.models import Delivery
from finalcard_client import verify_webhook
from tests.integrations.receiver import deliveries, receiving, send
from tests.support.client import ok


@pytest.fixture
def frozen(time_machine):
    time_machine.move_to("2031-03-05T12:00:00Z", tick=False)
    return time_machine


def one_message(host):
    """Gives the id of its match."""
    match = host.seat("ada", "bob")["id"]
    Delivery.objects.exclude(type="turn").delete()
    return match


def test_a_message_that_cannot_be_written_holds_up_no_other(host, receiver, monkeypatch):
    bad, _good = one_message(host), one_message(host)
    payloads = outbox.payloads

    def spoiled(app_id, due):
        return [object() if p["data"]["match"] == bad else p for p in payloads(app_id, due)]

    with monkeypatch.context() as patch:
        patch.setattr(outbox, "payloads", spoiled)
        send()

    errors = [each["error"] for each in deliveries(host)]
    assert errors == [None, "The service could not write this message."]


@pytest.mark.parametrize(("hanging", "attempts"), [(1, 0), (webhooks.AT_ONCE, 1)])
def test_messages_that_hang_hold_up_no_other(host, receiver, hanging, attempts):
    bad = {one_message(host) for _ in range(hanging)}
    Delivery.objects.update(attempts=attempts)
    host.seat("ada", "bob")
    all_came, others, in_time = threading.Event(), [], []

    def hang_until_the_others_have_come(body):
        if json.loads(body)["data"]["match"] in bad:
            in_time.append(all_came.wait(posting.ANSWER_SECONDS))
        else:
            others.append(body)
            if len(others) == 3:
                all_came.set()

    receiver.before_answering = hang_until_the_others_have_come
    send()

    assert in_time == [True] * hanging
    assert {each["status"] for each in deliveries(host)} == {"delivered"}


def test_each_message_is_posted_once_however_many_leases_have_lapsed(host, receiver):
    for _ in range(6):
        host.seat("ada", "bob")
    for _stall in range(5):
        dispatching.add_due_keys()
        assert leases.claim(OUTBOUND) and not leases.claim(OUTBOUND)
        Job.objects.update(leased_until=clock.now() - timedelta(minutes=1))

    send()

    assert len({headers["webhook-id"] for headers, _ in receiver.got}) == len(receiver.got) == 18


@pytest.mark.parametrize("is_cut_short", [False, True])
def test_a_200_has_arrived_whatever_becomes_of_its_body(host, receiver, is_cut_short):
    receiver.status, receiver.headers = 200, {"Content-Length": "10"}
    sent = threading.Event()
    receiver.before_the_body = lambda: is_cut_short or sent.wait(60)
    one_message(host)

    send()
    sent.set()

    assert [(each["status"], each["attempts"]) for each in deliveries(host)] == [("delivered", 1)]


@pytest.mark.parametrize(
    ("status", "retry_after", "own_wait", "others_wait"),
    [
        (429, "120", 120, 120),
        (429, "date", 90, 90),
        (429, None, 5, 5),
        (429, "soon", 5, 5),
        (429, "9" * 400, 3600, 3600),
        (503, "120", 120, 120),
        (503, None, 2, 0),
        (500, "120", 120, 0),
        (500, "Wed, 01 Jan 2020 00:00:00 GMT", 2, 0),
    ],
    ids=lambda value: str(value)[:8],
)
def test_a_receiver_gets_the_rest_that_it_asks_for(
    frozen, host, receiver, status, retry_after, own_wait, others_wait
):
    began, receiver.status = clock.now(), status
    if retry_after:
        date = http_date(began.timestamp() + 90)
        receiver.headers = {"Retry-After": date if retry_after == "date" else retry_after}
    own = one_message(host)
    send()
    receiver.status, other, waited = 204, one_message(host), {}
    until = clock.stamp(began + timedelta(seconds=others_wait))
    assert deliveries(host)[0]["next_attempt_at"] == until
    assert host.read("/app/webhook")["paused_until"] == (until if others_wait else None)

    for seconds in sorted({0, own_wait - 1, own_wait, max(0, others_wait - 1), others_wait}):
        frozen.move_to(began + timedelta(seconds=seconds))
        send()
        for _headers, body in receiver.got[1:]:
            waited.setdefault(json.loads(body)["data"]["match"], seconds)

    assert waited == {own: own_wait, other: others_wait}


def test_a_receiver_under_load_gets_fewer_at_once(frozen, host, receiver, monkeypatch):
    receiver.status, places, due = 502, [], outbox.due
    monkeypatch.setattr(outbox, "due", lambda *given: places.append(given[1]) or due(*given))
    host.seat("ada", "bob")

    send()

    assert list(dict.fromkeys(places)) == [16, 8, 4, 2]


@pytest.mark.parametrize("path", ["/app/webhook/resume", "/app/deliveries/{id}/retry"])
def test_after_a_410_nothing_is_sent_or_lost_until_the_app_asks(frozen, host, receiver, path):
    receiver.status = 410
    host.seat("ada", "bob")
    send()
    receiver.status = 204
    frozen.shift(timedelta(days=2))
    host.seat("ada", "bob")
    send()
    assert len(receiver.got) == 1
    assert host.read("/app/webhook") == {
        "url": receiver.url,
        "status": "gone",
        "paused_until": None,
    }
    assert {each["next_attempt_at"] for each in deliveries(host)} == {None}

    ok(host.post(path.format(id=deliveries(host)[0]["id"])))
    send()

    assert [each["status"] for each in deliveries(host)] == ["delivered"] * 6


def test_old_secrets_sign_beside_the_new_one_for_a_day(frozen, host, receiver):
    secrets = [host.app.webhook_secret]
    for _ in range(2):
        registry.replace_secret(host.app)
        secrets.append(host.app.webhook_secret)
    one_message(host)
    send()
    for secret in secrets:
        [(headers, body)] = receiver.got
        assert verify_webhook(secret, headers, body) == Webhook(secret).verify(body, dict(headers))

    frozen.shift(timedelta(days=1))
    one_message(host)
    send()

    headers, body = receiver.got[-1]
    assert Webhook(secrets[-1]).verify(body, dict(headers))
    with pytest.raises(WebhookVerificationError):
        Webhook(secrets[-2]).verify(body, dict(headers))


def error_at(host, url):
    host.app.webhook_url = url
    host.app.save()
    Delivery.objects.all().delete()
    one_message(host)
    send()
    return deliveries(host)[0]["error"]


def self_signed(path):
    key, name = ed25519.Ed25519PrivateKey.generate(), x509.Name.from_rfc4514_string("CN=localhost")
    since, until = (clock.now() + timedelta(days=days) for days in (-1, 1))
    certificate = x509.CertificateBuilder(name, name, key.public_key(), 1, since, until)
    pem, form = serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8
    private = key.private_bytes(pem, form, serialization.NoEncryption())
    path.write_bytes(private + certificate.sign(key, None).public_bytes(pem))
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(path)
    return context


def test_a_failure_to_connect_names_its_cause(host, receiver, tmp_path, monkeypatch):
    with receiving(self_signed(tmp_path / "own.pem")) as secure:
        error = error_at(host, secure.url.replace("http:", "https:"))
        assert error.replace("-", " ").endswith("is not trusted: self signed certificate.")
        assert error_at(host, secure.url).startswith("It closed the connection")
    assert error_at(host, receiver.url.replace("http:", "https:")).startswith("TLS failed: ")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        refusing = f"http://127.0.0.1:{deaf.getsockname()[1]}/"
        assert error_at(host, refusing) == "It refused the connection."

    async def unknown(_host, _port):
        raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")

    monkeypatch.setattr(destinations, "addresses_of", unknown)
    assert error_at(host, receiver.url) == "Its host name could not be looked up."
