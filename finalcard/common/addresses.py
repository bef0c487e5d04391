"""Where a request came from, for limits that apply to an address."""

import ipaddress
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from django.conf import settings
from django.utils.crypto import salted_hmac


def origin(meta: Mapping[str, Any]) -> str:
    """A keyed hash of the client's address: enough to count by, and no use to anyone else."""
    address = meta.get("REMOTE_ADDR", "")
    if settings.PROXIES and (forwarded := meta.get("HTTP_X_FORWARDED_FOR")):
        # A client can write anything at the start of the list; our own proxies wrote its end.
        address = forwarded.split(",")[-settings.PROXIES :][0].strip()
    return _hashed(address[:64])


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
