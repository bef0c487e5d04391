"""The people in the room tests."""

import secrets

import pytest

from finalcard.common import addresses


@pytest.fixture
def ada(api):
    return api.guest("Ada")


@pytest.fixture
def bo(api):
    return api.guest("Bo")


@pytest.fixture
def cy(api):
    return api.guest("Cy")


@pytest.fixture
def throttled(settings, monkeypatch):
    """The limits are on, at an address that no other test has counted against."""
    settings.THROTTLE = True
    origin = secrets.token_hex(12)
    monkeypatch.setattr(addresses, "origin", lambda meta: origin)
