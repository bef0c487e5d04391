"""Celery and redis-py make the same connection from one BROKER_URL, or it is refused."""

import pytest
import redis
from celery import Celery
from django.core.exceptions import ImproperlyConfigured
from kombu.transport.redis import Channel

from finalcard import celery
from finalcard.common.broker_url import BrokerUrl

COMPARED = (
    *("host", "port", "path", "db", "username", "password", "client_name"),
    *("cert_reqs", "check_hostname", "ca_certs", "certfile", "keyfile"),
)


@pytest.fixture
def celerys_connection(settings, monkeypatch):
    """The connection that Celery would open for a URL. Nothing is connected to."""
    monkeypatch.setattr(redis.Redis, "ping", lambda self: True)

    def make(url):
        settings.BROKER_URL = url
        app = Celery(set_as_current=False, fixups=[], changes=celery._configuration())
        return Channel(app.connection_for_write().transport).pool.make_connection()

    return make


@pytest.mark.parametrize(
    "url",
    [
        "redis://localhost",
        "redis://localhost:7000/3",
        "redis://localhost?db=2",
        "redis://localhost/1?db=2&client_name=cards",
        "redis://ada:p%40ss%2F%3B%2B@[::1]:7000/1",
        "redis://:semi;colon@localhost/0",
        "redis://localhost?password=secret",
        "rediss://localhost/0",
        "rediss://localhost/0?ssl_ca_certs=/ca.pem&ssl_certfile=/a.pem&ssl_keyfile=/a.key",
        "rediss://localhost/0?ssl_check_hostname=false",
        "rediss://localhost/0?ssl_cert_reqs=none",
        "unix:///run/my%20valkey.sock",
        "unix://:secret@/run/valkey.sock?client_name=cards&db=2",
    ],
)
def test_both_read_it_alike(celerys_connection, url):
    theirs, ours = celerys_connection(url), redis.ConnectionPool.from_url(url).make_connection()

    assert type(theirs) is type(ours)
    assert {name: getattr(theirs, name, None) for name in COMPARED} == {
        name: getattr(ours, name, None) for name in COMPARED
    }


@pytest.mark.parametrize(("given", "expected"), [("true", True), ("false", False)])
def test_celery_takes_keepalive_from_the_url(celerys_connection, given, expected):
    url = f"redis://localhost/0?socket_keepalive={given}"
    assert celerys_connection(url).socket_keepalive is expected


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("amqp://ada:hunter2@localhost", "must look like"),
        ("localhost:6379", "must look like"),
        ("redis://:hunter2/x@localhost", "percent-encoded"),
        ("redis://localhost?db=two", "must look like"),
        ("redis://localhost?socket_timeout=5", "cannot have the option socket_timeout"),
        ("redis://localhost?ssl_ca_certs=/ca.pem", "cannot have the option ssl_ca_certs"),
        ("unix:///valkey.sock?socket_keepalive=true", "cannot have the option socket_keepalive"),
        ("rediss://localhost?ssl_cert_reqs=CERT_NONE", "required, optional or none"),
    ],
)
def test_what_both_cannot_honour_is_refused(url, cause):
    with pytest.raises(ImproperlyConfigured, match=cause) as refusal:
        BrokerUrl(url)
    assert "hunter2" not in str(refusal.value)
