"""A client as the documentation asks for one: it repeats a request until it has a real answer."""

import secrets
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import httpx
import orjson

from finalcard.bench.faults.evidence import NO_ANSWER, Evidence, Json, Setback

RECONNECT_SECONDS = 0.25
TIMEOUT_SECONDS = 30  # above a stream's keep-alive, so that only a real hang reaches it
LONGEST_WAIT_SECONDS = 5


class CalledOff(Exception):
    """The run has stopped waiting for this client."""


class Client:
    def __init__(self, url: str, evidence: Evidence, called_off: threading.Event) -> None:
        self.evidence, self._called_off = evidence, called_off
        self.http = httpx.Client(base_url=f"{url}/api/v1", timeout=TIMEOUT_SECONDS, trust_env=False)

    def sign_in(self, name: str) -> None:
        token = self.post("/guests", {"name": name}).raise_for_status().json()["token"]
        self.http.headers["Authorization"] = f"Bearer {token}"

    def get(self, path: str, **query: Any) -> httpx.Response:
        return self._insist("GET", path, params=query or None)

    def read(self, path: str, **query: Any) -> Json:
        return orjson.loads(self.get(path, **query).raise_for_status().content)

    def post(self, path: str, body: Json, key: str | None = None) -> httpx.Response:
        headers = {"Idempotency-Key": key or new_key()}
        return self._insist("POST", path, json=body, headers=headers)

    def connections(self, path: str) -> Iterator[list[Json]]:
        """The events of each connection to a stream, resumed as `EventSource` does, until 204."""
        last_id = "0"
        while True:
            events, sent, pause = [], time.time(), 0.0
            try:
                with self.http.stream("GET", path, headers={"Last-Event-ID": last_id}) as response:
                    if response.status_code == httpx.codes.NO_CONTENT:
                        return
                    if response.status_code != httpx.codes.OK:
                        pause = self._note(f"GET {path}", sent, response)
                    else:
                        for message_id, event in self._messages(response):
                            last_id = message_id
                            events.append(event)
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

    def _insist(self, method: str, path: str, **request: Any) -> httpx.Response:
        pause, is_retry = 0.0, False
        while True:
            self._rest(pause)
            sent, response = time.time(), None
            with suppress(httpx.TransportError):
                response = self.http.request(method, path, **request)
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
        self.evidence.setbacks.append(Setback(request, sent, time.time(), status, retry_after))
        return min(float(retry_after or RECONNECT_SECONDS), LONGEST_WAIT_SECONDS)

    def _rest(self, seconds: float) -> None:
        if self._called_off.wait(seconds):
            raise CalledOff


def new_key() -> str:
    return secrets.token_hex(16)
