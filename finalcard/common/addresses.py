"""Where a request came from, for limits that apply to an address."""

import ipaddress
import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from django.conf import settings
from django.utils.crypto import salted_hmac

_WITH_PORT = re.compile(
    r"""
    \[(.*)\](?::\d+)?           # [2001:db8::7]:4711
    | ([^:]*|.*\.\d+):\d+       # 203.0.113.7:4711 and ::ffff:203.0.113.7:4711
    | ((?:\w+:){7}\w+):\d+      # all eight groups, and so no doubt about a ninth
    | (.*):\d{5}                # too long for a group
    """,
    re.VERBOSE,
)


def origin(meta: Mapping[str, Any]) -> str:
    """A keyed hash of the client's address: enough to count by, and no use to anyone else."""
    address = meta.get("REMOTE_ADDR", "")
    if settings.PROXIES and (forwarded := meta.get("HTTP_X_FORWARDED_FOR")):
        # A client can write anything at the start of the list; our own proxies wrote its end.
        address = forwarded.split(",")[-settings.PROXIES :][0].strip()
        address = _without_port(address[:64])
    return _hashed(address)


def is_this_machine(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return f".{host.lower().rstrip('.')}".endswith(".localhost")
    address = getattr(address, "ipv4_mapped", None) or address
    return address.is_loopback or address.is_unspecified


def _without_port(address: str) -> str:
    """Some proxies add the client's port, which is new for each connection."""
    found = _WITH_PORT.fullmatch(address)
    return found[found.lastindex or 0] if found else address


@lru_cache(maxsize=4096)
def _hashed(address: str) -> str:
    try:
        parsed = ipaddress.ip_address(address)
    except ValueError:
        pass
    else:
        if isinstance(parsed, ipaddress.IPv6Address):  # one household has a whole /64
            address = str(parsed.ipv4_mapped or ipaddress.ip_network((int(parsed), 64), False))
    return salted_hmac("origin", address, algorithm="sha256").hexdigest()[:24]
