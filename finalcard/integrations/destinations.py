"""Where a webhook or a push may go: to the public internet, and to networks that are named."""

import asyncio
import socket
from collections.abc import Iterable
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from django.conf import settings

MAX_URL_LENGTH = 2000

_GLOBAL_UNICAST, _NAT64 = ip_network("2000::/3"), ip_network("64:ff9b::/96")
# Tunnels, which lead to any IPv4 address, and blocks that some versions of Python call global.
_NOT_PUBLIC = tuple(
    map(ip_network, ("2001::/23", "2002::/16", "3fff::/20", "192.0.0.0/24", "192.88.99.0/24"))
)


class Refused(Exception):
    pass


def is_allowed(text: str) -> bool:
    address = ip_address(text)
    if isinstance(address, IPv6Address) and (address.ipv4_mapped or address in _NAT64):
        address = IPv4Address(address.packed[-4:])
    if any(address in network for network in settings.WEBHOOK_NETWORKS):
        return True
    return (
        address.is_global
        and not address.is_multicast
        and (address.version == 4 or address in _GLOBAL_UNICAST)
        and not any(address in network for network in _NOT_PUBLIC)
    )


def require_url(text: str, of: str = "webhook") -> None:
    """Raises `ValueError`. Where it leads is checked only on connecting, since that can change."""
    import httpx  # noqa: PLC0415 - large, and every process loads this module

    try:
        url = httpx.URL(text)
    except httpx.InvalidURL as error:
        raise ValueError(f"The {of}'s address is not a URL: {error}") from None
    if url.scheme not in ("http", "https") or not url.host or not 0 < (url.port or 80) < 2**16:
        raise ValueError(f"A {of}'s address begins with https:// or http://, and names a host.")
    if url.userinfo:
        raise ValueError(f"A {of}'s address holds no password: check its signature instead.")
    if len(text) > MAX_URL_LENGTH:
        raise ValueError(f"A {of}'s address has {MAX_URL_LENGTH:,} characters at most.")


async def addresses_of(host: str, port: int) -> Iterable[str]:
    found = await asyncio.get_running_loop().getaddrinfo(host, port, type=socket.SOCK_STREAM)
    return dict.fromkeys(str(address[0]) for *_kind, address in found)
