"""Requests that are safe to repeat, and streams that resume."""

import ipaddress
import json
import logging
import random
import time
import uuid
from collections.abc import Callable, Iterable, Iterator, Mapping, MutableMapping
from datetime import date
from typing import Any, Self

import httpx

from finalcard_client.errors import Error, NoAnswer, Problem
from finalcard_client.keeping import Recent

logger = logging.getLogger("finalcard_client")

PATIENCE = 60.0
FIRST_PAUSE, LONGEST_PAUSE = 0.1, 10.0
# The first outlasts a long poll and the gap between keep-alives; the second, a queue for exports.
TIMEOUT, LONG_TIMEOUT = httpx.Timeout(40, connect=5), httpx.Timeout(190, connect=5)
_MAY_PASS = (httpx.TimeoutException, httpx.NetworkError, httpx.RemoteProtocolError)


class Connection:
    """One caller's way to a service. Threads may share it.

    A failure that may pass is retried for `patience` seconds, which may be `math.inf`. Give `http`
    to choose a proxy or certificates. `kept` is where it remembers what it asked for and the
    entropy that it sent: a `shelve`, say, if that should outlast the process.
    """

    def __init__(
        self,
        url: str,
        token: str | None = None,
        *,
        patience: float = PATIENCE,
        http: httpx.Client | None = None,
        kept: MutableMapping[str, Any] | None = None,
    ) -> None:
        self.url = url.strip().rstrip("/").removesuffix("/api/v1")
        if not self.url.lower().startswith(("http://", "https://")):
            raise ValueError("The service's address begins with http:// or https://.")
        self.token, self.patience = token and token.strip(), patience
        self.headers: dict[str, str] = {}
        self.kept = Recent() if kept is None else kept
        self.presets: dict[str, Any] = {}  # each rule set's options, once they are needed
        self._owns_http = http is None
        self.http = http or _own_http(self.url)

    def close(self) -> None:
        if self._owns_http:
            self.http.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self.close()

    def request(
        self, method: str, path: str, body: Any = None, /, *, key: str | None = None, **query: Any
    ) -> Any:
        """Any route under `/api/v1`. Give a `key` to make a POST safe across your own restarts."""
        response = self._send(method.upper(), path, body, key, query)
        return response.json() if response.is_success and response.content else None

    def pages(self, path: str, /, **query: Any) -> Iterator[Any]:
        """Every entry of a list, fetched a page at a time."""
        while True:
            page = self._send("GET", path, None, None, query).json()
            yield from page["results"]
            if not page["next"]:
                return
            query = _query_of(page["next"])

    def _lines(self, path: str, query: Mapping[str, Any]) -> Iterator[Any]:
        """A page is read whole before any of it is given, so that a retry repeats nothing."""
        while True:
            response = self._send("GET", path, None, None, query, LONG_TIMEOUT)
            yield from map(json.loads, response.content.splitlines())
            if "next" not in response.links:
                return
            query = _query_of(response.links["next"]["url"])

    def _send(
        self,
        method: str,
        path: str,
        body: Any,
        key: str | None,
        query: Mapping[str, Any],
        timeout: httpx.Timeout = TIMEOUT,
    ) -> httpx.Response:
        headers = {"Idempotency-Key": key or str(uuid.uuid4())} if method == "POST" else {}
        request = self._build(method, path, query, headers, body, timeout)
        tries = _Tries(self.patience, request)
        while True:
            try:
                response = self.http.send(request)
            except httpx.RequestError as error:
                tries.after_error(error)
                continue
            was_deleted = method == "DELETE" and response.status_code == 404 and tries.may_have_hit
            if response.is_success or was_deleted:
                return response
            tries.after_failure(response)

    def _stream(
        self, path: str, on_connect: Callable[[], object] | None = None, /, **query: Any
    ) -> Iterator[Any]:
        for message in self._connections(path, **query):
            if message:
                yield message
            elif on_connect:
                on_connect()

    def _connections(self, path: str, /, **query: Any) -> Iterator[Any]:
        """None for each new connection, and then its messages."""
        request = self._build("GET", path, query, {"Accept": "text/event-stream"})
        tries = _Tries(self.patience, request)
        while True:
            try:
                response = self.http.send(request, stream=True)
                try:
                    if response.status_code == 204:
                        return
                    if not response.headers.get("Content-Type", "").startswith("text/event-stream"):
                        response.read()
                        tries.after_failure(response)
                        continue
                    tries = _Tries(self.patience, request)
                    yield None
                    for fields in _messages(response.iter_bytes()):
                        if "id" in fields:
                            request.headers["Last-Event-ID"] = fields["id"]
                        event = fields.get("event", "message")
                        data = json.loads(fields["data"])
                        # It is lower than the last id only if the service has been restored.
                        if event in ("view", "room") and "version" in data:
                            request.headers["Last-Event-ID"] = str(data["version"])
                        yield {"event": event, "data": data}
                finally:
                    response.close()
            except httpx.RequestError as error:
                tries.after_error(error)
            else:
                time.sleep(FIRST_PAUSE)

    def _build(
        self,
        method: str,
        path: str,
        query: Mapping[str, Any],
        headers: dict[str, str],
        body: Any = None,
        timeout: httpx.Timeout = TIMEOUT,
    ) -> httpx.Request:
        given = {
            name: value.isoformat() if isinstance(value, date) else value
            for name, value in query.items()
            if value is not None
        }
        url = httpx.URL(f"{self.url}/api/v1/{path.lstrip('/')}").copy_merge_params(given)
        bearer = {"Authorization": f"Bearer {self.token}"} if self.token else {}
        headers = self.headers | bearer | headers
        return self.http.build_request(method, url, json=body, headers=headers, timeout=timeout)


