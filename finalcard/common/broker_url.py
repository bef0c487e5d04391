"""BROKER_URL, read once as redis-py reads it, and put into the words that Celery needs."""

from typing import Any
from urllib.parse import quote, urlsplit

from django.core.exceptions import ImproperlyConfigured
from redis.connection import parse_url

# What both clients can honour. Timeouts are not here, since each use of the broker sets its own.
_ADDRESS = {"host", "port", "path", "db", "username", "password", "connection_class"}
_TRANSPORT = {"client_name", "health_check_interval", "socket_keepalive"}
_TLS = {
    *("ssl_cert_reqs", "ssl_check_hostname", "ssl_ca_certs", "ssl_ca_data", "ssl_ca_path"),
    *("ssl_certfile", "ssl_keyfile", "ssl_password", "ssl_ciphers", "ssl_min_version"),
}
_ALLOWED = {
    "redis": _ADDRESS - {"path"} | _TRANSPORT,
    "rediss": _ADDRESS - {"path"} | _TRANSPORT | _TLS,
    "unix": _ADDRESS - {"host", "port"} | _TRANSPORT - {"socket_keepalive"},
}


class BrokerUrl:
    def __init__(self, url: str) -> None:
        try:
            self._scheme = urlsplit(url).scheme
            self._parts: dict[str, Any] = dict(parse_url(url))
        except ValueError:  # Its message can quote the password.
            raise ImproperlyConfigured(
                "BROKER_URL must look like redis://:PASSWORD@HOST:6379/0, rediss://… or "
                "unix:///PATH, with any / ? # or @ in the password percent-encoded."
            ) from None
        if unknown := self._parts.keys() - _ALLOWED[self._scheme]:
            allowed = sorted(_ALLOWED[self._scheme] - _ADDRESS | {"db"})
            raise ImproperlyConfigured(
                f"BROKER_URL cannot have the option {min(unknown)}: "
                f"{self._scheme}:// takes {', '.join(allowed)}."
            )
        if self._parts.get("ssl_cert_reqs", "none") not in ("required", "optional", "none"):
            raise ImproperlyConfigured("BROKER_URL's ssl_cert_reqs is required, optional or none.")

    @property
    def for_celery(self) -> str:
        user, password = (quote(self._parts.get(n, ""), safe="") for n in ("username", "password"))
        login = f"{user}:{password}@" if user or password else ""
        db = self._parts.get("db", 0)
        if self._scheme == "unix":
            return f"redis+socket://{login}{quote(self._parts.get('path', ''))}?virtual_host={db}"
        host = self._parts.get("host", "localhost")
        host = f"[{quote(host, safe=':')}]" if ":" in host else host
        return f"redis://{login}{host}:{self._parts.get('port', 6379)}/{db}"

    @property
    def tls(self) -> dict[str, Any]:
        """Empty for a plain connection. Left to itself, Celery accepts any certificate."""
        return {"ssl_cert_reqs": "required", **self._only(_TLS)} if self._scheme == "rediss" else {}

    @property
    def transport_options(self) -> dict[str, Any]:
        return self._only(_TRANSPORT)

    def _only(self, names: set[str]) -> dict[str, Any]:
        return {name: value for name, value in self._parts.items() if name in names}
