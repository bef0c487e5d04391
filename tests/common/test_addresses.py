"""Behind a proxy, a client has one address however the proxy writes it."""

import pytest

from finalcard.common.addresses import origin


@pytest.fixture(autouse=True)
def one_proxy(settings):
    settings.PROXIES = 1


def forwarded(address):
    return origin({"REMOTE_ADDR": "127.0.0.1", "HTTP_X_FORWARDED_FOR": f"192.0.2.1, {address}"})


@pytest.mark.parametrize(
    ("written", "address"),
    [
        ("203.0.113.7:4711", "203.0.113.7"),
        ("::ffff:203.0.113.7:4711", "203.0.113.7"),
        ("[::ffff:203.0.113.7]:4711", "203.0.113.7"),
        ("[2001:db8::7]:4711", "2001:db8::7"),
        ("[2001:db8::7]", "2001:db8::7"),
        ("2001:db8::7:54321", "2001:db8::7"),
        ("2001:db8:1:2:3:4:5:6:4711", "2001:db8:1:2::"),
        ("unknown:4711", "unknown"),
    ],
)
def test_the_port_is_ignored(written, address):
    assert forwarded(written) == origin({"REMOTE_ADDR": address})


@pytest.mark.parametrize(
    "address", ["203.0.113.7", "::1", "2001:db8::4711", "2001:db8:1:2:3:4:5:6"]
)
def test_an_address_without_a_port_stays_whole(address):
    assert forwarded(address) == origin({"REMOTE_ADDR": address})


def test_neighbours_stay_apart():
    written = ["203.0.113.7:1", "203.0.113.8:1", "[2001:db8:0:1::]:1", "[2001:db8:0:2::]:1"]
    assert len(set(map(forwarded, written))) == len(written)