def _own_http(url: str) -> httpx.Client:
    # No cap on connections, since each open stream holds one.
    limits = httpx.Limits(max_keepalive_connections=20)
    if _is_this_machine(httpx.URL(url).host):
        # Given a transport, httpx ignores the environment's proxy, which would get the token.
        return httpx.Client(transport=httpx.HTTPTransport(limits=limits))
    return httpx.Client(limits=limits)


def _is_this_machine(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return f".{host.rstrip('.')}".endswith(".localhost")
    address = getattr(address, "ipv4_mapped", None) or address
    return address.is_loopback or address.is_unspecified


class _Tries:
    """After a failure, either waits for the next try or raises."""

    def __init__(self, patience: float, request: httpx.Request) -> None:
        self._patience, self._request = patience, f"{request.method} {request.url}"
        self._pause = FIRST_PAUSE
        self._failing_since: float | None = None
        self.may_have_hit = False  # an earlier try may have taken effect

    def after_error(self, error: httpx.RequestError) -> None:
        failure = NoAnswer(f"No answer to {self._request}: {error!r}")
        failure.__cause__ = error
        if not isinstance(error, _MAY_PASS):
            raise failure
        self.may_have_hit |= not isinstance(error, httpx.ConnectError | httpx.ConnectTimeout)
        self._wait(failure, 0)

    def after_failure(self, response: httpx.Response) -> None:
        status = response.status_code
        failure: Error
        if response.headers.get("Content-Type") == "application/problem+json":
            failure = Problem(response.json(), response.headers.get("Request-Id"))
        else:
            failure = NoAnswer(f"{self._request} got {status}, but not from Final Card.")
        if status not in (408, 429) and status < 500:
            raise failure
        self.may_have_hit |= status >= 500
        asked = response.headers.get("Retry-After", "")
        self._wait(failure, int(asked) if asked.isdecimal() else 0)

    def _wait(self, failure: Error, at_least: float) -> None:
        now = time.monotonic()
        if self._failing_since is None:
            self._failing_since = now
        # Uneven, so that clients which failed together do not all come back together.
        pause = at_least + self._pause * random.uniform(0.5, 1)
        if now + pause > self._failing_since + self._patience:
            raise failure
        logger.info("Trying again in %.1f s: %s", pause, failure)
        time.sleep(pause)
        self._pause = min(2 * self._pause, LONGEST_PAUSE)


def _query_of(url: str) -> dict[str, str]:
    """Only the query of a `next` link is used, so the token goes to no other address."""
    return dict(httpx.URL(url).params)


def _messages(chunks: Iterable[bytes]) -> Iterator[dict[str, str]]:
    """Only a blank line completes a message, so one that was cut short is never used."""
    unread = b""
    for chunk in chunks:
        *complete, unread = (unread + chunk).split(b"\n\n")
        for block in complete:
            lines = (line.partition(": ") for line in block.decode().split("\n"))
            if "data" in (fields := {name: value for name, _colon, value in lines}):
                yield fields
