from ipaddress import ip_network

import pytest

from finalcard.integrations import sending
from tests.integrations.receiver import receiving
from tests.support.apps import AppApi


@pytest.fixture
def receiver():
    with receiving() as server:
        yield server


@pytest.fixture
def host(api, receiver, settings, monkeypatch):
    """An app with two players, whose webhook is `receiver`."""
    settings.WEBHOOK_NETWORKS = [ip_network("127.0.0.0/8")]
    monkeypatch.setattr(sending, "LINGER_SECONDS", 0)
    monkeypatch.setattr(sending, "LOOK_EVERY", 0.005)
    host = AppApi.create(webhook=receiver.url)
    host.ada, host.bob = host.acting_for("ada"), host.acting_for("bob")
    return host
