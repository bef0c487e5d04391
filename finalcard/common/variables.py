"""Reads settings from the environment. A blank variable counts as unset, and a wrong one is named.

Values are taken as they stand: django-environ would read `$abc` as another variable's name.
"""

import csv
import os
import re
from collections.abc import Sequence
from ipaddress import IPv4Network, IPv6Network, ip_network
from typing import Any

import environ
from django.core.exceptions import ImproperlyConfigured

_ON = ("true", "on", "yes", "y", "ok", "1")
_OFF = ("false", "off", "no", "n", "0")


def text(name: str, default: str = "") -> str:
    return os.environ.get(name, "").strip() or default


def items(name: str, default: Sequence[str] = ()) -> list[str]:
    """A list with commas between. An item that holds a comma goes in double quotes."""
    rows = csv.reader(text(name).splitlines(), skipinitialspace=True)
    return [item.strip() for row in rows for item in row if item.strip()] or list(default)


def number(name: str, default: int, least: int = 0) -> int:
    given = text(name, str(default))
    if not given.isdecimal() or int(given) < least:
        raise ImproperlyConfigured(f"{name} must be a whole number from {least}, not {given!r}.")
    return int(given)


def switch(name: str, default: bool) -> bool:
    given = text(name, str(default))
    if given.lower() not in _ON + _OFF:
        raise ImproperlyConfigured(f"{name} must be on or off, not {given!r}.")
    return given.lower() in _ON


def choice(name: str, default: str, choices: Sequence[str]) -> str:
    given = text(name, default)
    for known in choices:
        if known.lower() == given.lower():
            return known
    raise ImproperlyConfigured(f"{name} must be one of {', '.join(choices)}, not {given!r}.")


def url(name: str) -> str:
    """A page's address, or nothing."""
    given = text(name)
    if given and not re.fullmatch(r"https?://\S+", given, re.IGNORECASE):
        raise ImproperlyConfigured(f"{name} must be a URL that begins https://, not {given!r}.")
    return given


def networks(name: str) -> list[IPv4Network | IPv6Network]:
    try:
        return [ip_network(item, strict=False) for item in items(name)]
    except ValueError as error:
        raise ImproperlyConfigured(
            f"{name} must list networks such as 10.0.0.0/8: {error}."
        ) from None


def database(name: str) -> dict[str, Any]:
    """Django's settings for the database at a URL, or none."""
    try:
        return environ.Env.db_url_config(text(name)) if text(name) else {}
    except ValueError:  # Its message can quote the password.
        raise ImproperlyConfigured(
            f"{name} has no valid host and port. A password's / ? # and @ need percent-encoding."
        ) from None
