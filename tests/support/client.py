"""An API client for tests, the same against this process and against a running service."""

import json
import time
from contextlib import contextmanager

import httpx

from finalcard.wsgi import application

HUMAN, BOT = {"kind": "human"}, {"kind": "bot", "level": "smart"}


class Api(httpx.Client):
    def __init__(self, url=None, token=None, player=None, recovery_code=None):
        super().__init__(
            base_url=f"{url or 'http://localhost'}/api/v1",
            transport=httpx.HTTPTransport(verify=False)
            if url
            else httpx.WSGITransport(application),
            headers={"Authorization": f"Bearer {token}"} if token else {},
            timeout=60,
            trust_env=False,
        )
        self.url, self.token, self.player = url, token, player
        self.recovery_code = recovery_code

    def guest(self, name="Ada"):
        return Api(self.url, **ok(self.post("/guests", json={"name": name}), 201))

    def read(self, path, **query):
        return ok(self.get(path, params=query or None))

    def start(self, **match):
        """A new match's view. Bots do not wait unless `bot_delay_ms` says so."""
        return ok(self.post("/matches", json={"bot_delay_ms": 0, **match}), 201)

    def view(self, match, **query):
        return self.read(f"/matches/{match['id']}", **query)

    def events(self, match, **query):
        return self.read(f"/matches/{match['id']}/events", **query)["results"]

    def command(self, match, kind, key=None, **command):
        return self.post(
            f"/matches/{match['id']}/commands",
            json={"type": kind, **command},
            headers={"Idempotency-Key": key} if key else {},
        )

    def move(self, match, view):
        """Sends the first legal command of `view`, calling when it matters."""
        command = view["legal"][0] | {
            "seat": view["seat"],
            "call": True,
            "turn_id": view["turn_id"],
        }
        return self.post(f"/matches/{match['id']}/commands", json=command)

    @contextmanager
    def listen(self, url, **request):
        """An iterator over a stream's messages, each {"id", "event", "data"}."""
        with self.stream("GET", url, **request) as response:
            assert response.status_code == 200, response.read()
            yield _messages(response.iter_lines())


def _messages(lines):
    fields = {}
    for line in lines:
        if line and not line.startswith(":"):
            name, _, value = line.partition(": ")
            fields[name] = value
        elif not line and "data" in fields:
            yield {
                "id": int(fields["id"]) if "id" in fields else None,
                "event": fields.get("event", "message"),
                "data": json.loads(fields["data"]),
            }
            fields = {}


def ok(response, status=200):
    assert response.status_code == status, response.text
    return response.json()


def problem(response, status, code):
    assert response.headers["Content-Type"] == "application/problem+json", response.text
    body = ok(response, status)
    assert (body["status"], body["code"]) == (status, code), body
    return body


def eventually(check, seconds=60):
    """`check`'s first true result. The limit is only there so that a failure ends."""
    until = time.monotonic() + seconds
    while not (result := check()):
        assert time.monotonic() < until, "It never happened."
        time.sleep(0.05)
    return result
