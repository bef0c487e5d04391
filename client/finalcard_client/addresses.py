"""Reading addresses, so that a token goes only where it was meant to."""

import ipaddress

import httpx


def is_this_machine(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return f".{host.rstrip('.')}".endswith(".localhost")
    address = getattr(address, "ipv4_mapped", None) or address
    return address.is_loopback or address.is_unspecified


def query_of(url: str) -> dict[str, str]:
    """Only the query of a `next` link is used, so the token goes to no other address."""
    return dict(httpx.URL(url).params)
