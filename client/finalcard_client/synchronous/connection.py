# Do not edit: `.ci/client_sync.py` generates this from ../asynchronous.
"""Requests that are safe to repeat, and streams that resume."""

import json
import uuid
from collections.abc import Callable, Generator, Iterator, Mapping, MutableMapping
from contextlib import closing, nullcontext
from datetime import date
from typing import Any, Literal, Self

import httpx

from finalcard_client import sse
from finalcard_client.addresses import is_this_machine, query_of
from finalcard_client.keeping import Recent
from finalcard_client.retrying import FAILURES, FIRST_PAUSE, PATIENCE, Tries, media_type
from finalcard_client.synchronous import waiting

# The first outlasts a long poll and the gap between keep-alives; the second, a queue for exports.
TIMEOUT, LONG_TIMEOUT = httpx.Timeout(40, connect=5), httpx.Timeout(190, connect=5)
# The rest wait their turn. httpx spends time on each open connection for every request.
AT_ONCE = 16
STARTS_AT_ONCE = 4  # a busy service makes new matches wait, and they must leave places for moves
JSON, LINES = "application/json", "application/x-ndjson"
PNG, EVENTS = "image/png", "text/event-stream"


class Connection:
    """One caller's way to a service, which many calls may share at once.

    A failure that may pass is retried for `patience` seconds, which may be `math.inf`. Give `http`
    to choose a proxy or certificates. `kept` is where it remembers what it asked for and the
    entropy that it sent: a `shelve`, say, if that should outlast the process. With `words`, views
    and events come with their words: give True, or the name of a voice.
    """

    def __init__(
        self,
        url: str,
        token: str | None = None,
        *,
        patience: float = PATIENCE,
        http: httpx.Client | None = None,
        kept: MutableMapping[str, Any] | None = None,
        words: bool | Literal["names", "you", "public"] = False,
    ) -> None:
        self.url = url.strip().rstrip("/").removesuffix("/api/v1")
        if not self.url.lower().startswith(("http://", "https://")):
            raise ValueError("The service's address begins with http:// or https://.")
        self.token, self.patience = token and token.strip(), patience
        self.headers: dict[str, str] = {}
        self.words = words
        self.kept = Recent() if kept is None else kept
        self.presets: dict[str, Any] = {}  # each rule set's options, once they are needed
        self._places = waiting.Semaphore(AT_ONCE)
        self._starts = waiting.Semaphore(STARTS_AT_ONCE)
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
        _response, answer = self._send(method.upper(), path, query, body, key)
        return answer

    def pages(self, path: str, /, **query: Any) -> Iterator[Any]:
        """Every entry of a list, fetched a page at a time."""
        while True:
            _response, page = self._send("GET", path, query)
            yield from page["results"]
            if not page["next"]:
                return
            query = query_of(page["next"])

    def _download(self, path: str, kind: str, /, **query: Any) -> Any:
        _response, answer = self._send("GET", path, query, kind=kind, timeout=LONG_TIMEOUT)
        return answer

    def _lines(self, path: str, query: Mapping[str, Any]) -> Iterator[Any]:
        """A page is read whole before any of it is given, so that a retry repeats nothing."""
        while True:
            response, lines = self._send("GET", path, query, kind=LINES, timeout=LONG_TIMEOUT)
            for line in lines.splitlines():
                yield json.loads(line)
            if "next" not in response.links:
                return
            query = query_of(response.links["next"]["url"])

    def _send(
        self,
        method: str,
        path: str,
        query: Mapping[str, Any],
        body: Any = None,
        key: str | None = None,
        *,
        kind: str = JSON,
        timeout: httpx.Timeout = TIMEOUT,
    ) -> tuple[httpx.Response, Any]:
        """With the answer, which is of the media type `kind`, and parsed if that is JSON."""
        headers = {"Idempotency-Key": key or str(uuid.uuid4())} if method == "POST" else {}
        request = self._build(method, path, query, headers, body, timeout)
        may_be_long = timeout is LONG_TIMEOUT or request.url.params.get("wait", "0") != "0"
        tries = Tries(self.patience, request)
        while True:
            try:
                with nullcontext() if may_be_long else self._places:
                    response = self.http.send(request)
                if response.is_success and media_type(response) == kind:
                    is_parsed = kind == JSON and method != "HEAD"
                    return response, response.json() if is_parsed else response.content
            except FAILURES as error:
                waiting.sleep(tries.after_error(error))
                continue
            was_deleted = method == "DELETE" and response.status_code == 404 and tries.may_have_hit
            if response.status_code == 204 or was_deleted:
                return response, None
            waiting.sleep(tries.after_failure(response))

    def _stream(
        self, path: str, on_connect: Callable[[], object] | None = None, /, **query: Any
    ) -> Generator[Any, None]:
        with closing(self._connections(path, **query)) as messages:
            for message in messages:
                if message:
                    yield message
                elif on_connect:
                    waiting.call(on_connect)

    def _connections(self, path: str, /, **query: Any) -> Generator[Any, None]:
        """None for each new connection, and then its messages."""
        request = self._build("GET", path, query, {"Accept": EVENTS})
        tries = Tries(self.patience, request)
        while True:
            try:
                with closing(self.http.send(request, stream=True)) as response:
                    if response.status_code == 204:
                        return
                    if is_stream := response.is_success and media_type(response) == EVENTS:
                        parser = sse.Parser()
                        try:
                            yield None
                            for chunk in response.iter_bytes():
                                for fields in parser.feed(chunk):
                                    if message := _message_of(fields, request):
                                        yield message
                        finally:  # only now, since the reader may have changed its patience
                            tries = Tries(self.patience, request)
                    else:
                        response.read()
            except FAILURES as error:
                pause = tries.after_error(error)
            else:
                pause = FIRST_PAUSE if is_stream else tries.after_failure(response)
            waiting.sleep(pause)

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
        if self.words:
            given = {"words": True, "voice": "names" if self.words is True else self.words} | given
        url = httpx.URL(f"{self.url}/api/v1/{path.lstrip('/')}").copy_merge_params(given)
        bearer = {"Authorization": f"Bearer {self.token}"} if self.token else {}
        headers = self.headers | bearer | headers
        return self.http.build_request(method, url, json=body, headers=headers, timeout=timeout)


def _message_of(fields: dict[str, str], request: httpx.Request) -> dict[str, Any] | None:
    """Also notes in `request` where to resume."""
    event = fields.get("event") or "message"
    data = json.loads(fields.get("data") or "null")
    # A version is lower than the last id only if the service has been restored.
    if event in ("view", "room") and "version" in (data or ()):
        request.headers["Last-Event-ID"] = str(data["version"])
    elif fields.get("id"):
        request.headers["Last-Event-ID"] = fields["id"]
    elif "id" in fields:
        request.headers.pop("Last-Event-ID", None)
    return None if data is None else {"event": event, "data": data}


def _own_http(url: str) -> httpx.Client:
    # No cap on connections, since each open stream holds one.
    limits = httpx.Limits(max_keepalive_connections=20)
    if is_this_machine(httpx.URL(url).host):
        # Given a transport, httpx ignores the environment's proxy, which would get the token.
        return httpx.Client(transport=httpx.HTTPTransport(limits=limits))
    return httpx.Client(limits=limits)
