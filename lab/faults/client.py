"""A client as the documentation asks for one: it repeats a request until it has a real answer."""

import copy
import ssl
import threading
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

import httpx
import orjson

from lab.faults.evidence import NO_ANSWER, Evidence, Json, Played, Setback, Timed

RECONNECT_SECONDS = 0.25
TIMEOUT_SECONDS = 30  # above a stream's keep-alive, so that only a real hang reaches it
LONGEST_WAIT_SECONDS = 5
_NO_TLS = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)  # or each client would load every certificate


class CalledOff(Exception):
    """The run has stopped waiting for this client."""


class Client:
    def __init__(self, url: str, evidence: Evidence, called_off: threading.Event) -> None:
        self.evidence, self._called_off = evidence, called_off
        self.name = self.token = ""
        self.http = httpx.Client(
            base_url=f"{url}/api/v1", timeout=TIMEOUT_SECONDS, trust_env=False, verify=_NO_TLS
        )

    def as_guest(self, name: str) -> "Client":
        """A new player, on the same connections."""
        signed_in = self.with_token("").post("/guests", {"name": name}).raise_for_status()
        return self.with_token(signed_in.json()["token"], name)

    def with_token(self, token: str, name: str = "") -> "Client":
        other = copy.copy(self)
        other.token, other.name = token, name
        return other

    def began(self, match_id: str) -> Played:
        self.evidence.matches.append(match := Played(match_id, self.token))
        return match

    def get(self, path: str, **query: Any) -> httpx.Response:
        return self._insist("GET", path, {}, query.get("wait", 0), params=query or None)

    def read(self, path: str, **query: Any) -> Json:
        return orjson.loads(self.get(path, **query).raise_for_status().content)

    def post(self, path: str, body: Json, key: str | None = None) -> httpx.Response:
        return self._insist("POST", path, {"Idempotency-Key": key or new_key()}, json=body)

    def patch(self, path: str, body: Json) -> httpx.Response:
        return self._insist("PATCH", path, {}, json=body)

    def connections(
        self, path: str, is_last: Callable[[Json], bool] = lambda _event: False
    ) -> Iterator[list[Json]]:
        """The events of each connection to a stream, resumed as `EventSource` does, until 204."""
        last_id = "0"
        while True:
            events, sent, pause = [], time.time(), 0.0
            headers = self._signed({"Last-Event-ID": last_id})
            try:
                with self.http.stream("GET", path, headers=headers) as response:
                    if response.status_code == httpx.codes.NO_CONTENT:
                        return
                    if response.status_code != httpx.codes.OK:
                        pause = self._note(f"GET {path}", sent, response)
                    else:
                        for message_id, event in self._messages(response):
                            last_id = message_id
                            events.append(event)
                            if is_last(event):
                                yield events
                                return
            except httpx.TransportError:
                pause = self._note(f"GET {path}", time.time(), None)
            if events:
                yield events
            self._rest(pause)

    def _messages(self, response: httpx.Response) -> Iterator[tuple[str, Json]]:
        fields: dict[str, str] = {}
        for line in response.iter_lines():
            self._rest(0)
            if line:
                name, _, value = line.partition(": ")
                fields[name] = value
                continue
            if "id" in fields:  # only now, at its blank line, is a message known to be whole
                yield fields["id"], orjson.loads(fields["data"])
            fields = {}

    def _signed(self, headers: dict[str, str]) -> dict[str, str]:
        return headers | ({"Authorization": f"Bearer {self.token}"} if self.token else {})

    def _insist(
        self, method: str, path: str, headers: dict[str, str], wait: float = 0, **request: Any
    ) -> httpx.Response:
        pause, is_retry = 0.0, False
        while True:
            self._rest(pause)
            sent, response = time.time(), None
            with suppress(httpx.TransportError):
                response = self.http.request(method, path, headers=self._signed(headers), **request)
            seconds = max(0, time.time() - sent - wait)
            self.evidence.requests.append(Timed(f"{method} {path}", sent, seconds, self.name))
            if response is None or response.is_server_error or response.status_code == 429:
                pause, is_retry = self._note(f"{method} {path}", sent, response), True
                continue
            if is_retry and "Idempotent-Replayed" in response.headers:
                self.evidence.recovered_answers.append(path)
            return response

    def _note(self, request: str, sent: float, response: httpx.Response | None) -> float:
        """Keeps a setback, and returns the seconds to wait before trying again."""
        status = NO_ANSWER if response is None else response.status_code
        retry_after = None if response is None else response.headers.get("Retry-After")
        setback = Setback(request, sent, time.time(), status, retry_after, self.name)
        self.evidence.setbacks.append(setback)
        return min(float(retry_after or RECONNECT_SECONDS), LONGEST_WAIT_SECONDS)

    def _rest(self, seconds: float) -> None:
        if self._called_off.wait(seconds):
            raise CalledOff


def new_key() -> str:
    return str(uuid.uuid4())
